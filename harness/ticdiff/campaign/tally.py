"""The counts of a batch of cases, or of a whole campaign."""

from collections import Counter
from dataclasses import dataclass, field

from ticdiff.compare.scope import Scope


@dataclass
class Tally:
    """Every counter has a bounded number of keys, so a campaign's memory stays flat."""

    tics: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By verdict and the event, known difference or feature that explains it."""
    reached: Counter[str] = field(default_factory=Counter)
    unplayable: int = 0
    """Cases that no reference could play. They have no verdict."""
    scope: Scope = field(default_factory=Scope)

    @property
    def cases(self) -> int:
        return self.verdicts.total()

    def add(self, other: "Tally") -> None:
        self.tics += other.tics
        self.unplayable += other.unplayable
        self.scope.add(other.scope)
        self.verdicts.update(other.verdicts)
        self.causes.update(other.causes)
        self.reached.update(other.reached)
