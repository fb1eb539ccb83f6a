"""The lumps of one map, read as vanilla reads them (P_SetupLevel)."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.wad import Wad, lump_name

MAP_LUMPS = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS"),
    *("SSECTORS", "NODES", "SECTORS", "REJECT", "BLOCKMAP"),
)
NO_SIDE = -1
SUBSECTOR_BIT = 0x8000
MAX_NODE_DEPTH = 400
"""Real trees are a few dozen deep. Sight recurses once per level."""

_EXTENDED_NODES = (b"XNOD", b"ZNOD", b"XGL", b"ZGL", b"xNd4")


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
    """A map in whole map units. It is shared, so its lists must not be changed."""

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


def _foreign_format(wad: Wad, marker: int) -> str:
    """What a map is, if it is not in vanilla's format."""
    names = [lump.name for lump in wad.lumps[marker + 1 : marker + len(MAP_LUMPS) + 2]]
    if names[:1] == ["TEXTMAP"]:
        return "is a UDMF map"
    # Without nodes, BEHAVIOR comes earlier, but still before the next map's marker.
    if next((name for name in names if name not in MAP_LUMPS), "") == "BEHAVIOR":
        return "is a Hexen-format map"
    for offset, name in enumerate(names[: len(MAP_LUMPS)], marker + 1):
        if name in ("NODES", "SSECTORS") and wad.read(offset).startswith(_EXTENDED_NODES):
            return f"has extended nodes ({wad.read(offset)[:4].decode('latin-1')})"
    return ""


def _fault(level: LevelData) -> str:
    """The first reference that leads nowhere. Vanilla would follow it into other memory."""
    if not level.subsectors or not level.segs:
        return "is a nodeless map: run a node builder on it"
    if len(level.blockmap) < 4 or min(level.blockmap[2:4]) < 0:
        return "has no blockmap: run a node builder on it"
    vertices, sides, sectors = len(level.vertices), len(level.sides), len(level.sectors)
    for number, (start, end, _, _, _, front, back) in enumerate(level.lines):
        if not (0 <= start < vertices and 0 <= end < vertices):
            return f"is damaged: line {number} has a vertex that does not exist"
        for side in (front,) if back == NO_SIDE else (front, back):
            if not (0 <= side < sides and 0 <= level.sides[side].sector < sectors):
                return f"is damaged: line {number} has a side or a sector that does not exist"
    lines = len(level.lines)
    for number, (_, _, _, line, side, _) in enumerate(level.segs):
        if not (0 <= line < lines and (side == 0 or (side == 1 and level.lines[line].back >= 0))):
            return f"is damaged: seg {number} lies on a line or a side that does not exist"
    for number, (count, first) in enumerate(level.subsectors):
        if count < 0 or not 0 <= first <= len(level.segs) - max(count, 1):
            return f"is damaged: subsector {number} has segs that do not exist"
    return _tree_fault(level)


def _tree_fault(level: LevelData) -> str:
    layer = {len(level.nodes) - 1} if level.nodes else set()
    for _ in range(MAX_NODE_DEPTH):
        children = {child for number in layer for child in level.nodes[number][4:]}
        layer = {child for child in children if child < SUBSECTOR_BIT}
        if max(children, default=0) - SUBSECTOR_BIT >= len(level.subsectors):
            return "is damaged: a node leads to a subsector that does not exist"
        if not layer:
            return ""
        if max(layer) >= len(level.nodes):
            return "is damaged: a node leads to a node that does not exist"
    return f"is damaged: its nodes form a loop, or are over {MAX_NODE_DEPTH} deep"


def parse_level(wad: Wad, name: str) -> LevelData:
    """Read and check the map that starts at the lump `name`."""
    if name not in wad.index:
        raise InputError(wad.name, f"it has no map {name}")
    marker = wad.index[name]
    if foreign := _foreign_format(wad, marker):
        raise InputError(wad.name, f"{name} {foreign}, which vanilla Doom cannot play")
    following = [lump.name for lump in wad.lumps[marker + 1 : marker + 1 + len(MAP_LUMPS)]]
    if "LINEDEFS" in following and "SSECTORS" not in following:
        raise InputError(wad.name, f"{name} is a nodeless map: run a node builder on it")
    if marker + len(MAP_LUMPS) >= len(wad.lumps):
        raise InputError(wad.name, f"{name} lacks some of a map's ten lumps")
    level, fault = _unpack(name, *(wad.read(marker + 1 + n) for n in range(len(MAP_LUMPS))))
    if fault:
        raise InputError(wad.name, f"{name} {fault}")
    return level


@lru_cache(maxsize=8)
def _unpack(name: str, *lumps: bytes) -> tuple[LevelData, str]:
    """A map and its fault. The checks, the engine and the report all share one copy."""
    things, lines, sides, vertices, segs, subsectors, nodes, sectors, reject, blockmap = lumps
    level = LevelData(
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
    return level, _fault(level)
