"""The lumps of one map, read as vanilla reads them (P_SetupLevel)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.map_faults import first_fault
from ticdiff.formats.map_records import MapRecords
from ticdiff.formats.wad import Wad, lump_name

MAP_LUMPS = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS"),
    *("SSECTORS", "NODES", "SECTORS", "REJECT", "BLOCKMAP"),
)
_SIDEDEF = struct.Struct("<4x8s8s8sh")
_EXTENDED_NODES = (b"XNOD", b"ZNOD", b"XGL", b"ZGL", b"xNd4")


class MapThing(NamedTuple):
    x: int
    y: int
    angle: int
    type: int
    flags: int


NOWHERE = MapThing(0, 0, 0, 0, 0)
"""What vanilla has where a map gives no thing."""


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
    lumps: tuple[bytes, ...]
    """In the order of `MAP_LUMPS`. Each is unpacked when it is first asked for."""

    def _lump(self, name: str) -> bytes:
        return self.lumps[MAP_LUMPS.index(name)]

    def _unpacked(self, name: str, layout: str) -> Iterator[tuple[Any, ...]]:
        """Vanilla ignores a partial record at the end of a lump."""
        lump = self._lump(name)
        return struct.iter_unpack(layout, lump[: len(lump) - len(lump) % struct.calcsize(layout)])

    @property
    def records(self) -> MapRecords:
        return MapRecords(self.lumps)

    @cached_property
    def things(self) -> list[MapThing]:
        return list(map(MapThing._make, self._unpacked("THINGS", "<5h")))

    @cached_property
    def lines(self) -> list[Linedef]:
        return list(map(Linedef._make, self._unpacked("LINEDEFS", "<7h")))

    def side(self, number: int) -> Sidedef:
        *names, sector = _SIDEDEF.unpack_from(self._lump("SIDEDEFS"), number * _SIDEDEF.size)
        upper, lower, middle = map(lump_name, names)
        return Sidedef(upper, lower, middle, sector)

    @cached_property
    def sides(self) -> list[Sidedef]:
        return list(map(self.side, range(len(self._lump("SIDEDEFS")) // _SIDEDEF.size)))

    @cached_property
    def textures(self) -> set[str]:
        """The names that the sides have."""
        names = set(chain.from_iterable(self._unpacked("SIDEDEFS", "<4x8s8s8s2x")))
        return set(map(lump_name, names))

    @cached_property
    def vertices(self) -> list[Vertex]:
        return list(map(Vertex._make, self._unpacked("VERTEXES", "<2h")))

    @cached_property
    def segs(self) -> list[MapSeg]:
        return list(map(MapSeg._make, self._unpacked("SEGS", "<6h")))

    @cached_property
    def subsectors(self) -> list[MapSubsector]:
        return list(map(MapSubsector._make, self._unpacked("SSECTORS", "<2h")))

    @cached_property
    def nodes(self) -> list[MapNode]:
        return list(map(MapNode._make, self._unpacked("NODES", "<4h16x2H")))

    @cached_property
    def sectors(self) -> list[MapSector]:
        records = self._unpacked("SECTORS", "<2h8s8s3h")
        return [
            MapSector(floor, ceiling, lump_name(below), lump_name(above), light, special, tag)
            for floor, ceiling, below, above, light, special, tag in records
        ]

    @property
    def reject(self) -> bytes:
        return self._lump("REJECT")

    @cached_property
    def blockmap(self) -> tuple[int, ...]:
        """The lump as signed 16-bit words."""
        lump = self._lump("BLOCKMAP")
        return struct.unpack_from(f"<{len(lump) // 2}h", lump)

    @property
    def blockmap_is_rebuilt(self) -> bool:
        """Whether `blockmap` is built from the lines, as vanilla's never is."""
        return False

    @cached_property
    def blockmap_starts_with_zeros(self) -> bool:
        """Whether the port has found that each list starts with 0. Vanilla does not look."""
        return False

    @cached_property
    def moved_vertices(self) -> dict[int, tuple[int, int]]:
        """The ends of lines that ports move from complevel 10 on, with their places in fixed point.

        A vertex that splits another line is put exactly on it (P_RemoveSlimeTrails).
        """
        return {}


def foreign_format(wad: Wad, marker: int) -> str:
    """What a map is, if it is not in Doom's format."""
    names = [lump.name for lump in wad.lumps[marker + 1 : marker + len(MAP_LUMPS) + 2]]
    if names[:1] == ["TEXTMAP"]:
        return "is a UDMF map"
    # Without nodes, BEHAVIOR comes earlier, but still before the next map's marker.
    if next((name for name in names if name not in MAP_LUMPS), "") == "BEHAVIOR":
        return "is a Hexen-format map"
    return ""


def extended_nodes(wad: Wad, marker: int) -> str:
    for offset, lump in enumerate(wad.lumps[marker + 1 : marker + 1 + len(MAP_LUMPS)], marker + 1):
        if lump.name in ("NODES", "SSECTORS") and wad.read(offset).startswith(_EXTENDED_NODES):
            return f"has extended nodes ({wad.read(offset)[:4].decode('latin-1')})"
    return ""


def require_nodes(wad: Wad, name: str) -> None:
    """Refuse a map that an editor saved without the lumps of a node builder."""
    marker = wad.index[name]
    following = [lump.name for lump in wad.lumps[marker + 1 : marker + 1 + len(MAP_LUMPS)]]
    if "LINEDEFS" in following and "SSECTORS" not in following:
        raise InputError(wad.name, f"{name} is a nodeless map: run a node builder on it")


def parse_level(wad: Wad, name: str) -> LevelData:
    """Read and check the map that starts at the lump `name`."""
    if name not in wad.index:
        raise InputError(wad.name, f"it has no map {name}")
    marker = wad.index[name]
    if foreign := foreign_format(wad, marker) or extended_nodes(wad, marker):
        raise InputError(wad.name, f"{name} {foreign}, which vanilla Doom cannot play")
    require_nodes(wad, name)
    if marker + len(MAP_LUMPS) >= len(wad.lumps):
        raise InputError(wad.name, f"{name} lacks some of a map's ten lumps")
    level, fault = _unpack(name, *(wad.read(marker + 1 + n) for n in range(len(MAP_LUMPS))))
    if fault:
        raise InputError(wad.name, f"{name} {fault}")
    return level


@lru_cache(maxsize=8)
def _unpack(name: str, *lumps: bytes) -> tuple[LevelData, str]:
    """A map and its fault. The checks, the engine and the report all share one copy."""
    level = LevelData(name, lumps)
    return level, first_fault(level.records)
