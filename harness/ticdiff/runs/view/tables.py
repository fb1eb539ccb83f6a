"""The rows that a run's explorer shows: every tic of its players, and samples of its things."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ticdiff.case import Case
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.rows import player_row
from ticdiff.formats.trace import COLUMNS, SECTOR_COLUMNS, thing_columns
from ticdiff.runs.view.run import Visit
from ticdiff.targets.engine_setup import new_game

_MOST_ROWS = 2_000_000
"""Of things and sectors, in a whole page."""
_PLAYER_FIELDS = [
    *("tic", "player", "x", "y", "z", "momx", "momy", "angle", "health", "armor", "rng"),
    *("kills", "items", "secrets", "ready_weapon", "bullets", "shells", "rockets", "cells"),
    *("keys", "game_state", "level_time"),
]
_THING_FIELDS = ["tic", "thing", "type", "x", "y", "z", "angle", "health", "radius", "flags"]
_SECTOR_FIELDS = ["tic", "sector", "floor", "ceiling", "special"]


class VisitTables(NamedTuple):
    players: pd.DataFrame
    things: pd.DataFrame
    sectors: pd.DataFrame
    step: int
    """The tics from one sample of things and sectors to the next."""


def visit_tables(case: Case, visits: Sequence[Visit], with_things: bool) -> Iterator[VisitTables]:
    """For some of a run's visits, in order."""
    game = new_game(case)
    playback = Playback(game, case.demo)
    game.start()
    tics = sum(len(visit.tics) for visit in visits)
    for visit in visits:
        playback.run_to(visit.tics.start)
        objects = len(game.world.things()) + len(game.world.level.sectors)
        step, rows = -(-tics * objects // _MOST_ROWS), []
        for tic in visit.tics:
            playback.run_to(tic)
            rows += [player_row(game, player, 0, 0) for player in game.session.players]
            if with_things:
                playback.record_detail(visit.tics[::step])
        _, things, sectors = playback.take_rows()
        players = _frame(np.concatenate(rows), COLUMNS, _PLAYER_FIELDS)
        players.insert(7, "speed", np.hypot(players["momx"], players["momy"]).astype(np.int64))
        yield VisitTables(
            players,
            _frame(things, thing_columns(case.demo.boom is not None), _THING_FIELDS),
            _frame(sectors, SECTOR_COLUMNS, _SECTOR_FIELDS),
            step,
        )


def _frame(values: object, columns: Sequence[str], kept: list[str]) -> pd.DataFrame:
    matrix = np.asarray(values, np.int64).reshape(-1, len(columns))
    return pd.DataFrame(matrix[:, [columns.index(name) for name in kept]], columns=kept)
