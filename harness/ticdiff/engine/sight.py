"""Whether one thing can see another, by a walk through the BSP tree."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.fixed import Fixed, div, wrap
from ticdiff.engine.level import TWO_SIDED, Level, Line, Node
from ticdiff.engine.rays import meeting_share
from ticdiff.engine.thing import Thing

_FRONT: Final = 0
_BACK: Final = 1
_ON: Final = 2


def _side(x: Fixed, y: Fixed, line_x: Fixed, line_y: Fixed, dx: Fixed, dy: Fixed) -> i64:
    """Where a point lies from a line, judged in whole units (P_DivlineSide)."""
    if dx == 0:
        if x == line_x:
            return _ON
        return _BACK if (dy > 0 if x < line_x else dy < 0) else _FRONT
    if dy == 0:
        # Vanilla compares x with y here: the sleeping sergeant.
        if x == line_y:
            return _ON
        return _BACK if (dx < 0 if y <= line_y else dx > 0) else _FRONT
    left = (dy >> 16) * (wrap(x - line_x) >> 16)
    right = (wrap(y - line_y) >> 16) * (dx >> 16)
    return _FRONT if right < left else _ON if right == left else _BACK


@final
class Sight:
    """Sight checks, and the line of the current one (strace)."""

    def __init__(self, level: Level) -> None:
        self._level = level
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

    def sees(self, looker: Thing, other: Thing) -> bool:
        """P_CheckSight."""
        level = self._level
        pair = looker.sector.number * len(level.sectors) + other.sector.number
        if i64(level.reject[pair >> 3]) >> (pair & 7) & 1:
            return False
        self._stamp = level.new_stamp()
        self._x = looker.x
        self._y = looker.y
        self._end_x = other.x
        self._end_y = other.y
        self._dx = wrap(other.x - looker.x)
        self._dy = wrap(other.y - looker.y)
        self._eye = wrap(looker.z + looker.height - (looker.height >> 2))
        self._top = wrap(other.z + other.height - self._eye)
        self._bottom = wrap(other.z - self._eye)
        return self._clear_through(level.root)

    def _clear_through(self, node: Node) -> bool:
        """Visit the leaves along the line, nearest first (P_CrossBSPNode)."""
        while node.front is not None and node.back is not None:
            start = _side(self._x, self._y, node.x, node.y, node.dx, node.dy) & 1
            near, far = (node.back, node.front) if start else (node.front, node.back)
            if start == _side(self._end_x, self._end_y, node.x, node.y, node.dx, node.dy):
                node = near
            elif self._clear_through(near):
                node = far
            else:
                return False
        for line in node.lines:
            if line.stamp != self._stamp:
                line.stamp = self._stamp
                if self._crosses(line) and not self._clear_across(line):
                    return False
        return True

    def _crosses(self, line: Line) -> bool:
        x = self._x
        y = self._y
        first = _side(line.x1, line.y1, x, y, self._dx, self._dy)
        if first == _side(line.x2, line.y2, x, y, self._dx, self._dy):
            return False
        start = _side(x, y, line.x1, line.y1, line.dx, line.dy)
        return start != _side(self._end_x, self._end_y, line.x1, line.y1, line.dx, line.dy)

    def _clear_across(self, line: Line) -> bool:
        """Narrow the view to a line's opening (P_CrossSubsector)."""
        front = line.front
        back = line.back
        if back is None or not line.flags & TWO_SIDED:
            return False
        if front.floor == back.floor and front.ceiling == back.ceiling:
            return True
        top = min(front.ceiling, back.ceiling)
        bottom = max(front.floor, back.floor)
        if bottom >= top:
            return False
        share = meeting_share(
            line.x1 - self._x, line.y1 - self._y, self._dx, self._dy, line.dx, line.dy
        )
        if front.floor != back.floor:
            self._bottom = max(self._bottom, div(wrap(bottom - self._eye), share))
        if front.ceiling != back.ceiling:
            self._top = min(self._top, div(wrap(top - self._eye), share))
        return self._top > self._bottom
