"""The numbers in a map's lumps, read where they lie.

This module is compiled with the engine, so a map is checked and loaded without an object for
each of its records. `LevelData` has the same records as named tuples.
"""

from typing import Final, final

from librt.strings import read_i16_le
from mypy_extensions import i64

NO_SIDE: Final = -1
SUBSECTOR_BIT: Final = 0x8000
BLOCKMAP_HEADER: Final = 4
"""In words: the origin, the width and the height."""


@final
class Records:
    """A lump of records of one size. Vanilla ignores a partial one at the end."""

    def __init__(self, lump: bytes, size: i64) -> None:
        self.count: Final[i64] = len(lump) // size
        self._lump: Final = lump
        self._size: Final = size

    def has(self, number: i64) -> bool:
        return 0 <= number < self.count

    def word(self, number: i64, place: i64 = 0) -> i64:
        """One of a record's signed 16-bit words."""
        return i64(read_i16_le(self._lump, number * self._size + 2 * place))

    def pair(self, number: i64, place: i64 = 0) -> tuple[i64, i64]:
        return self.word(number, place), self.word(number, place + 1)


@final
class MapRecords:
    """The lumps of a map's shape, in the order that a WAD has them."""

    def __init__(self, lumps: tuple[bytes, ...]) -> None:
        self.lines: Final = Records(lumps[1], 14)
        self.sides: Final = Records(lumps[2], 30)
        self.vertices: Final = Records(lumps[3], 4)
        self.segs: Final = Records(lumps[4], 12)
        self.subsectors: Final = Records(lumps[5], 4)
        self.nodes: Final = Records(lumps[6], 28)
        self.sectors: Final = Records(lumps[7], 26)
        self.blockmap: Final = Records(lumps[9], 2)

    def line_vertices(self, line: i64) -> tuple[i64, i64]:
        return self.lines.pair(line)

    def line_flags(self, line: i64) -> i64:
        return self.lines.word(line, 2)

    def line_special_and_tag(self, line: i64) -> tuple[i64, i64]:
        return self.lines.pair(line, 3)

    def line_sides(self, line: i64) -> tuple[i64, i64]:
        return self.lines.pair(line, 5)

    def side_sector(self, side: i64) -> i64:
        return self.sides.word(side, 14)

    def seg_line_and_side(self, seg: i64) -> tuple[i64, i64]:
        return self.segs.pair(seg, 3)

    def subsector_count_and_first(self, subsector: i64) -> tuple[i64, i64]:
        return self.subsectors.pair(subsector)

    def node_partition(self, node: i64) -> tuple[i64, i64, i64, i64]:
        x, y = self.nodes.pair(node)
        dx, dy = self.nodes.pair(node, 2)
        return x, y, dx, dy

    def node_children(self, node: i64) -> tuple[i64, i64]:
        front, back = self.nodes.pair(node, 12)
        return front & 0xFFFF, back & 0xFFFF
