"""Binary angles and the trigonometric tables.

A full turn is 2**32, counter-clockwise from east. The tables have 8,192 "fine" angles to a turn.
"""

import math
from array import array
from collections.abc import Iterable
from typing import Final, TypeAlias

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap

Angle: TypeAlias = i64

ANGLE_45: Final = 0x20000000
ANGLE_90: Final = 0x40000000
ANGLE_180: Final = 0x80000000
ANGLE_270: Final = 0xC0000000
FINE_ANGLES: Final = 8192
FINE_SHIFT: Final = 19
SLOPE_RANGE: Final = 2048

# id's tables come out exactly from this slightly wrong pi, with floats rounded where theirs were.
_PI: Final = 3.141592657


def _singles(values: Iterable[float]) -> list[float]:
    return array("f", values).tolist()


def _radians(first: int, count: int) -> list[float]:
    """The middles of some fine angles."""
    return _singles([(first + i + 0.5) * _PI * 2 / FINE_ANGLES for i in range(count)])


FINE_SINE: Final = vec[i64]([int(65536 * math.sin(a)) for a in _radians(0, 10240)])
"""finesine. It runs on for a quarter turn, to serve as the cosine too."""
FINE_TANGENT: Final = vec[i64](
    [int(value) for value in _singles([65536 * math.tan(a) for a in _radians(-2048, 4096)])]
)
"""finetangent, from -90 to 90 degrees."""
_TURNS: Final = _singles([math.atan(i / SLOPE_RANGE) / (_PI * 2) for i in range(SLOPE_RANGE + 1)])
TANGENT_TO_ANGLE: Final = vec[i64]([int(turns * 4294967296.0) for turns in _TURNS])
"""tantoangle, for slopes from 0 to 1."""


def turn(angle: i64) -> Angle:
    """An angle brought into one turn."""
    return angle & 0xFFFFFFFF


def sine(angle: Angle) -> Fixed:
    return FINE_SINE[turn(angle) >> FINE_SHIFT]


def cosine(angle: Angle) -> Fixed:
    return FINE_SINE[(turn(angle) >> FINE_SHIFT) + FINE_ANGLES // 4]


def _arctangent(rise: Fixed, run: Fixed) -> Angle:
    """The angle of a slope of at most 1 (SlopeDiv). Both are taken as unsigned."""
    run &= 0xFFFFFFFF
    if run < 512:
        return TANGENT_TO_ANGLE[SLOPE_RANGE]
    slope = ((rise << 3) & 0xFFFFFFFF) // (run >> 8)
    return TANGENT_TO_ANGLE[min(slope, i64(SLOPE_RANGE))]


def angle_to(dx: Fixed, dy: Fixed) -> Angle:
    """The direction of an offset (R_PointToAngle). Some octants come out one step short."""
    dx = wrap(dx)
    dy = wrap(dy)
    if dx == 0 and dy == 0:
        return 0
    across = wrap(-dx) if dx < 0 else dx
    up = wrap(-dy) if dy < 0 else dy
    if across > up:
        from_axis = _arctangent(up, across)
        if dx >= 0:
            return from_axis if dy >= 0 else turn(-from_axis)
        return ANGLE_180 - 1 - from_axis if dy >= 0 else ANGLE_180 + from_axis
    from_axis = _arctangent(across, up)
    if dy >= 0:
        return ANGLE_90 - 1 - from_axis if dx >= 0 else ANGLE_90 + from_axis
    return ANGLE_270 + from_axis if dx >= 0 else ANGLE_270 - 1 - from_axis
