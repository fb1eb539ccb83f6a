"""Where a line lies, and the tests of points and boxes against it."""

from typing import Final, TypeAlias

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, div, wrap
from ticdiff.formats.map_records import MapRecords

Ends: TypeAlias = tuple[Fixed, Fixed, Fixed, Fixed]

BLOCKING: Final = 0x1
BLOCKS_MONSTERS: Final = 0x2
TWO_SIDED: Final = 0x4
"""Only a flag: a line can have it and no back side, or the reverse."""
SECRET: Final = 0x20
BLOCKS_SOUND: Final = 0x40


def ends_of(records: MapRecords, line: i64) -> Ends:
    start, end = records.line_vertices(line)
    x1, y1 = records.vertices.pair(start)
    x2, y2 = records.vertices.pair(end)
    return x1 << 16, y1 << 16, x2 << 16, y2 << 16


class LineShape:
    """Where a line lies."""

    def __init__(self, ends: Ends) -> None:
        x1, y1, x2, y2 = ends
        self.left: Final = min(x1, x2)
        self.right: Final = max(x1, x2)
        self.bottom: Final = min(y1, y2)
        self.top: Final = max(y1, y2)
        self.stamp: i64 = 0
        """The last search that met this line (validcount)."""
        self.x1: Fixed = x1
        self.y1: Fixed = y1
        self.x2: Fixed = x2
        self.y2: Fixed = y2
        self.dx: Final = wrap(x2 - x1)
        self.dy: Final = wrap(y2 - y1)
        self.rises: Final = self.dx != 0 and div(self.dy, self.dx) > 0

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

    def bounds_meet(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """Whether the line's bounds overlap a box. Touching edges do not count."""
        # All four are negative. That is one test for the processor to guess, in place of four.
        across = (self.left - right) & (left - self.right)
        return across & (self.bottom - top) & (bottom - self.top) < 0

    def cuts_box(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """Whether the line passes through a box (PIT_CheckLine, P_BoxOnLineSide)."""
        if not self.bounds_meet(left, bottom, right, top):
            return False
        # These two hold unless MBF has moved the line's start out of its bounds.
        if self.dx == 0:
            return left < self.x1 <= right
        if self.dy == 0:
            return bottom <= self.y1 < top
        if self.rises:
            return self.side_of(left, top) != self.side_of(right, bottom)
        return self.side_of(right, top) != self.side_of(left, bottom)

    def cuts_square(self, x: Fixed, y: Fixed, radius: Fixed) -> bool:
        return self.cuts_box(x - radius, y - radius, x + radius, y + radius)
