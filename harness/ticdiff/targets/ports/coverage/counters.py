"""The counters that each case hands in (ports/probe/coverage.c), and their sums."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ticdiff.targets.ports.descriptors import Port

BRANCH = "branch:"
_RARE = 16
"""A branch that so many cases have taken no longer makes a case worth varying."""


def _size(port: Port) -> int:
    return sum(count for _, count in port.counters)


def _pairs(counters: bytes) -> NDArray[np.int64]:
    """A port that is killed as it writes leaves part of a pair."""
    return np.frombuffer(counters, "<i8", len(counters) // 16 * 2).reshape(-1, 2)


@dataclass
class CounterSums:
    """gcov works out most counts from the few that are kept, and can do so for a sum of runs."""

    sums: Counter[int] = field(default_factory=Counter)

    def add_case(self, counters: bytes) -> None:
        if counters:
            self.sums.update(dict(_pairs(counters).tolist()))

    def add(self, other: "CounterSums") -> None:
        self.sums.update(other.sums)

    def to_bytes(self, port: Port) -> bytes:
        values = np.zeros(_size(port), "<i8")
        values[[*self.sums]] = [*self.sums.values()]
        return values.tobytes()


class RareBranches:
    """Labels for the generators' feedback. A counter's number holds for one build only."""

    def __init__(self, port: Port) -> None:
        self._prefix = f"{BRANCH}{port.build_id[:8]}:"
        self._cases = np.zeros(_size(port), np.int64)

    def taken_in(self, counters: bytes) -> frozenset[str]:
        numbers = _pairs(counters)[:, 0]
        self._cases[numbers] += 1
        return frozenset(f"{self._prefix}{it}" for it in numbers[self._cases[numbers] <= _RARE])
