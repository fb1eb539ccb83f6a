"""Whether a collision model keeps players out of walls, judged by geometry of its own.

Nothing here uses the engine's or the swept model's tests: a box is laid against every line.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.map.lines import BLOCKING
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.physics.motion import MAX_MOVE
from ticdiff.engine.state.level import Level, Line
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.demo import pack_ticcmds
from ticdiff.targets.python import EngineTarget

Numbers = NDArray[np.int64]
Answers = NDArray[np.bool_]

_JUST_TELEPORTED = 18
"""The reaction time that a teleport leaves."""


class Breach(NamedTuple):
    """A player who was clear of all walls ended the next tic inside this line, or beyond it."""

    tic: int
    line: int


@dataclass
class Audit:
    counts: Counter[str] = field(default_factory=Counter)
    """Of players' tics: all that were `checked`, those `at a wall`, and those `at the cap`."""
    breaches: list[Breach] = field(default_factory=list)


class Outline:
    """The ends of some lines. Each question is put to every line at once, and for many boxes."""

    def __init__(self, lines: list[Line]) -> None:
        ends = np.array([(it.x1, it.y1, it.x2, it.y2) for it in lines], np.int64).reshape(-1, 4)
        self.x1, self.y1, self.x2, self.y2 = ends.T

    def swept_by(self, start: Numbers, end: Numbers, radius: int) -> Answers:
        """Which lines overlap a square that moves between two points, each a row of x and y.

        It tries the four axes that could separate them. A path with no radius counts a touch too.
        """
        x, y, dx, dy = (values[:, None] for values in (*start.T, *(end - start).T))
        along_x, along_y = (self.x2 - self.x1) // UNIT, (self.y2 - self.y1) // UNIT
        apart = np.zeros((len(start), len(self.x1)), np.bool_)
        for axis_x, axis_y in np.array([1, 0]), np.array([0, 1]), (along_y, -along_x), (dy, -dx):
            first = axis_x * (self.x1 - x) + axis_y * (self.y1 - y)
            last = axis_x * (self.x2 - x) + axis_y * (self.y2 - y)
            move = axis_x * dx + axis_y * dy
            reach = radius * (abs(axis_x) + abs(axis_y)) + (radius == 0)
            apart |= (reach > 0) & (
                (np.minimum(first, last) >= np.maximum(move, 0) + reach)
                | (np.maximum(first, last) <= np.minimum(move, 0) - reach)
            )
        return ~apart

    def enclose(self, points: Numbers) -> Answers:
        """Which points have an odd number of lines to their east."""
        x, y = points[:, :1], points[:, 1:]
        rise = (self.y2 - self.y1) // UNIT
        beside = (self.x1 - x) * rise + (y - self.y1) * ((self.x2 - self.x1) // UNIT)
        crossed = ((self.y1 > y) != (self.y2 > y)) & (beside * np.sign(rise) > 0)
        odd: Answers = crossed.sum(axis=1) % 2 == 1
        return odd


@dataclass
class _Walk:
    """One body's places at the ends of consecutive tics, with no teleport between them."""

    level: Level
    radius: int
    first_tic: int
    places: list[tuple[int, int, int, int]] = field(default_factory=list)
    """x, y, z and height."""
    sectors: list[list[int]] = field(default_factory=list)
    """Every floor, then every ceiling."""


def at_full_tilt(case: Case) -> Case:
    """The case with every move at the most that a ticcmd holds, which reaches the speed cap."""
    ticcmds = [
        it._replace(forward=127 * int(np.sign(it.forward)), side=127 * int(np.sign(it.side)))
        for it in case.demo.ticcmds()
    ]
    return replace(case, demo=replace(case.demo, body=pack_ticcmds(ticcmds, case.demo.long_tics)))


def audit(target: EngineTarget, case: Case) -> Audit:
    """Check every tic that a player starts inside the map and clear of its walls.

    A wall is a one-sided or impassable line, or one whose heights shut the player out both before
    and after the tic.
    """
    found = Audit()
    for walk in _walks(target, case):
        if len(walk.places) > 1:
            _check(walk, found)
    return found


def _walks(target: EngineTarget, case: Case) -> Iterator[_Walk]:
    playback = target.playback(case)
    game = playback.game
    walks: dict[Thing, _Walk] = {}
    with suppress(VanillaAbortError):
        game.start()
        for tic in range(playback.length + 1):
            if tic:
                playback.step()
            level = game.world.level
            heights = [it.floor for it in level.sectors] + [it.ceiling for it in level.sectors]
            for body in [player.thing for player in game.session.players if player.thing]:
                # A crusher takes a corpse's radius away.
                walk = walks.get(body)
                if walk and (body.reaction_time == _JUST_TELEPORTED or body.radius != walk.radius):
                    yield walks.pop(body)
                if body not in walks:
                    walks[body] = _Walk(level, body.radius, tic)
                walks[body].places.append((body.x, body.y, body.z, body.height))
                walks[body].sectors.append(heights)
    yield from walks.values()


def _check(walk: _Walk, found: Audit) -> None:
    lines = walk.level.lines
    places = np.array(walk.places)
    points = places[:, :2]
    outline = Outline(lines)
    walls = _walls(walk, places)
    inside = outline.swept_by(points, points, walk.radius)
    beyond = outline.swept_by(points[:-1], points[1:], 0)
    in_map = Outline([line for line in lines if line.back is None]).enclose(points[:-1])
    clear = in_map & ~(inside[:-1] & walls).any(axis=1)
    for step, line in np.argwhere((inside[1:] | beyond) & walls & clear[:, None]).tolist():
        found.breaches.append(Breach(walk.first_tic + step + 1, line))
    near = outline.swept_by(points[1:], points[1:], walk.radius + UNIT) & walls
    capped = (abs(np.diff(points, axis=0)) >= MAX_MOVE).any(axis=1)
    found.counts["checked"] += int(clear.sum())
    found.counts["at a wall"] += int((clear & near.any(axis=1)).sum())
    found.counts["at the cap"] += int((clear & capped).sum())


def _walls(walk: _Walk, places: Numbers) -> Answers:
    """For each tic, which lines are walls to this body."""
    lines = walk.level.lines
    front = [line.front.number for line in lines]
    back = [(line.back or line.front).number for line in lines]
    floors, ceilings = np.hsplit(np.array(walk.sectors), 2)
    bottom = np.maximum(floors[:, front], floors[:, back])
    top = np.minimum(ceilings[:, front], ceilings[:, back])
    bottom, top = np.minimum(bottom[:-1], bottom[1:]), np.maximum(top[:-1], top[1:])
    z, height = places[:-1, 2:3], np.minimum(places[:-1, 3:], places[1:, 3:])
    solid = np.array([line.back is None or bool(line.flags & BLOCKING) for line in lines])
    walls: Answers = solid | (bottom - z > MAX_STEP) | (top - np.maximum(bottom, z) < height)
    return walls
