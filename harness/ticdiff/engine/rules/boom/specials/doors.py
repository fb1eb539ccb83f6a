"""Boom's doors, which can light a room as they open."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, div, wrap
from ticdiff.engine.rules.boom.compatibility import MBF, PRBOOM_2_3
from ticdiff.engine.rules.boom.specials.heights import to_lowest_ceiling
from ticdiff.engine.rules.boom.specials.lights import light_partly
from ticdiff.engine.rules.boom.specials.movers import PlaneMover, free_ceilings
from ticdiff.engine.specials.doors import FIVE_MINUTES, HALF_A_MINUTE, OPEN_TICS, DoorKind
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, CEILING, DOWN, UP, WAITING
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class BoomDoor(PlaneMover):
    def __init__(
        self, sector: Sector, cycle: DoorKind = DoorKind.OPEN, speed: Fixed = 2 * UNIT
    ) -> None:
        closes = cycle is DoorKind.CLOSE or cycle is DoorKind.CLOSE_THEN_OPEN
        super().__init__(sector, CEILING, DOWN if closes else UP, speed)
        self.cycle = cycle
        self.top: Fixed = 0
        self.delay: i64 = 0
        self.countdown: i64 = 0
        self.light_tag: i64 = 0

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.cycle = archive.value(self.cycle)
        self.top, self.delay, self.countdown = archive.three(self.top, self.delay, self.countdown)
        self.light_tag = archive.number(self.light_tag)

    def wait(self, tics: i64) -> None:
        self.direction = WAITING
        self.countdown = tics

    def think(self, world: World) -> None:
        """T_VerticalDoor."""
        world.log.step("T_VerticalDoor")
        if self.direction == WAITING:
            self.countdown -= 1
            if self.countdown == 0:
                self.direction = DOWN if self.cycle is DoorKind.OPEN_THEN_CLOSE else UP
                if self.cycle is DoorKind.OPEN_LATER:
                    self.cycle = DoorKind.OPEN_THEN_CLOSE
            return
        opening = self.direction == UP
        result = self.advance(world, CEILING, self.top if opening else self.sector.floor, False)
        if self.light_tag and self.top != self.sector.floor:
            self._let_light_in(world, opening, result == ARRIVED)
        if result == BLOCKED and self.cycle is not DoorKind.CLOSE:
            self.direction = UP
        elif result == ARRIVED:
            self._arrive(world, opening)

    def _arrive(self, world: World, is_open: bool) -> None:
        """A door that is pushed against its cycle never finishes."""
        if self.cycle is (DoorKind.OPEN_THEN_CLOSE if is_open else DoorKind.CLOSE_THEN_OPEN):
            self.wait(self.delay)
        elif self.cycle not in (DoorKind.CLOSE if is_open else DoorKind.OPEN, DoorKind.OPEN_LATER):
            self.finish(world)

    def _let_light_in(self, world: World, opening: bool, has_arrived: bool) -> None:
        """Boom switches the light at either end, and MBF fades it."""
        floor = self.sector.floor
        if world.boom.comp.level >= MBF:
            share = div(wrap(self.sector.ceiling - floor), wrap(self.top - floor))
            light_partly(world, self.light_tag, clamp(share, 0, UNIT))
        elif has_arrived:
            light_partly(world, self.light_tag, UNIT if opening else 0)


def _new_door(world: World, sector: Sector, cycle: DoorKind, speed: Fixed, delay: i64) -> BoomDoor:
    door = BoomDoor(sector, cycle, speed)
    door.delay = delay
    door.top = wrap(to_lowest_ceiling(world, sector, UP) - 4 * UNIT)
    if cycle is DoorKind.CLOSE_THEN_OPEN:
        door.top = sector.ceiling
    door.start(world)
    return door


def start_doors(
    world: World, sectors: list[Sector], cycle: DoorKind, speed: Fixed, delay: i64, light_tag: i64
) -> bool:
    sectors = free_ceilings(sectors)
    for sector in sectors:
        door = _new_door(world, sector, cycle, speed, delay)
        door.light_tag = i64(0) if world.boom.comp.comp_doorlight else light_tag
    return bool(sectors)


def move_doors(world: World, tag: i64, cycle: DoorKind, speed: Fixed) -> bool:
    """EV_DoDoor."""
    world.log.step("EV_DoDoor")
    delay: i64 = HALF_A_MINUTE if cycle is DoorKind.CLOSE_THEN_OPEN else OPEN_TICS
    return start_doors(world, world.level.tagged(tag), cycle, speed, delay, 0)


def work_door(world: World, line: Line, user: Thing, cycle: DoorKind, speed: Fixed) -> bool:
    """EV_VerticalDoor. Only a door can be turned round, and a one-sided line does nothing."""
    world.log.step("EV_VerticalDoor", line.back)
    sector, comp = line.back, world.boom.comp
    if sector is None:
        return False
    mover = sector.boom.ceiling_mover
    if mover is not None and (cycle is DoorKind.OPEN_THEN_CLOSE or comp.level == PRBOOM_2_3):
        if isinstance(mover, BoomDoor) and (mover.direction == DOWN or user.player is not None):
            mover.direction = UP if mover.direction == DOWN else DOWN
        return False
    if mover is not None:
        world.log.reach("rare:second-mover", sector)
    door = _new_door(world, sector, cycle, speed, OPEN_TICS)
    door.light_tag = i64(0) if comp.comp_doorlight else line.tag
    return True


def close_in_time(world: World, sector: Sector) -> None:
    """P_SpawnDoorCloseIn30. If blocked, it opens to a height of 0 and stays."""
    door = BoomDoor(sector, DoorKind.OPEN_THEN_CLOSE)
    door.wait(HALF_A_MINUTE)
    door.start(world)


def open_in_time(world: World, sector: Sector) -> None:
    """P_SpawnDoorRaiseIn5Mins."""
    _new_door(world, sector, DoorKind.OPEN_LATER, 2 * UNIT, OPEN_TICS).wait(FIVE_MINUTES)
