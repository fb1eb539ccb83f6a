"""Each worker's share of the search: its seed, its number of cases and the corpus it has."""

import hashlib
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

from ticdiff.campaign.fuzz_corpus import CorpusCase
from ticdiff.campaign.tasks import Search

_SECONDS_BETWEEN_UPDATES = 15.0


@dataclass
class _Share:
    seed: int
    cases_left: int = 0
    corpus_sent: int = 0
    next_update: float = 0.0


class SearchSchedule:
    """With a number of cases, workers learn nothing from each other, so a seed repeats exactly.

    Without one the run depends on the clock anyway, and they are sent each other's corpus.
    """

    def __init__(
        self, seed: int, run: int, cases: int | None, workers: int, corpus: list[CorpusCase]
    ) -> None:
        self._corpus = corpus
        self._sendable = None if cases is None else len(corpus)
        self._labels = {label for it in corpus if it.choices for label in it.reached}
        self._seed = f"{seed}/{run}"
        self._unassigned = 1 << 62 if cases is None else cases
        self._each = 1 << 40 if cases is None else math.ceil(cases / max(workers, 1))
        self._shares: dict[int, _Share] = {}

    def batch(self, worker: int, seconds: float, known: frozenset[str]) -> Search | None:
        """A worker's next task, or None if its cases are done."""
        digest = hashlib.sha256(f"{self._seed}/{worker}".encode()).digest()
        share = self._shares.setdefault(worker, _Share(int.from_bytes(digest[:8])))
        if not share.cases_left:
            share.cases_left = min(self._each, self._unassigned)
            self._unassigned -= share.cases_left
        if not share.cases_left:
            return None
        return Search(share.seed, share.cases_left, seconds, known, self._update(share))

    def _update(self, share: _Share) -> tuple[CorpusCase, ...]:
        if time.monotonic() < share.next_update:
            return ()
        unsent = tuple(self._corpus[share.corpus_sent : self._sendable])
        share.corpus_sent += len(unsent)
        share.next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
        return tuple(it for it in unsent if it.choices)

    def finish(self, worker: int, cases: int, found: Iterable[CorpusCase]) -> None:
        self._shares[worker].cases_left -= cases
        for it in found:
            if not it.reached <= self._labels:
                self._labels |= it.reached
                self._corpus.append(it)

    def lose(self, worker: int) -> None:
        """Hand a dead worker's cases back."""
        if share := self._shares.pop(worker, None):
            self._unassigned += share.cases_left
