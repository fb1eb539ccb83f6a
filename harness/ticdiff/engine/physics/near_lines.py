"""A short cut for position checks: of the lines in some cells, the few that may touch a box.

The map is cut into stripes along each axis, and 16 bits stand for those that a shape meets, over
and over. A line and a box that share no stripe on some axis cannot touch.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.level import Level, Line

_STRIPE_SHIFT: Final = 20
_STRIPES: Final = 16
_ACROSS: Final = (1 << _STRIPES) - 1
_UP: Final = _ACROSS << _STRIPES
# An entry has a line's stripes, then whether the map gives it a special, and then its number.
_SPECIAL_SHIFT: Final = 2 * _STRIPES
_NUMBER_SHIFT: Final = _SPECIAL_SHIFT + 1

_MOST_LINES: Final = 128
_MOST_SPECIAL_LINES: Final = 8
"""With more, vanilla's overrun may move the box in the middle of the check."""


def _stripes_between(low: Fixed, high: Fixed) -> i64:
    first = low >> _STRIPE_SHIFT
    count = (high >> _STRIPE_SHIFT) - first + 1
    if not 0 < count < _STRIPES:
        return _ACROSS
    bits = (i64(1) << count) - 1 << (first & _STRIPES - 1)
    return (bits | bits >> _STRIPES) & _ACROSS


def _stripes(left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> i64:
    return _stripes_between(left, right) | _stripes_between(bottom, top) << _STRIPES


@final
class NearLines:
    """What the last `find` found, in vanilla's order and with repeats."""

    def __init__(self, level: Level, grid: Blockmap) -> None:
        self.count: i64 = 0
        self._found: Final = vec[i64]([0] * _MOST_LINES)
        self._entries = vec[i64]()
        self._starts: Final = vec[i64]([0] * len(grid.first))
        self._stops: Final = vec[i64]([0] * len(grid.first))
        """By cell, where its entries are, once it has been read."""
        self._level: Final = level
        self._grid: Final = grid

    def line(self, place: i64) -> Line:
        return self._level.lines[self._found[place] >> _NUMBER_SHIFT]

    def find(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """False if the cells are damaged or crowded, so that each of their lines must be tried."""
        grid, found = self._grid, self._found
        wanted = _stripes(left, bottom, right, top)
        first_row, last_row = max(grid.row(bottom), 0), min(grid.row(top), grid.height - 1)
        count: i64 = 0
        specials: i64 = 0
        for column in range(max(grid.column(left), 0), min(grid.column(right) + 1, grid.width)):
            for row in range(first_row, last_row + 1):
                cell = row * grid.width + column
                if cell >= len(self._stops) or not (self._stops[cell] or self._read(cell)):
                    return False
                start, stop = self._starts[cell], self._stops[cell]
                if count + stop - start > _MOST_LINES:
                    return False
                for place in range(start, stop):
                    # Each is stored, and kept only if it is near: there is no branch to guess.
                    entry = found[count] = self._entries[place]
                    is_near = i64(entry & wanted & _ACROSS != 0) & i64(entry & wanted & _UP != 0)
                    count += is_near
                    specials += is_near & entry >> _SPECIAL_SHIFT
        self.count = count
        return specials <= _MOST_SPECIAL_LINES

    def _read(self, cell: i64) -> bool:
        """False if its list is damaged, or empty."""
        lines, records = self._grid.lines_listed(cell), self._level.geometry.records
        if not lines:
            return False
        self._starts[cell] = len(self._entries)
        for line in lines:
            entry = _stripes(line.left, line.bottom, line.right, line.top)
            entry |= i64(records.line_special_and_tag(line.number)[0] != 0) << _SPECIAL_SHIFT
            self._entries = append(self._entries, entry | line.number << _NUMBER_SHIFT)
        self._stops[cell] = len(self._entries)
        return True
