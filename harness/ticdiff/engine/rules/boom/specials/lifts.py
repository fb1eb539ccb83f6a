"""Boom's lifts."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.rules.boom.specials.heights import Goal, to_highest_floor, to_lowest_floor
from ticdiff.engine.rules.boom.specials.movers import (
    PlaneMover,
    SectorChange,
    apply_change,
    free_floors,
)
from ticdiff.engine.specials.heights import lowest_floor
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, DOWN, FLOOR, UP, WAITING
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


LIFT_DELAY: Final = 3 * SECOND


class LiftKind(Enum):
    """plattype_e."""

    DOWN_AND_BACK = 0
    RAISE = 1
    PERPETUAL = 2
    TOGGLE = 3
    """Its floor jumps to the ceiling and back, once for each use."""


@final
class BoomLift(PlaneMover):
    def __init__(
        self, sector: Sector, kind: LiftKind = LiftKind.RAISE, speed: Fixed = UNIT
    ) -> None:
        super().__init__(sector, FLOOR, UP if kind is LiftKind.RAISE else DOWN, speed)
        self.kind = kind
        self.low = self.high = sector.floor
        self.tag: i64 = 0
        """That of the line which started it."""
        self.delay: i64 = 0
        self.countdown: i64 = 0
        self.halted = False
        self.has_toggled = False

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.kind = archive.value(self.kind)
        self.low, self.high, self.tag = archive.three(self.low, self.high, self.tag)
        self.delay, self.countdown = archive.number(self.delay), archive.number(self.countdown)
        self.halted, self.has_toggled = archive.flag(self.halted), archive.flag(self.has_toggled)

    def think(self, world: World) -> None:
        """T_PlatRaise."""
        world.log.step("T_PlatRaise")
        if self.halted or self.has_toggled:
            return
        if self.direction == WAITING:
            self.countdown -= 1
            if self.countdown == 0:
                self.direction = UP if self.sector.floor == self.low else DOWN
            return
        rising, toggles = self.direction == UP, self.kind is LiftKind.TOGGLE
        result = self.advance(world, FLOOR, self.high if rising else self.low, rising and toggles)
        if result == BLOCKED and rising and not toggles:
            self.direction = DOWN
        elif result == ARRIVED and toggles:
            self.has_toggled = True
        elif result == ARRIVED:
            self.direction, self.countdown = WAITING, self.delay
            # A rising floor that was turned back is done, where in vanilla it hangs.
            gives_up = self.kind is LiftKind.RAISE and not world.boom.comp.comp_floors
            if gives_up or (rising and self.kind is not LiftKind.PERPETUAL):
                world.boom.lifts.remove(self)
                self.finish(world)


def start_lifts(
    world: World, tag: i64, sectors: list[Sector], kind: LiftKind, speed: Fixed, delay: i64
) -> list[BoomLift]:
    lifts = [BoomLift(sector, kind, speed) for sector in free_floors(sectors)]
    for lift in lifts:
        world.log.step("EV_DoPlat", lift.sector)
        lift.tag, lift.delay = tag, delay
        lift.start(world)
    world.boom.lifts += lifts
    return lifts


def lower_lifts(
    world: World, tag: i64, sectors: list[Sector], speed: Fixed, delay: i64, goal: Goal
) -> bool:
    lifts = start_lifts(world, tag, sectors, LiftKind.DOWN_AND_BACK, speed, delay)
    for lift in lifts:
        lift.low = min(goal(world, lift.sector, DOWN), lift.low)
    return bool(lifts)


def run_lifts(
    world: World, tag: i64, sectors: list[Sector], speed: Fixed, delay: i64, caller: str
) -> bool:
    """Perpetual ones."""
    restart_lifts(world, tag)
    lifts = start_lifts(world, tag, sectors, LiftKind.PERPETUAL, speed, delay)
    for lift in lifts:
        lift.low = lowest_floor(lift.sector)
        lift.high = max(to_highest_floor(world, lift.sector, UP), lift.high)
        lift.direction = DOWN if world.rng.draw(caller) & 1 else UP
    return bool(lifts)


def lower_tagged(world: World, tag: i64, speed: Fixed) -> bool:
    return lower_lifts(world, tag, world.level.tagged(tag), speed, LIFT_DELAY, to_lowest_floor)


def run_tagged(world: World, tag: i64) -> bool:
    return run_lifts(world, tag, world.level.tagged(tag), UNIT, LIFT_DELAY, "EV_DoPlat")


def raise_with_flat(world: World, line: Line, goal: Goal, clears_special: bool) -> bool:
    tag = line.tag
    lifts = start_lifts(world, tag, world.level.tagged(tag), LiftKind.RAISE, UNIT // 2, 0)
    for lift in lifts:
        lift.high = goal(world, lift.sector, UP)
        change = SectorChange(line.front.flat, 0 if clears_special else None)
        apply_change(world, lift.sector, FLOOR, change)
    return bool(lifts)


def toggle_lifts(world: World, tag: i64) -> bool:
    restart_lifts(world, tag)
    for lift in start_lifts(world, tag, world.level.tagged(tag), LiftKind.TOGGLE, UNIT, LIFT_DELAY):
        lift.low = lift.sector.ceiling
    return True


def restart_lifts(world: World, tag: i64) -> None:
    """P_ActivateInStasis."""
    for lift in world.boom.lifts:
        if lift.tag == tag and (lift.halted or lift.has_toggled):
            lift.halted = lift.has_toggled = False
            lift.log_halt(world, False)
            if lift.kind is LiftKind.TOGGLE:
                lift.direction = -lift.direction


def halt_lifts(world: World, tag: i64) -> bool:
    """EV_StopPlat."""
    for lift in world.boom.lifts:
        if lift.tag == tag and not (lift.halted or lift.has_toggled):
            lift.halted = True
            lift.log_halt(world, True)
    return True
