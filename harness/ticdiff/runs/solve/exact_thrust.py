"""Ticcmds whose thrust along one axis is exactly a given number.

The 2.6 million inputs without turbo give almost every thrust up to 2.2 units, so one tic can put a
player on any nearby coordinate, to the last fraction.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ticdiff.engine.core.angles import ANGLE_90, FINE_ANGLES, FINE_SHIFT, FINE_SINE
from ticdiff.engine.players.controls import THRUST
from ticdiff.formats.demo import Ticcmd
from ticdiff.runs.solve.choices import Choices

X, Y = 0, 1

_MOST_TURNS = 512


@cache
def _fine_sines() -> NDArray[np.int64]:
    return np.array(list(FINE_SINE), np.int64)


def _share(angles: NDArray[np.int64], axis: int) -> NDArray[np.int64]:
    fine = (angles & 0xFFFFFFFF) >> FINE_SHIFT
    return _fine_sines()[fine + (FINE_ANGLES // 4 if axis == X else 0)]


def exact_thrusts(
    choices: Choices, angle: int, axis: int, thrust: int, along: float
) -> Iterator[Ticcmd]:
    """Those that push hardest in the direction of `along` on the other axis come first."""
    limits = choices.limits
    turns = np.array(limits.turn[:_MOST_TURNS], np.int64)[:, None]
    forwards = np.array(limits.forward, np.int64)[None, :]
    ahead = angle + (turns << 16)
    right = ahead - ANGLE_90
    left_over = thrust - (forwards * THRUST * _share(ahead, axis) >> 16)
    per_step = THRUST * _share(right, axis)
    sides = np.rint((left_over + 0.5) * 65536 / per_step).astype(np.int64)
    fits = (sides >= limits.side[0]) & (sides <= limits.side[-1])
    rows, columns = np.nonzero(fits & (sides * per_step >> 16 == left_over))
    forward, side = forwards[0, columns], sides[rows, columns]
    other = forward * _share(ahead[rows, 0], 1 - axis) + side * _share(right[rows, 0], 1 - axis)
    for at in np.argsort(-other * along):
        ticcmd = Ticcmd(
            int(forward[at]), int(side[at]), int(turns[rows[at], 0]), choices.buttons(0)
        )
        if choices.allows(ticcmd):
            yield ticcmd
