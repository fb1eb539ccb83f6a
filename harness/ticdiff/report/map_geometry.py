"""A map reduced to what is drawn: classified lines, floor outlines and the blockmap's grid."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ticdiff.engine.map.lines import BLOCKING
from ticdiff.formats.level import LevelData, Linedef, Vertex

SHADES = 5


class Stroke(NamedTuple):
    """A linedef. `kind` is `wall`, `impassable`, `step` or `open`, and a CSS class."""

    number: int
    start: Vertex
    end: Vertex
    kind: str
    special: int
    tag: int


class FloorOutline(NamedTuple):
    """A sector's outlines. `shade` ranks its height within the map, from 0 to SHADES - 1."""

    number: int
    shade: int
    loops: list[list[Vertex]]


class Grid(NamedTuple):
    """The blockmap's origin and its size in cells."""

    x: int
    y: int
    columns: int
    rows: int


@dataclass(frozen=True)
class MapGeometry:
    strokes: list[Stroke]
    floors: list[FloorOutline]
    grid: Grid | None


def geometry_of(level: LevelData) -> MapGeometry:
    """A page may be about a broken map, so what points nowhere is left out and never fatal."""
    strokes = []
    edges: dict[int, list[tuple[Vertex, Vertex]]] = defaultdict(list)
    for number, line in enumerate(level.lines):
        if not all(0 <= vertex < len(level.vertices) for vertex in (line.start, line.end)):
            continue
        start, end = level.vertices[line.start], level.vertices[line.end]
        front, back = _sector_on(level, line.front), _sector_on(level, line.back)
        kind = _kind(level, line, front, back)
        strokes.append(Stroke(number, start, end, kind, line.special, line.tag))
        if front is not None and front != back:
            edges[front].append((start, end))
        if back is not None and front != back:
            edges[back].append((end, start))
    heights = sorted({sector.floor for sector in level.sectors})
    shades = {height: rank * SHADES // len(heights) for rank, height in enumerate(heights)}
    floors = [
        FloorOutline(number, shades[level.sectors[number].floor], list(_loops(outline)))
        for number, outline in sorted(edges.items())
    ]
    return MapGeometry(
        strokes, floors, Grid(*level.blockmap[:4]) if len(level.blockmap) >= 4 else None
    )


def _sector_on(level: LevelData, side: int) -> int | None:
    if 0 <= side < len(level.sides) and 0 <= level.sides[side].sector < len(level.sectors):
        return level.sides[side].sector
    return None


def _kind(level: LevelData, line: Linedef, front: int | None, back: int | None) -> str:
    if front is None or back is None:
        return "wall"
    if line.flags & BLOCKING:
        return "impassable"
    near, far = level.sectors[front], level.sectors[back]
    return "open" if (near.floor, near.ceiling) == (far.floor, far.ceiling) else "step"


def _loops(edges: list[tuple[Vertex, Vertex]]) -> Iterator[list[Vertex]]:
    """Chain directed edges. Under the even-odd rule any way of chaining fills the same area."""
    onward: dict[Vertex, list[Vertex]] = defaultdict(list)
    for start, end in edges:
        onward[start].append(end)
    for start, _ in edges:
        loop = [start]
        while onward[loop[-1]]:
            loop.append(onward[loop[-1]].pop())
        # An unclosed sector would be filled across its gap, over other rooms.
        if len(loop) > 3 and loop[-1] == start:
            yield loop[:-1]
