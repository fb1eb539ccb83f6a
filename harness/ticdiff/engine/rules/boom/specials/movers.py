"""Moving a floor or a ceiling one step, and the change that a sector can get when it arrives."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, recorder
from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.specials.movers import (
    ARRIVED,
    BLOCKED,
    CEILING,
    FLOOR,
    MOVED,
    RESULTS,
    UP,
    Mover,
    refit,
    squeeze,
)
from ticdiff.engine.state.boom_fields import is_primed
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class SectorChange(NamedTuple):
    """A new flat and, unless `special` is None, a new special with its traits."""

    flat: str
    special: int | None = None
    traits: int = 0


def change_like(model: Sector) -> SectorChange:
    return SectorChange(model.flat, model.special, model.boom.traits)


def apply_change(world: World, sector: Sector, plane: i64, change: SectorChange) -> None:
    if plane == FLOOR:
        sector.flat = change.flat
    else:
        sector.boom.ceiling_flat = change.flat
        sector.has_sky = change.flat == world.session.sky_flat
    if change.special is not None:
        sector.special, sector.boom.traits = change.special, change.traits


def free_floors(sectors: list[Sector]) -> list[Sector]:
    return [sector for sector in sectors if sector.mover is None]


def free_ceilings(sectors: list[Sector]) -> list[Sector]:
    return [sector for sector in sectors if sector.boom.ceiling_mover is None]


class PlaneMover(Mover):
    """A thinker that has a floor or a ceiling to itself."""

    def start(self, world: World) -> None:
        world.add(self)
        self.occupy(self)
        world.log.record(recorder.START, None, self.sector, 0, self.name())

    def finish(self, world: World) -> None:
        world.log.record(recorder.STOP, self.sector, self.sector, 0, self.name())
        self.occupy(None)
        self.removed = True

    def occupy(self, mover: Thinker | None) -> None:
        if self._plane == FLOOR:
            self.sector.mover = mover
        else:
            self.sector.boom.ceiling_mover = mover

    def name(self) -> str:
        return type(self).__name__.removeprefix("Boom").lower()

    def advance(self, world: World, plane: i64, goal: Fixed, crushes: bool) -> i64:
        """One step (T_MovePlane)."""
        result, sector = self._try_step(world, plane, goal, crushes), self.sector
        if plane == FLOOR:
            world.log.record(recorder.FLOOR, sector, sector, sector.floor, RESULTS[result])
        else:
            world.log.record(recorder.CEILING, sector, sector, sector.ceiling, RESULTS[result])
        return result

    def _try_step(self, world: World, plane: i64, goal: Fixed, crushes: bool) -> i64:
        """Unless `comp_floors`, planes do not pass each other, and a floor sinks under anything."""
        sector, rising, as_vanilla = self.sector, self.direction == UP, world.boom.comp.comp_floors
        closes_in = rising == (plane == FLOOR)
        if closes_in and not as_vanilla:
            goal = min(goal, sector.ceiling) if rising else max(goal, sector.floor)
        before = sector.floor if plane == FLOOR else sector.ceiling
        height = wrap(before + self.direction * self.speed)
        arrives = height > goal if rising else height < goal
        blocked = _set_height(world, sector, plane, goal if arrives else height, crushes)
        if not blocked or not (arrives or closes_in or (plane == FLOOR and as_vanilla)):
            return ARRIVED if arrives else MOVED
        presses_on = crushes and closes_in and (plane == CEILING or as_vanilla)
        if arrives or not presses_on:
            _set_height(world, sector, plane, before, crushes)
        return ARRIVED if arrives else BLOCKED


def _set_height(world: World, sector: Sector, plane: i64, height: Fixed, crushes: bool) -> bool:
    """True if something no longer fits (P_CheckSector)."""
    world.log.step("T_MovePlane")
    if plane == FLOOR:
        sector.floor = height
    else:
        sector.ceiling = height
    world.active.obstructed = False
    world.active.crushing = crushes
    if world.boom.comp.comp_floors:
        _refit_things_around(world, sector)
    else:
        _refit_things_inside(world, sector)
    return world.active.obstructed


def _refit_things_around(world: World, sector: Sector) -> None:
    first_column, last_column, first_row, last_row = sector.cells
    for column in range(first_column, last_column + 1):
        for row in range(first_row, last_row + 1):
            thing = world.blockmap.first_thing(column, row)
            while thing is not None:
                _make_room(world, thing)
                thing = thing.next_in_cell


def _refit_things_inside(world: World, sector: Sector) -> None:
    """Newest first, and what is dropped on the way comes next."""
    fields = sector.boom
    contact = fields.newest_contact
    while contact is not None:
        contact.is_visited = False
        contact = contact.older
    contact = fields.newest_contact
    while contact is not None:
        changes = fields.contact_changes
        if not contact.is_visited:
            contact.is_visited = True
            if not contact.thing.flags & flags.NO_BLOCKMAP:
                _make_room(world, contact.thing)
        contact = contact.older if changes == fields.contact_changes else fields.newest_contact


def _make_room(world: World, thing: Thing) -> None:
    """PIT_ChangeSector."""
    if refit(world, thing):
        return
    if thing.health > 0 and not thing.flags & flags.DROPPED and is_primed(thing):
        world.log.reach("rare:mine-crushed", thing)
        hurt(world, thing, None, None, thing.health)
    else:
        squeeze(world, thing)
