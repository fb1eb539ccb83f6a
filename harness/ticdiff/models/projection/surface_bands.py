"""Which surface each run of pixels belongs to, given the edges of a map's walls.

This is as much of the renderer as it takes to compare edges with a frame: the order of the walls
and the clipping between them. There are no textures, lights, skies or sprites.
"""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.map.bsp import BspTree, Node
from ticdiff.formats.level import LevelData, MapSector, MapSeg, Sidedef
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.models.projection.edges import Projection, View, Wall


class Band(NamedTuple):
    """The rows from `top` up to `stop` of one column, and the flat or texture that they show."""

    column: int
    top: int
    stop: int
    surface: str


class Face(NamedTuple):
    """A seg, with all that decides its edges."""

    wall: Wall
    side: Sidedef
    front: MapSector
    back: MapSector | None

    @property
    def hides_the_rest(self) -> bool:
        back = self.back
        return back is None or back.ceiling <= self.front.floor or back.floor >= self.front.ceiling


def face_of(level: LevelData, seg: MapSeg) -> Face:
    line = level.lines[seg.line]
    near, far = (line.back, line.front) if seg.side else (line.front, line.back)
    side = level.sides[near]
    front = level.sectors[side.sector]
    back = None if far == NO_SIDE else level.sectors[level.sides[far].sector]
    start, end = level.vertices[seg.start], level.vertices[seg.end]
    angle, height = (seg.angle & 0xFFFF) << 16, (front.ceiling - front.floor) * UNIT
    wall = Wall(start.x * UNIT, start.y * UNIT, end.x * UNIT, end.y * UNIT, angle, height)
    return Face(wall, side, front, back)


def outline(level: LevelData, view: View, projection: Projection) -> list[Band]:
    """The bands of one frame. Pixels that Doom would leave undrawn are in none of them."""
    canvas = _Canvas(view, projection)
    for seg in _near_to_far(level, view, BspTree(level.records).root):
        canvas.add(face_of(level, seg))
    return canvas.bands


def _near_to_far(level: LevelData, view: View, node: Node) -> list[MapSeg]:
    """R_RenderBSPNode, without its shortcut past subtrees that cannot be seen."""
    if node.front is None or node.back is None:
        count, first = level.subsectors[node.subsector]
        return level.segs[first : first + count]
    behind = node.side_of(view.x, view.y, 0)
    near, far = (node.back, node.front) if behind else (node.front, node.back)
    return _near_to_far(level, view, near) + _near_to_far(level, view, far)


class _Canvas:
    """The rows of each column that nearer walls have left open."""

    def __init__(self, view: View, projection: Projection) -> None:
        self.bands: list[Band] = []
        self._view = view
        self._projection = projection
        width, height = int(projection.screen.width), int(projection.screen.height)
        self._top = [0] * width
        self._stop = [height] * width
        self._hidden = [False] * width

    def add(self, face: Face) -> None:
        # Each run is projected by itself, so a pillar in front changes how a wall wiggles.
        for run in self._visible(self._projection.columns(self._view, face.wall)):
            self._add_run(face, run)
            if face.hides_the_rest:
                for column in run:
                    self._hidden[column] = True

    def _visible(self, columns: range) -> Iterator[range]:
        for hidden, group in groupby(columns, self._hidden.__getitem__):
            run = list(group)
            if not hidden:
                yield range(run[0], run[-1] + 1)

    def _add_run(self, face: Face, run: range) -> None:
        """R_RenderSegLoop. A row exactly on an edge goes to the wall, not to its neighbour."""
        wall, side, front, back = face
        tops = [math.ceil(row) for row in self._rows(wall, run, front.ceiling)]
        stops = [math.floor(row) + 1 for row in self._rows(wall, run, front.floor)]
        if front.ceiling * UNIT > self._view.z:
            self._fill_from_above(run, tops, front.ceiling_flat)
        if front.floor * UNIT < self._view.z:
            self._fill_from_below(run, stops, front.floor_flat)
        if back is None:
            self._skip(run, tops, stops)
            self._fill_from_above(run, stops, side.middle)
            return
        if back.ceiling < front.ceiling:
            self._skip(run, tops, None)
            rows = self._rows(wall, run, back.ceiling)
            self._fill_from_above(run, [math.floor(row) + 1 for row in rows], side.upper)
        if back.floor > front.floor:
            self._skip(run, None, stops)
            rows = self._rows(wall, run, back.floor)
            self._fill_from_below(run, [math.ceil(row) for row in rows], side.lower)

    def _rows(self, wall: Wall, run: range, height: int) -> list[float]:
        edge = self._projection.edge(self._view, wall, run, height * UNIT)
        return [edge.row(column) for column in run]

    def _skip(self, run: range, tops: list[int] | None, stops: list[int] | None) -> None:
        """Close the rows beyond a wall's ends, where a flat seen from behind was not drawn."""
        for index, column in enumerate(run):
            if tops:
                self._top[column] = max(self._top[column], tops[index])
            if stops:
                self._stop[column] = min(self._stop[column], stops[index])

    def _fill_from_above(self, run: range, stops: list[int], surface: str) -> None:
        for index, column in enumerate(run):
            top, stop = self._top[column], min(stops[index], self._stop[column])
            if top < stop:
                self.bands.append(Band(column, top, stop, surface))
                self._top[column] = stop

    def _fill_from_below(self, run: range, tops: list[int], surface: str) -> None:
        for index, column in enumerate(run):
            top, stop = max(tops[index], self._top[column]), self._stop[column]
            if top < stop:
                self.bands.append(Band(column, top, stop, surface))
                self._stop[column] = top
