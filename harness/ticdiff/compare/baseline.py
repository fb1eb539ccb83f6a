"""The differences that a project knows of already, so that only new ones fail its checks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ticdiff.compare.finding import Finding
from ticdiff.compare.grouping import Cluster, group_failures, most_rarer_symptoms
from ticdiff.compare.signature import Signature
from ticdiff.compare.symptom import Symptom
from ticdiff.compare.verdict import Verdict
from ticdiff.errors import InputError
from ticdiff.formats.atomic import write_file
from ticdiff.formats.versioned_json import json_bytes, read_versioned

FORMAT = 2

_OUTLINE = re.compile(r"[a-z-]+:(player|thing|sector|game):\w+")


@dataclass
class _File:
    known: set[str]
    complevels: dict[int, set[str]] = field(default_factory=dict)


def finding_key(finding: Finding, name: str) -> str:
    """The exact difference in the case called `name`."""
    return _key(finding, name, finding.verdict)


def _key(finding: Finding, name: str, verdict: Verdict) -> str:
    if finding.first is None:
        return f"{name}: {verdict} after tic {finding.tics}"
    first = finding.first
    return f"{name}: {verdict} on tic {first.tic}, {first.object} {first.field}"


@dataclass
class Baseline:
    """A set of keys in a JSON file, sorted and one to a line so that changes review well."""

    path: Path
    keys: set[str]
    """Exact differences in named cases, and the signatures of bugs."""
    _by_complevel: dict[int | None, set[str]] = field(default_factory=dict, repr=False)
    """The whole file. `keys` is one of its values: vanilla's, unless `at` has chosen another."""

    def __post_init__(self) -> None:
        self._by_complevel.setdefault(None, self.keys)

    def at(self, complevel: int | None) -> Self:
        """The part of the same file that is about these rules. It knows nothing of the others."""
        keys = self._by_complevel.setdefault(complevel, set())
        return type(self)(self.path, keys, self._by_complevel)

    @classmethod
    def load(cls, path: Path, *, create: bool = False) -> Self:
        """A missing file is an error unless `create`: a mistyped path must not pass for one."""
        if path.exists() or path.parent.is_file():
            stored = read_versioned(path, _File, FORMAT, invalid="not a baseline", key="format")
            return cls(path, stored.known, dict(stored.complevels.items()))
        if create:
            return cls(path, set())
        raise InputError(str(path), "no such baseline; --update-baseline writes it")

    def knows(self, key: str) -> bool:
        return key in self.keys

    def knows_bug(self, signature: str) -> bool:
        """Whether an entry shares a way of showing with a stored finding's signature."""
        bug = Signature.parse(signature)
        entries = map(Signature.parse, self.keys)
        return any(bug.patterns & it.patterns or bug.deaths & it.deaths for it in entries)

    def entry_for(self, finding: Finding, name: str) -> str | None:
        """The entry that lists what the case called `name` does now.

        Format 1 has a death that follows a difference as a mismatch.
        """
        verdicts = [finding.verdict]
        if finding.verdict.is_failure and finding.has_unequal_field:
            verdicts.append(Verdict.MISMATCH)
        return next(filter(self.knows, (_key(finding, name, it) for it in verdicts)), None)

    def accepted(self, cases: Mapping[Symptom, int]) -> set[Symptom]:
        """Those of a search's failures that are known bugs. `cases` says how often each was seen.

        A crash is known by its place, or by an entry from before it had a backtrace.
        """
        signatures = [Signature.parse(key) for key in sorted(self.keys)]
        deaths = Signature.union(signatures).deaths
        placed = {symptom for symptom in cases if symptom.crash in deaths}
        others: Counter[Symptom] = Counter()
        for symptom in (it for it in cases if it not in placed):
            others[symptom.without_backtrace()] += cases[symptom]
        by_traits = self._accepted_by_traits(others, signatures)
        return placed | {it for it in cases if it.without_backtrace() in by_traits}

    def _accepted_by_traits(
        self, cases: Mapping[Symptom, int], signatures: Sequence[Signature]
    ) -> set[Symptom]:
        """Failures that are only related to a known bug pass as long as they are few."""
        accepted = {symptom for symptom in cases if self.knows(symptom.outline)}
        matched: Counter[Signature] = Counter()
        narrower: set[Symptom] = set()
        for signature in signatures:
            matching = Cluster({it: count for it, count in cases.items() if signature.matches(it)})
            if matching.is_narrower_than(signature):
                narrower.update(matching.cases)
            else:
                matched[signature] = matching.count
                accepted.update(matching.cases)
        others = {it: n for it, n in cases.items() if it not in accepted and it not in narrower}
        clusters = [cluster for group in group_failures(others) for cluster in group.clusters]
        for signature in signatures:
            for cluster in clusters:
                if cluster.resembles(signature):
                    matched[signature] += cluster.count
                    accepted.update(cluster.cases)
        for signature in +matched:
            related = [it for it in others if it not in accepted and signature.is_related(it)]
            if sum(cases[symptom] for symptom in related) <= most_rarer_symptoms(
                matched[signature]
            ):
                known = Cluster({it: count for it, count in cases.items() if signature.matches(it)})
                beside = Cluster({symptom: cases[symptom] for symptom in related})
                accepted.update(set(related) - beside.apart_from(known))
        return accepted

    @property
    def too_wide(self) -> list[str]:
        """The entries that do not say what the game was doing, as in format 1."""
        return sorted(filter(_OUTLINE.fullmatch, self.keys))

    def warning(self) -> str:
        """Empty, unless some entries are too wide."""
        if not self.too_wide:
            return ""
        return (
            f"{self.path} is too wide: {', '.join(self.too_wide)} can hide many other bugs. "
            "`ticdiff fuzz --update-baseline` replaces such entries"
        )

    def add(self, key: str) -> None:
        self.keys.add(key)

    def about(self, name: str) -> list[str]:
        """What is known about the case called `name`."""
        return sorted(key for key in self.keys if key.startswith(f"{name}: "))

    def forget(self, name: str) -> None:
        """Drop what is known about the case called `name`."""
        self.keys.difference_update(self.about(name))

    def save(self) -> None:
        parts = self._by_complevel
        levels = {str(it): sorted(parts[it]) for it in sorted(filter(None, parts)) if parts[it]}
        stored = {"format": FORMAT, "known": sorted(parts[None])}
        write_file(self.path, json_bytes(stored | ({"complevels": levels} if levels else {})))
