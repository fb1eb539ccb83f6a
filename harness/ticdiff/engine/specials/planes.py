"""Moving a floor or a ceiling one step, and what that does to the things in the way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds, states
from ticdiff.engine.core.fixed import Fixed, halve, wrap
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing, Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

UP: Final = 1
DOWN: Final = -1

MOVED: Final = 0
BLOCKED: Final = 1
ARRIVED: Final = 2

NO_CRUSH: Final = 0
CRUSH: Final = 1
"""Hurt what is in the way, and keep going."""
HURT_AND_STOP: Final = 2
"""What stairs do: their crush flag is garbage, which counts as set but does not equal `true`."""


class Mover(Thinker):
    """A thinker that has a sector to itself while it moves the floor or the ceiling."""

    def start(self, world: World) -> None:
        if world.log.steps is not None and self.sector.mover is None and self._has_rival(world):
            world.log.step("starting beside a forgotten mover", self.sector)
        world.add(self)
        self.sector.mover = self

    def _has_rival(self, world: World) -> bool:
        return any(
            isinstance(other, Mover) and other.sector is self.sector and not other.removed
            for other in world.thinkers
        )

    def finish(self) -> None:
        self.sector.mover = None
        self.removed = True

    def push(self, world: World, by_player: bool) -> None:
        """Be used as a door. Vanilla takes any mover for one, and writes to its `direction`."""
        raise NotImplementedError


def idle_sectors(world: World, tag: i64) -> list[Sector]:
    """The tagged sectors that have no mover yet."""
    return [sector for sector in world.level.tagged(tag) if sector.mover is None]


def _overshoots(height: Fixed, goal: Fixed, direction: i64) -> bool:
    """Landing exactly on the goal is not arriving: that takes one more tic."""
    return height > goal if direction == UP else height < goal


def move_floor(
    world: World, sector: Sector, direction: i64, speed: Fixed, goal: Fixed, crush: i64
) -> i64:
    """T_MovePlane. A goal that lies the other way is reached in one jump."""
    before = sector.floor
    height = wrap(before + direction * speed)
    arrives = _overshoots(height, goal, direction)
    sector.floor = goal if arrives else height
    blocked = _refit_things(world, sector, crush)
    if blocked and (arrives or crush != CRUSH or direction == DOWN):
        sector.floor = before
        _refit_things(world, sector, crush)
    return ARRIVED if arrives else BLOCKED if blocked else MOVED


def move_ceiling(
    world: World, sector: Sector, direction: i64, speed: Fixed, goal: Fixed, crush: i64
) -> i64:
    """T_MovePlane. Nothing holds up a rising ceiling, except on its last step."""
    before = sector.ceiling
    height = wrap(before + direction * speed)
    arrives = _overshoots(height, goal, direction)
    sector.ceiling = goal if arrives else height
    blocked = _refit_things(world, sector, crush) and (arrives or direction == DOWN)
    if blocked and (arrives or crush != CRUSH):
        sector.ceiling = before
        _refit_things(world, sector, crush)
    return ARRIVED if arrives else BLOCKED if blocked else MOVED


def _refit_things(world: World, sector: Sector, crush: i64) -> bool:
    """Whether something no longer fits (P_ChangeSector).

    Every thing in the cells around is checked, so one that is stuck elsewhere blocks it too.
    """
    world.log.step("T_MovePlane")
    active = world.active
    active.obstructed = False
    active.crushing = crush != NO_CRUSH
    first_column, last_column, first_row, last_row = sector.cells
    for column in range(first_column, last_column + 1):
        for row in range(first_row, last_row + 1):
            thing = world.blockmap.first_thing(column, row)
            while thing is not None:
                if not _refit(world, thing):
                    _squeeze(world, thing)
                thing = thing.next_in_cell
    return active.obstructed


def _refit(world: World, thing: Thing) -> bool:
    """P_ThingHeightClip. A check that something blocks has not seen all the lines, but is used."""
    world.log.step("P_ThingHeightClip", thing)
    standing = thing.z == thing.floor_z
    world.motion.measure_room(thing)
    if standing:
        thing.z = thing.floor_z
    elif wrap(thing.z + thing.height) > thing.ceiling_z:
        thing.z = wrap(thing.ceiling_z - thing.height)
    return wrap(thing.ceiling_z - thing.floor_z) >= thing.height


def _squeeze(world: World, thing: Thing) -> None:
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
