"""Ceilings that rise, sink or crush."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, wrap
from ticdiff.engine.specials.heights import highest_ceiling
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, CEILING, CRUSH, DOWN, UP, Mover
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_MAX_CEILINGS: Final = 30


class CeilingKind(Enum):
    """ceiling_e."""

    TO_FLOOR = 0
    TO_ABOVE_FLOOR = 1
    """lowerAndCrush, which does not crush."""
    TO_HIGHEST = 2
    CRUSHER = 3
    FAST_CRUSHER = 4


@final
class Ceiling(Mover):
    """ceiling_t."""

    def __init__(self, sector: Sector, kind: CeilingKind = CeilingKind.TO_FLOOR) -> None:
        speed = 2 * UNIT if kind is CeilingKind.FAST_CRUSHER else UNIT
        super().__init__(sector, CEILING, UP if kind is CeilingKind.TO_HIGHEST else DOWN, speed)
        self.kind = kind
        self.crushes = kind is CeilingKind.CRUSHER or kind is CeilingKind.FAST_CRUSHER
        self.top = highest_ceiling(sector) if kind is CeilingKind.TO_HIGHEST else sector.ceiling
        self.bottom = wrap(sector.floor + (0 if kind is CeilingKind.TO_FLOOR else 8 * UNIT))
        self.halted = False

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.kind = archive.value(self.kind)
        self.top = archive.number(self.top)
        self.bottom = archive.number(self.bottom)
        self.crushes = archive.flag(self.crushes)
        self.halted = archive.flag(self.halted)

    def think(self, world: World) -> None:
        """T_MoveCeiling."""
        world.log.step("T_MoveCeiling")
        if self.halted:
            return
        rising = self.direction == UP
        crushing = self.crushes and not rising
        goal = self.top if rising else self.bottom
        result = self.move(world, goal, CRUSH) if crushing else self.move(world, goal)
        if result == BLOCKED and self.kind in (CeilingKind.CRUSHER, CeilingKind.TO_ABOVE_FLOOR):
            self.speed = UNIT // 8
        elif result == ARRIVED and self.crushes:
            self.direction = -self.direction
            if self.kind is CeilingKind.CRUSHER and not rising:
                self.speed = UNIT
        elif result == ARRIVED and self in world.active.ceilings:
            # One that found no place in the list can neither stop nor finish.
            world.active.ceilings.remove(self)
            self.finish(world)

    def push(self, world: World, by_player: bool) -> None:
        """A door's direction is a ceiling's speed."""
        world.log.reach("rare:ceiling-as-door", self.sector)
        if self.speed == DOWN:
            self.speed = UP
        elif by_player:
            self.speed = DOWN


def start(world: World, tag: i64, kind: CeilingKind) -> bool:
    """EV_DoCeiling. Restarting a halted crusher does not count as success."""
    world.log.step("EV_DoCeiling")
    if kind is CeilingKind.CRUSHER or kind is CeilingKind.FAST_CRUSHER:
        set_halted(world, tag, False)
    sectors = world.level.idle(tag)
    for sector in sectors:
        ceiling = Ceiling(sector, kind)
        ceiling.start(world)
        if len(world.active.ceilings) < _MAX_CEILINGS or not world.rules.has_limits:
            world.active.ceilings.append(ceiling)
        else:
            world.log.reach("rare:unlisted-ceiling", sector)
    return bool(sectors)


def set_halted(world: World, tag: i64, halted: bool) -> bool:
    """EV_CeilingCrushStop and P_ActivateInStasisCeiling."""
    for ceiling in world.active.ceilings:
        if ceiling.sector.tag == tag:
            if ceiling.halted and not halted:
                world.log.step("restarting a crusher", ceiling.sector)
            if ceiling.halted != halted:
                ceiling.log_halt(world, halted)
            ceiling.halted = halted
    return True
