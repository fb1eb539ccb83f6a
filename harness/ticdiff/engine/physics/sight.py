"""Whether one thing can see another, by a walk through the BSP tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, div, wrap
from ticdiff.engine.map.bsp import Node
from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Occluder, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_FRONT: Final = 0
_BACK: Final = 1
_ON: Final = 2


def _lacks_back_side(line: Line) -> bool:
    return line.back is None and line.flags & TWO_SIDED != 0


def _is_opaque(line: Line) -> bool:
    """Whether a line blocks sight at every height."""
    front = line.front
    back = line.back
    if back is None or not line.flags & TWO_SIDED:
        return True
    # Between two shut sectors of the same heights, vanilla sees no line at all.
    alike = front.floor == back.floor and front.ceiling == back.ceiling
    return not alike and max(front.floor, back.floor) >= min(front.ceiling, back.ceiling)


class Sight:
    """Sight checks, and the line of the current one (strace)."""

    def __init__(self, world: World) -> None:
        self.rules = world.rules
        self._log: Final = world.log
        self._level: Final = world.level
        self._reject: Final = world.memory.pad_reject(world.level)
        self._stamp: i64 = 0
        self._x: Fixed = 0
        self._y: Fixed = 0
        self._end_x: Fixed = 0
        self._end_y: Fixed = 0
        self._dx: Fixed = 0
        self._dy: Fixed = 0
        self._eye: Fixed = 0
        # What is still visible of the other thing, as heights from the eye at its distance.
        self._top: Fixed = 0
        self._bottom: Fixed = 0
        self._last_leaf = world.level.tree.root
        self.blocker: Line | None = None
        """The line that last ended a walk."""

    def sees(self, looker: Thing, other: Thing) -> bool:
        """P_CheckSight."""
        self._log.step("P_CheckSight")
        if self.rejects(looker, other):
            return False
        self._aim(looker, other)
        return self._clear_through(self._level.tree.root)

    def sees_from_rest(self, looker: Thing, other: Thing) -> bool:
        """The same answer as `sees`, with less work for one who keeps looking from one place."""
        self._log.step("P_CheckSight")
        if self.rejects(looker, other):
            return False
        self._aim(looker, other)
        if looker.occluder is not None and self._hidden_by(looker.occluder):
            return False
        visible = self._clear_through(self._level.tree.root)
        looker.occluder = None if visible else self._occluder()
        return visible

    def rejects(self, looker: Thing, other: Thing) -> bool:
        """Whether the map's REJECT table rules out sight between the two sectors."""
        pair = looker.sector.number * len(self._level.sectors) + other.sector.number
        return i64(self._reject[pair >> 3]) >> (pair & 7) & 1 != 0

    def _aim(self, looker: Thing, other: Thing) -> None:
        self._stamp = self._level.new_stamp()
        self._x = looker.x
        self._y = looker.y
        self._end_x = other.x
        self._end_y = other.y
        self._dx = wrap(other.x - looker.x)
        self._dy = wrap(other.y - looker.y)
        self._eye = wrap(looker.z + looker.height - (looker.height >> 2))
        self._top = wrap(other.z + other.height - self._eye)
        self._bottom = wrap(other.z - self._eye)

    def _side(self, x: Fixed, y: Fixed, line_x: Fixed, line_y: Fixed, dx: Fixed, dy: Fixed) -> i64:
        """Where a point lies from a line, judged in whole units (P_DivlineSide)."""
        if dx == 0:
            if x == line_x:
                return _ON
            return _BACK if (dy > 0 if x < line_x else dy < 0) else _FRONT
        if dy == 0:
            if (x == line_y or y == line_y) and self.rules.is_on_horizontal(x, y, line_y):
                return _ON
            return _BACK if (dx < 0 if y <= line_y else dx > 0) else _FRONT
        left = (dy >> 16) * (wrap(x - line_x) >> 16)
        right = (wrap(y - line_y) >> 16) * (dx >> 16)
        return _FRONT if right < left else _ON if right == left else _BACK

    def _start_side(self, node: Node) -> i64:
        return self._side(self._x, self._y, node.x, node.y, node.dx, node.dy) & 1

    def _end_side(self, node: Node) -> i64:
        return self._side(self._end_x, self._end_y, node.x, node.y, node.dx, node.dy)

    def _occluder(self) -> Occluder | None:
        """What stopped the last walk, if it stops sight at every height."""
        wall = self.blocker
        if wall is None or not _is_opaque(wall) or _lacks_back_side(wall):
            return None
        partitions = []
        node = self._last_leaf
        while (parent := node.parent) is not None:
            if node is not (parent.back if self._start_side(parent) else parent.front):
                partitions.append(parent)
            node = parent
        return Occluder(self._x, self._y, wall, partitions)

    def _hidden_by(self, occluder: Occluder) -> bool:
        if occluder.x != self._x or occluder.y != self._y:
            return False
        for node in occluder.partitions:
            if self._start_side(node) == self._end_side(node):
                return False
        return _is_opaque(occluder.wall) and self._crosses(occluder.wall)

    def _clear_through(self, node: Node) -> bool:
        """Visit the leaves along the line, nearest first (P_CrossBSPNode)."""
        while node.front is not None and node.back is not None:
            start = self._start_side(node)
            near, far = (node.back, node.front) if start else (node.front, node.back)
            if start == self._end_side(node):
                node = near
            elif self._clear_through(near):
                node = far
            else:
                return False
        for line in self._level.subsectors[node.subsector]:
            if line.stamp != self._stamp:
                line.stamp = self._stamp
                if self._crosses(line) and not self._clear_across(line):
                    self._last_leaf = node
                    self.blocker = line
                    return False
        return True

    def _crosses(self, line: Line) -> bool:
        x = self._x
        y = self._y
        first = self._side(line.x1, line.y1, x, y, self._dx, self._dy)
        if first == self._side(line.x2, line.y2, x, y, self._dx, self._dy):
            return False
        start = self._side(x, y, line.x1, line.y1, line.dx, line.dy)
        if start == self._side(self._end_x, self._end_y, line.x1, line.y1, line.dx, line.dy):
            return False
        return self.rules.may_block_sight(line, x, y, self._end_x, self._end_y)

    def _clear_across(self, line: Line) -> bool:
        """Narrow the view to a line's opening (P_CrossSubsector)."""
        front = line.front
        back = line.back
        if _lacks_back_side(line):
            self._log.step("looking at a missing back side")
        if back is None or _is_opaque(line):
            return False
        if front.floor == back.floor and front.ceiling == back.ceiling:
            return True
        top = min(front.ceiling, back.ceiling)
        bottom = max(front.floor, back.floor)
        share = self.rules.sight_intercept(
            line.x1 - self._x, line.y1 - self._y, self._dx, self._dy, line.dx, line.dy
        )
        if front.floor != back.floor:
            self._bottom = max(self._bottom, div(wrap(bottom - self._eye), share))
        if front.ceiling != back.ceiling:
            self._top = min(self._top, div(wrap(top - self._eye), share))
        return self._top > self._bottom
