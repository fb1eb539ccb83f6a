"""Ways on foot over a map as it stands, for a square that may be smaller than a player."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.specials.line_types import Trigger
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching.obstacles import lines_within, stops, things_within

_MOST_CELLS = 40_000
_NEIGHBOURS = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_GREED = 1.2
"""A slightly longer way is found far sooner, and is pulled straight afterwards."""


class Spot(NamedTuple):
    place: complex
    z: int


def is_door(world: World, line: Line) -> bool:
    return world.rules.trigger_of(line.special) is Trigger.DOOR


class Ground:
    """Where a square fits. A door that is opened by hand counts as open."""

    def __init__(self, world: World, body: Thing, radius: int) -> None:
        self._world, self._body, self._radius = world, body, radius
        self._doors = {it.back for it in world.level.lines if it.back and is_door(world, it)}

    def step_to(self, place: complex, z: int) -> Spot | None:
        """Where one stands who comes to a place from a height, unless something is in the way."""
        world, radius = self._world, self._radius * UNIT
        x, y = round(place.real * UNIT), round(place.imag * UNIT)
        floor = world.level.sector_at(x, y).floor
        for line in lines_within(world, x, y, radius):
            if line.cuts_square(x, y, radius):
                is_doorway = line.back and not self._doors.isdisjoint((line.front, line.back))
                if line.back is None or (not is_doorway and stops(line, self._body, z)):
                    return None
                floor = max(floor, line.front.floor, line.back.floor)
        for thing in things_within(world, x, y, radius - 1):
            if thing.flags & flags.SOLID and not thing.flags & flags.SHOOTABLE:
                return None
        return Spot(place, floor) if floor - z <= MAX_STEP else None

    def walk(self, start: Spot, end: complex) -> Spot | None:
        """Go in a straight line."""
        steps = math.ceil(abs(end - start.place) / self._radius)
        spot: Spot | None = start
        for step in range(1, steps + 1):
            if spot:
                spot = self.step_to(start.place + (end - start.place) * step / steps, spot.z)
        return spot

    def way(
        self,
        start: Spot,
        distance: Callable[[complex], float],
        spacing: int,
        longest: float,
        is_over: Callable[[], bool],
    ) -> list[Spot] | None:
        """A short way over a lattice to where `distance` is under one step of it (A*)."""
        reached: dict[complex, Spot | None] = {start.place: None}
        queue = [(0.0, 0, 0.0, start)]
        while queue and len(reached) < _MOST_CELLS and not is_over():
            _, _, length, spot = heapq.heappop(queue)
            if distance(spot.place) < spacing:
                return list(_back_from(spot, reached))[::-1]
            for direction in _NEIGHBOURS:
                place, further = spot.place + direction * spacing, length + abs(direction) * spacing
                if place in reached or further + (left := distance(place)) > longest:
                    continue
                if beyond := self.step_to(place, spot.z):
                    reached[place] = spot
                    heapq.heappush(queue, (further + _GREED * left, len(reached), further, beyond))
        return None

    def pulled_straight(self, spots: list[Spot], reach: float) -> list[Spot]:
        """Without the corners that a walk of up to `reach` can cut."""
        kept, at = spots[:1], 0
        while at < len(spots) - 1:
            start = spots[at]
            cuts = (
                later
                for later in range(len(spots) - 1, at + 1, -1)
                if abs(spots[later].place - start.place) <= reach
                and (end := self.walk(start, spots[later].place))
                and end.z >= spots[later].z - MAX_STEP
            )
            at = next(cuts, at + 1)
            kept.append(spots[at])
        return kept


def _back_from(spot: Spot | None, reached: dict[complex, Spot | None]) -> Iterator[Spot]:
    while spot:
        yield spot
        spot = reached[spot.place]
