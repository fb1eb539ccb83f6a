"""The broad phase: the few lines and things that a point, a ray or a moving box might meet."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.map.bsp import Node
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.level import Level, Line
from ticdiff.engine.state.thing import Thing
from ticdiff.models.swept.narrow_phase import Sweep

_SLACK: Final = UNIT
"""Far more than any rounding, both in cutting lines and in ending a move early."""
_FAR: Final = 1 << 40
_TANGIBLE: Final = flags.SOLID | flags.SHOOTABLE | flags.ITEM


@final
class _Branch:
    """A node or a subsector of the map's BSP tree, with the bounds of the segs under it."""

    def __init__(self, node: Node) -> None:
        self.x = node.x
        self.y = node.y
        self.normal_x: i64 = node.dy >> 16
        self.normal_y: i64 = -node.dx >> 16
        self.spread: i64 = abs(int(self.normal_x)) + abs(int(self.normal_y))
        self.front: _Branch | None = None
        self.back: _Branch | None = None
        self.lines: list[Line] = []
        self.left: Fixed = _FAR
        self.right: Fixed = -_FAR
        self.bottom: Fixed = _FAR
        self.top: Fixed = -_FAR

    def ahead(self, x: Fixed, y: Fixed) -> i64:
        """How far a point is in front of the partition, times the partition's length."""
        return self.normal_x * (x - self.x) + self.normal_y * (y - self.y)

    def enclose(self, line: Line, share: float) -> None:
        x = line.x1 + i64(float(line.x2 - line.x1) * share)
        y = line.y1 + i64(float(line.y2 - line.y1) * share)
        self.left, self.right = min(self.left, x - _SLACK), max(self.right, x + _SLACK)
        self.bottom, self.top = min(self.bottom, y - _SLACK), max(self.top, y + _SLACK)


@final
class LineTree:
    """The map's BSP tree, with every line cut into segs by its partitions.

    The SEGS lump is not used. Node builders round the ends of segs to whole units, which would put
    bumps in straight walls and let a seg stray out of its subsector.
    """

    def __init__(self, level: Level) -> None:
        self._level = level
        self._root = _copy(level.tree.root)
        for line in level.lines:
            _add_line(self._root, line, 0.0, 1.0)

    def lines_near(self, sweep: Sweep) -> list[Line]:
        """Each line with a seg in a subsector that the sweep passes through, once."""
        found: list[Line] = []
        _visit(self._root, sweep, self._level.new_stamp(), found)
        return found


def _copy(node: Node) -> _Branch:
    branch = _Branch(node)
    if node.front is not None and node.back is not None:
        branch.front, branch.back = _copy(node.front), _copy(node.back)
    return branch


def _add_line(branch: _Branch, line: Line, start: float, end: float) -> None:
    """Hand the part of a line between two shares of its length down to its subsectors."""
    branch.enclose(line, start)
    branch.enclose(line, end)
    front, back = branch.front, branch.back
    if front is None or back is None:
        branch.lines.append(line)
        return
    first, last = branch.ahead(line.x1, line.y1), branch.ahead(line.x2, line.y2)
    if first == last:
        faces_back = branch.normal_x * (line.y2 - line.y1) < branch.normal_y * (line.x2 - line.x1)
        _add_line(back if first < 0 or (first == 0 and faces_back) else front, line, start, end)
        return
    cut = float(first) / float(first - last)
    before, after = (front, back) if first > last else (back, front)
    if start < cut:
        _add_line(before, line, start, min(cut, end))
    if cut < end:
        _add_line(after, line, max(cut, start), end)


def _visit(branch: _Branch, sweep: Sweep, stamp: i64, found: list[Line]) -> None:
    # Partitions are endless and subsectors are not, so the sides alone would let in too much.
    if not sweep.reaches(branch.left, branch.bottom, branch.right, branch.top):
        return
    front, back = branch.front, branch.back
    if front is None or back is None:
        for line in branch.lines:
            if line.stamp != stamp:
                line.stamp = stamp
                found.append(line)
        return
    start = branch.ahead(sweep.x, sweep.y)
    end = branch.ahead(sweep.x + sweep.dx, sweep.y + sweep.dy)
    reach = (sweep.radius + _SLACK) * branch.spread
    if max(start, end) >= -reach:
        _visit(front, sweep, stamp, found)
    if min(start, end) <= reach:
        _visit(back, sweep, stamp, found)


def things_near(grid: Blockmap, sweep: Sweep, widest: Fixed, mover: Thing | None) -> list[Thing]:
    """The things, of any height, that the sweep's bounds reach.

    The engine files things by blockmap cell for its hitscans, so they are taken from there. Unlike
    vanilla, the search goes as far as the widest thing needs.
    """
    found: list[Thing] = []
    first_row, last_row = grid.row(sweep.bottom - widest), grid.row(sweep.top + widest)
    for column in range(grid.column(sweep.left - widest), grid.column(sweep.right + widest) + 1):
        for row in range(first_row, last_row + 1):
            thing = grid.first_thing(column, row)
            while thing is not None:
                x, y, radius = thing.x, thing.y, thing.radius + _SLACK
                if (
                    sweep.reaches(x - radius, y - radius, x + radius, y + radius)
                    and thing.flags & _TANGIBLE
                    and thing is not mover
                ):
                    found.append(thing)
                thing = thing.next_in_cell
    return found
