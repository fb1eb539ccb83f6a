"""All of a map that games can share. It knows lines and sectors only by number."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.map.bsp import BspTree
from ticdiff.engine.map.lines import Ends
from ticdiff.formats.level import LevelData

_HEADER_WORDS: Final = 4


def _listed(words: tuple[int, ...], offset: i64, line_count: i64) -> tuple[int, ...] | None:
    # The 0 that starts every list is meant as a marker, but vanilla takes it for line 0.
    end = offset
    while 0 <= end < len(words) and 0 <= words[end] < line_count:
        end += 1
    return words[offset:end] if 0 <= end < len(words) and words[end] == -1 else None


@final
class BlockmapLump:
    """The BLOCKMAP lump as it is, never rebuilt."""

    def __init__(self, words: tuple[int, ...], line_count: i64) -> None:
        self.header: Final = words[:_HEADER_WORDS]
        self.offsets: Final = words[_HEADER_WORDS : _HEADER_WORDS + words[2] * words[3]]
        """Where each cell's list of lines begins."""
        self.lists: Final = {it: _listed(words, it, line_count) for it in set(self.offsets)}
        """By offset. A damaged list is None."""


@final
class Geometry:
    """Built once, and shared by each play of the map: after a death, or from a snapshot."""

    def __init__(self, data: LevelData) -> None:
        self.data: Final = data
        points = [(vertex.x << 16, vertex.y << 16) for vertex in data.vertices]
        self.ends: Final[list[Ends]] = [points[it.start] + points[it.end] for it in data.lines]
        self.tree: Final = BspTree(data)
        self.blockmap: Final = BlockmapLump(data.blockmap, len(data.lines))
        self.reject: Final = data.reject
