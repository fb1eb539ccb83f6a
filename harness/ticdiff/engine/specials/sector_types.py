"""Sector specials: those that start with the level, and those that a player stands in."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.combat.damage import EXIT_SECTOR, hurt
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.specials import doors
from ticdiff.engine.specials.lights import FAST_STROBE, SLOW_STROBE, Blink, Fire, Glow, Strobe
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

SECTOR_SPECIALS: Final = (1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17)

_HURTS_AND_STROBES: Final = 4
_SECRET: Final = 9
_WORST_DAMAGE: Final = 20
_DAMAGE: Final = {7: 5, 5: 10, 16: 20, _HURTS_AND_STROBES: 20, EXIT_SECTOR: 20}
_STROBES: Final = {
    2: (FAST_STROBE, False),
    3: (SLOW_STROBE, False),
    _HURTS_AND_STROBES: (FAST_STROBE, False),
    12: (SLOW_STROBE, True),
    13: (FAST_STROBE, True),
}


def start_sector(world: World, sector: Sector) -> None:
    """P_SpawnSpecials."""
    special = sector.special
    if special in _STROBES:
        dark_tics, in_step = _STROBES[special]
        Strobe(sector, dark_tics, in_step).start(world)
    elif special == 1:
        Blink(sector).start(world)
    elif special == 8:
        Glow(sector).start(world)
    elif special == 17:
        Fire(sector).start(world)
    elif special == 10:
        doors.close_later(world, sector)
    elif special == 14:
        doors.open_later(world, sector)
    else:
        if special == _SECRET:
            world.total_secrets += 1
        return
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
        raise VanillaAbortError("unknown-sector", f"sector {sector.number} has special {special}")
    world.log.reach(f"sector:{special}")
    if special == _SECRET:
        player.secrets += 1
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
