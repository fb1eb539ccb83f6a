"""A map as a value that can be edited, written to a WAD and read back from any WAD."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import omg

from ticdiff.errors import InputError
from ticdiff.formats.boom_level import parse_boom_level
from ticdiff.formats.level import MAP_LUMPS, MapSector, MapThing, parse_level
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.formats.wad import Wad
from ticdiff.generate.levels import omgifol_records
from ticdiff.generate.levels.blockmap_builder import build_blockmap
from ticdiff.generate.levels.extended_nodes import extended
from ticdiff.generate.levels.node_builder import Partition, Wall, build_nodes
from ticdiff.generate.levels.textures import UNEVEN_SWITCHES, WALL_TEXTURE

Point = tuple[int, int]

IMPASSABLE, BLOCKS_MONSTERS, TWO_SIDED, SECRET, BLOCKS_SOUND = 1, 2, 4, 32, 64
_MAP_INFO = "UMAPINFO"
_OPEN = (WALL_TEXTURE, WALL_TEXTURE, "-")


class MapLine(NamedTuple):
    """A line and its sides. `front` is the sector on its right. Textures: upper, lower, middle."""

    x1: int
    y1: int
    x2: int
    y2: int
    front: int
    back: int = NO_SIDE
    flags: int = IMPASSABLE
    special: int = 0
    tag: int = 0
    front_textures: tuple[str, str, str] = (WALL_TEXTURE,) * 3
    back_textures: tuple[str, str, str] = _OPEN

    def flipped(self) -> "MapLine":
        """The same two-sided line, facing the other way."""
        x1, y1, x2, y2, front, back, flags, special, tag, ahead, behind = self
        return MapLine(x2, y2, x1, y1, back, front, flags, special, tag, behind, ahead)

    def opened(self, back: int) -> "MapLine":
        """This wall as an opening into another sector."""
        return MapLine(*self[:5], back, TWO_SIDED, self.special, self.tag, _OPEN)


class _Geometry(NamedTuple):
    """All that the built lumps depend on."""

    walls: tuple[Wall, ...]
    origin: Point | None
    partitions: tuple[Partition, ...]


class _BuiltLumps(NamedTuple):
    """What a node builder adds to a map."""

    geometry: _Geometry
    vertices: Sequence[Point]
    lumps: Mapping[str, bytes]


@lru_cache(maxsize=16)
def _build(geometry: _Geometry) -> _BuiltLumps:
    segments = [wall[:4] for wall in geometry.walls]
    if any(not -0x8000 <= value <= 0x7FFF for segment in segments for value in segment):
        raise InputError("VERTEXES", "a coordinate does not fit in 16 bits")
    tree = build_nodes(geometry.walls, geometry.partitions)
    lumps = {
        "SEGS": b"".join(tree.segs),
        "SSECTORS": b"".join(tree.subsectors),
        "NODES": b"".join(tree.nodes),
        "BLOCKMAP": build_blockmap(segments, geometry.origin),
    }
    return _BuiltLumps(geometry, list(tree.vertices), lumps)


@dataclass(frozen=True)
class EditableMap:
    """A map in whole map units. Its nodes and blockmap are built when it is written."""

    lines: tuple[MapLine, ...]
    sectors: tuple[MapSector, ...]
    things: tuple[MapThing, ...]
    origin: Point | None = None
    """A corner of the blockmap's grid. None puts it 8 units outside the map."""
    reject: bytes | None = None
    """The REJECT lump, of any length. None rejects nothing."""
    partitions: tuple[Partition, ...] = field(default=(), repr=False)
    """Where the node builder should split first."""
    original: _BuiltLumps | None = field(default=None, repr=False, compare=False)
    """A WAD's own nodes and blockmap, used for as long as they fit the lines."""
    uneven_switches: bool = False
    """Whether its WAD replaces the textures, so that each switch's two differ in height."""
    map_info: bytes = field(default=b"", repr=False)
    """Its WAD's UMAPINFO lump. Of several maps in one WAD, the last gives it."""
    has_blockmap: bool = True
    """From Boom on, a port builds one for a map that has none."""
    nodes_form: str = ""
    """One of `extended_nodes.FORMS`, in place of plain nodes."""

    def _geometry(self) -> _Geometry:
        walls = [(x1, y1, x2, y2, back != NO_SIDE) for x1, y1, x2, y2, _, back, *_ in self.lines]
        return _Geometry(tuple(walls), self.origin, self.partitions)

    def lumps(self) -> omg.NameGroup:
        """The map's lumps. omgifol builds no nodes and no blockmap, so those are ours."""
        built, geometry = self.original, self._geometry()
        if not built or built.geometry != geometry:
            built = _build(geometry)
        vertex = {point: number for number, point in reversed(list(enumerate(built.vertices)))}
        editor = omg.MapEditor()
        editor.vertexes = [omg.Vertex(x, y) for x, y in built.vertices]
        editor.things = list(map(omgifol_records.thing, self.things))
        editor.sectors = list(map(omgifol_records.sector, self.sectors))
        for x1, y1, x2, y2, front, back, flags, special, tag, ahead, behind in self.lines:
            side = len(editor.sidedefs)
            editor.sidedefs.append(omgifol_records.sidedef(ahead, front))
            if back != NO_SIDE:
                editor.sidedefs.append(omgifol_records.sidedef(behind, back))
            start, end = vertex[x1, y1], vertex[x2, y2]
            other = NO_SIDE if back == NO_SIDE else side + 1
            editor.linedefs.append(
                omgifol_records.linedef(start, end, flags, special, tag, side, other)
            )
        blank = bytes(reject_size(len(self.sectors)))
        editor.reject = omg.Lump(blank if self.reject is None else self.reject)
        lumps = editor.to_lumps()
        own = {**built.lumps, **({} if self.has_blockmap else {"BLOCKMAP": b""})}
        if self.nodes_form:
            own |= extended(self.nodes_form, own, len(built.vertices))
        lumps.update({name: omg.Lump(data) for name, data in own.items()})
        return lumps

    def to_wad(self, name: str = "MAP01") -> Wad:
        """A PWAD that holds this map."""
        return pack_maps({name: self})


def reject_size(sectors: int) -> int:
    """The bytes in a whole REJECT lump: a bit for each pair of sectors."""
    return (sectors * sectors + 7) // 8


def pack_maps(maps: Mapping[str, EditableMap]) -> Wad:
    """A PWAD with these maps under these names."""
    distinct = {id(game_map): game_map for game_map in maps.values()}
    written = {key: game_map.lumps() for key, game_map in distinct.items()}
    wad = omgifol_records.new_wad()
    wad.maps.update({name: written[id(game_map)] for name, game_map in maps.items()})
    if any(it.uneven_switches for it in distinct.values()):
        wad.data.update({name: omg.Lump(data) for name, data in UNEVEN_SWITCHES.items()})
    if maps and (map_info := [*maps.values()][-1].map_info):
        wad.data[_MAP_INFO] = omg.Lump(map_info)
    return omgifol_records.save_wad(wad, "case.wad")


def read_map(wad: Wad, name: str, *, boom: bool = False) -> EditableMap:
    """Read any vanilla or `boom` map. Only texture offsets, which no game logic reads, are lost."""
    level = parse_boom_level(wad, name) if boom else parse_level(wad, name)
    lines = []
    try:
        for start, end, flags, special, tag, front, back in level.lines:
            ahead = level.sides[front]
            line = MapLine(*level.vertices[start], *level.vertices[end], ahead.sector)
            line = line._replace(flags=flags, special=special, tag=tag, front_textures=ahead[:3])
            if back != NO_SIDE:
                behind = level.sides[back]
                line = line._replace(back=behind.sector, back_textures=behind[:3])
            lines.append(line)
    except IndexError:
        cause = f"line {len(lines)} of {name} names a vertex or a side that does not exist"
        raise InputError(wad.name, cause) from None
    blank = len(level.reject) >= reject_size(len(level.sectors)) and not any(level.reject)
    game_map = EditableMap(
        tuple(lines),
        tuple(level.sectors),
        tuple(level.things),
        origin=(level.blockmap[0], level.blockmap[1]) if level.blockmap else None,
        reject=None if blank else level.reject,
        partitions=tuple(node[:4] for node in reversed(level.nodes)),
        uneven_switches=all(
            lump in wad.index and wad.read(wad.index[lump]) == data
            for lump, data in UNEVEN_SWITCHES.items()
        ),
        map_info=wad.read(wad.index[_MAP_INFO]) if boom and _MAP_INFO in wad.index else b"",
        has_blockmap=not (boom and level.blockmap_is_rebuilt),
    )
    lumps = {
        lump: level.lumps[MAP_LUMPS.index(lump)]
        for lump in ("SEGS", "SSECTORS", "NODES", "BLOCKMAP")
    }
    return replace(game_map, original=_BuiltLumps(game_map._geometry(), level.vertices, lumps))
