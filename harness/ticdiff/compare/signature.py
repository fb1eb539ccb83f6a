"""Signatures: the text by which findings and baselines say which failures are one bug."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from ticdiff.compare.symptom import EVERYDAY, FIELD, Symptom, distinctive
from ticdiff.compare.verdict import Verdict

_OR, _ANY = " | ", "anything"
_DIFFERENCE = re.compile(r"(mismatch|references-disagree):(\w+) while (.+)")
_DEATH = re.compile(r"(.+) \(while (.+)\)")


@dataclass(frozen=True)
class Pattern:
    """Traits that a failure must all have: `mismatch:motion while P_SlideMove`."""

    kind: str
    """The verdict on the first difference alone, or the death of a target that had none."""
    traits: frozenset[str]

    @classmethod
    def of(cls, symptom: Symptom, traits: frozenset[str]) -> Self:
        """Everyday steps are left out where others say more."""
        traits -= {symptom.death}
        is_plain = symptom.family and not distinctive(traits)
        return cls(_kind(symptom), traits if is_plain else traits - EVERYDAY)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if match := _DIFFERENCE.fullmatch(text):
            kind, family, steps = match.groups()
            traits = frozenset([FIELD + family, *steps.split(", ")]) - {_ANY, FIELD + _ANY}
            return cls(kind, traits) if traits else None
        match = _DEATH.fullmatch(text)
        return cls(match[1], frozenset(match[2].split(", "))) if match else None

    def matches(self, symptom: Symptom) -> bool:
        return self.kind == _kind(symptom) and self.traits <= symptom.traits

    def is_related(self, symptom: Symptom) -> bool:
        is_same_death = not symptom.family
        return self.kind == _kind(symptom) and (is_same_death or symptom.is_related(self.traits))

    def __str__(self) -> str:
        family = next((it[1:] for it in self.traits if it.startswith(FIELD)), _ANY)
        steps = ", ".join(sorted(it for it in self.traits if not it.startswith(FIELD))) or _ANY
        if self.kind in (Verdict.MISMATCH, Verdict.REFERENCES_DISAGREE):
            return f"{self.kind}:{family} while {steps}"
        return f"{self.kind} (while {steps})"


def _kind(symptom: Symptom) -> str:
    if not symptom.family:
        return symptom.death
    return (Verdict.MISMATCH if symptom.verdict.is_failure else symptom.verdict).value


@dataclass(frozen=True)
class Signature:
    """The ways in which one bug shows."""

    patterns: frozenset[Pattern] = frozenset()
    deaths: frozenset[str] = frozenset()
    """Those that may come at any time: by their place in the port, or else by their last words."""

    @classmethod
    def of(cls, symptom: Symptom, traits: frozenset[str] | None = None) -> Self:
        """For one case, or for those that share some of its traits."""
        if symptom.crash:
            return cls(deaths=frozenset([symptom.crash]))
        pattern = Pattern.of(symptom, symptom.traits if traits is None else traits)
        at_any_time = symptom.death and (symptom.family or not pattern.traits)
        return cls(
            frozenset([pattern] if pattern.traits else []),
            frozenset([symptom.death] if at_any_time else []),
        )

    @classmethod
    def union(cls, signatures: Iterable["Signature"]) -> Self:
        """All that any of them matches. A pattern that a wider one covers is dropped."""
        parts = set(signatures)
        patterns = {pattern for part in parts for pattern in part.patterns}
        deaths = frozenset(death for part in parts for death in part.deaths)
        widest = (
            it
            for it in patterns
            if it.kind not in deaths
            and not any(wider.kind == it.kind and wider.traits < it.traits for wider in patterns)
        )
        return cls(frozenset(widest), deaths)

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = {part: Pattern.parse(part) for part in text.split(_OR)}
        deaths = frozenset(part for part, pattern in parts.items() if part and pattern is None)
        return cls(frozenset(filter(None, parts.values())), deaths)

    def matches(self, symptom: Symptom) -> bool:
        if symptom.crash in self.deaths or (not symptom.family and symptom.death in self.deaths):
            return True
        return any(pattern.matches(symptom) for pattern in self.patterns_for(symptom))

    def is_related(self, symptom: Symptom) -> bool:
        return any(pattern.is_related(symptom) for pattern in self.patterns_for(symptom))

    def patterns_for(self, symptom: Symptom) -> frozenset[Pattern]:
        """None, if the target dies after a difference in a way that is not listed."""
        is_new = symptom.family and symptom.death and symptom.death not in self.deaths
        return frozenset() if is_new else self.patterns

    def __str__(self) -> str:
        return _OR.join([*sorted(self.deaths), *sorted(map(str, self.patterns))])
