"""All of a map that games can share. It knows lines and sectors only by number."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.map.bsp import BspTree
from ticdiff.formats.level import LevelData
from ticdiff.formats.map_records import BLOCKMAP_HEADER, Records


@final
class BlockmapLump:
    """The BLOCKMAP lump as it is, never rebuilt."""

    def __init__(self, words: Records, line_count: i64) -> None:
        self.origin: Final = words.word(0), words.word(1)
        self.width: Final = words.word(2)
        self.height: Final = words.word(3)
        self.cell_count: Final = min(self.width * self.height, words.count - BLOCKMAP_HEADER)
        self._words: Final = words
        self._line_count: Final = line_count

    def listed(self, cell: i64) -> list[int] | None:
        """The numbers of a cell's lines, or None if its list is damaged."""
        # The 0 that starts every list is meant as a marker, but vanilla takes it for line 0.
        words = self._words
        numbers: list[int] = []
        place = words.word(BLOCKMAP_HEADER + cell)
        while words.has(place) and 0 <= words.word(place) < self._line_count:
            numbers.append(words.word(place))
            place += 1
        return numbers if words.has(place) and words.word(place) == -1 else None


@final
class Geometry:
    """Built once, and shared by each play of the map."""

    def __init__(self, data: LevelData) -> None:
        records = data.records
        self.data: Final = data
        self.records: Final = records
        self.tree: Final = BspTree(records)
        self.blockmap: Final = BlockmapLump(records.blockmap, records.lines.count)
        self.reject: Final = data.reject
