"""The blockmap that dsda-doom builds for a map without a usable one (P_CreateBlockMap).

Which cells list a line, and in which order, changes play, so its arithmetic is followed exactly.
"""

from typing import Final, final

from mypy_extensions import i64

_SHIFT: Final = 7
_MASK: Final = (1 << _SHIFT) - 1
_HEADER: Final = 4


def _along(rise: i64, distance: i64, run: i64) -> i64:
    """`rise * distance / run` in C's ints."""
    product = (rise * distance + 0x80000000 & 0xFFFFFFFF) - 0x80000000
    size = (-product if product < 0 else product) // (-run if run < 0 else run)
    return size if (product < 0) == (run < 0) else -size


@final
class _LineGrid:
    """The lines in each cell so far. Positions are measured from the grid's corner."""

    def __init__(self, width: i64, height: i64) -> None:
        self._width = width
        self._height = height
        self.cells: dict[int, list[int]] = {}

    def _add(self, line: i64, column: i64, row: i64) -> None:
        cell = row * self._width + column
        lines = self.cells.get(cell)
        if lines is None:
            self.cells[cell] = [line]
        elif lines[-1] != line:
            lines.append(line)

    def add_line(self, line: i64, x1: i64, y1: i64, x2: i64, y2: i64) -> None:
        self._add(line, x1 >> _SHIFT, y1 >> _SHIFT)
        self._add(line, x2 >> _SHIFT, y2 >> _SHIFT)
        if x1 != x2:
            self._cross_columns(line, x1, y1, x2, y2)
        if y1 != y2:
            self._cross_rows(line, x1, y1, x2, y2)

    # At a cell's corner, the slope is judged by the sign of `dx ^ dy`. So a level line counts as
    # rising or falling, and a diagonal with `dx == dy` as neither.

    def _cross_columns(self, line: i64, x1: i64, y1: i64, x2: i64, y2: i64) -> None:
        dx, dy = x2 - x1, y2 - y1
        left, bottom = min(x1, x2), min(y1, y2)
        for column in range(left + _MASK >> _SHIFT, (max(x1, x2) >> _SHIFT) + 1):
            x = column << _SHIFT
            y = y1 + _along(dy, x - x1, dx)
            row = y >> _SHIFT
            if not 0 <= row < self._height:
                continue
            self._add(line, column, row)
            if y & _MASK or dx ^ dy < 0:
                if left < x:
                    self._add(line, column - 1, row)
                if not y & _MASK and bottom < y:
                    self._add(line, column, row - 1)
            elif dx != dy and row > 0 and left < x:
                self._add(line, column - 1, row - 1)

    def _cross_rows(self, line: i64, x1: i64, y1: i64, x2: i64, y2: i64) -> None:
        dx, dy = x2 - x1, y2 - y1
        left, bottom = min(x1, x2), min(y1, y2)
        for row in range(bottom + _MASK >> _SHIFT, (max(y1, y2) >> _SHIFT) + 1):
            y = row << _SHIFT
            x = x1 + _along(dx, y - y1, dy)
            column = x >> _SHIFT
            if not 0 <= column < self._width:
                continue
            self._add(line, column, row)
            if x & _MASK or dx ^ dy < 0 or dx == 0:
                if bottom < y:
                    self._add(line, column, row - 1)
                if not x & _MASK and left < x:
                    self._add(line, column - 1, row)
            elif dx != dy and column > 0 and bottom < y:
                self._add(line, column - 1, row - 1)


def rebuilt_blockmap(vertices: list[tuple[int, int]], lines: list[tuple[int, int]]) -> list[int]:
    """The words of a BLOCKMAP lump, of any size. A line is the numbers of its two vertices."""
    xs, ys = [x for x, _ in vertices], [y for _, y in vertices]
    left, bottom = min(xs), min(ys)
    width, height = (max(xs) - left >> _SHIFT) + 1, (max(ys) - bottom >> _SHIFT) + 1
    grid = _LineGrid(width, height)
    for line, (start, end) in enumerate(lines):
        grid.add_line(line, xs[start] - left, ys[start] - bottom, xs[end] - left, ys[end] - bottom)
    empty_list = _HEADER + width * height
    words = [left, bottom, width, height] + [empty_list] * (width * height) + [0, -1]
    for cell, listed in grid.cells.items():
        words[_HEADER + cell] = len(words)
        listed.append(0)
        listed.reverse()
        words.extend(listed)
        words.append(-1)
    return words
