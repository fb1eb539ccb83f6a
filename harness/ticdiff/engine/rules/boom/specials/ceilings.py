"""Boom's ceilings and crushers."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.rules.boom.specials.heights import Goal, to_above_own_floor
from ticdiff.engine.rules.boom.specials.movers import (
    PlaneMover,
    SectorChange,
    apply_change,
    free_ceilings,
)
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, CEILING, DOWN, UP
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class BoomCeiling(PlaneMover):
    def __init__(
        self, sector: Sector, direction: i64 = UP, goal: Fixed = 0, speed: Fixed = UNIT
    ) -> None:
        super().__init__(sector, CEILING, direction, speed)
        self.top = goal if direction == UP else sector.ceiling
        self.bottom = goal
        self.full_speed = speed
        self.crushes = False
        self.repeats = False
        self.slows = False
        """Whether it creeps on once something has been in its way."""
        self.halted = False
        self.change: SectorChange | None = None

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.top, self.bottom = archive.number(self.top), archive.number(self.bottom)
        self.full_speed = archive.number(self.full_speed)
        self.crushes, self.repeats = archive.flag(self.crushes), archive.flag(self.repeats)
        self.slows, self.halted = archive.flag(self.slows), archive.flag(self.halted)
        self.change = archive.value(self.change)

    def think(self, world: World) -> None:
        """T_MoveCeiling."""
        world.log.step("T_MoveCeiling")
        if self.halted:
            return
        rising = self.direction == UP
        goal = self.top if rising else self.bottom
        result = self.advance(world, CEILING, goal, self.crushes and not rising)
        if result == BLOCKED and self.slows:
            self.speed = UNIT // 8
        elif result == ARRIVED and self.repeats:
            self.direction, self.speed = -self.direction, self.full_speed
        elif result == ARRIVED:
            if self.change is not None:
                apply_change(world, self.sector, CEILING, self.change)
            world.boom.ceilings.remove(self)
            self.finish(world)


def start_ceilings(
    world: World, sectors: list[Sector], direction: i64, goal: Goal, speed: Fixed
) -> list[BoomCeiling]:
    world.log.step("EV_DoCeiling")
    ceilings = [
        BoomCeiling(sector, direction, goal(world, sector, direction), speed)
        for sector in free_ceilings(sectors)
    ]
    for ceiling in ceilings:
        ceiling.start(world)
    world.boom.ceilings += ceilings
    return ceilings


def move_ceilings(world: World, tag: i64, direction: i64, goal: Goal) -> bool:
    """EV_DoCeiling."""
    return bool(start_ceilings(world, world.level.tagged(tag), direction, goal, UNIT))


def press_down(world: World, tag: i64) -> bool:
    """lowerAndCrush, which does not crush."""
    ceilings = start_ceilings(world, world.level.tagged(tag), DOWN, to_above_own_floor, UNIT)
    for ceiling in ceilings:
        ceiling.slows = True
    return bool(ceilings)


def start_crushers(
    world: World, tag: i64, sectors: list[Sector], speed: Fixed, slows: bool
) -> bool:
    has_restarted = halt_ceilings(world, tag, False)
    ceilings = start_ceilings(world, sectors, DOWN, to_above_own_floor, speed)
    for ceiling in ceilings:
        ceiling.crushes = ceiling.repeats = True
        ceiling.slows = slows
    return has_restarted or bool(ceilings)


def crush_tagged(world: World, tag: i64, is_fast: bool) -> bool:
    speed: Fixed = 2 * UNIT if is_fast else UNIT
    return start_crushers(world, tag, world.level.tagged(tag), speed, not is_fast)


def halt_ceilings(world: World, tag: i64, halted: bool) -> bool:
    """EV_CeilingCrushStop and P_ActivateInStasisCeiling. True if any was not so before."""
    changed = [it for it in world.boom.ceilings if it.sector.tag == tag and it.halted != halted]
    for ceiling in changed:
        ceiling.halted = halted
        ceiling.log_halt(world, halted)
    return bool(changed)
