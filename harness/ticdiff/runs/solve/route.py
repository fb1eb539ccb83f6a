"""A route for a beam search to follow, and how much of it a player has left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ticdiff.runs.solve.stretch import Deed, Passage, SearchNode

SPACING = 8

_BEHIND, _AHEAD = 4, 9
"""The points of a route among which the next tic's nearest is looked for."""


def direction(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0


def nearest_on(ends: tuple[complex, complex], place: complex, margin: float = 0) -> complex:
    """The nearest point of a segment, at least `margin` from its ends."""
    start, end = ends
    way, length = direction(end - start), abs(end - start)
    along = ((place - start) * way.conjugate()).real
    margin = min(margin, length / 2)
    return start + way * min(max(along, margin), length - margin)


@dataclass
class Leg:
    """Evenly spaced points that lead up to a deed."""

    points: list[complex]
    deed: Deed | None = None
    line: tuple[complex, complex] | None = None
    """The ends of a line that is to be used."""
    played: Sequence[SearchNode] = ()
    """The demo's own nodes on this leg, each with the ticcmd that led to it."""
    beyond: float = field(default=0, init=False)
    """The length of the legs that follow."""

    @staticmethod
    def through(corners: Sequence[complex]) -> list[complex]:
        points, spare = [corners[0]], 0.0
        for start, end in pairwise(corners):
            length, way = abs(end - start), direction(end - start)
            count = math.floor((spare + length) / SPACING)
            points += [start + way * (SPACING * n - spare) for n in range(1, count + 1)]
            spare += length - count * SPACING
        return [*points, corners[-1]]


class Progress(NamedTuple):
    leg: int = 0
    point: int = 0
    deed_tics: int = 0
    """The sum of the tics on which the earlier legs' deeds were done."""


@dataclass
class Route:
    legs: list[Leg]
    passages: Sequence[Passage] = ()

    def __post_init__(self) -> None:
        for later, leg in pairwise(reversed(self.legs)):
            leg.beyond = later.beyond + SPACING * len(later.points)

    def follow(self, progress: Progress, node: SearchNode) -> Progress:
        """Where a node is, after its predecessor's progress. A later deed skips earlier legs."""
        number, point, deed_tics = progress
        ahead = _AHEAD
        for done in node.deeds:
            for later, leg in enumerate(self.legs[number:-1], number):
                if leg.deed and leg.deed.effect == done.effect:
                    deed_tics += node.tic * (later + 1 - number)
                    number, point, ahead = later + 1, 0, 2 * _AHEAD
                    break
        points, place = self.legs[number].points, node.place
        near = range(max(point - _BEHIND, 0), min(point + ahead, len(points)))
        return Progress(number, min(near, key=lambda it: abs(points[it] - place)), deed_tics)

    def aim(self, progress: Progress, ahead: int) -> tuple[complex, float]:
        """The point that lies some points ahead, and the length of the route from there."""
        leg = self.legs[progress.leg]
        point = min(progress.point + ahead, len(leg.points) - 1)
        return leg.points[point], leg.beyond + SPACING * (len(leg.points) - 1 - point)
