"""Moving a floor or a ceiling one step, and what that does to the things in the way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.fixed import Fixed, halve, wrap
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Sector, SectorThinker
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

FLOOR: Final = 0
CEILING: Final = 1

UP: Final = 1
WAITING: Final = 0
DOWN: Final = -1

MOVED: Final = 0
BLOCKED: Final = 1
ARRIVED: Final = 2
RESULTS: Final = ["", "blocked", "arrived"]

NO_CRUSH: Final = 0
CRUSH: Final = 1
"""Hurt what is in the way, and keep going."""
HURT_AND_STOP: Final = 2
"""What stairs do: their crush flag is garbage, which counts as set but does not equal `true`."""


class Mover(SectorThinker):
    """A thinker that has a sector to itself while it moves the floor or the ceiling."""

    def __init__(self, sector: Sector, plane: i64, direction: i64, speed: Fixed) -> None:
        super().__init__(sector)
        self._plane = plane
        self.direction = direction
        self.speed = speed

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.direction = archive.number(self.direction)
        self.speed = archive.number(self.speed)

    def start(self, world: World) -> None:
        if world.log.steps is not None and self.sector.mover is None and self._has_rival(world):
            world.log.step("starting beside a forgotten mover", self.sector)
        world.add(self)
        self.sector.mover = self
        world.log.record(recorder.START, None, self.sector, 0, self.name())

    def log_halt(self, world: World, halted: bool) -> None:
        kind = recorder.STOP if halted else recorder.START
        world.log.record(kind, None, self.sector, 0, self.name())

    def name(self) -> str:
        return type(self).__name__.lower()

    def _has_rival(self, world: World) -> bool:
        return any(
            isinstance(other, Mover) and other.sector is self.sector and not other.removed
            for other in world.thinkers.all
        )

    def finish(self, world: World) -> None:
        world.log.record(recorder.STOP, self.sector, self.sector, 0, self.name())
        self.sector.mover = None
        self.removed = True

    def push(self, world: World, by_player: bool) -> None:
        """Be used as a door. Vanilla takes any mover for one, and writes to its `direction`."""
        raise NotImplementedError

    def move(self, world: World, goal: Fixed, crush: i64 = NO_CRUSH) -> i64:
        """One step (T_MovePlane). A goal that lies the other way is reached in one jump."""
        result, sector = self._step(world, goal, crush), self.sector
        if self._plane == FLOOR:
            world.log.record(recorder.FLOOR, sector, sector, sector.floor, RESULTS[result])
        else:
            world.log.record(recorder.CEILING, sector, sector, sector.ceiling, RESULTS[result])
        return result

    def _step(self, world: World, goal: Fixed, crush: i64) -> i64:
        sector, plane, rising = self.sector, self._plane, self.direction == UP
        before = sector.floor if plane == FLOOR else sector.ceiling
        height = wrap(before + self.direction * self.speed)
        # Landing exactly on the goal is not arriving: that takes one more tic.
        arrives = height > goal if rising else height < goal
        blocked = _set_height(world, sector, plane, goal if arrives else height, crush)
        if plane == CEILING and rising and not arrives:
            # Nothing holds up a rising ceiling, except on its last step.
            return MOVED
        if blocked and (arrives or crush != CRUSH or (plane == FLOOR and not rising)):
            _set_height(world, sector, plane, before, crush)
        return ARRIVED if arrives else BLOCKED if blocked else MOVED


def _set_height(world: World, sector: Sector, plane: i64, height: Fixed, crush: i64) -> bool:
    """Put a floor or a ceiling at a height. True if something no longer fits (P_ChangeSector).

    Every thing in the cells around is checked, so one that is stuck elsewhere blocks it too.
    """
    world.log.step("T_MovePlane")
    if plane == FLOOR:
        sector.floor = height
    else:
        sector.ceiling = height
    active = world.active
    active.obstructed = False
    active.crushing = crush != NO_CRUSH
    first_column, last_column, first_row, last_row = sector.cells
    for column in range(first_column, last_column + 1):
        for row in range(first_row, last_row + 1):
            thing = world.blockmap.first_thing(column, row)
            while thing is not None:
                if not refit(world, thing):
                    squeeze(world, thing)
                thing = thing.next_in_cell
    return active.obstructed


def refit(world: World, thing: Thing) -> bool:
    """P_ThingHeightClip. A check that something blocks has not seen all the lines, but is used."""
    world.log.step("P_ThingHeightClip", thing)
    world.thinkers.wake(thing)
    standing = thing.z == thing.floor_z
    world.motion.measure_room(thing)
    if standing:
        thing.z = thing.floor_z
    elif wrap(thing.z + thing.height) > thing.ceiling_z:
        thing.z = wrap(thing.ceiling_z - thing.height)
    return wrap(thing.ceiling_z - thing.floor_z) >= thing.height


def squeeze(world: World, thing: Thing) -> None:
    """PIT_ChangeSector."""
    if thing.health <= 0:
        world.log.reach("rare:corpse-crushed")
        world.set_state(thing, states.GIBS)
        thing.flags &= ~flags.SOLID
        thing.height = thing.radius = 0
    elif thing.flags & flags.DROPPED:
        world.log.reach("rare:item-crushed")
        world.remove(thing)
    elif thing.flags & flags.SHOOTABLE:
        world.log.reach("rare:mover-blocked")
        world.active.obstructed = True
        if world.active.crushing and world.time & 3 == 0:
            world.log.reach("rare:crushed")
            hurt(world, thing, None, None, 10)
            blood = world.spawn(kinds.BLOOD, thing.x, thing.y, thing.z + halve(thing.height))
            blood.momx = world.rng.spread("PIT_ChangeSector") << 12
            blood.momy = world.rng.spread("PIT_ChangeSector") << 12
