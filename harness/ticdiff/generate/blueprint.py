"""A map as a value that can be edited, written to a WAD and read back from any WAD."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.level import MAP_LUMPS, NO_SIDE, MapSector, MapThing, parse_level
from ticdiff.formats.wad import Wad, pack_wad, parse_wad
from ticdiff.generate import records
from ticdiff.generate.blockmap import build_blockmap
from ticdiff.generate.geometry import any_cross
from ticdiff.generate.nodes import Partition, Wall, build_nodes
from ticdiff.generate.textures import UNEVEN_SWITCHES
from ticdiff.generate.textures import WALL_TEXTURE as WALL_TEXTURE

IMPASSABLE, BLOCKS_MONSTERS, TWO_SIDED, SECRET, BLOCKS_SOUND = 1, 2, 4, 32, 64
_OPEN = (WALL_TEXTURE, WALL_TEXTURE, "-")


class Line(NamedTuple):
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

    def flipped(self) -> "Line":
        """The same two-sided line, facing the other way."""
        x1, y1, x2, y2, front, back, flags, special, tag, ahead, behind = self
        return Line(x2, y2, x1, y1, back, front, flags, special, tag, behind, ahead)

    def opened(self, back: int) -> "Line":
        """This wall as an opening into another sector."""
        return Line(*self[:5], back, TWO_SIDED, self.special, self.tag, _OPEN)

    def walled(self) -> "Line":
        """This line with nothing behind it."""
        upper, lower, middle = self.front_textures
        textures = (upper, lower, WALL_TEXTURE if middle == "-" else middle)
        flags = self.flags & ~TWO_SIDED | IMPASSABLE
        return Line(*self[:5], NO_SIDE, flags, self.special, self.tag, textures)


class _Shape(NamedTuple):
    """All that the built lumps depend on."""

    walls: tuple[Wall, ...]
    origin: tuple[int, int] | None
    partitions: tuple[Partition, ...]


class _Built(NamedTuple):
    shape: _Shape
    vertices: Mapping[tuple[int, int], int]
    lumps: Mapping[str, bytes]


@lru_cache(maxsize=16)
def _build(shape: _Shape) -> _Built:
    segments = [wall[:4] for wall in shape.walls]
    if any(not -0x8000 <= value <= 0x7FFF for segment in segments for value in segment):
        raise InputError("VERTEXES", "a coordinate does not fit in 16 bits")
    tree = build_nodes(shape.walls, shape.partitions)
    lumps = {
        "VERTEXES": b"".join([records.vertex(x, y) for x, y in tree.vertices]),
        "SEGS": b"".join(tree.segs),
        "SSECTORS": b"".join(tree.subsectors),
        "NODES": b"".join(tree.nodes),
        "BLOCKMAP": build_blockmap(segments, shape.origin),
    }
    return _Built(shape, tree.vertices, lumps)


@dataclass(frozen=True)
class Blueprint:
    """A map in whole map units. Its nodes and blockmap are built when it is written."""

    lines: tuple[Line, ...]
    sectors: tuple[MapSector, ...]
    things: tuple[MapThing, ...]
    origin: tuple[int, int] | None = None
    """A corner of the blockmap's grid. None puts it 8 units outside the map."""
    reject: bytes | None = None
    """The REJECT lump, of any length. None rejects nothing."""
    partitions: tuple[Partition, ...] = field(default=(), repr=False)
    """Where the node builder should split first."""
    original: _Built | None = field(default=None, repr=False, compare=False)
    """A WAD's own nodes and blockmap, used for as long as they fit the lines."""
    uneven_switches: bool = False
    """Whether its WAD replaces the textures, so that each switch's two differ in height."""

    def _shape(self) -> _Shape:
        walls = [(x1, y1, x2, y2, back != NO_SIDE) for x1, y1, x2, y2, _, back, *_ in self.lines]
        return _Shape(tuple(walls), self.origin, self.partitions)

    def lumps(self) -> list[tuple[str, bytes]]:
        """The ten lumps that follow the map's name."""
        shape = self._shape()
        built = self.original if self.original and self.original.shape == shape else _build(shape)
        linedefs: list[bytes] = []
        sidedefs: list[bytes] = []
        for x1, y1, x2, y2, front, back, flags, special, tag, ahead, behind in self.lines:
            side = len(sidedefs)
            sidedefs.append(records.sidedef(ahead, front))
            if back != NO_SIDE:
                sidedefs.append(records.sidedef(behind, back))
            start, end = built.vertices[x1, y1], built.vertices[x2, y2]
            other = NO_SIDE if back == NO_SIDE else side + 1
            linedefs.append(records.linedef(start, end, flags, special, tag, side, other))
        lumps = {
            "THINGS": b"".join(map(records.thing, self.things)),
            "LINEDEFS": b"".join(linedefs),
            "SIDEDEFS": b"".join(sidedefs),
            "SECTORS": b"".join(map(records.sector, self.sectors)),
            "REJECT": bytes(reject_size(len(self.sectors))) if self.reject is None else self.reject,
            **built.lumps,
        }
        return [(name, lumps[name]) for name in MAP_LUMPS]

    def to_wad(self, name: str = "MAP01") -> Wad:
        """A PWAD that holds this map."""
        return pack_maps({name: self})

    def is_sound(self) -> bool:
        """Whether every sector is closed and faces inwards, and no two lines cross or overlap."""
        loose_ends: Counter[tuple[int, int, int]] = Counter()
        areas: Counter[int] = Counter()
        for line in self.lines:
            for sector, way in (line.front, 1), (line.back, -1):
                if sector != NO_SIDE:
                    loose_ends[sector, line.x1, line.y1] += way
                    loose_ends[sector, line.x2, line.y2] -= way
                    areas[sector] += way * (line.x2 * line.y1 - line.x1 * line.y2)
        return (
            bool(areas)
            and min(areas.values()) > 0
            and not any(loose_ends.values())
            and not any_cross([line[:4] for line in self.lines])
        )

    def without_things(self, indices: Iterable[int]) -> "Blueprint":
        gone = set(indices)
        return replace(self, things=tuple(t for i, t in enumerate(self.things) if i not in gone))

    def without_lines(self, indices: Iterable[int]) -> "Blueprint":
        gone = set(indices)
        return self.with_lines(line for i, line in enumerate(self.lines) if i not in gone)

    def without_sectors(self, indices: Iterable[int]) -> "Blueprint":
        """The map with these sectors turned into solid wall. Their things stay."""
        gone = {NO_SIDE, *indices}
        lines = []
        for line in self.lines:
            if line.front not in gone:
                lines.append(line.walled() if line.back in gone - {NO_SIDE} else line)
            elif line.back not in gone:
                lines.append(line.flipped().walled())
        return self.with_lines(lines)

    def merge_sectors(self, keep: int, gone: int) -> "Blueprint":
        """The map with one sector made part of another, and the lines between them removed."""
        return self.with_lines(
            line._replace(
                front=keep if line.front == gone else line.front,
                back=keep if line.back == gone else line.back,
            )
            for line in self.lines
            if {line.front, line.back} != {keep, gone}
        )

    def join_lines(self, index: int) -> "Blueprint":
        """The map without the vertex at a line's end, if just two lines meet there."""
        line = self.lines[index]
        end = line[2:4]
        others = [i for i, it in enumerate(self.lines) if i != index and end in (it[:2], it[2:4])]
        if len(others) != 1:
            return self
        other = self.lines[others[0]]
        x, y = other[2:4] if other[:2] == end else other[:2]
        lines = list(self.lines)
        lines[index] = line._replace(x2=x, y2=y)
        del lines[others[0]]
        return self.with_lines(lines)

    def with_lines(self, lines: Iterable[Line]) -> "Blueprint":
        """The map with other lines, and without the sectors that they no longer use."""
        kept = tuple(lines)
        used = sorted({sector for line in kept for sector in (line.front, line.back)} - {NO_SIDE})
        if len(used) == len(self.sectors):
            return replace(self, lines=kept)
        number = {NO_SIDE: NO_SIDE} | {old: new for new, old in enumerate(used)}
        return replace(
            self,
            lines=tuple(it._replace(front=number[it.front], back=number[it.back]) for it in kept),
            sectors=tuple(self.sectors[old] for old in used),
            reject=self._reject_among(used),
        )

    def _reject_among(self, used: list[int]) -> bytes | None:
        if not self.reject:
            return self.reject
        count = len(self.sectors)
        table = int.from_bytes(self.reject, "little")
        rows = [format(table >> old * count & (1 << count) - 1, f"0{count}b")[::-1] for old in used]
        bits = "".join([row[old] for row in rows for old in used])
        lump = int(bits[::-1] or "0", 2).to_bytes(reject_size(len(used)), "little")
        return lump[: len(self.reject)]


def reject_size(sectors: int) -> int:
    """The bytes in a whole REJECT lump: a bit for each pair of sectors."""
    return (sectors * sectors + 7) // 8


def pack_maps(maps: Mapping[str, Blueprint], name: str = "case.wad") -> Wad:
    """A PWAD with these maps under these names."""
    distinct = {id(blueprint): blueprint for blueprint in maps.values()}
    written = {key: blueprint.lumps() for key, blueprint in distinct.items()}
    lumps = [lump for marker, it in maps.items() for lump in ((marker, b""), *written[id(it)])]
    if any(it.uneven_switches for it in distinct.values()):
        lumps += UNEVEN_SWITCHES.items()
    return parse_wad(pack_wad(lumps), name)


def read_blueprint(wad: Wad, name: str) -> Blueprint:
    """Read any vanilla map. Only texture offsets, which no game logic reads, are lost."""
    level = parse_level(wad, name)
    lines = []
    try:
        for start, end, flags, special, tag, front, back in level.lines:
            ahead = level.sides[front]
            line = Line(*level.vertices[start], *level.vertices[end], ahead.sector)
            line = line._replace(flags=flags, special=special, tag=tag, front_textures=ahead[:3])
            if back != NO_SIDE:
                behind = level.sides[back]
                line = line._replace(back=behind.sector, back_textures=behind[:3])
            lines.append(line)
    except IndexError:
        cause = f"line {len(lines)} of {name} names a vertex or a side that does not exist"
        raise InputError(wad.name, cause) from None
    blank = len(level.reject) >= reject_size(len(level.sectors)) and not any(level.reject)
    blueprint = Blueprint(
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
    )
    lumps = {
        lump: wad.read(wad.index[name] + 1 + MAP_LUMPS.index(lump))
        for lump in ("VERTEXES", "SEGS", "SSECTORS", "NODES", "BLOCKMAP")
    }
    vertices = {(x, y): number for number, (x, y) in reversed(list(enumerate(level.vertices)))}
    return replace(blueprint, original=_Built(blueprint._shape(), vertices, lumps))
