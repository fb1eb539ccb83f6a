"""Two runs of a level side by side: who reaches what first, and where one gains."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ticdiff.runs.view.run import Visit

_MOST_SAMPLES = 2500
_SECTION_TICS = 70
_MOST_GAINS = 5
_DETOUR = 1.0
"""Added to each step on which only one run moves on, so that equal runs stay tic for tic."""


class Split(NamedTuple):
    """The times are on the level's clock, and the tic is the first run's."""

    what: str
    tic: int
    time: int
    other_time: int | None

    @property
    def lead(self) -> int | None:
        return None if self.other_time is None else self.other_time - self.time


class Gain(NamedTuple):
    """What the first run gains on the other between two of its own tics. A loss is negative."""

    first_tic: int
    last_tic: int
    tics: int


def splits_of(visit: Visit, other: Visit | None) -> list[Split]:
    """With another run, only what both of them reach."""

    def tics(of: Visit) -> dict[str, int]:
        return of.milestones | ({"exit": of.exit_tic} if of.exit_tic else {})

    theirs = {what: other.clock[tic] for what, tic in tics(other).items()} if other else {}
    return [
        Split(what, tic, visit.clock[tic], theirs.get(what))
        for what, tic in sorted(tics(visit).items(), key=lambda it: it[1])
        if not other or what in theirs
    ]


def leads(
    path: NDArray[np.complex128], other: NDArray[np.complex128], same_end: bool
) -> NDArray[np.int64]:
    """For each tic of a path, how much later the other is at that point of the route.

    The paths are matched in order, so that the sum of their distances is least (dynamic time
    warping). Without `same_end`, the match ends where the shorter route does.
    """
    step = -(-max(len(path), len(other)) // _MOST_SAMPLES)
    ours, theirs = path[::step], other[::step]
    costs = np.empty((len(ours), len(theirs)))
    above = np.full(len(theirs) + 1, np.inf)
    above[0] = 0
    for row, place in enumerate(ours):
        distances = np.abs(theirs - place)
        entering = distances + np.minimum(above[:-1], above[1:] + _DETOUR)
        sideways = np.cumsum(distances + _DETOUR)
        costs[row] = sideways + np.minimum.accumulate(entering - sideways)
        above = np.concatenate(([np.inf], costs[row]))
    row, column = len(ours) - 1, len(theirs) - 1
    if not same_end and costs[row].min() <= costs[:, column].min():
        column = int(costs[row].argmin())
    elif not same_end:
        row = int(costs[:, column].argmin())
    sampled = np.full(len(ours), column - row)
    while row and column:
        moves = ((1, 1, 0), (1, 0, _DETOUR), (0, 1, _DETOUR))
        up, left, _ = min(moves, key=lambda it: costs[row - it[0], column - it[1]] + it[2])
        row, column = row - up, column - left
        sampled[row] = column - row if up else sampled[row]
    sampled[:row] = -np.arange(row)
    lead: NDArray[np.int64] = np.repeat(sampled * step, step)[: len(path)]
    if same_end:
        lead[-1] = len(other) - len(path)
    return lead


def largest_gains(lead: NDArray[np.int64], tics: Sequence[int]) -> list[Gain]:
    """Of sections of two seconds. Neighbours with the same sign count as one."""
    ends = [*range(len(lead) - 1, 0, -_SECTION_TICS), 0][::-1]
    gains: list[Gain] = []
    for start, end in pairwise(ends):
        gain = Gain(tics[start], tics[end], int(lead[end] - (lead[start] if start else 0)))
        if gains and gains[-1].last_tic == gain.first_tic and gains[-1].tics * gain.tics > 0:
            gains[-1] = Gain(gains[-1].first_tic, gain.last_tic, gains[-1].tics + gain.tics)
        elif gain.tics:
            gains.append(gain)
    return sorted(sorted(gains, key=lambda it: -abs(it.tics))[:_MOST_GAINS])
