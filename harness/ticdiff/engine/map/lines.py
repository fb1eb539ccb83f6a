"""Where a line lies, and the tests of points and boxes against it."""

from typing import Final, TypeAlias

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, div, wrap
from ticdiff.formats.level import Linedef

Ends: TypeAlias = tuple[Fixed, Fixed, Fixed, Fixed]

BLOCKING: Final = 0x1
BLOCKS_MONSTERS: Final = 0x2
TWO_SIDED: Final = 0x4
"""Only a flag: a line can have it and no back side, or the reverse."""
SECRET: Final = 0x20
BLOCKS_SOUND: Final = 0x40


class LineShape:
    """The part of line_t that play never changes."""

    def __init__(self, number: i64, data: Linedef, ends: Ends) -> None:
        self.number: Final = number
        self.x1: Final = ends[0]
        self.y1: Final = ends[1]
        self.x2: Final = ends[2]
        self.y2: Final = ends[3]
        self.dx: Final = wrap(self.x2 - self.x1)
        self.dy: Final = wrap(self.y2 - self.y1)
        self.left: Final = min(self.x1, self.x2)
        self.right: Final = max(self.x1, self.x2)
        self.bottom: Final = min(self.y1, self.y2)
        self.top: Final = max(self.y1, self.y2)
        self.rises: Final = self.dx != 0 and div(self.dy, self.dx) > 0
        self.flags: Final[i64] = data.flags
        self.tag: Final[i64] = data.tag

    def side_of(self, x: Fixed, y: Fixed) -> bool:
        """Whether a point is behind the line (P_PointOnLineSide)."""
        if self.dx == 0:
            return self.dy > 0 if x <= self.x1 else self.dy < 0
        if self.dy == 0:
            return self.dx < 0 if y <= self.y1 else self.dx > 0
        left = ((self.dy >> 16) * wrap(x - self.x1)) >> 16
        right = (wrap(y - self.y1) * (self.dx >> 16)) >> 16
        return right >= left

    def is_near(self, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        """Whether the line's bounds meet the box between two points, edges included."""
        return (
            self.left <= max(x1, x2)
            and self.right >= min(x1, x2)
            and self.bottom <= max(y1, y2)
            and self.top >= min(y1, y2)
        )

    def cuts_box(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """Whether the line passes through a box (PIT_CheckLine, P_BoxOnLineSide)."""
        if right <= self.left or left >= self.right or top <= self.bottom or bottom >= self.top:
            return False
        if self.dx == 0 or self.dy == 0:
            return True
        if self.rises:
            return self.side_of(left, top) != self.side_of(right, bottom)
        return self.side_of(right, top) != self.side_of(left, bottom)

    def cuts_square(self, x: Fixed, y: Fixed, radius: Fixed) -> bool:
        return self.cuts_box(x - radius, y - radius, x + radius, y + radius)
