"""Lifts, and the other floors that vanilla calls platforms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.specials.heights import highest_floor, lowest_floor, next_floor_up
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, DOWN, FLOOR, UP, WAITING, Mover
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World

SLOW: Final = 4 * UNIT
FAST: Final = 8 * UNIT
TO_NEXT_FLOOR: Final = 0

_WAIT_TICS: Final = 3 * SECOND
_MAX_LIFTS: Final = 30


@final
class Lift(Mover):
    """plat_t."""

    def __init__(self, sector: Sector, speed: Fixed = SLOW) -> None:
        super().__init__(sector, FLOOR, DOWN, speed)
        self.low = lowest_floor(sector)
        self.low_is_set = True
        self.high = sector.floor
        self.wait: i64 = _WAIT_TICS
        self.countdown: i64 = 0
        self.countdown_is_set = False
        self.perpetual = False
        self.halted = False

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.low = archive.number(self.low)
        self.high = archive.number(self.high)
        self.wait = archive.number(self.wait)
        self.countdown = archive.number(self.countdown)
        self.low_is_set = archive.flag(self.low_is_set)
        self.countdown_is_set = archive.flag(self.countdown_is_set)
        self.perpetual = archive.flag(self.perpetual)
        self.halted = archive.flag(self.halted)

    def start(self, world: World) -> None:
        world.log.step("EV_DoPlat", self.sector)
        if len(world.active.lifts) == _MAX_LIFTS and world.rules.has_limits:
            raise VanillaAbortError("too-many-lifts", "over 30 platforms move at once")
        world.active.lifts.append(self)
        super().start(world)

    def _turn(self, direction: i64) -> None:
        self.direction = direction
        self.countdown = self.wait
        self.countdown_is_set = True

    def think(self, world: World) -> None:
        """T_PlatRaise."""
        world.log.step("T_PlatRaise")
        sector = self.sector
        if self.halted:
            return
        if self.direction == UP:
            result = self.move(world, self.high)
            if result == BLOCKED:
                self._turn(DOWN)
            elif result == ARRIVED and self.perpetual:
                self._turn(WAITING)
            elif result == ARRIVED:
                world.active.lifts.remove(self)
                self.finish(world)
        elif self.direction == DOWN:
            if not self.low_is_set:
                world.log.undefined_in("lift-bottom", self.sector.number, "sinks to no set height")
            if self.move(world, self.low) == ARRIVED:
                self._turn(WAITING)
        else:
            self.countdown -= 1
            if self.countdown == 0:
                self.direction = UP if sector.floor == self.low else DOWN

    def push(self, world: World, by_player: bool) -> None:
        """A door's direction is a lift's wait in DOS. Chocolate Doom reads its countdown."""
        world.log.reach("rare:lift-as-door", self.sector)
        # Only the wait can depend on it: a countdown is set afresh before it is first counted.
        if by_player and not self.halted and not self.countdown_is_set:
            world.log.undefined_in("lift-as-door", self.sector.number, "has no countdown yet")
        if self.countdown == DOWN:
            self.countdown = UP
        elif by_player and self.halted:
            self.countdown = DOWN
        elif by_player:
            self.wait = DOWN


def lower_and_return(world: World, tag: i64, speed: Fixed) -> bool:
    """The ordinary lift (EV_DoPlat)."""
    sectors = world.level.idle(tag)
    for sector in sectors:
        Lift(sector, speed).start(world)
    return bool(sectors)


def raise_and_change(world: World, line: Line, units: i64) -> bool:
    """Take on the flat in front of the line, and rise by some units or to the next floor."""
    sectors = world.level.idle(line.tag)
    for sector in sectors:
        lift = Lift(sector, UNIT // 2)
        lift.direction = UP
        lift.wait = lift.low = 0
        lift.low_is_set = False
        sector.flat = line.front.flat
        if units == TO_NEXT_FLOOR:
            lift.high = next_floor_up(world, sector)
            sector.special = 0
        else:
            lift.high = wrap(sector.floor + units * UNIT)
        lift.start(world)
    return bool(sectors)


def start_perpetual(world: World, tag: i64) -> bool:
    set_halted(world, tag, False)
    sectors = world.level.idle(tag)
    for sector in sectors:
        lift = Lift(sector, UNIT)
        lift.perpetual = True
        lift.high = max(highest_floor(sector), sector.floor)
        lift.direction = DOWN if world.rng.draw("EV_DoPlat") & 1 else UP
        lift.start(world)
    return bool(sectors)


def set_halted(world: World, tag: i64, halted: bool) -> bool:
    """EV_StopPlat and P_ActivateInStasis. They take lifts of every kind."""
    for lift in world.active.lifts:
        if lift.sector.tag == tag:
            if lift.halted != halted:
                lift.log_halt(world, halted)
            lift.halted = halted
    return True
