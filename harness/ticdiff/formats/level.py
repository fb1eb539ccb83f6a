"""The lumps of one map, read as vanilla reads them (P_SetupLevel)."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.wad import Wad, lump_name

MAP_LUMPS = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS"),
    *("SSECTORS", "NODES", "SECTORS", "REJECT", "BLOCKMAP"),
)
NO_SIDE = -1
SUBSECTOR_BIT = 0x8000


class MapThing(NamedTuple):
    x: int
    y: int
    angle: int
    type: int
    flags: int


class Linedef(NamedTuple):
    start: int
    end: int
    flags: int
    special: int
    tag: int
    front: int
    back: int


class Sidedef(NamedTuple):
    upper: str
    lower: str
    middle: str
    sector: int


class Vertex(NamedTuple):
    x: int
    y: int


class MapSeg(NamedTuple):
    start: int
    end: int
    angle: int
    line: int
    side: int
    offset: int


class MapSubsector(NamedTuple):
    seg_count: int
    first_seg: int


class MapNode(NamedTuple):
    """A partition line and its children. The children's boxes matter only to a renderer."""

    x: int
    y: int
    dx: int
    dy: int
    front: int
    back: int


class MapSector(NamedTuple):
    floor: int
    ceiling: int
    floor_flat: str
    ceiling_flat: str
    light: int
    special: int
    tag: int


@dataclass(frozen=True)
class LevelData:
    """A map in whole map units."""

    name: str
    things: list[MapThing]
    lines: list[Linedef]
    sides: list[Sidedef]
    vertices: list[Vertex]
    segs: list[MapSeg]
    subsectors: list[MapSubsector]
    nodes: list[MapNode]
    sectors: list[MapSector]
    reject: bytes
    blockmap: tuple[int, ...]
    """The lump as signed 16-bit words."""


def _whole(data: bytes, size: int) -> bytes:
    """Vanilla ignores a partial record at the end of a lump."""
    return data[: len(data) - len(data) % size]


def parse_level(wad: Wad, name: str) -> LevelData:
    """Read the map that starts at the lump `name`."""
    marker = wad.index[name]
    if marker + len(MAP_LUMPS) >= len(wad.lumps):
        raise InputError(wad.name, f"{name} lacks some of a map's ten lumps")
    things, lines, sides, vertices, segs, subsectors, nodes, sectors, reject, blockmap = (
        wad.read(marker + 1 + offset) for offset in range(len(MAP_LUMPS))
    )
    return LevelData(
        name,
        list(map(MapThing._make, struct.iter_unpack("<5h", _whole(things, 10)))),
        list(map(Linedef._make, struct.iter_unpack("<7h", _whole(lines, 14)))),
        [
            Sidedef(lump_name(upper), lump_name(lower), lump_name(middle), sector)
            for upper, lower, middle, sector in struct.iter_unpack("<4x8s8s8sh", _whole(sides, 30))
        ],
        list(map(Vertex._make, struct.iter_unpack("<2h", _whole(vertices, 4)))),
        list(map(MapSeg._make, struct.iter_unpack("<6h", _whole(segs, 12)))),
        list(map(MapSubsector._make, struct.iter_unpack("<2h", _whole(subsectors, 4)))),
        list(map(MapNode._make, struct.iter_unpack("<4h16x2H", _whole(nodes, 28)))),
        [
            MapSector(floor, ceiling, lump_name(below), lump_name(above), *rest)
            for floor, ceiling, below, above, *rest in struct.iter_unpack(
                "<2h8s8s3h", _whole(sectors, 26)
            )
        ],
        reject,
        struct.unpack_from(f"<{len(blockmap) // 2}h", blockmap),
    )
