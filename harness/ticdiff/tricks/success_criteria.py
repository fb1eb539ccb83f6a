"""Whether a trick has worked, judged from a trace alone. The figures are those of its own map."""

import numpy as np
from numpy.typing import NDArray

from ticdiff.formats.csv_numbers import FRACUNIT
from ticdiff.formats.trace import Trace

Values = NDArray[np.float64]

_STEADY_TICS = 10
_FULL_HEALTH = 100
_BEYOND_ANY_INPUT = 30
"""Units a tic. SR50 gives 23.57."""


class MissingColumnError(Exception):
    """The trace lacks a column that a test reads. The message is its name."""


class PlayerTrace:
    """The columns of a lone player's trace."""

    def __init__(self, trace: Trace) -> None:
        self._columns = trace.rows.columns
        self._rows = trace.rows.rows()

    def raw(self, name: str) -> Values:
        if name not in self._columns:
            raise MissingColumnError(name)
        return self._rows[:, self._columns.index(name)].astype(np.float64)

    def units(self, name: str) -> Values:
        return self.raw(name) / FRACUNIT

    def speeds(self) -> Values:
        """How far the player really went on each tic."""
        return np.hypot(np.diff(self.units("x")), np.diff(self.units("y")))

    def top_speed(self) -> float:
        """The speed that the run has settled at."""
        return float(self.speeds()[-_STEADY_TICS:].mean())


def outruns_a_runner(player: PlayerTrace) -> bool:
    return player.top_speed() > 21


def outruns_sr40(player: PlayerTrace) -> bool:
    return player.top_speed() > 23


def reaches_the_other_room(player: PlayerTrace) -> bool:
    return bool(np.any((player.units("x") < 0) & (player.units("y") < -24)))


def passes_the_bars(player: PlayerTrace) -> bool:
    return bool(player.units("x").max() > 232)


def gets_past_the_teleporter(player: PlayerTrace) -> bool:
    return bool(player.units("y")[-1] < -1232)


def takes_the_bonus_from_outside(player: PlayerTrace) -> bool:
    return bool(player.raw("health").max() > _FULL_HEALTH and player.units("y").min() >= 16)


def enters_the_doorway(player: PlayerTrace) -> bool:
    return bool(player.units("x").min() < 280)


def outruns_any_input(player: PlayerTrace) -> bool:
    return bool(np.count_nonzero(player.speeds() > _BEYOND_ANY_INPUT) >= _STEADY_TICS)


def lands_on_the_ledge(player: PlayerTrace) -> bool:
    return bool(player.units("z")[-1] == -48)


def stands_still_at_speed(player: PlayerTrace) -> bool:
    still = player.speeds()[-_STEADY_TICS:].max() < 0.1
    return bool(still and player.units("momx")[-_STEADY_TICS:].min() > 10)


def leaves_the_map(player: PlayerTrace) -> bool:
    return bool(player.units("y").max() > 0 or player.units("x").max() > 384)


def bounces_back(player: PlayerTrace) -> bool:
    eastward = np.diff(player.units("x"))
    return bool(np.any((eastward[:-2] > 8) & (eastward[2:] < -4)))


def is_never_shot(player: PlayerTrace) -> bool:
    return bool(player.raw("health").min() == _FULL_HEALTH)
