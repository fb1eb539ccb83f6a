"""Doors: ceilings that open and close."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.specials.heights import lowest_ceiling
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, CEILING, DOWN, UP, WAITING, Mover
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

SLOW: Final = 2 * UNIT
FAST: Final = 8 * UNIT

OPEN_TICS: Final = 150
HALF_A_MINUTE: Final = 30 * SECOND
FIVE_MINUTES: Final = 300 * SECOND


class DoorKind(Enum):
    """What a door does (vldoor_e)."""

    OPEN = 0
    CLOSE = 1
    OPEN_THEN_CLOSE = 2
    CLOSE_THEN_OPEN = 3
    OPEN_LATER = 4


@final
class Door(Mover):
    """vldoor_t."""

    def __init__(
        self, sector: Sector, cycle: DoorKind = DoorKind.OPEN, speed: Fixed = SLOW
    ) -> None:
        closes = cycle is DoorKind.CLOSE or cycle is DoorKind.CLOSE_THEN_OPEN
        super().__init__(sector, CEILING, DOWN if closes else UP, speed)
        self.cycle = cycle
        self.top = wrap(lowest_ceiling(sector) - 4 * UNIT)
        self.top_is_set = True
        self.countdown: i64 = 0
        if cycle is DoorKind.CLOSE_THEN_OPEN:
            self.top = sector.ceiling

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.cycle = archive.value(self.cycle)
        self.top = archive.number(self.top)
        self.countdown = archive.number(self.countdown)
        self.top_is_set = archive.flag(self.top_is_set)

    def wait(self, tics: i64) -> None:
        self.direction = WAITING
        self.countdown = tics

    def think(self, world: World) -> None:
        """T_VerticalDoor."""
        world.log.step("T_VerticalDoor")
        if self.direction == UP:
            self._open(world)
        elif self.direction == DOWN:
            self._close(world)
        else:
            self.countdown -= 1
            if self.countdown == 0:
                self.direction = DOWN if self.cycle is DoorKind.OPEN_THEN_CLOSE else UP
                if self.cycle is DoorKind.OPEN_LATER:
                    self.cycle = DoorKind.OPEN_THEN_CLOSE

    def _open(self, world: World) -> None:
        if not self.top_is_set:
            world.log.undefined_in("door-top", self.sector.number, "reopens to no set height")
        if self.move(world, self.top) == ARRIVED:
            if self.cycle is DoorKind.OPEN_THEN_CLOSE:
                self.wait(OPEN_TICS)
            elif self.cycle is DoorKind.OPEN or self.cycle is DoorKind.CLOSE_THEN_OPEN:
                self.finish(world)

    def _close(self, world: World) -> None:
        # A door that is pushed against its cycle never finishes, and holds its sector for good.
        result = self.move(world, self.sector.floor)
        if result == BLOCKED and self.cycle is not DoorKind.CLOSE:
            self.direction = UP
        elif result == ARRIVED and self.cycle is DoorKind.CLOSE_THEN_OPEN:
            self.wait(HALF_A_MINUTE)
        elif result == ARRIVED and self.cycle in (DoorKind.CLOSE, DoorKind.OPEN_THEN_CLOSE):
            self.finish(world)

    def push(self, world: World, by_player: bool) -> None:
        if self.direction == DOWN:
            self.direction = UP
        elif by_player:
            self.direction = DOWN


def start(world: World, tag: i64, cycle: DoorKind, speed: Fixed) -> bool:
    """EV_DoDoor."""
    world.log.step("EV_DoDoor")
    sectors = world.level.idle(tag)
    for sector in sectors:
        Door(sector, cycle, speed).start(world)
    return bool(sectors)


def open_by_hand(world: World, line: Line, user: Thing, cycle: DoorKind, speed: Fixed) -> bool:
    """Work the door behind a line (EV_VerticalDoor). One that stays open ignores a mover there."""
    world.log.step("EV_VerticalDoor", line.back)
    sector = line.back
    if sector is None:
        if not world.rules.has_limits:
            return False
        raise VanillaAbortError("one-sided-door", f"line {line.number} is a door with no back side")
    if isinstance(sector.mover, Mover) and cycle is DoorKind.OPEN_THEN_CLOSE:
        sector.mover.push(world, user.player is not None)
    else:
        if sector.mover is not None:
            world.log.reach("rare:second-mover", sector)
        Door(sector, cycle, speed).start(world)
    return True


def close_later(world: World, sector: Sector) -> None:
    """P_SpawnDoorCloseIn30, which never says how high the door would open."""
    door = Door(sector, DoorKind.OPEN_THEN_CLOSE)
    door.top = 0
    door.top_is_set = False
    door.wait(HALF_A_MINUTE)
    door.start(world)


def open_later(world: World, sector: Sector) -> None:
    """P_SpawnDoorRaiseIn5Mins."""
    door = Door(sector, DoorKind.OPEN_LATER)
    door.wait(FIVE_MINUTES)
    door.start(world)
