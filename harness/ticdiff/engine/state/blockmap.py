"""The grid of 128-unit cells by which lines and things are found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, UNIT, Fixed, wrap
from ticdiff.engine.core.log import Log
from ticdiff.engine.state.level import Level, Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.state.thing import Thing

CELL_SHIFT: Final = 23
CELL_SIZE: Final = 1 << CELL_SHIFT
MAX_RADIUS: Final = 32 * UNIT
"""How far searches reach for things. Wider things exist, and are missed."""

_HEADER_WORDS: Final = 4


@final
class Cell:
    """The lines that touch a cell, and the things whose centres are in it, newest first."""

    def __init__(self, lines: list[Line] | None) -> None:
        self.lines = lines
        """None if the lump's list for this cell is damaged."""
        self.first: Thing | None = None


def _listed(words: tuple[int, ...], offset: i64, lines: list[Line]) -> list[Line] | None:
    # The 0 that starts every list is meant as a marker, but vanilla takes it for line 0.
    listed: list[Line] = []
    while 0 <= offset < len(words):
        number: i64 = words[offset]
        if number == -1:
            return listed
        if not 0 <= number < len(lines):
            break
        listed.append(lines[number])
        offset += 1
    return None


@final
class Blockmap:
    """The BLOCKMAP lump as it is, never rebuilt, and the things linked into it (blocklinks)."""

    def __init__(self, level: Level, log: Log) -> None:
        words = level.data.blockmap
        self.origin_x: Fixed = words[0] << 16
        self.origin_y: Fixed = words[1] << 16
        self.width: i64 = words[2]
        self.height: i64 = words[3]
        offsets = words[_HEADER_WORDS : _HEADER_WORDS + words[2] * words[3]]
        lists = {offset: _listed(words, offset, level.lines) for offset in set(offsets)}
        self.cells = [Cell(lists[offset]) for offset in offsets]
        self._no_lines: list[Line] = []
        self._log = log
        for sector in level.sectors:
            sector.cells = self._cells_near(sector)

    def column(self, x: Fixed) -> i64:
        return wrap(x - self.origin_x) >> CELL_SHIFT

    def row(self, y: Fixed) -> i64:
        return wrap(y - self.origin_y) >> CELL_SHIFT

    def _index(self, column: i64, row: i64) -> i64:
        """A cell's place in `cells`, or -1 outside the grid."""
        if column < 0 or row < 0 or column >= self.width or row >= self.height:
            return -1
        index = row * self.width + column
        if index >= len(self.cells):
            self._log.undefined("blockmap-overrun", "a cell lies beyond the end of the blockmap")
            return -1
        return index

    def lines_in(self, column: i64, row: i64) -> list[Line]:
        index = self._index(column, row)
        if index < 0:
            return self._no_lines
        lines = self.cells[index].lines
        if lines is None:
            self._log.undefined("blockmap-overrun", f"the list of cell {index} is damaged")
            return self._no_lines
        return lines

    def first_thing(self, column: i64, row: i64) -> Thing | None:
        """The head of a cell's things. `next_in_cell` leads to the others."""
        index = self._index(column, row)
        return None if index < 0 else self.cells[index].first

    def _break_loop(self, start: Thing) -> None:
        """A thing that was not unlinked can close a list into a ring, which vanilla never leaves.

        That takes a blockmap moved by an overrun, or a patch that puts missiles into it.
        """
        thing = start
        while thing.next_in_cell is not None:
            if thing.next_in_cell is start:
                self._log.undefined("endless-cell", "a cell's list of things has become a ring")
                thing.next_in_cell = None
                return
            thing = thing.next_in_cell

    def cells_around(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> list[Cell]:
        """The cells that a box meets. Vanilla never asks this, so nothing is undefined."""
        cells: list[Cell] = []
        first_column = max(self.column(left), 0)
        last_column = min(self.column(right), self.width - 1)
        for row in range(max(self.row(bottom), 0), min(self.row(top), self.height - 1) + 1):
            for column in range(first_column, last_column + 1):
                if row * self.width + column < len(self.cells):
                    cells.append(self.cells[row * self.width + column])
        return cells

    def link(self, thing: Thing) -> None:
        """P_SetThingPosition."""
        if thing.flags & flags.NO_BLOCKMAP:
            return
        index = self._index(self.column(thing.x), self.row(thing.y))
        thing.previous_in_cell = None
        if index < 0:
            thing.next_in_cell = None
            return
        cell = self.cells[index]
        following = cell.first
        thing.next_in_cell = following
        if following is not None:
            following.previous_in_cell = thing
        cell.first = thing
        self._break_loop(thing)

    def unlink(self, thing: Thing) -> None:
        """P_UnsetThingPosition. The thing keeps its own links, so a search can go on from it."""
        if thing.flags & flags.NO_BLOCKMAP:
            return
        following = thing.next_in_cell
        previous = thing.previous_in_cell
        if following is not None:
            following.previous_in_cell = previous
        if previous is not None:
            previous.next_in_cell = following
            self._break_loop(previous)
        else:
            index = self._index(self.column(thing.x), self.row(thing.y))
            if index >= 0:
                self.cells[index].first = following

    def _cells_near(self, sector: Sector) -> tuple[i64, i64, i64, i64]:
        left, right = _span([x for line in sector.lines for x in (line.x1, line.x2)])
        bottom, top = _span([y for line in sector.lines for y in (line.y1, line.y2)])
        return (
            max(self.column(left - MAX_RADIUS), 0),
            min(self.column(right + MAX_RADIUS), self.width - 1),
            max(self.row(bottom - MAX_RADIUS), 0),
            min(self.row(top + MAX_RADIUS), self.height - 1),
        )


def _span(values: list[Fixed]) -> tuple[Fixed, Fixed]:
    """The lowest and highest value (M_AddToBox). A new lowest is never tried as the highest."""
    low: Fixed = INT_MAX
    high: Fixed = INT_MIN
    for value in values:
        if value < low:
            low = value
        elif value > high:
            high = value
    return low, high
