"""The grid of 128-unit cells by which lines and things are found."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, UNIT, Fixed, wrap
from ticdiff.engine.core.log import Log
from ticdiff.engine.state.level import Level, Line, Sector
from ticdiff.engine.state.thing import Thing

CELL_SHIFT: Final = 23
CELL_SIZE: Final = 1 << CELL_SHIFT
MAX_RADIUS: Final = 32 * UNIT
"""How far searches reach for things. Wider things exist, and are missed."""


@final
class Cell:
    """The lines that touch a cell, and the things whose centres are in it, newest first."""

    def __init__(self, lines: list[Line] | None) -> None:
        self.lines: Final = lines
        """None if the lump's list for this cell is damaged."""
        self.first: Thing | None = None


@final
class Blockmap:
    """The things linked into each cell (blocklinks), and the header, which overruns can change."""

    def __init__(self, level: Level, log: Log) -> None:
        lump = level.geometry.blockmap
        self.origin_x: Fixed = lump.header[0] << 16
        self.origin_y: Fixed = lump.header[1] << 16
        self.width: i64 = lump.header[2]
        self.height: i64 = lump.header[3]
        lists = {
            offset: [level.lines[number] for number in numbers]
            for offset, numbers in lump.lists.items()
            if numbers is not None
        }
        self.cells: Final = [Cell(lists.get(offset)) for offset in lump.offsets]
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

    def things_near(self, x: Fixed, y: Fixed, reach: Fixed) -> Iterator[Thing]:
        """The things in the cells that a square meets, column by column (P_BlockThingsIterator)."""
        first_row, last_row = self.row(y - reach), self.row(y + reach)
        for column in range(self.column(x - reach), self.column(x + reach) + 1):
            for row in range(first_row, last_row + 1):
                thing = self.first_thing(column, row)
                while thing is not None:
                    yield thing
                    thing = thing.next_in_cell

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
