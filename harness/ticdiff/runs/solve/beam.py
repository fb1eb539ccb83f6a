"""Beam search: tic by tic, keep the most promising players that are unlike each other.

No one measure of promise suits every stretch, so each pass draws its own.
"""

import cmath
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.physics.motion import FRICTION
from ticdiff.engine.state.player import ATTACK_BUTTON, USE_BUTTON
from ticdiff.formats.demo import Ticcmd
from ticdiff.runs.solve.choices import RADIANS_PER_ANGLE, Choices, Device
from ticdiff.runs.solve.exact_thrust import X, Y, exact_thrusts
from ticdiff.runs.solve.goal import SOONEST
from ticdiff.runs.solve.route import Progress, Route, direction, nearest_on
from ticdiff.runs.solve.route_planning import Box
from ticdiff.runs.solve.stretch import SearchNode, Solution, Stretch

TRIES_PER_NODE = 6

_TOP_SPEED = 23.6
_MOST_THRUST = 2.2
_USE_RANGE = 65
_FIRMLY = 200_000
"""The weight of a direction that must be faced, whatever that costs in thrust."""
_DEATH = 1000
_ASTRAY = 64
_PULLS = {("x", "max"): 1, ("x", "min"): -1, ("y", "max"): 1j, ("y", "min"): -1j}


class Manner(NamedTuple):
    """How one pass searches."""

    width: int
    """The nodes that are kept on each tic."""
    begin: int
    """The first tic that it changes."""
    aim: int
    """How many points ahead on the route distance is measured to."""
    heading: int
    """How many points ahead speed is measured towards."""
    coasting: float
    """The tics for which a player's speed is counted as distance covered."""
    haste: float
    """The distance that it is worth to open a door a tic sooner."""
    boredom: float
    """What a place costs for each earlier tic on which the beam was there."""
    grain: float
    """Players who are closer than this, in map units, are alike."""
    strictness: float
    """The distance that a condition's shortfall of one is worth."""

    @classmethod
    def draw(cls, dice: random.Random, width: int, begin: int) -> "Manner":
        aim = dice.choice((3, 5, 8, 12))
        return cls(
            width,
            begin,
            aim,
            heading=aim + dice.choice((0, 3, 6, 12)),
            coasting=dice.uniform(2, 8),
            haste=dice.choice((0, 8, 20)),
            boredom=dice.choice((0, 0, 1, 4)),
            grain=dice.choice((2, 4, 8, 16)),
            strictness=dice.choice((4, 30, 200)),
        )


class _Candidate(NamedTuple):
    cost: float
    node: SearchNode
    progress: Progress


class Beam:
    """One pass. `best` is the best solution known, and its inputs or the demo's are always kept."""

    def __init__(
        self,
        stretch: Stretch,
        route: Route | None,
        box: Box | None,
        manner: Manner,
        dice: random.Random,
        best: Solution | None,
    ) -> None:
        self.best = best
        self._stretch, self._problem = stretch, stretch.problem
        self._route, self._box, self._manner, self._dice = route, box, manner, dice
        self._known = best.ticcmds if best else ()
        self._visits: Counter[complex] = Counter()
        goal = self._problem.goal
        self._pull: complex = _PULLS.get(goal.best[:2], 0) if goal.best else 0
        exact = [(it.column, it.value) for it in goal.conditions if it.operator == "=="]
        exact += [(it.column, it.value) for it in [goal.best] if it and it.sense == "near"]
        self._exact = [it for it in exact if it[0] in ("x", "y", "momx", "momy")]

    def run(self, is_over: Callable[[], bool]) -> None:
        stretch = self._stretch
        known: _Candidate | None = self._start()
        layer = [known] if known else []
        while layer and layer[0].node.tic < self._last_tic():
            children, next_known = [], None
            for parent in layer:
                own = self._known_ticcmd(parent.node) if parent is known else None
                for ticcmd in dict.fromkeys(filter(None, (own, *self._ticcmds(parent)))):
                    if is_over():
                        return
                    stretch.go_to(parent.node)
                    child = self._rated(stretch.play(parent.node, ticcmd), parent.progress)
                    self._consider(child.node)
                    if not child.node.is_last:
                        children.append(child)
                        next_known = child if ticcmd is own else next_known
            kept = self._select(children)
            known = next_known
            kept += [known] if known and not any(it is known for it in kept) else []
            for child in kept:
                self._keep(child.node)
            for parent in layer:
                parent.node.state = None
            layer = kept

    def _last_tic(self) -> int:
        """Past this, nothing can be better than the best solution."""
        wanted, last = self._problem.goal.best, self._problem.last
        if self.best and wanted is None:
            return 0
        return min(last, self.best.score.tic - 1) if self.best and wanted == SOONEST else last

    def _known_ticcmd(self, node: SearchNode) -> Ticcmd | None:
        """That of the best solution, or else of the demo, unless a range rules it out."""
        at = node.tic + 1 - self._problem.first
        ticcmd = self._known[at] if at < len(self._known) else self._stretch.own(node.tic + 1)
        is_ruled_out = self._problem.ranges and not self._stretch.choices(node).within_limits(
            ticcmd
        )
        return None if is_ruled_out else ticcmd

    def _start(self) -> _Candidate:
        """Follow the known inputs up to the first tic that is to change."""
        stretch = self._stretch
        start = self._rated(stretch.root(), Progress())
        while start.node.tic + 1 < self._manner.begin and (
            ticcmd := self._known_ticcmd(start.node)
        ):
            start = self._rated(stretch.play(start.node, ticcmd), start.progress)
            if start.node.is_last:
                return self._rated(stretch.root(), Progress())
        start.node.state = stretch.snapshots.save()
        return start

    def _consider(self, node: SearchNode) -> None:
        if node.score and (self.best is None or node.score < self.best.score):
            self.best = Solution(node.score, node.ticcmds())

    def _keep(self, node: SearchNode) -> None:
        """Most children are dropped, so playing the few again is cheaper than saving them all."""
        stretch, problem = self._stretch, self._problem
        assert node.before is not None
        stretch.go_to(node.before)
        stretch.play(node.before, node.ticcmd)
        stretch.tried -= 1
        node.state = stretch.snapshots.save()
        if self.best and (end := stretch.end) and node.angle == end.angle:
            is_there = abs(node.place - end.place) < 2 * _TOP_SPEED
            if is_there or node.tic == problem.last:
                self.best = stretch.play_on(node, self.best, _ASTRAY)

    def _rated(self, node: SearchNode, progress: Progress) -> _Candidate:
        manner, route, place = self._manner, self._route, node.place
        cost = node.shortfall * manner.strictness + _DEATH * (not node.is_alive)
        cost -= ((place + node.momentum * manner.coasting) * self._pull.conjugate()).real
        cost += manner.boredom * self._visits[_rounded(place, 24)]
        if route:
            progress = route.follow(progress, node)
            aim, beyond = route.aim(progress, manner.aim)
            left = abs(aim - place) + beyond
            way = direction(route.aim(progress, manner.heading)[0] - place)
            if self._exact and self._box and left < 8 * _TOP_SPEED:
                # To end on a coordinate, come in on it and do not overshoot.
                resting = place + node.momentum * min(manner.coasting, 1 + left / _TOP_SPEED)
                left = abs(self._box.nearest(resting) - resting) + left / 2
            else:
                tics = min(manner.coasting, 1 + left / _TOP_SPEED)
                left -= tics * (node.momentum * way.conjugate()).real
            cost += left + manner.haste * progress.deed_tics
            for passage in route.passages:
                seen = passage.seen_from(place + node.momentum)
                if -4 * _TOP_SPEED < seen.real < 0 and abs(seen.imag) < 2 * _TOP_SPEED:
                    cost += 2 * abs(seen.imag) + 8 * (abs(seen.imag) > 0)
        return _Candidate(cost, node, progress)

    def _select(self, children: list[_Candidate]) -> list[_Candidate]:
        """The best of each kind of player, taking turns between the legs that they are on."""
        grain = self._manner.grain
        legs: dict[int, dict[object, _Candidate]] = defaultdict(dict)
        has_slow_turns = self._problem.device is Device.KEYBOARD or bool(self._problem.ranges)
        for child in sorted(children, key=lambda it: it.cost):
            node = child.node
            likeness = (
                *(_rounded(node.place, grain), _rounded(node.momentum, grain / 6), node.z >> 19),
                *(node.angle >> 27 if has_slow_turns else 0, node.shortfall, node.triggered),
            )
            legs[child.progress.leg].setdefault(likeness, child)
        turns = zip_longest(*(legs[leg].values() for leg in sorted(legs, reverse=True)[:3]))
        kept = list(islice((it for turn in turns for it in turn if it), self._manner.width))
        self._visits.update({_rounded(it.node.place, 24) for it in kept})
        return kept

    def _ticcmds(self, parent: _Candidate) -> Iterator[Ticcmd | None]:
        node, dice, route = parent.node, self._dice, self._route
        choices = self._stretch.choices(node)
        way = self._pull or cmath.rect(1, dice.uniform(0, math.tau))
        if route:
            way = direction(route.aim(parent.progress, self._manner.heading)[0] - node.place) or way
        elif node.momentum and not self._pull and dice.random() < 0.5:
            way = direction(node.momentum)
        push = direction(way * _TOP_SPEED * 1.1 - node.momentum)
        played = self._nearest_played(parent)
        buttons = played.ticcmd.buttons & ~USE_BUTTON if played else 0
        # With keys, a player has to be turned in good time.
        face = way * (20 if self._problem.device is Device.KEYBOARD else 0.01)
        special = [
            *self._aimed(parent, choices, push, played),
            *self._exact_ticcmds(node, choices, way),
        ]
        yield from special
        yield choices.towards(node.angle, push, face)
        for _ in range(max(TRIES_PER_NODE - 1 - len(special), 2)):
            swerve = cmath.rect(1, dice.gauss(0, dice.choice((0.15, 0.5, 1.2))))
            pressed = buttons if dice.random() < 0.3 else 0
            if not route and dice.random() < 0.3:
                pressed = dice.choice((ATTACK_BUTTON, USE_BUTTON))
            if self._problem.ranges:
                pressed = dice.choice(choices.limits.buttons)
            yield choices.towards(node.angle, push * swerve, face * swerve, pressed)

    def _nearest_played(self, parent: _Candidate) -> SearchNode | None:
        """What the demo did next from the place most like this one."""
        played = self._route.legs[parent.progress.leg].played if self._route else ()
        place, tic = parent.node.place, parent.node.tic
        return min(
            played[1:],
            key=lambda it: abs(it.before.place - place) + abs(it.tic - 1 - tic) if it.before else 0,
            default=None,
        )

    def _aimed(
        self, parent: _Candidate, choices: Choices, push: complex, played: SearchNode | None
    ) -> Iterator[Ticcmd | None]:
        """Those that use a line, or do as the demo did."""
        node = parent.node
        line = self._route.legs[parent.progress.leg].line if self._route else None
        if line and abs(reach := nearest_on(line, node.place, 1.5) - node.place) <= _USE_RANGE:
            yield choices.towards(node.angle, push, direction(reach) * _FIRMLY, USE_BUTTON)
        if played:
            turn = ((played.angle - node.angle >> 16) + 2**15) % 2**16 - 2**15
            same = played.ticcmd._replace(turn=turn)
            if choices.allows(same) and (line or not same.buttons & USE_BUTTON):
                yield same
            if played.ticcmd.buttons & ATTACK_BUTTON:
                facing = cmath.rect(_FIRMLY, played.angle * RADIANS_PER_ANGLE)
                yield choices.towards(node.angle, push, facing, ATTACK_BUTTON)
        end = self._stretch.end
        if end and (
            node.tic + 1 == end.tic or abs(node.place + node.momentum - end.place) < 2 * _TOP_SPEED
        ):
            facing = cmath.rect(_FIRMLY, end.angle * RADIANS_PER_ANGLE)
            yield choices.towards(node.angle, push, facing, end.ticcmd.buttons)
        if self._problem.ranges and choices.within_limits(own := self._stretch.own(node.tic + 1)):
            yield own

    def _exact_ticcmds(self, node: SearchNode, choices: Choices, way: complex) -> Iterator[Ticcmd]:
        """Those that end on a coordinate of the goal, or on the centre line of a squeeze."""
        wanted = list(self._exact)
        for passage in self._route.passages if self._route else ():
            if not passage.gap.is_diagonal and abs(passage.middle - node.place) < 5 * _TOP_SPEED:
                x, y = passage.gap.middle
                wanted.append(
                    ("y", round(y * UNIT)) if passage.way.real else ("x", round(x * UNIT))
                )
        for column, value in wanted:
            axis = X if column.endswith("x") else Y
            place, momentum, along = (
                (it.real, it.imag)[at]
                for it, at in ((node.place, axis), (node.momentum, axis), (way, 1 - axis))
            )
            if column.startswith("mom"):
                thrust = -(-value * UNIT // FRICTION) - round(momentum * UNIT)
            else:
                thrust = value - round((place + momentum) * UNIT)
            if abs(thrust) < _MOST_THRUST * UNIT:
                yield from islice(exact_thrusts(choices, node.angle, axis, thrust, along), 2)


def _rounded(vector: complex, grain: float) -> complex:
    return complex(vector.real // grain, vector.imag // grain)
