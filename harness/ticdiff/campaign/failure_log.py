"""The failures that a campaign has seen, sorted into bugs."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

from ticdiff.campaign.packed_case import PackedCase
from ticdiff.compare import Finding
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.description import headline
from ticdiff.compare.grouping import Group, group_failures
from ticdiff.compare.signature import Signature
from ticdiff.compare.symptom import Symptom
from ticdiff.generate.backend import Choices

_MOST_SYMPTOMS = 1000
"""Beyond these, a case that a known bug's signature matches is only counted."""
_GROWTH_BEFORE_SORTING = 1.2


class Failure(NamedTuple):
    """One failing case."""

    symptom: Symptom
    packed: PackedCase
    tic: int
    summary: str
    choices: Choices = ()
    """How Hypothesis drew it, if it was generated in this run."""
    passed: tuple[str, ...] = ()
    """The deviations that were passed on the way to it."""

    @classmethod
    def of(cls, finding: Finding, choices: Choices = ()) -> Self:
        tic = finding.first.tic if finding.first else finding.tics
        symptom = finding.symptom or finding.bare_symptom
        passed = tuple(it.name for it in finding.passed)
        return cls(symptom, PackedCase.of(finding.case), tic, headline(finding), choices, passed)


@dataclass(frozen=True)
class LikelyBug:
    """Failures that are taken for one bug."""

    group: Group
    signature: Signature
    excused: bool
    """Whether the baseline accepts them."""


class FailureLog:
    """A bug that the baseline knows is never grouped with one that it does not."""

    def __init__(self, baseline: Baseline | None) -> None:
        self._baseline = baseline
        self.earliest: dict[Symptom, Failure] = {}
        """For each symptom, the case that shows it soonest."""
        self._generated: Counter[Symptom] = Counter()
        self._likely_bugs: list[LikelyBug] = []
        self._seen = self._sorted = 0
        self._has_news = False

    def add(self, failure: Failure, *, generated: bool) -> None:
        """Only a `generated` case counts. Any other is a replay of one that was counted."""
        symptom = failure.symptom
        known = next((it for it in self._likely_bugs if it.signature.matches(symptom)), None)
        is_new = symptom not in self.earliest
        self._seen += 1
        self._has_news |= is_new and (known is None or not generated)
        if generated and is_new and known and len(self.earliest) >= _MOST_SYMPTOMS:
            symptom = known.group.plainest()
        elif is_new or failure.tic < self.earliest[symptom].tic:
            self.earliest[symptom] = failure
        self._generated[symptom] += generated

    def cases_of(self, bug: LikelyBug) -> int:
        """How many generated cases have shown it."""
        return sum(self._generated[symptom] for symptom in bug.group.cases)

    def likely_bugs(self, *, exact: bool = False) -> list[LikelyBug]:
        """Sorting takes time, so unless `exact` it waits for news or for many more cases."""
        due = self._sorted * (1 if exact else _GROWTH_BEFORE_SORTING)
        if self._has_news or self._seen > due:
            self._sort()
        return self._likely_bugs

    def _sort(self) -> None:
        cases = {it.symptom: self._generated[it.symptom] or 1 for it in self.earliest.values()}
        accepted = self._baseline.accepted(cases) if self._baseline else set()
        self._likely_bugs = [
            LikelyBug(group, group.signature(), excused)
            for excused in (False, True)
            for group in group_failures(
                {it: count for it, count in cases.items() if (it in accepted) is excused}
            )
        ]
        self._sorted, self._has_news = self._seen, False
