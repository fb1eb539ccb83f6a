"""Routes to a goal: the demo's own if it gets there, and ways that are found on the map."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.specials.line_types import Trigger
from ticdiff.engine.state.level import Line
from ticdiff.runs.solve.goal import POSSESSIONS, SOONEST, Goal
from ticdiff.runs.solve.pathfinding import Ground, Spot, is_door
from ticdiff.runs.solve.route import Leg, Route, direction, nearest_on
from ticdiff.runs.solve.stretch import LONGEST_SQUEEZE, Deed, Passage, SearchNode, Stretch
from ticdiff.tricks.glide_gaps import PLAYER_WIDTH, gaps_near
from ticdiff.tricks.line_meanings import EXITS
from ticdiff.tricks.watching.obstacles import lines_within

_CORNER_CUTS = (160, 48, 400, 0)
_SQUARES = ((16, 16), (12, 8), (5, 8))
"""Radii, each with the spacing of its lattice. The smaller two go through the gaps of glides."""
_SPEED_CAP = 30
_RUN_UP, _RUN_OUT = 72, 48
_PAST_THE_STRETCH = 35
_BEFORE_A_SWITCH = 20
_USE_REACH = 48


class Box(NamedTuple):
    """The places that a goal allows, in map units."""

    west: float
    east: float
    south: float
    north: float

    @classmethod
    def of(cls, goal: Goal) -> "Box | None":
        bounds = {"x": [-math.inf, math.inf], "y": [-math.inf, math.inf]}
        limits = [(it.column, it.operator, it.value) for it in goal.conditions]
        if goal.best and goal.best.sense == "near":
            limits.append((goal.best.column, "==", goal.best.value))
        limits = [it for it in limits if it[0] in bounds and it[1] != "!="]
        for column, sign, value in limits:
            low, high = bounds[column]
            bounds[column][0] = low if "<" in sign else max(low, value / UNIT)
            bounds[column][1] = high if ">" in sign else min(high, value / UNIT)
        return cls(*bounds["x"], *bounds["y"]) if limits else None

    def nearest(self, place: complex) -> complex:
        x, y = place.real, place.imag
        return complex(min(max(x, self.west), self.east), min(max(y, self.south), self.north))


def _ends(line: Line) -> tuple[complex, complex]:
    return complex(line.x1, line.y1) / UNIT, complex(line.x2, line.y2) / UNIT


def _crosses(start: complex, end: complex, ends: tuple[complex, complex]) -> bool:
    def parts(one: complex, two: complex, first: complex, second: complex) -> bool:
        sides = [((it - one) * (two - one).conjugate()).imag > 0 for it in (first, second)]
        return sides[0] != sides[1]

    return parts(start, end, *ends) and parts(*ends, start, end)


class Planner:
    """Each route is worked out when it is first asked for, on the map as the stretch begins."""

    def __init__(self, stretch: Stretch, is_over: Callable[[], bool]) -> None:
        self._is_over = is_over
        self._stretch, self._problem = stretch, stretch.problem
        self._routes: dict[tuple[str, int], Route | None] = {}
        self.box = Box.of(self._problem.goal)

    def route(self, number: int) -> Route | None:
        """The routes take turns. None for a goal that has no place."""
        kinds = [("demo", cut) for cut in _CORNER_CUTS if self._played]
        if self._problem.passage or not self._played or self.box:
            kinds = [*kinds[:2], *(("map", square) for square in range(len(_SQUARES)))]
        turns = [kinds[(number + later) % len(kinds)] for later in range(len(kinds))]
        for kind in (*turns, ("straight", 0)):
            if kind not in self._routes:
                self._stretch.root()
                plan = {"demo": self._along_demo, "map": self._over_map}.get(kind[0])
                self._routes[kind] = plan(kind[1]) if plan else self._straight()
            if route := self._routes[kind]:
                return route
        return None

    def _ground(self, radius: int) -> Ground:
        session = self._stretch.game.session
        body = next(it.body for it in session.players if it.number == self._problem.player)
        return Ground(self._stretch.game.world, body, radius)

    @cached_property
    def _played(self) -> Sequence[SearchNode]:
        """The demo's nodes up to the goal, if it gets there."""
        course, problem = self._stretch.course, self._problem
        met = next((at for at, node in enumerate(course) if node.score), None)
        if problem.goal.exit and course[-1].is_last:
            # A condition such as `rng == 5` may be all that keeps its exit from counting.
            met = len(course) - 1
        elif met is None or problem.goal.best not in (None, SOONEST):
            return []
        return course[: min(met, problem.last - problem.first + _PAST_THE_STRETCH) + 1]

    def _along_demo(self, cut: int) -> Route:
        ground, lines, legs, start = self._ground(16), self._stretch.game.world.level.lines, [], 0
        for at, node in enumerate(self._played):
            if not at or not (node.deeds or node is self._played[-1]):
                continue
            nodes, deed = self._played[start : at + 1], node.deeds[-1] if node.deeds else None
            spots = [Spot(it.place, it.z) for it in nodes]
            before, used = nodes[-2], None
            if deed and deed.trigger == "use":
                used = _ends(lines[deed.line])
                reach = nearest_on(used, before.place, 2) - before.place
                end = before.place + direction(reach) * max(abs(reach) - _BEFORE_A_SWITCH, 0)
                spots[-1] = Spot(end, before.z)
            else:
                is_jump = deed and deed.effect[0] == "teleport"
                move = before.momentum if is_jump else node.place - before.place
                spots[-1] = Spot(before.place + move + direction(move) * 8, before.z)
            corners = [spot.place for spot in ground.pulled_straight(spots, cut)]
            legs.append(Leg(Leg.through(corners), deed, used, nodes))
            start = at
        return Route(legs, self._passages([Spot(it.place, it.z) for it in self._played]))

    @cached_property
    def _line(self) -> Line | None:
        """The nearest line that the goal is to set off."""
        goal, start = self._problem.goal, self._stretch.course[0].place
        lines = self._stretch.game.world.level.lines
        wanted = [
            it for it in lines if it.number in goal.triggered or (goal.exit and it.special in EXITS)
        ]
        return min(wanted, key=lambda it: abs(nearest_on(_ends(it), start) - start), default=None)

    @cached_property
    def _destination(self) -> Callable[[complex], complex] | None:
        """From any place to the nearest that would do."""
        problem = self._problem
        if passage := problem.passage:
            return lambda _: passage.middle - passage.way * PLAYER_WIDTH
        if self.box:
            return self.box.nearest
        if line := self._line:
            return lambda place: nearest_on(_ends(line), place, 8)
        wanted = {(it.column, it.value) for it in problem.goal.conditions if it.operator == "have"}
        things = self._stretch.game.world.things()
        items = [
            complex(it.x, it.y) / UNIT for it in things if POSSESSIONS.get(it.info.name) in wanted
        ]
        return (lambda place: min(items, key=lambda it: abs(it - place))) if items else None

    def _over_map(self, square: int) -> Route | None:
        if (destination := self._destination) is None:
            return None
        (radius, spacing), start = _SQUARES[square], self._stretch.course[0]
        slack = _USE_REACH if self._line and not self.box else 0
        ground = self._ground(radius)
        longest = _SPEED_CAP * (self._problem.last - start.tic + 1) + slack
        way = ground.way(
            Spot(start.place, start.z),
            lambda it: abs(destination(it) - it) - slack,
            spacing,
            longest,
            self._is_over,
        )
        if way is None:
            return None
        passages = self._passages(way)
        return self._route_through(self._ground(16).pulled_straight(way, 200), passages)

    def _straight(self) -> Route | None:
        start = self._stretch.course[0]
        return self._destination and self._route_through([Spot(start.place, start.z)], [])

    def _route_through(self, way: list[Spot], passages: list[Passage]) -> Route:
        assert self._destination is not None
        corners = [spot.place for spot in way]
        corners.append(self._destination(corners[-1]))
        if (passage := self._problem.passage) is not None:
            corners.append(passage.middle + passage.way * LONGEST_SQUEEZE)
            passages = [*(it for it in passages if it.gap != passage.gap), passage]
        line = None if self.box or passage else self._line
        trigger = line and self._stretch.game.world.rules.trigger_of(line.special)
        is_used = trigger not in (None, Trigger.WALK)
        if line and not is_used:
            corners.append(corners[-1] + direction(corners[-1] - corners[-2]) * PLAYER_WIDTH)
        points = Leg.through(corners)
        for each in passages:
            points = _straight_through(points, each)
        legs = list(self._legs_between_doors(points))
        legs[-1].line = _ends(line) if line and is_used else None
        return Route(legs, passages)

    def _legs_between_doors(self, points: list[complex]) -> Iterator[Leg]:
        world, start = self._stretch.game.world, 0
        for at, (here, there) in enumerate(pairwise(points)):
            x, y = round(here.real * UNIT), round(here.imag * UNIT)
            for line in filter(partial(is_door, world), lines_within(world, x, y, 8 * UNIT)):
                door = line.back
                is_shut = door and door.ceiling <= door.floor and not line.side_of(x, y)
                if door and is_shut and _crosses(here, there, _ends(line)):
                    yield Leg(points[start : at + 1], Deed(("start", door.number)), _ends(line))
                    start = max(at - 8, start)
        yield Leg(points[start:])

    def _passages(self, way: Sequence[Spot]) -> list[Passage]:
        """The gaps that a way leads through."""
        world, passages = self._stretch.game.world, {}
        body = next(it.body for it in world.players if it.number == self._problem.player)
        for (here, z), (there, _) in pairwise(way):
            x, y = round(here.real * UNIT), round(here.imag * UNIT)
            for gap in gaps_near(world, body, x, y, z):
                if _crosses(here, there, (complex(*gap.one), complex(*gap.other))):
                    passages[gap] = Passage(gap, complex(*gap.way_in((here.real, here.imag))))
        return list(passages.values())


def _straight_through(points: list[complex], passage: Passage) -> list[complex]:
    """With a run-up along the gap's centre line."""
    middle = min(range(len(points)), key=lambda at: abs(points[at] - passage.middle))
    before = [it for it in points[:middle] if abs(it - passage.middle) > 1.5 * _RUN_UP] or points[
        :1
    ]
    after = [it for it in points[middle:] if abs(it - passage.middle) > _RUN_OUT] or points[-1:]
    run_up = min(_RUN_UP, max(-passage.seen_from(before[-1]).real * 2 / 3, PLAYER_WIDTH * 0.6))
    run_out = min(_RUN_OUT, abs(after[0] - passage.middle))
    line = [passage.middle - passage.way * run_up, passage.middle + passage.way * run_out]
    return Leg.through([*before, *line, *after])
