"""The grid of 128-unit cells by which lines and things are found."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, TypeAlias

from librt.vecs import append, vec
from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, UNIT, Fixed, wrap
from ticdiff.engine.core.log import Log
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Level, Line, Sector
from ticdiff.engine.state.thing import Thing

CELL_SHIFT: Final = 23
CELL_SIZE: Final = 1 << CELL_SHIFT
MAX_RADIUS: Final = 32 * UNIT
"""How far searches reach for things. Wider things exist, and are missed."""

_Span: TypeAlias = tuple[Fixed, Fixed]


class Blockmap:
    """The things linked into each cell (blocklinks), and the header, which overruns can change."""

    def __init__(self, level: Level, log: Log) -> None:
        lump = level.geometry.blockmap
        self.origin_x: Fixed = lump.origin[0] << 16
        self.origin_y: Fixed = lump.origin[1] << 16
        self.width = lump.width
        self.height = lump.height
        self.first: Final = vec[Thing | None]([None] * lump.cell_count)
        """By cell, the newest of the things whose centres are in it."""
        self._lines: Final[list[list[Line] | None]] = [None] * lump.cell_count
        """By cell, the lines that touch it, once they have been asked for."""
        self._no_lines: Final[list[Line]] = []
        self._damaged: Final[list[Line]] = []
        self._lump: Final = lump
        self._level: Final = level
        self._log: Final = log
        for sector in level.sectors:
            sector.cells = self._cells_near(sector)

    def archive(self, archive: Archive) -> None:
        self.origin_x, self.origin_y = archive.number(self.origin_x), archive.number(self.origin_y)
        self.width, self.height = archive.number(self.width), archive.number(self.height)
        first = self.first
        occupied = vec[i64]([cell for cell in range(len(first)) if first[cell] is not None])
        if archive.restoring:
            for cell in occupied:
                first[cell] = None
        for cell in archive.numbers(occupied):
            first[cell] = archive.thing(first[cell])

    def column(self, x: Fixed) -> i64:
        return wrap(x - self.origin_x) >> CELL_SHIFT

    def row(self, y: Fixed) -> i64:
        return wrap(y - self.origin_y) >> CELL_SHIFT

    def cell_at(self, column: i64, row: i64) -> i64:
        """A cell's number, or -1 outside the grid."""
        if column < 0 or row < 0 or column >= self.width or row >= self.height:
            return -1
        index = row * self.width + column
        return index if index < len(self.first) else self._overrun()

    def _overrun(self) -> i64:
        self._log.undefined("blockmap-overrun", "a cell lies beyond the end of the blockmap")
        return -1

    def lines_in(self, column: i64, row: i64) -> list[Line]:
        index = self.cell_at(column, row)
        if index < 0:
            return self._no_lines
        lines = self._lines[index]
        return self._read_lines(index) if lines is None or lines is self._damaged else lines

    def _read_lines(self, cell: i64) -> list[Line]:
        lines = self.lines_listed(cell)
        if lines is self._damaged:
            self._log.undefined("blockmap-overrun", f"the list of cell {cell} is damaged")
        return lines

    def lines_listed(self, cell: i64) -> list[Line]:
        """Those of a cell by its number. A damaged list has none."""
        lines = self._lines[cell]
        if lines is None:
            numbers = self.numbers_listed(cell)
            lines = self._damaged if numbers is None else [self._level.lines[n] for n in numbers]
            if numbers is not None and not numbers:
                lines = self._no_lines
            self._lines[cell] = lines
        return lines

    def numbers_listed(self, cell: i64) -> list[int] | None:
        return self._lump.listed(cell)

    def first_thing(self, column: i64, row: i64) -> Thing | None:
        """The head of a cell's things. `next_in_cell` leads to the others."""
        index = self.cell_at(column, row)
        return None if index < 0 else self.first[index]

    def things_near(self, x: Fixed, y: Fixed, reach: Fixed) -> Iterator[Thing]:
        """The things in the cells that a square meets, column by column (P_BlockThingsIterator)."""
        first_row, last_row = self.row(y - reach), self.row(y + reach)
        for column in range(self.column(x - reach), self.column(x + reach) + 1):
            for row in range(first_row, last_row + 1):
                thing = self.first_thing(column, row)
                while thing is not None:
                    yield thing
                    thing = thing.next_in_cell

    def break_ring(self, start: Thing) -> None:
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

    def cells_around(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> vec[i64]:
        """The cells that a box meets. Vanilla never asks this, so nothing is undefined."""
        cells = vec[i64]()
        first_column = max(self.column(left), 0)
        last_column = min(self.column(right), self.width - 1)
        for row in range(max(self.row(bottom), 0), min(self.row(top), self.height - 1) + 1):
            for column in range(first_column, last_column + 1):
                if row * self.width + column < len(self.first):
                    cells = append(cells, row * self.width + column)
        return cells

    def link(self, thing: Thing) -> None:
        """P_SetThingPosition."""
        if thing.flags & flags.NO_BLOCKMAP:
            return
        index = self.cell_at(self.column(thing.x), self.row(thing.y))
        thing.previous_in_cell = None
        if index < 0:
            thing.next_in_cell = None
            return
        following = self.first[index]
        thing.next_in_cell = following
        if following is not None:
            following.previous_in_cell = thing
        self.first[index] = thing
        self.break_ring(thing)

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
            self.break_ring(previous)
        else:
            index = self.cell_at(self.column(thing.x), self.row(thing.y))
            if index >= 0:
                self.first[index] = following

    def _cells_near(self, sector: Sector) -> tuple[i64, i64, i64, i64]:
        across: _Span = INT_MAX, INT_MIN
        up: _Span = INT_MAX, INT_MIN
        for line in sector.lines:
            across = _widened(_widened(across, line.x1), line.x2)
            up = _widened(_widened(up, line.y1), line.y2)
        (left, right), (bottom, top) = across, up
        return (
            max(self.column(left - MAX_RADIUS), 0),
            min(self.column(right + MAX_RADIUS), self.width - 1),
            max(self.row(bottom - MAX_RADIUS), 0),
            min(self.row(top + MAX_RADIUS), self.height - 1),
        )


def _widened(span: _Span, value: Fixed) -> _Span:
    """M_AddToBox. A new lowest value is never tried as the highest."""
    low, high = span
    return (value, high) if value < low else (low, max(high, value))
