"""All of a map that games can share. It knows lines and sectors only by number."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.map.bsp import BspTree
from ticdiff.formats.level import LevelData
from ticdiff.formats.map_records import BLOCKMAP_HEADER, MapRecords


@final
class BlockmapLump:
    """The BLOCKMAP lump as it is, or the one that dsda-doom builds in its place."""

    def __init__(self, data: LevelData, records: MapRecords) -> None:
        self.origin: Final = records.blockmap_word(0), records.blockmap_word(1)
        self.width: Final = records.blockmap_word(2)
        self.height: Final = records.blockmap_word(3)
        offsets = records.blockmap.count - BLOCKMAP_HEADER
        self.cell_count: Final = min(self.width * self.height, offsets)
        self.starts_with_zeros: Final = data.blockmap_starts_with_zeros
        """Whether MBF21 passes over the first number of each list (skipblstart)."""
        self.is_rebuilt: Final = data.blockmap_is_rebuilt
        """If so, dsda-doom leaves skipblstart as the level before had it, and at first false."""
        self._records: Final = records

    def listed(self, cell: i64, skipped: i64 = 0) -> list[int] | None:
        """The numbers of a cell's lines, or None if its list is damaged.

        The 0 that starts every list is meant as a marker, but vanilla takes it for line 0. Boom
        has `skipped` one number whatever it is, even the end of an empty list.
        """
        records = self._records
        numbers: list[int] = []
        place = records.blockmap_word(BLOCKMAP_HEADER + cell) + skipped
        while records.blockmap.has(place):
            number = records.blockmap_word(place)
            if not records.lines.has(number):
                return numbers if number == -1 else None
            numbers.append(number)
            place += 1
        return None


@final
class Geometry:
    """Built once, and shared by each play of the map."""

    def __init__(self, data: LevelData) -> None:
        records = data.records
        self.data: Final = data
        self.records: Final = records
        self.tree: Final = BspTree(records)
        self.blockmap: Final = BlockmapLump(data, records)
        self.reject: Final = data.reject
