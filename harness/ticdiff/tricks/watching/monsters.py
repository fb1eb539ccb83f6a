"""Monsters that do what they should not be able to, or fail to do what they should."""

from typing import Final, final

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.map.lines import SECRET
from ticdiff.engine.monsters.targeting import is_exposed_to
from ticdiff.engine.physics.sight import Sight
from ticdiff.engine.rules.repairs import SightTypoRepair
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching import detections as tricks
from ticdiff.tricks.watching.detections import Detection, Detections
from ticdiff.tricks.watching.moves import length

_UNLOCKED_DOOR: Final = 1
"""The only special that a monster can work by hand."""


def find_monster_door(detections: Detections, world: World, line: Line, monster: Thing) -> None:
    """A shut door is opened by its far line, and has no near line that a monster could open."""
    door = line.back
    if line.special != _UNLOCKED_DOOR or door is None or door.mover is not None:
        return
    if not line.side_of(monster.x, monster.y) or door.ceiling - door.floor >= monster.height:
        return
    for near in door.lines:
        opens = near.special == _UNLOCKED_DOOR and near.back is door and not near.flags & SECRET
        if opens and not near.side_of(monster.x, monster.y):
            return
    new = Detection(tricks.MONSTER_DOOR, world, monster, line, monster)
    detection = detections.by_monster(new, monster, monster.target)
    detection.figure = float(door.number)


@final
class SleepingSergeants:
    """The sleeping sergeant, on one level: a look that fails only for the mix-up of x and y."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._true_sight = Sight(world)
        self._true_sight.rules = SightTypoRepair()
        self._levels = {line.y1 for line in world.level.lines if line.dy == 0}

    def _coincides(self, x: Fixed) -> bool:
        return x & (UNIT - 1) == 0 and x in self._levels

    def examine(self, detections: Detections, monster: Thing, body: Thing) -> None:
        if not (self._coincides(monster.x) or self._coincides(body.x)):
            return
        if not is_exposed_to(body, monster) or not self._true_sight.sees(monster, body):
            return
        sight = self.world.sight
        line = None if sight.sees(monster, body) else sight.blocker
        if line is not None and line.dy == 0 and line.y1 in (monster.x, body.x):
            new = Detection(tricks.SLEEPING_SERGEANT, self.world, monster, line, monster)
            detection = detections.by_monster(new, monster, body)
            distance = length(body.x - monster.x, body.y - monster.y)
            detection.gain = float(detection.last_tic - detection.tic + 1)
            detection.figure = min(detection.figure, distance) if detection.figure else distance
