"""The lines and things that a straight path crosses, found through the blockmap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from ticdiff.engine.core.fixed import UNIT, Fixed, div, magnitude, mul, wrap
from ticdiff.engine.map.bsp import Divline
from ticdiff.engine.state.blockmap import CELL_SHIFT, CELL_SIZE
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_MAX_CELLS: Final = 64
_SHORT: Final = 16 * UNIT
_TO_CELL_FRACTION: Final = CELL_SHIFT - 16


def intercept_fraction(
    offset_x: Fixed, offset_y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
) -> Fixed:
    """How far along a path it meets a line that starts at an offset (P_InterceptVector).

    Eight bits are dropped to make room, and long lines overflow even so.
    """
    across = wrap(mul(dy >> 8, path_dx) - mul(dx >> 8, path_dy))
    if across == 0:
        return 0
    return div(wrap(mul(wrap(offset_x) >> 8, dy) + mul(wrap(-offset_y) >> 8, dx)), across)


@final
@mypyc_attr(acyclic=True)
class Crossing:
    """A line or a thing on a path, and the share of the path before it (intercept_t)."""

    def __init__(self, share: Fixed, line: Line | None, thing: Thing | None) -> None:
        self.share = share
        self.line = line
        self.thing = thing


def _first_step(start: Fixed, end: Fixed, side: Fixed, side_end: Fixed) -> tuple[i64, Fixed, Fixed]:
    """For one axis: the direction in cells, the slope, and the other axis at the next edge."""
    into_cell = (start >> _TO_CELL_FRACTION) & (UNIT - 1)
    direction: i64 = 0
    to_edge: Fixed = UNIT
    slope: Fixed = 256 * UNIT
    if end >> CELL_SHIFT != start >> CELL_SHIFT:
        direction = 1 if end > start else -1
        to_edge = UNIT - into_cell if end > start else into_cell
        slope = div(wrap(side_end - side), magnitude(end - start))
    return direction, slope, wrap((side >> _TO_CELL_FRACTION) + mul(to_edge, slope))


@final
class Ray(Divline):
    """One path (P_PathTraverse and `trace`)."""

    def __init__(self, world: World, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> None:
        # A start on a cell's edge is moved off it by a whole unit. The end stays.
        if (x1 - world.blockmap.origin_x) & (CELL_SIZE - 1) == 0:
            x1 += UNIT
        if (y1 - world.blockmap.origin_y) & (CELL_SIZE - 1) == 0:
            y1 += UNIT
        super().__init__(wrap(x1), wrap(y1), wrap(x2 - x1), wrap(y2 - y1))
        self._short = -_SHORT <= self.dx <= _SHORT and -_SHORT <= self.dy <= _SHORT
        self._found: list[Crossing] = []
        self._count: i64 = 0
        self._world = world

    def crossings(self, with_things: bool) -> list[Crossing]:
        """What the path crosses, nearest first."""
        self._world.log.step("P_PathTraverse")
        grid = self._world.blockmap
        x1 = wrap(self.x - grid.origin_x)
        y1 = wrap(self.y - grid.origin_y)
        x2 = wrap(x1 + self.dx)
        y2 = wrap(y1 + self.dy)
        column_step, y_slope, y_at_edge = _first_step(x1, x2, y1, y2)
        row_step, x_slope, x_at_edge = _first_step(y1, y2, x1, x2)
        column = x1 >> CELL_SHIFT
        row = y1 >> CELL_SHIFT
        stamp = self._world.level.new_stamp()
        # Through a cell's very corner neither step applies, and the same cell is searched again.
        for _count in range(i64(_MAX_CELLS)):
            for line in grid.lines_in(column, row):
                if line.stamp != stamp:
                    line.stamp = stamp
                    self._meet_line(line)
            thing = grid.first_thing(column, row) if with_things else None
            while thing is not None:
                self._meet_thing(thing)
                thing = thing.next_in_cell
            if column == x2 >> CELL_SHIFT and row == y2 >> CELL_SHIFT:
                break
            if y_at_edge >> 16 == row:
                y_at_edge = wrap(y_at_edge + y_slope)
                column += column_step
            elif x_at_edge >> 16 == column:
                x_at_edge = wrap(x_at_edge + x_slope)
                row += row_step
        return self._found

    def _side_of(self, x: Fixed, y: Fixed) -> bool:
        return self.side_of(x, y, 8)

    def _meet_line(self, line: Line) -> None:
        """PIT_AddLineIntercepts. Only one pair of ends is tested, so a short path can hit air."""
        if self._short:
            end_side = line.side_of(wrap(self.x + self.dx), wrap(self.y + self.dy))
            crosses = line.side_of(self.x, self.y) != end_side
        else:
            crosses = self._side_of(line.x1, line.y1) != self._side_of(line.x2, line.y2)
        if crosses:
            self._add(self._share(line.x1, line.y1, line.dx, line.dy), line, None)

    def _meet_thing(self, thing: Thing) -> None:
        """PIT_AddThingIntercepts. A thing is the diagonal of its square that faces the path."""
        radius = thing.radius
        rise = -radius if (self.dx ^ self.dy) > 0 else radius
        x = wrap(thing.x - radius)
        y = wrap(thing.y - rise)
        if self._side_of(x, y) != self._side_of(wrap(thing.x + radius), wrap(thing.y + rise)):
            self._add(self._share(x, y, wrap(2 * radius), wrap(2 * rise)), None, thing)

    def _share(self, x: Fixed, y: Fixed, dx: Fixed, dy: Fixed) -> Fixed:
        return self._world.rules.intercept(x - self.x, y - self.y, self.dx, self.dy, dx, dy)

    def _add(self, share: Fixed, line: Line | None, thing: Thing | None) -> None:
        if share < 0:
            return
        self._world.memory.store_intercept(self._count, share, line is not None)
        self._count += 1
        if share <= UNIT:
            place: i64 = len(self._found)
            while place and self._found[place - 1].share > share:
                place -= 1
            self._found.insert(place, Crossing(share, line, thing))
