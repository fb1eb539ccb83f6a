"""Floors that carry things. Scrollers that only move a picture are left out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import INT_MIN, UNIT, Fixed, mul, wrap
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector, SectorThinker
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_CARRYING: Final = (216, 217, 247, 248, 252, 253)
_ACCELERATING: Final = range(214, 219)
_DISPLACING: Final = range(245, 250)
_NEED_A_TAG: Final = (1024, 1025, 1026)
SCROLLERS: Final = (48, 85, *_ACCELERATING, *range(245, 256), *_NEED_A_TAG)

_LENGTH_SHIFT: Final = 5
_GRIP: Final = 3 * UNIT // 32
"""The share of the floor's speed that is added on each tic (CARRYFACTOR)."""


def carry(world: World, thing: Thing, dx: Fixed, dy: Fixed) -> None:
    world.thinkers.wake(thing)
    thing.momx = wrap(thing.momx + dx)
    thing.momy = wrap(thing.momy + dy)
    thing.boom.is_carried = True


def _heights(sector: Sector) -> Fixed:
    return wrap(sector.floor + sector.ceiling)


@final
class Conveyor(SectorThinker):
    """It runs by itself, or as far as a control sector moves, or ever faster as that does."""

    def __init__(self, sector: Sector) -> None:
        super().__init__(sector)
        self.dx: Fixed = 0
        self.dy: Fixed = 0
        self.control: i64 = -1
        self.last_heights: Fixed = 0
        self.accelerates = False
        self.speed_x: Fixed = 0
        self.speed_y: Fixed = 0

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.dx, self.dy, self.control = archive.three(self.dx, self.dy, self.control)
        self.speed_x, self.speed_y = archive.number(self.speed_x), archive.number(self.speed_y)
        self.last_heights = archive.number(self.last_heights)
        self.accelerates = archive.flag(self.accelerates)

    def think(self, world: World) -> None:
        """T_Scroll."""
        dx, dy = self.dx, self.dy
        if self.control >= 0:
            heights = _heights(world.level.sectors[self.control])
            moved, self.last_heights = wrap(heights - self.last_heights), heights
            dx, dy = mul(dx, moved), mul(dy, moved)
        if self.accelerates:
            dx = self.speed_x = wrap(self.speed_x + dx)
            dy = self.speed_y = wrap(self.speed_y + dy)
        if dx or dy:
            self._carry_all(world, dx, dy)

    def _carry_all(self, world: World, dx: Fixed, dy: Fixed) -> None:
        """What stands on the floor, and all that is under water."""
        world.log.step("T_Scroll")
        floor, water = self.sector.floor, self.sector.boom.water
        surface = water.floor if water is not None and water.floor > floor else i64(INT_MIN)
        contact = self.sector.boom.newest_contact
        while contact is not None:
            thing = contact.thing
            stands = thing.z <= floor and not thing.flags & flags.NO_GRAVITY
            if (stands or thing.z < surface) and not thing.flags & flags.NO_CLIP:
                world.log.step("T_Scroll", thing)
                carry(world, thing, dx, dy)
            contact = contact.older


def start_conveyors(world: World, line: Line) -> None:
    """P_SpawnScrollers. The line's length and direction give the speed."""
    if line.special in _NEED_A_TAG and line.tag == 0:
        raise VanillaAbortError("untagged-scroller", f"line {line.number} lacks a tag")
    for sector in world.level.tagged(line.tag) if line.special in _CARRYING else []:
        conveyor = Conveyor(sector)
        conveyor.dx = mul(line.dx >> _LENGTH_SHIFT, _GRIP)
        conveyor.dy = mul(line.dy >> _LENGTH_SHIFT, _GRIP)
        conveyor.accelerates = line.special in _ACCELERATING
        if conveyor.accelerates or line.special in _DISPLACING:
            conveyor.control, conveyor.last_heights = line.front.number, _heights(line.front)
        world.add(conveyor)
