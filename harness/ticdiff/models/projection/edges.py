"""Three ways to project a wall's edge: vanilla's, the fixed-point workaround, and the exact one."""

import math
from abc import ABC, abstractmethod
from typing import Final, NamedTuple

from mypy_extensions import i64

from ticdiff.engine.core import angles
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_180, Angle, angle_to, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, div, magnitude, mul, quotient, wrap
from ticdiff.models.projection.screen import Screen

_MIN_SCALE: Final = 256
_VANILLA_LIMITS: Final = (64, 12)
_WORKAROUND_LIMITS: Final[list[tuple[int, int]]] = [
    *((2048, 12), (1024, 12), (1024, 11), (512, 11), (512, 10)),
    *((256, 10), (256, 9), (128, 9), (64, 9)),
]
"""For rooms under 256 units high, under 512, and so on."""


class View(NamedTuple):
    """The eye, in the raw values of a trace."""

    x: int
    y: int
    z: int
    angle: int


class Wall(NamedTuple):
    """A seg, in fixed point. Seen from its front, the first end is on the left."""

    x1: int
    y1: int
    x2: int
    y2: int
    angle: int
    """The direction stored in the map, which keeps only its high 16 bits."""
    room_height: int
    """From floor to ceiling, in the sector in front."""


class Edge(NamedTuple):
    """A level line along a wall. In every variant it is straight on the screen."""

    columns: range
    first_row: float
    step: float

    def row(self, column: int) -> float:
        """The edge's height on the screen, in pixels from the top. It may lie off the screen."""
        return self.first_row + (column - self.columns.start) * self.step


class Projection(ABC):
    """A way to put walls on a screen."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    @abstractmethod
    def columns(self, view: View, wall: Wall) -> range:
        """The columns that a wall covers if nothing hides it. None, if it faces away."""

    @abstractmethod
    def edge(self, view: View, wall: Wall, columns: range, z: Fixed) -> Edge:
        """The wall's line at the height `z`, over one unbroken run of its columns."""


class Vanilla(Projection):
    """Doom's own arithmetic, bit for bit, for heights within 8,000 units of the eye."""

    def columns(self, view: View, wall: Wall) -> range:
        """R_AddLine: the wall is clipped to the view as a pair of angles."""
        left = turn(angle_to(wall.x1 - view.x, wall.y1 - view.y) - view.angle)
        right = turn(angle_to(wall.x2 - view.x, wall.y2 - view.y) - view.angle)
        span = turn(left - right)
        half_view = self.screen.half_view
        past_left = turn(left + half_view) - 2 * half_view
        past_right = turn(half_view - right) - 2 * half_view
        if not 0 < span < ANGLE_180 or max(past_left, past_right) >= span:
            return range(0)
        return range(
            self.screen.column_at(half_view if past_left > 0 else left),
            self.screen.column_at(-half_view if past_right > 0 else right),
        )

    def edge(self, view: View, wall: Wall, columns: range, z: Fixed) -> Edge:
        """R_StoreWallRange: the scale is found at both ends and stepped between them."""
        largest, bits = self.limits(wall)
        distance = _distance(view, wall)
        first = self._scale(view, wall, distance, columns[0], largest * UNIT)
        last = self._scale(view, wall, distance, columns[-1], largest * UNIT)
        step = quotient(last - first, max(1, len(columns) - 1))
        height = wrap(z - view.z) >> (16 - bits)
        row = (self.screen.height // 2 << bits) - mul(height, first)
        pixel = float(1 << bits)
        return Edge(columns, float(row) / pixel, float(-mul(step, height)) / pixel)

    def limits(self, wall: Wall) -> tuple[int, int]:
        """The most pixels that a map unit may cover, and the fraction bits of a screen row."""
        return _VANILLA_LIMITS

    def _scale(self, view: View, wall: Wall, distance: Fixed, column: i64, largest: Fixed) -> Fixed:
        """Pixels for each map unit where a column meets the wall (R_ScaleFromGlobalAngle)."""
        off_centre = self.screen.angle_of(column)
        above = mul(self.screen.projection, sine(view.angle + off_centre - wall.angle))
        below = mul(distance, sine(ANGLE_90 + off_centre))
        # The wiggle: clamping one end tilts the whole edge, by an amount that varies with the view.
        return clamp(div(above, below), _MIN_SCALE, largest) if below > above >> 16 else largest


class Workaround(Vanilla):
    """kb1's fix (R_FixWiggle): a low room cannot overflow, so it may have a far higher clamp."""

    def limits(self, wall: Wall) -> tuple[int, int]:
        doublings = (max(0, wall.room_height) // (256 * UNIT)).bit_length()
        return _WORKAROUND_LIMITS[doublings]


class Exact(Projection):
    """True perspective in floating point, sampled at the same places on the screen."""

    def columns(self, view: View, wall: Wall) -> range:
        depth1, right1 = _from_eye(view, wall.x1, wall.y1)
        depth2, right2 = _from_eye(view, wall.x2, wall.y2)
        if _facing(view, wall) <= 0 or max(depth1, depth2) <= 0:
            return range(0)
        return range(
            self._column(right1 / depth1) if depth1 > 0 else 0,
            self._column(right2 / depth2) if depth2 > 0 else int(self.screen.width),
        )

    def edge(self, view: View, wall: Wall, columns: range, z: Fixed) -> Edge:
        depth1, right1 = _from_eye(view, wall.x1, wall.y1)
        depth2, right2 = _from_eye(view, wall.x2, wall.y2)
        centre = float(self.screen.width // 2)
        height = float(z - view.z) / float(_facing(view, wall))
        step = height * (depth2 - depth1)
        at_centre = float(self.screen.height // 2) - height * centre * (right2 - right1)
        return Edge(columns, at_centre + (columns.start - centre) * step, step)

    def _column(self, slope: float) -> int:
        return math.ceil(float(self.screen.width // 2) * (1 + max(-1.0, min(1.0, slope))))


def _distance(view: View, wall: Wall) -> Fixed:
    """From the eye to the wall's line (rw_distance).

    It goes by way of the first end and three table look-ups, so its error grows with the
    distance to that end. Beside a long wall that is a second cause of the wiggle.
    """
    dx: Fixed = wall.x1 - view.x
    dy: Fixed = wall.y1 - view.y
    off_normal = min(turn(magnitude(wall.angle + ANGLE_90 - angle_to(dx, dy))), ANGLE_90)
    return mul(_length(magnitude(dx), magnitude(dy)), sine(ANGLE_90 - off_normal))


def _length(dx: Fixed, dy: Fixed) -> Fixed:
    """R_PointToDist."""
    longer, shorter = max(dx, dy), min(dx, dy)
    angle: Angle = angles.TANGENT_TO_ANGLE[div(shorter, longer) >> 5 if longer else 0]
    return div(longer, sine(angle + ANGLE_90))


def _from_eye(view: View, x: int, y: int) -> tuple[float, float]:
    """How far a point lies ahead of the eye and to its right."""
    heading = view.angle * math.pi / 2147483648.0
    dx, dy = float(x - view.x), float(y - view.y)
    cos, sin = math.cos(heading), math.sin(heading)
    return dx * cos + dy * sin, dx * sin - dy * cos


def _facing(view: View, wall: Wall) -> int:
    """The wall's length times the eye's distance in front of it."""
    return (wall.y1 - view.y) * (wall.x2 - view.x) - (wall.x1 - view.x) * (wall.y2 - view.y)
