"""The counts of a batch of cases, or of a whole campaign."""

from collections import Counter
from dataclasses import dataclass, field

from ticdiff.compare import Finding, Verdict
from ticdiff.compare.scope import Scope
from ticdiff.targets.ports.coverage.counters import CounterSums


@dataclass
class Tally:
    """Every counter has a bounded number of keys, so a campaign's memory stays flat."""

    tics: int = 0
    results: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By verdict and its cause, if any: an event, a known difference or a missing feature."""
    reached: Counter[str] = field(default_factory=Counter)
    unplayable: int = 0
    """Cases that no reference could play. They have no verdict."""
    undrawable: int = 0
    """Cases that were not played, because the target would hang drawing them."""
    scope: Scope = field(default_factory=Scope)
    deviations: Counter[str] = field(default_factory=Counter)
    """How many cases showed each known deviation."""
    accepted: int = 0
    """The cases that would have failed."""
    held_to_the_end: int = 0
    """The cases that differ, but agreed past their deviations, or kept the sync that was asked."""
    sanitiser_notes: Counter[str] = field(default_factory=Counter)
    options: set[str] = field(default_factory=set)
    """Those of the port under test that were varied."""
    counters: CounterSums = field(default_factory=CounterSums)
    """Of a build with coverage."""

    @property
    def cases(self) -> int:
        return self.results.total()

    def count(self, finding: Finding, reached: frozenset[str]) -> None:
        self.tics += finding.tics
        self.scope.add(Scope.of(finding, files=False))
        self.results[finding.verdict.value, finding.cause] += 1
        self.reached.update(reached)
        self.deviations.update(it.name for it in finding.deviations)
        self.accepted += finding.accepted and finding.verdict.is_failure
        self.held_to_the_end += finding.verdict is not Verdict.AGREE and finding.holds_to_the_end
        self.sanitiser_notes.update(finding.traces[finding.target].sanitiser_notes)
        # What ran after the comparison had ended was not tested.
        if finding.holds_to_the_end or finding.fails:
            self.counters.add_case(finding.traces[finding.target].counters)

    def add(self, other: "Tally") -> None:
        self.tics += other.tics
        self.unplayable += other.unplayable
        self.undrawable += other.undrawable
        self.scope.add(other.scope)
        self.results.update(other.results)
        self.reached.update(other.reached)
        self.deviations.update(other.deviations)
        self.accepted += other.accepted
        self.held_to_the_end += other.held_to_the_end
        self.sanitiser_notes.update(other.sanitiser_notes)
        self.counters.add(other.counters)
        self.options |= other.options
