"""Questions about a map's shape that guide the passes."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate.levels.blockmap_builder import Segment
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, Point


def outside(level: EditableMap) -> list[int]:
    """The things that stand in the void: a ray from each crosses an even number of walls."""
    walls = [line[:4] for line in level.lines if line.back == NO_SIDE]
    x1, y1, x2, y2 = np.array(walls, dtype=np.int64).reshape(-1, 4).T
    places = np.array([thing[:2] for thing in level.things], dtype=np.int64).reshape(-1, 2)
    x, y = places[:, :1], places[:, 1:]
    to_the_left = (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) > 0
    crossed = ((y1 > y) != (y2 > y)) & (to_the_left == (y2 > y1))
    return [int(index) for index in np.flatnonzero(crossed.sum(axis=1) % 2 == 0)]


def distance(line: MapLine, point: Point) -> float:
    dx, dy = line.x2 - line.x1, line.y2 - line.y1
    px, py = point[0] - line.x1, point[1] - line.y1
    along = min(1.0, max(0.0, (px * dx + py * dy) / (dx * dx + dy * dy or 1)))
    return math.hypot(px - along * dx, py - along * dy)


def sectors_by_distance(level: EditableMap, point: Point) -> list[int]:
    """The sectors that have lines, the nearest first."""
    lines = sorted(level.lines, key=lambda line: distance(line, point))
    sides = dict.fromkeys(sector for line in lines for sector in (line.front, line.back))
    return [sector for sector in sides if sector != NO_SIDE]


def is_well_formed(level: EditableMap) -> bool:
    """Whether every sector is closed and faces inwards, and no two lines cross or overlap."""
    loose_ends: Counter[tuple[int, int, int]] = Counter()
    areas: Counter[int] = Counter()
    for line in level.lines:
        for sector, way in (line.front, 1), (line.back, -1):
            if sector != NO_SIDE:
                loose_ends[sector, line.x1, line.y1] += way
                loose_ends[sector, line.x2, line.y2] -= way
                areas[sector] += way * (line.x2 * line.y1 - line.x1 * line.y2)
    return (
        bool(areas)
        and min(areas.values()) > 0
        and not any(loose_ends.values())
        and not _any_cross([line[:4] for line in level.lines])
    )


def _side(line: Segment, x: int, y: int) -> int:
    x1, y1, x2, y2 = line
    return (x - x1) * (y2 - y1) - (y - y1) * (x2 - x1)


def _cross(a: Segment, b: Segment) -> bool:
    """Whether two lines share any point but a common end."""
    b1, b2 = _side(a, *b[:2]), _side(a, *b[2:])
    if b1 == b2 == 0:
        (a_low, a_high), (b_low, b_high) = sorted((a[:2], a[2:])), sorted((b[:2], b[2:]))
        return max(a_low, b_low) < min(a_high, b_high)
    if {a[:2], a[2:]} & {b[:2], b[2:]}:
        return False
    return b1 * b2 <= 0 and _side(b, *a[:2]) * _side(b, *a[2:]) <= 0


def _any_cross(lines: Sequence[Segment]) -> bool:
    """Whether any line has no length, or crosses, overlaps or ends on the middle of another."""
    passing: list[Segment] = []
    for line in sorted(lines, key=lambda line: min(line[0], line[2])):
        left = min(line[0], line[2])
        passing = [other for other in passing if other[0] >= left or other[2] >= left]
        if line[:2] == line[2:] or any(_cross(line, other) for other in passing):
            return True
        passing.append(line)
    return False
