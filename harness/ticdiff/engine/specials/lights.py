"""Sector lights. They matter to demos because some draw random numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import wrap_short
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Sector, SectorThinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

FAST_STROBE: Final = 15
SLOW_STROBE: Final = 35

_STROBE_FLASH: Final[i64] = 5
_GLOW_STEP: Final = 8


def _dimmest_around(sector: Sector) -> i64:
    """P_FindMinSurroundingLight."""
    return min([sector.light] + [other.light for other in sector.neighbours()])


class Light(SectorThinker):
    """A light that varies between its sector's level and the dimmest next to it."""

    def __init__(self, sector: Sector) -> None:
        super().__init__(sector)
        self.bright = sector.light
        self.dim = _dimmest_around(sector)
        self.countdown: i64 = 0

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.bright = archive.number(self.bright)
        self.dim = archive.number(self.dim)
        self.countdown = archive.number(self.countdown)

    def start(self, world: World) -> None:
        self.sector.special &= world.rules.lasting_special_bits
        world.add(self)


@final
class FireFlicker(Light):
    """fireflicker_t."""

    def start(self, world: World) -> None:
        self.dim += 16
        self.countdown = 4
        super().start(world)

    def think(self, world: World) -> None:
        world.log.step("T_FireFlicker")
        self.countdown -= 1
        if self.countdown == 0:
            self.countdown = 4
            dip = (world.rng.draw("T_FireFlicker") & 3) * 16
            too_dark = self.sector.light - dip < self.dim
            self.sector.light = wrap_short(self.dim if too_dark else self.bright - dip)


@final
class Blink(Light):
    """lightflash_t. A mask stands where a remainder was meant: it stays lit for 1 tic or 65."""

    def start(self, world: World) -> None:
        self.countdown = (world.rng.draw("P_SpawnLightFlash") & 64) + 1
        super().start(world)

    def think(self, world: World) -> None:
        world.log.step("T_LightFlash")
        self.countdown -= 1
        if self.countdown == 0:
            lit = self.sector.light == self.bright
            self.sector.light = self.dim if lit else self.bright
            self.countdown = (world.rng.draw("T_LightFlash") & (7 if lit else 64)) + 1


@final
class Strobe(Light):
    """strobe_t."""

    def __init__(self, sector: Sector, dark_tics: i64 = SLOW_STROBE, in_step: bool = False) -> None:
        super().__init__(sector)
        self.dark_tics = dark_tics
        self.in_step = in_step

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.dark_tics = archive.number(self.dark_tics)
        self.in_step = archive.flag(self.in_step)

    def start(self, world: World) -> None:
        if self.dim == self.bright:
            self.dim = 0
        self.countdown = 1 if self.in_step else (world.rng.draw("P_SpawnStrobeFlash") & 7) + 1
        super().start(world)

    def think(self, world: World) -> None:
        world.log.step("T_StrobeFlash")
        self.countdown -= 1
        if self.countdown == 0:
            dark = self.sector.light == self.dim
            self.sector.light = self.bright if dark else self.dim
            self.countdown = _STROBE_FLASH if dark else self.dark_tics


@final
class Glow(Light):
    """glow_t."""

    def __init__(self, sector: Sector) -> None:
        super().__init__(sector)
        self.step: i64 = -_GLOW_STEP

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.step = archive.number(self.step)

    def think(self, world: World) -> None:
        world.log.step("T_Glow")
        light = wrap_short(self.sector.light + self.step)
        if light <= self.dim if self.step < 0 else light >= self.bright:
            self.step = -self.step
        else:
            self.sector.light = light


def start_strobing(world: World, tag: i64) -> bool:
    """EV_StartLightStrobing."""
    for sector in world.level.idle(tag):
        Strobe(sector).start(world)
    return True


def dim(world: World, tag: i64) -> bool:
    """EV_TurnTagLightsOff."""
    world.log.step("EV_TurnTagLightsOff")
    for sector in world.level.tagged(tag):
        sector.light = _dimmest_around(sector)
    return True


def set_level(world: World, tag: i64, level: i64) -> bool:
    """EV_LightTurnOn. For 0, the brightest light next to the first sector goes to them all."""
    world.log.step("EV_LightTurnOn")
    for sector in world.level.tagged(tag):
        level = level or max([0] + [other.light for other in sector.neighbours()])
        sector.light = level
    return True
