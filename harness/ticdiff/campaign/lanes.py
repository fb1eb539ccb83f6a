"""Each worker's share of the search: its seed, its number of cases and what it has been taught."""

import hashlib
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

from ticdiff.campaign.kept import Kept
from ticdiff.campaign.tasks import Search

_SECONDS_BETWEEN_LESSONS = 15.0


@dataclass
class _Lane:
    seed: int
    quota: int = 0
    taught: int = 0
    next_lesson: float = 0.0


class Lanes:
    """With a number of cases, workers learn nothing from each other, so a seed repeats exactly.

    Without one the run depends on the clock anyway, and they trade the cases that they keep.
    """

    def __init__(
        self, seed: int, run: int, cases: int | None, workers: int, kept: list[Kept]
    ) -> None:
        self.kept = kept
        self._inherited = len(kept)
        self._labels = {label for it in kept for label in it.reached}
        self._seed = f"{seed}/{run}"
        self._trading = cases is None
        self._unassigned = 1 << 62 if cases is None else cases
        self._share = 1 << 40 if cases is None else math.ceil(cases / max(workers, 1))
        self._lanes: dict[int, _Lane] = {}

    def batch(self, worker: int, seconds: float, known: frozenset[str]) -> Search | None:
        """A worker's next task, or None if its cases are done."""
        if worker not in self._lanes:
            digest = hashlib.sha256(f"{self._seed}/{worker}".encode()).digest()
            self._lanes[worker] = _Lane(int.from_bytes(digest[:8]))
        lane = self._lanes[worker]
        if not lane.quota:
            lane.quota = min(self._share, self._unassigned)
            self._unassigned -= lane.quota
        return (
            Search(lane.seed, lane.quota, seconds, known, self._lessons(lane))
            if lane.quota
            else None
        )

    def _lessons(self, lane: _Lane) -> tuple[Kept, ...]:
        if time.monotonic() < lane.next_lesson:
            return ()
        lane.next_lesson = time.monotonic() + _SECONDS_BETWEEN_LESSONS
        start, lane.taught = lane.taught, len(self.kept) if self._trading else self._inherited
        return tuple(self.kept[start : lane.taught])

    def finish(self, worker: int, cases: int, kept: Iterable[Kept]) -> None:
        self._lanes[worker].quota -= cases
        for it in kept:
            if not it.reached <= self._labels:
                self._labels |= it.reached
                self.kept.append(it)

    def lose(self, worker: int) -> None:
        """Hand a dead worker's cases back."""
        if lane := self._lanes.pop(worker, None):
            self._unassigned += lane.quota
