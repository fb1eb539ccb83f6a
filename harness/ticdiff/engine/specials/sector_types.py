"""Sector specials: those that start with the level, and those that a player stands in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from ticdiff.engine.combat.damage import EXIT_SECTOR, hurt
from ticdiff.engine.core import recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.specials import doors
from ticdiff.engine.specials.lights import (
    FAST_STROBE,
    SLOW_STROBE,
    Blink,
    FireFlicker,
    Glow,
    Strobe,
)
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_HURTS_AND_STROBES: Final = 4
_SECRET: Final = 9
_WORST_DAMAGE: Final = 20
_DAMAGE: Final = {7: 5, 5: 10, 16: 20, _HURTS_AND_STROBES: 20, EXIT_SECTOR: 20}
STARTERS: Final[dict[int, Callable[[World, Sector], None]]] = {
    1: lambda world, sector: Blink(sector).start(world),
    2: lambda world, sector: Strobe(sector, FAST_STROBE).start(world),
    3: lambda world, sector: Strobe(sector, SLOW_STROBE).start(world),
    _HURTS_AND_STROBES: lambda world, sector: Strobe(sector, FAST_STROBE).start(world),
    8: lambda world, sector: Glow(sector).start(world),
    10: doors.close_later,
    12: lambda world, sector: Strobe(sector, SLOW_STROBE, in_step=True).start(world),
    13: lambda world, sector: Strobe(sector, FAST_STROBE, in_step=True).start(world),
    14: doors.open_later,
    17: lambda world, sector: FireFlicker(sector).start(world),
}
SECTOR_SPECIALS: Final = sorted({*STARTERS, *_DAMAGE, _SECRET})


def start_sector(world: World, sector: Sector) -> None:
    """P_SpawnSpecials."""
    special = sector.special
    if special == _SECRET:
        world.total_secrets += 1
    if special not in STARTERS:
        return
    STARTERS[special](world, sector)
    world.log.reach(f"sector:{special}", sector)
    sector.special = special if special == _HURTS_AND_STROBES else 0


def stand_in_sector(world: World, player: Player, body: Thing) -> None:
    """P_PlayerInSpecialSector. Only the sector under the centre counts, and only on its floor."""
    world.log.step("P_PlayerInSpecialSector", body.sector)
    sector = body.sector
    special = sector.special
    if body.z != sector.floor:
        return
    if special != _SECRET and special not in _DAMAGE:
        if not world.rules.has_limits:
            return
        raise VanillaAbortError("unknown-sector", f"sector {sector.number} has special {special}")
    world.log.reach(f"sector:{special}")
    if special == _SECRET:
        player.secrets += 1
        world.log.record(recorder.SECRET, player, sector, player.secrets)
        sector.special = 0
        return
    damage = _DAMAGE[special]
    exposed = not player.radiation_suit or special == EXIT_SECTOR
    if not exposed and damage == _WORST_DAMAGE:
        exposed = world.rng.draw("P_PlayerInSpecialSector") < 5
    if exposed and world.time & 31 == 0:
        hurt(world, body, None, None, damage)
    if special == EXIT_SECTOR and player.health <= 10:
        world.exit()
