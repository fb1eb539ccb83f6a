"""The lumps of one map, read and repaired as dsda-doom does (P_SetupLevel)."""

import struct
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain

from ticdiff.errors import InputError
from ticdiff.formats.c_numbers import as_int
from ticdiff.formats.level import (
    MAP_LUMPS,
    LevelData,
    Linedef,
    MapNode,
    MapSeg,
    MapSubsector,
    Sidedef,
    foreign_format,
    require_nodes,
)
from ticdiff.formats.map_blockmap import rebuilt_blockmap
from ticdiff.formats.map_faults import MAX_NODE_DEPTH
from ticdiff.formats.map_records import BLOCKMAP_HEADER, NO_SIDE, MapRecords
from ticdiff.formats.nodes import LEAF_BIT, MapError, NodeTables, Rows, read_nodes, rows
from ticdiff.formats.wad import Wad

NO_FLAT = "-N0_TEX-"
"""The flat that dsda-doom puts in place of every missing one."""

_LINEDEF = struct.Struct("<2H3h2H")
_NO_INDEX = 0xFFFF
_SIDE_SIZE, _SECTOR_SIZE, _THING_SIZE = 30, 26, 10
_USABLE_BLOCKMAP_WORDS = range(BLOCKMAP_HEADER, 0x10000)


@dataclass(frozen=True)
class BoomLevelData(LevelData):
    """A map whose indices are unsigned. Its LINEDEFS and SIDEDEFS lumps are the repaired ones."""

    tree: NodeTables = field(compare=False, repr=False)

    @property
    def records(self) -> MapRecords:
        return MapRecords(self._wide_lumps, wide=True)

    @cached_property
    def _wide_lumps(self) -> tuple[bytes, ...]:
        tree = self.tree
        wide = {
            "SEGS": _longs(chain.from_iterable((seg[2], seg[3] != 0) for seg in tree.segs)),
            "SSECTORS": _longs(chain.from_iterable(tree.subsectors)),
            "NODES": b"".join(struct.pack("<4i2I", *node) for node in tree.nodes),
            "BLOCKMAP": _longs(self.blockmap),
        }
        return tuple(map(wide.get, MAP_LUMPS, self.lumps))

    @cached_property
    def lines(self) -> list[Linedef]:
        return [
            Linedef(start, end, flags, special, tag, front, NO_SIDE if back == _NO_INDEX else back)
            for start, end, flags, special, tag, front, back in self._line_rows
        ]

    @cached_property
    def _line_rows(self) -> Rows:
        return rows(self._lump("LINEDEFS"), _LINEDEF.format)

    @cached_property
    def segs(self) -> list[MapSeg]:
        """Without angles and offsets, which most forms of nodes lack."""
        segs = self.tree.segs
        return [
            MapSeg(start, end, 0, line, min(abs(side), 1), 0) for start, end, line, side in segs
        ]

    @cached_property
    def subsectors(self) -> list[MapSubsector]:
        return list(map(MapSubsector._make, self.tree.subsectors))

    @cached_property
    def nodes(self) -> list[MapNode]:
        """A child that is a subsector has `nodes.LEAF_BIT`."""
        return list(map(MapNode._make, self.tree.nodes))

    def side(self, number: int) -> Sidedef:
        side = super().side(number)
        return side._replace(sector=side.sector & 0xFFFF) if side.sector < 0 else side

    @property
    def blockmap_is_rebuilt(self) -> bool:
        return len(self._lump("BLOCKMAP")) // 2 not in _USABLE_BLOCKMAP_WORDS

    @cached_property
    def blockmap(self) -> tuple[int, ...]:
        """Only the origin and the -1 that ends a list are negative (P_LoadBlockMap)."""
        if self.blockmap_is_rebuilt:
            vertices = [(x, y) for x, y in self._unpacked("VERTEXES", "<2h")]
            return tuple(rebuilt_blockmap(vertices, [(it[0], it[1]) for it in self._line_rows]))
        lump = self._lump("BLOCKMAP")
        lists = struct.unpack_from(f"<{len(lump) // 2 - BLOCKMAP_HEADER}H", lump, 8)
        return (
            *struct.unpack_from("<2h2H", lump),
            *[-1 if it == _NO_INDEX else it for it in lists],
        )

    @cached_property
    def blockmap_starts_with_zeros(self) -> bool:
        """dsda-doom stops looking at the first damaged list (P_VerifyBlockMap)."""
        if self.blockmap_is_rebuilt:
            return False
        words = self.blockmap
        starts = words[BLOCKMAP_HEADER : BLOCKMAP_HEADER + words[2] * words[3]]
        inside = range(BLOCKMAP_HEADER, len(words))
        odd = next((n for n, it in enumerate(starts) if it not in inside or words[it]), None)
        if odd is None or starts[odd] not in inside:
            return True
        # Whether a sound list goes on from each place.
        sound = [False] * (len(words) + 1)
        for place in reversed(inside):
            word = words[place]
            sound[place] = word == -1 or (word < len(self._line_rows) and sound[place + 1])
        return not all(sound[start] for start in starts[:odd])

    @cached_property
    def moved_vertices(self) -> dict[int, tuple[int, int]]:
        lines, vertices = self._line_rows, self.vertices
        unseen = {vertex for line in lines for vertex in line[:2]}
        moved: dict[int, tuple[int, int]] = {}

        def place(vertex: int) -> tuple[int, int]:
            return moved.get(vertex, (vertices[vertex].x << 16, vertices[vertex].y << 16))

        for start, end, line, _ in self.tree.segs[: self.tree.leading_segs]:
            first, last = lines[line][:2]
            dx = _short(vertices[last].x - vertices[first].x)
            dy = _short(vertices[last].y - vertices[first].y)
            if not self.tree.vertex_counts and max(start, end) >= len(vertices):
                start, end = first, last
            for vertex in (start, end) if dx and dy else ():
                if vertex in unseen and vertex not in (first, last):
                    moved[vertex] = _projected(*place(vertex), *place(first), dx, dy)
                unseen.discard(vertex)
        return {
            vertex: (x, y)
            for vertex, (x, y) in moved.items()
            if (x, y) != (vertices[vertex].x << 16, vertices[vertex].y << 16)
        }

    def with_flats(self, flats: Set[str]) -> "BoomLevelData":
        """The map with `NO_FLAT` in place of any flat but these."""
        missing = [
            number * _SECTOR_SIZE + offset
            for number, sector in enumerate(self.sectors)
            for offset, name in ((4, sector.floor_flat), (12, sector.ceiling_flat))
            if name not in flats
        ]
        if not missing:
            return self
        lump = bytearray(self._lump("SECTORS"))
        for offset in missing:
            lump[offset : offset + 8] = NO_FLAT.encode()
        return replace(self, lumps=tuple(map({"SECTORS": bytes(lump)}.get, MAP_LUMPS, self.lumps)))


def _longs(numbers: Iterable[int]) -> bytes:
    listed = list(numbers)
    return struct.pack(f"<{len(listed)}i", *listed)


def _short(number: int) -> int:
    return (number + 0x8000 & 0xFFFF) - 0x8000


def _projected(x: int, y: int, line_x: int, line_y: int, dx: int, dy: int) -> tuple[int, int]:
    """The nearest point on a line, rounded towards zero."""
    square = dx * dx + dy * dy
    new_x = dx * dx * x + dy * dy * line_x + dx * dy * as_int(y - line_y)
    new_y = dy * dy * y + dx * dx * line_y + dx * dy * as_int(x - line_x)
    new_x, new_y = (it // square if it > 0 else -(-it // square) for it in (new_x, new_y))
    return as_int(new_x), as_int(new_y)


def parse_boom_level(wad: Wad, name: str) -> BoomLevelData:
    """Read, repair and check the map that starts at the lump `name`."""
    if name not in wad.index:
        raise InputError(wad.name, f"it has no map {name}")
    marker = wad.index[name]
    if foreign := foreign_format(wad, marker):
        raise InputError(wad.name, f"{name} {foreign}, which ticdiff does not play")
    require_nodes(wad, name)
    # Lumps count by their places. What follows the last WAD is an empty marker, and then sprites.
    places = range(marker + 1, marker + 1 + len(MAP_LUMPS))
    if places[-1] > len(wad.lumps):
        raise InputError(wad.name, f"{name} lacks some of a map's ten lumps")
    try:
        return _unpack(name, *(wad.read(it) if it < len(wad.lumps) else b"" for it in places))
    except MapError as error:
        raise InputError(wad.name, f"{name} {error}") from None


@lru_cache(maxsize=8)
def _unpack(name: str, *lumps: bytes) -> BoomLevelData:
    things, lines, sides, vertices, segs, subsectors, nodes, sectors, *rest = lumps
    tree = read_nodes(segs, subsectors, nodes)
    side_count, sector_count = len(sides) // _SIDE_SIZE, len(sectors) // _SECTOR_SIZE
    if not tree.segs or not tree.subsectors or (not tree.nodes and _needs_nodes(tree)):
        raise MapError("is a nodeless map: run a node builder on it")
    if not (side_count and sector_count and len(things) // _THING_SIZE):
        raise MapError("is damaged: it has no things, no sides or no sectors")
    repaired = _with_real_sides(lines, side_count), _with_real_sectors(sides, sector_count)
    lumps = (things, *repaired, vertices, segs, subsectors, nodes, sectors, *rest)
    level = BoomLevelData(name, lumps, tree)
    if fault := _line_fault(level._line_rows, len(vertices) // 4, tree) or _tree_fault(tree):
        raise MapError(f"is damaged: {fault}")
    return level


def _needs_nodes(tree: NodeTables) -> bool:
    return len(tree.subsectors) > 1 and not tree.vertex_counts


def _with_real_sides(lump: bytes, side_count: int) -> bytes:
    """A line's missing front is side 0, and a missing back is none (P_LoadLineDefs)."""
    repaired = bytearray(lump)
    for line, (front, back) in enumerate(rows(lump, "<10x2H")):
        if front >= side_count or front == _NO_INDEX or side_count <= back < _NO_INDEX:
            front = front if front < min(side_count, _NO_INDEX) else 0
            back = back if back < side_count else _NO_INDEX
            struct.pack_into("<2H", repaired, line * _LINEDEF.size + 10, front, back)
    return bytes(repaired)


def _with_real_sectors(lump: bytes, sector_count: int) -> bytes:
    """A side's missing sector is sector 0 (P_LoadSideDefs)."""
    repaired = bytearray(lump)
    for side, (sector,) in enumerate(rows(lump, "<28xH")):
        if sector >= sector_count:
            struct.pack_into("<H", repaired, side * _SIDE_SIZE + 28, 0)
    return bytes(repaired)


def _line_fault(lines: Rows, vertex_count: int, tree: NodeTables) -> str:
    usable = min(vertex_count, tree.vertex_counts[0]) if tree.vertex_counts else vertex_count
    for number, line in enumerate(lines):
        if line[0] >= usable or line[1] >= usable:
            return f"line {number} has a vertex that does not exist"
    for number, (_, _, on, side) in enumerate(tree.segs):
        if on >= len(lines) or (side and lines[on][6] == _NO_INDEX):
            return f"seg {number} lies on a line or a side that does not exist"
    # Only in plain nodes and DeePBSP's does dsda-doom repair a seg's vertices.
    if tree.vertex_counts and max(max(seg[:2]) for seg in tree.segs) >= sum(tree.vertex_counts):
        return "a seg has a vertex that does not exist"
    return ""


def _tree_fault(tree: NodeTables) -> str:
    for number, (count, first) in enumerate(tree.subsectors):
        if not count or first + count > len(tree.segs):
            return f"subsector {number} has no segs, or segs that do not exist"
    layer = {len(tree.nodes) - 1} if tree.nodes else set()
    for _ in range(MAX_NODE_DEPTH):
        children = {child for node in layer for child in tree.nodes[node][4:]}
        if max(children, default=0) - LEAF_BIT >= len(tree.subsectors):
            return "a node leads to a subsector that does not exist"
        if not (layer := {child for child in children if child < LEAF_BIT}):
            return ""
        if max(layer) >= len(tree.nodes):
            return "a node leads to a node that does not exist"
    return f"its nodes form a loop, or are over {MAX_NODE_DEPTH} deep"
