"""The game log of a `Doom`. A second game plays the same inputs for it, and only when asked."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import Game
from ticdiff.engine.observe.game_log import Entry, GameLog
from ticdiff.engine.observe.snapshot import GameState, Snapshots
from ticdiff.formats.demo import LONG_TICCMD

_TICS_PER_BATCH = 2048


class LogStart(NamedTuple):
    """A state that the game has been in, from which its log can be taken up."""

    tic: int
    state: GameState
    inputs: bytes


class LogKeeper:
    def __init__(self, game: Game) -> None:
        """The game must not have started."""
        self._game = game
        self._log = GameLog(game)
        self._snapshots = Snapshots(game)
        self._tic_size = LONG_TICCMD.size * len(game.session.players)
        game.start()
        self._loading = self._take()
        self._start = LogStart(0, self._snapshots.save(), b"")
        self._played, self._first_tic = b"", 1
        self._batches: list[NDArray[np.int32]] = []
        """The rows of the tics in `_played`, from `_first_tic` on."""

    def frame(self, inputs: bytes, since: int, origin: LogStart | None) -> pd.DataFrame:
        first = max(since, 1)
        if first < self._first_tic or not inputs.startswith(self._played):
            self._go_to(self._start)
        if origin and len(self._played) < len(origin.inputs) and origin.tic < first:
            self._go_to(origin)
        self._play(inputs)
        batches = [it for it in (self._loading, *self._batches) if len(it) and it[-1, 0] >= since]
        rows = np.concatenate([self._loading[:0], *batches])
        rows = rows[np.searchsorted(rows[:, 0], since) :]
        frame = pd.DataFrame(rows.astype(np.int64), columns=Entry._fields)
        words = np.array(self._log.words, object)
        # Those that name things share their categories, so that they can be compared.
        for names in (["map"], ["event"], ["actor", "subject", "detail"]):
            used = np.unique(frame[names])
            for name in names:
                codes = np.searchsorted(used, frame[name])
                frame[name] = pd.Categorical.from_codes(codes, pd.Index(words[used]))
        return frame

    def _go_to(self, origin: LogStart) -> None:
        self._snapshots.restore(origin.state)
        self._game.session.log.turn_of(None)
        self._played, self._first_tic, self._batches = origin.inputs, origin.tic + 1, []

    def _play(self, inputs: bytes) -> None:
        size = _TICS_PER_BATCH * self._tic_size
        for start in range(len(self._played), len(inputs), size):
            try:
                self._game.run(inputs[start : start + size])
            except VanillaAbortError:  # It is the last of the inputs.
                self._game.world.numbering.finish_tic()
            self._batches.append(self._take())
        self._played = inputs

    def _take(self) -> NDArray[np.int32]:
        rows = np.array(self._log.take_rows(), np.int64)
        return rows.astype(np.int32).reshape(-1, len(Entry._fields))
