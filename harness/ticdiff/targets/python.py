"""The engine as a target: `python` and `python+FIX`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ticdiff.case import Case
from ticdiff.engine.core import recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import Game
from ticdiff.engine.listener import Listener
from ticdiff.engine.observe.digests import MaskedDigests
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.physics.motion import Motion
from ticdiff.formats.trace import (
    MASKED_DIGESTS,
    SECTOR_COLUMNS,
    Ending,
    Table,
    Trace,
    row_columns,
    thing_columns,
)
from ticdiff.targets.base import Progress
from ticdiff.targets.engine_setup import MotionModel, log_entries, new_game, repairs_in
from ticdiff.targets.registry import rules_lacking

_TICS_PER_BATCH = 2048
_DETAILED_TICS_PER_BATCH = 32


class RandomCall(NamedTuple):
    """One draw from the random table: the C function that asked, and the index that it got."""

    tic: int
    caller: str
    index: int  # type: ignore[assignment]


class EngineTarget:
    """Plays cases in this process. `motion` swaps in another collision model."""

    def __init__(self, name: str = "python", motion: MotionModel = Motion) -> None:
        self.name = name
        self._repairs = repairs_in(name)
        self._motion = motion
        self.listening: Callable[[Game], Listener] | None = None
        """Makes a listener for each game."""

    def playback(self, case: Case) -> Playback:
        """The case, ready for `game.start()`."""
        game = new_game(case, self._repairs, self._motion)
        if self.listening is not None:
            game.listen(self.listening(game))
        return Playback(game, case.demo)

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        return self.play_masked(case, (), detail=detail, progress=progress)

    def play_masked(
        self,
        case: Case,
        masks: Sequence[int],
        *,
        detail: range | None = None,
        progress: Progress | None = None,
    ) -> Trace:
        if lacking := rules_lacking(self.name, case.demo.boom):
            return Trace(Table(row_columns(boom=True)), Ending.UNSUPPORTED, lacking)
        playback = self.playback(case)
        playback.masked = MaskedDigests(list(masks)) if masks else None
        session = playback.game.session
        boom = case.demo.boom is not None
        rows = Table((*row_columns(boom), *(MASKED_DIGESTS if masks else ())))
        things = None if detail is None else Table(thing_columns(boom))
        sectors = None if detail is None else Table(SECTOR_COLUMNS)
        batch = _TICS_PER_BATCH if detail is None else _DETAILED_TICS_PER_BATCH
        ending, message = Ending.FINISHED, ""
        finished = False
        while not finished:
            try:
                if session.tics == 0:
                    playback.game.start()
                    if detail is not None:
                        playback.record_detail(detail)
                playback.record_to(session.tics + batch, detail)
            except VanillaAbortError as abort:
                playback.game.world.numbering.finish_tic()
                session.log.stopped(abort)
                ending, message = Ending.CRASH, f"vanilla {abort.verb}: {abort.detail}"
            for values, table in zip(playback.take_rows(), (rows, things, sectors), strict=True):
                if table is not None and len(values):
                    table.extend(np.asarray(values, np.int64))
            if progress is not None:
                progress(session.tics)
            finished = ending is Ending.CRASH or session.tics == playback.length
        if self.listening is not None:
            session.listener.finished()
        log = session.log
        events = tuple(log.history)
        return Trace(rows, ending, message, things, sectors, events, frozenset(log.reached))

    def random_calls(self, case: Case, tics: range) -> list[RandomCall]:
        """Who drew random numbers on some tics. Tic 1 includes loading the first level."""
        draws = log_entries(self.playback(case), tics, recorder.DRAW)
        return [RandomCall(max(it.tic, 1), it.detail, it.rng) for it in draws]

    def close(self) -> None:
        """There is nothing to release."""
