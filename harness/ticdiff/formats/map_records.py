"""The numbers in a map's lumps, read where they lie.

This module is compiled with the engine, so a map is checked and loaded without an object for
each of its records. `LevelData` has the same records as named tuples.
"""

from typing import Final, final

from librt.strings import read_i16_le, read_i32_le
from mypy_extensions import i64

NO_SIDE: Final = -1
SUBSECTOR_BIT: Final = 0x8000
_WIDE_SUBSECTOR_BIT: Final = 0x80000000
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

    def long(self, number: i64, place: i64 = 0) -> i64:
        """One of a record's signed 32-bit words."""
        return i64(read_i32_le(self._lump, number * self._size + 4 * place))

    def long_pair(self, number: i64, place: i64 = 0) -> tuple[i64, i64]:
        return self.long(number, place), self.long(number, place + 1)


@final
class MapRecords:
    """The lumps of a map's shape, in the order that a WAD has them.

    In a wide map, indices are unsigned, and the tree and the blockmap have 32-bit words: a seg is
    its line and side, and a node its partition and children.
    """

    def __init__(self, lumps: tuple[bytes, ...], wide: bool = False) -> None:
        self.wide: Final = wide
        self.leaf_bit: Final[i64] = _WIDE_SUBSECTOR_BIT if wide else SUBSECTOR_BIT
        """Marks a node's child that is a subsector."""
        self._index_mask: Final[i64] = 0xFFFF if wide else -1
        self.lines: Final = Records(lumps[1], 14)
        self.sides: Final = Records(lumps[2], 30)
        self.vertices: Final = Records(lumps[3], 4)
        self.segs: Final = Records(lumps[4], 8 if wide else 12)
        self.subsectors: Final = Records(lumps[5], 8 if wide else 4)
        self.nodes: Final = Records(lumps[6], 24 if wide else 28)
        self.sectors: Final = Records(lumps[7], 26)
        self.blockmap: Final = Records(lumps[9], 4 if wide else 2)

    def line_vertices(self, line: i64) -> tuple[i64, i64]:
        start, end = self.lines.pair(line)
        return start & self._index_mask, end & self._index_mask

    def line_flags(self, line: i64) -> i64:
        return self.lines.word(line, 2)

    def line_special_and_tag(self, line: i64) -> tuple[i64, i64]:
        return self.lines.pair(line, 3)

    def line_sides(self, line: i64) -> tuple[i64, i64]:
        front, back = self.lines.pair(line, 5)
        return front & self._index_mask, back if back == NO_SIDE else back & self._index_mask

    def side_sector(self, side: i64) -> i64:
        return self.sides.word(side, 14) & self._index_mask

    def seg_line_and_side(self, seg: i64) -> tuple[i64, i64]:
        return self.segs.long_pair(seg) if self.wide else self.segs.pair(seg, 3)

    def subsector_count_and_first(self, subsector: i64) -> tuple[i64, i64]:
        if self.wide:
            return self.subsectors.long_pair(subsector)
        return self.subsectors.pair(subsector)

    def node_partition(self, node: i64) -> tuple[i64, i64, i64, i64]:
        x, y = self.nodes.long_pair(node) if self.wide else self.nodes.pair(node)
        dx, dy = self.nodes.long_pair(node, 2) if self.wide else self.nodes.pair(node, 2)
        return x, y, dx, dy

    def node_children(self, node: i64) -> tuple[i64, i64]:
        front, back = self.nodes.long_pair(node, 4) if self.wide else self.nodes.pair(node, 12)
        mask = 2 * self.leaf_bit - 1
        return front & mask, back & mask

    def blockmap_word(self, place: i64) -> i64:
        return self.blockmap.long(place) if self.wide else self.blockmap.word(place)
