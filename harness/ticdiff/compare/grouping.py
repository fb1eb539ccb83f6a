"""Which of many failures are one bug. docs/fuzzing.md gives the method."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ticdiff.compare.signature import Signature
from ticdiff.compare.symptom import EVERYDAY, FIELD, Symptom, distinctive, is_rare, weight

_CHANCE_WEIGHT = 3.0
"""What two failures of different bugs share by chance."""
_NEARLY_ALL = 0.9
_MOST = 0.5
_ENOUGH_TO_TELL = 10
_ENOUGH_TO_STAND_APART = 3
_SELDOM = 0.2
_ON_THE_WAY = EVERYDAY - {"P_XYMovement", "P_Thrust"}


def most_rarer_symptoms(cases: int) -> float:
    """How many failures of other clusters one bug of so many cases usually has as well."""
    return 3 + cases / 10


@dataclass(frozen=True)
class Cluster:
    """Failures that look alike."""

    cases: Mapping[Symptom, int]

    @cached_property
    def count(self) -> int:
        return sum(self.cases.values())

    @cached_property
    def shared(self) -> frozenset[str]:
        return frozenset.intersection(*(symptom.traits for symptom in self.cases))

    @cached_property
    def signature(self) -> Signature:
        return Signature.union(Signature.of(symptom, self.shared) for symptom in self.cases)

    def resembles(self, signature: Signature) -> bool:
        """Whether most of what these share is in a pattern, or the reverse, and a rare trait is.

        A pattern made from a few cases has traits that they shared by chance.
        """
        ours = self.shared - EVERYDAY
        return any(
            any(map(is_rare, common := ours & {*pattern.traits, pattern.kind}))
            and _weigh(common) >= _MOST * min(_weigh(ours), _weigh(pattern.traits))
            for pattern in signature.patterns
            if all(
                pattern in signature.patterns_for(it) and pattern.is_related(it)
                for it in self.cases
            )
        )

    def apart_from(self, bug: "Cluster") -> set[Symptom]:
        """Those of these that are another bug than one which always shows in one common way.

        They differ in other fields, and nearly all share a step that the bug seldom takes.
        """
        if bug.count < _ENOUGH_TO_TELL or any(map(is_rare, bug.shared)):
            return set()
        family = next((it for it in bug.shared if it.startswith(FIELD)), None)
        if family is None:
            return set()
        others = Cluster({it: n for it, n in self.cases.items() if family not in it.traits})
        return {
            symptom
            for step in {step for it in others.cases for step in distinctive(it.steps)}
            if (sharing := others.taking(step)).count >= _ENOUGH_TO_STAND_APART
            and sharing.count >= _NEARLY_ALL * others.count
            and bug.taking(step).count < _SELDOM * bug.count
            for symptom in sharing.cases
        }

    def taking(self, step: str) -> "Cluster":
        return Cluster({it: count for it, count in self.cases.items() if step in it.steps})

    def is_narrower_than(self, signature: Signature) -> bool:
        """Whether all these failures have more in common than a bug that they match ever had."""
        if len(self.cases) < _ENOUGH_TO_TELL / 2 or not all(it.family for it in self.cases):
            return False
        return all(
            not any(map(is_rare, pattern.traits))
            and _weigh(distinctive(self.shared - pattern.traits - signature.deaths))
            > _CHANCE_WEIGHT
            for pattern in signature.patterns
            if any(map(pattern.matches, self.cases))
        )


@dataclass
class Group:
    """The failures of one bug."""

    clusters: list[Cluster]
    """The commonest first."""

    @property
    def cases(self) -> dict[Symptom, int]:
        return {symptom: n for cluster in self.clusters for symptom, n in cluster.cases.items()}

    @property
    def count(self) -> int:
        return sum(cluster.count for cluster in self.clusters)

    @property
    def usual_clusters(self) -> list[Cluster]:
        return [self.clusters[0], *(cluster for cluster in self.clusters[1:] if cluster.count > 1)]

    def shared_with(self, symptom: Symptom) -> frozenset[str] | None:
        """What one of its failures has in common with those like it, unless they are too few."""
        cluster = next(cluster for cluster in self.clusters if symptom in cluster.cases)
        return cluster.shared if cluster.count >= _ENOUGH_TO_TELL else None

    def plainest(self) -> Symptom:
        """The failure to show: the gravest, in the largest cluster, with least else."""
        ranked = (
            (-symptom.gravity, place, _distractions(symptom), -cases, symptom)
            for place, cluster in enumerate(self.clusters)
            for symptom, cases in cluster.cases.items()
        )
        return min(ranked, key=lambda rank: rank[:-1])[-1]

    def signature(self) -> Signature:
        """It leaves out single cases as long as a baseline would accept them anyway."""
        usual = Signature.union(cluster.signature for cluster in self.usual_clusters)
        single = [symptom for symptom in self.cases if not usual.matches(symptom)]
        related = [symptom for symptom in single if usual.is_related(symptom)]
        if len(related) <= most_rarer_symptoms(self.count - len(single)) / 2:
            single = [symptom for symptom in single if symptom not in related]
        return Signature.union([usual, *map(Signature.of, single)])


def _distractions(symptom: Symptom) -> tuple[bool, int]:
    """A difference before a crash may be another bug's."""
    return bool(symptom.crash and symptom.family), len(symptom.traits)


def group_failures(cases: Mapping[Symptom, int]) -> list[Group]:
    """`cases` says how often each symptom was seen. Those that name their bug come first."""
    crashes: defaultdict[str, dict[Symptom, int]] = defaultdict(dict)
    for symptom, count in cases.items():
        crashes[symptom.kind if symptom.crash or symptom.deviation else ""][symptom] = count
    others = crashes.pop("", {})
    groups = [Group([Cluster(crash)]) for crash in crashes.values()]
    for blamed in True, False:
        groups += _group({it: n for it, n in others.items() if it.verdict.is_failure is blamed})
    return groups


def _group(cases: Mapping[Symptom, int]) -> list[Group]:
    """A rare bug is set apart first, or a common one would take it for its own rarer symptoms."""
    clusters = _clusters(cases)
    groups = _absorb_few(_join_by_trait(_join_to_plainer(clusters)))
    if not clusters or not (apart := Cluster(groups[0].cases).apart_from(clusters[0])):
        return groups
    rest = _group({it: count for it, count in cases.items() if it not in apart})
    rare = Group([Cluster({it: count for it, count in cases.items() if it in apart})])
    return sorted([*rest, rare], key=lambda group: -group.count)


def _clusters(cases: Mapping[Symptom, int]) -> list[Cluster]:
    """Take off, again and again, the failures whose likeness is hardest to put down to chance."""
    deaths: defaultdict[str, dict[Symptom, int]] = defaultdict(dict)
    for symptom, count in cases.items():
        deaths["" if symptom.family else symptom.death][symptom] = count
    left = deaths.pop("", {})
    clusters = list(map(Cluster, deaths.values()))
    while left:
        having: defaultdict[str, dict[Symptom, int]] = defaultdict(dict)
        for symptom, count in left.items():
            for trait in symptom.traits:
                having[trait][symptom] = count
        best = max((Cluster(having[trait]) for trait in sorted(having)), key=_surprise)
        if _surprise(best) <= 0:
            break
        clusters.append(best)
        left = {symptom: count for symptom, count in left.items() if symptom not in best.cases}
    clusters += (Cluster({symptom: count}) for symptom, count in left.items())
    return sorted(clusters, key=lambda cluster: -cluster.count)


def _weigh(traits: Iterable[str]) -> float:
    return math.fsum(map(weight, traits))


def _surprise(cluster: Cluster) -> float:
    return (cluster.count - 1) * (_weigh(cluster.shared) - _CHANCE_WEIGHT)


def _join_to_plainer(clusters: list[Cluster]) -> list[Cluster]:
    """A bug in plain walking shows along walls too: common steps make no new cluster."""
    joined: list[Cluster] = []
    for cluster in sorted(clusters, key=lambda it: (len(distinctive(it.shared)), -it.count)):
        left = dict(cluster.cases)
        for place, plain in enumerate(joined):
            if same := _cases_of_plainer(plain, cluster):
                joined[place] = Cluster({**plain.cases, **same})
                left = {symptom: count for symptom, count in left.items() if symptom not in same}
                break
        joined += [Cluster(left)] if left else []
    return sorted(joined, key=lambda cluster: -cluster.count)


def _cases_of_plainer(plain: Cluster, other: Cluster) -> Mapping[Symptom, int]:
    """Those of a cluster's cases that have a plainer cluster's traits, if most of them do."""
    traits = plain.shared - _ON_THE_WAY
    if (
        not traits
        or 3 * plain.count < other.count
        or any(map(is_rare, other.shared - plain.shared))
    ):
        return {}
    same = Cluster({symptom: n for symptom, n in other.cases.items() if traits <= symptom.traits})
    return same.cases if 2 * same.count > other.count else {}


def _join_by_trait(clusters: list[Cluster]) -> list[Cluster]:
    """One bug has many clusters if they share a rare step, or if nearly all share a telling one."""
    left, joined, total = list(clusters), [], Group(clusters).count
    while left:
        having = {
            trait: Group([cluster for cluster in left if trait in cluster.shared])
            for trait in sorted(
                {trait for cluster in left for trait in distinctive(cluster.shared)}
            )
        }
        nearly_all = max(_NEARLY_ALL * total, _ENOUGH_TO_TELL / 2)
        marked = [
            group
            for trait, group in having.items()
            if len(group.clusters) > 1 and (is_rare(trait) or group.count >= nearly_all)
        ]
        if not marked:
            break
        widest = max(marked, key=lambda group: group.count)
        joined.append(Cluster(widest.cases))
        left = [cluster for cluster in left if cluster not in widest.clusters]
    return sorted(joined + left, key=lambda cluster: -cluster.count)


def _absorb_few(clusters: list[Cluster]) -> list[Group]:
    """A few failures that are related to a common bug are its rarer symptoms."""
    kept: list[Group] = []
    for cluster in clusters:
        if host := next((group for group in kept if _can_absorb(group, cluster)), None):
            host.clusters.append(cluster)
        else:
            kept.append(Group([cluster]))
    return kept


def _can_absorb(host: Group, cluster: Cluster) -> bool:
    if host.count < _ENOUGH_TO_STAND_APART:
        return False
    related = sum(
        cases
        for symptom, cases in cluster.cases.items()
        if any(symptom.is_related(usual.shared) for usual in host.usual_clusters)
    )
    return cluster.count <= most_rarer_symptoms(host.count) and 2 * related > cluster.count
