"""The BLOCKMAP builder: which lines touch each 128-unit cell."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ticdiff.errors import InputError

CELL = 128
_MARGIN = 8
_HEADER_WORDS = 4
_LAST_OFFSET = 0x7FFF

Segment = tuple[int, int, int, int]
"""A line's ends: x1, y1, x2, y2."""


def cells_touched(x1: int, y1: int, x2: int, y2: int) -> Iterator[tuple[int, int]]:
    """The columns and rows of the cells that hold a point of a line, given from the origin."""
    if x1 > x2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    dx, dy = x2 - x1, y2 - y1
    for column in range(x1 // CELL, x2 // CELL + 1):
        if dx:
            # Heights at the column's edges, times dx so that they stay whole.
            left = y1 * dx + dy * (max(x1, column * CELL) - x1)
            right = y1 * dx + dy * (min(x2, (column + 1) * CELL) - x1)
            first, last = left // (dx * CELL), right // (dx * CELL)
        else:
            first, last = y1 // CELL, y2 // CELL
        for row in range(min(first, last), max(first, last) + 1):
            yield column, row


def _grid_start(lowest: int, through: int | None) -> int:
    start = lowest - (_MARGIN if through is None else (lowest - through) % CELL)
    return max(start, -0x8000)


def build_blockmap(lines: Sequence[Segment], origin: tuple[int, int] | None = None) -> bytes:
    """The lump. Its grid has a corner at `origin`, which is moved by whole cells to fit the map."""
    xs = [x for line in lines for x in line[0::2]]
    ys = [y for line in lines for y in line[1::2]]
    left = _grid_start(min(xs), origin[0] if origin else None)
    bottom = _grid_start(min(ys), origin[1] if origin else None)
    width, height = (max(xs) - left) // CELL + 1, (max(ys) - bottom) // CELL + 1

    members: defaultdict[int, list[int]] = defaultdict(list)
    for number, (x1, y1, x2, y2) in enumerate(lines):
        for column, row in cells_touched(x1 - left, y1 - bottom, x2 - left, y2 - bottom):
            members[row * width + column].append(number)

    # Every list starts with a 0, as id's builder wrote it. Vanilla takes that for line 0.
    first_list = _HEADER_WORDS + width * height
    lists = [0, -1]
    offsets = [first_list] * (width * height)
    shared: dict[tuple[int, ...], int] = {}
    for cell, numbers in members.items():
        end = first_list + len(lists)
        offsets[cell] = shared.setdefault(tuple(numbers), end)
        if offsets[cell] == end:
            lists += (0, *numbers, -1)
    if max(offsets) > _LAST_OFFSET:
        raise InputError("BLOCKMAP", "the map is too large for vanilla's 16-bit offsets")
    words = (left, bottom, width, height, *offsets, *lists)
    return struct.pack(f"<{len(words)}h", *words)
