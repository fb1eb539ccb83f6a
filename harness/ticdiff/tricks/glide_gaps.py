"""The gap that a blocked move was aimed at."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching.moves import Attempt, PlayerMove, units
from ticdiff.tricks.watching.obstacles import Corner, corners_within, lines_within, stops

PLAYER_WIDTH = 32

Point = tuple[float, float]

_NARROWEST_SQUEEZE = 28
_NARROWEST_SKIP = 12
"""On either axis. A narrower gap takes a jump of over 20 units on that axis."""
_SEARCH = 44 * UNIT
_MOST_OFF_CENTRE = 8
_MOST_BEFORE = 24
_LEAST_AIM = math.cos(math.radians(50))
_PASSAGE = range(0, 40, 8)
_PASSAGE_RADIUS = 5 * UNIT


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


@dataclass(frozen=True)
class GlideGap:
    """The space between two corners, in map units."""

    one: Point
    other: Point

    @property
    def middle(self) -> Point:
        return (self.one[0] + self.other[0]) / 2, (self.one[1] + self.other[1]) / 2

    @property
    def extent(self) -> Point:
        """Its size along x and along y."""
        dx, dy = minus(self.other, self.one)
        return abs(dx), abs(dy)

    @property
    def is_diagonal(self) -> bool:
        """Whether it takes a skip glide, not a squeeze."""
        return min(self.extent) >= _NARROWEST_SKIP and max(self.extent) < PLAYER_WIDTH

    @property
    def width(self) -> float:
        return math.dist(self.one, self.other) if self.is_diagonal else max(self.extent)

    @property
    def across(self) -> Point:
        """Where offsets are positive: north, or else as near to east as the gap allows."""
        if not self.is_diagonal:
            return (1, 0) if self.extent[0] > self.extent[1] else (0, 1)
        dx, dy = minus(max(self.one, self.other), min(self.one, self.other))
        return dx / self.width, dy / self.width

    def offset(self, point: Point) -> float:
        """How far a point is from the gap's centre line."""
        return dot(minus(point, self.middle), self.across)

    def way_in(self, start: Point) -> Point:
        """The direction that leads through the gap from a place."""
        x, y = self.across
        return (-y, x) if dot(minus(self.middle, start), (-y, x)) > 0 else (y, -x)


def gap_ahead(player_move: PlayerMove, attempt: Attempt) -> GlideGap | None:
    """The gap whose mouth the move was best aimed at, if it is one for a glide."""
    start = units(attempt.x), units(attempt.y)
    move = units(attempt.dx), units(attempt.dy)
    end = start[0] + move[0], start[1] + move[1]
    aimed_at = []
    x, y = attempt.x + attempt.dx, attempt.y + attempt.dy
    for gap in gaps_near(player_move.world, player_move.body, x, y, player_move.z):
        way = gap.way_in(start)
        if (
            dot(move, way) > _LEAST_AIM * math.hypot(*move)
            and abs(gap.offset(end)) <= _MOST_OFF_CENTRE
            and dot(minus(gap.middle, end), way) <= _MOST_BEFORE
            and _leads_on(player_move, gap, way)
        ):
            aimed_at.append(gap)
    return min(aimed_at, key=lambda gap: math.dist(gap.middle, start), default=None)


def gaps_near(world: World, body: Thing, x: int, y: int, z: int) -> Iterator[GlideGap]:
    edges: dict[Point, list[Point]] = defaultdict(list)
    for corner in corners_within(world, body, x, y, z, _SEARCH):
        if abs(corner.x - x) <= _SEARCH and abs(corner.y - y) <= _SEARCH:
            edges[units(corner.x), units(corner.y)] += _edge_directions(corner)
    for one, other in combinations(sorted(edges), 2):
        gap = GlideGap(one, other)
        if not gap.is_diagonal and not _NARROWEST_SQUEEZE <= max(gap.extent) <= PLAYER_WIDTH:
            continue
        # The walls that meet at each corner must lead away from the other one.
        between = minus(other, one)
        if all(dot(edge, between) <= 0 for edge in edges[one]) and all(
            dot(edge, between) >= 0 for edge in edges[other]
        ):
            yield gap


def _edge_directions(corner: Corner) -> list[Point]:
    """The directions in which an obstacle goes on from its corner."""
    if corner.thing is not None:
        return [(units(corner.thing.x - corner.x), 0), (0, units(corner.thing.y - corner.y))]
    line = corner.line
    assert line is not None
    way = 1 if (line.x1, line.y1) == (corner.x, corner.y) else -1
    return [(way * units(line.dx), way * units(line.dy))]


def _leads_on(player_move: PlayerMove, gap: GlideGap, way: Point) -> bool:
    """Whether there is room behind the gap: a niche for a switch has none."""
    for depth in _PASSAGE:
        x, y = (round((gap.middle[axis] + depth * way[axis]) * UNIT) for axis in (0, 1))
        for line in lines_within(player_move.world, x, y, _PASSAGE_RADIUS):
            if line.cuts_square(x, y, _PASSAGE_RADIUS) and stops(
                line, player_move.body, player_move.z
            ):
                return False
    return True
