"""Boom's sector specials: vanilla's in the low five bits, and a field or a flag in each above."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import EXIT_SECTOR, hurt
from ticdiff.engine.core import recorder
from ticdiff.engine.rules.boom.specials.doors import close_in_time, open_in_time
from ticdiff.engine.specials.sector_types import STARTERS
from ticdiff.engine.state.boom_fields import HAS_FRICTION, HAS_PUSHERS, IS_SECRET
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player

if TYPE_CHECKING:
    from ticdiff.engine.world import World


LIGHT_BITS: Final = 31
DAMAGE_SHIFT: Final = 5
SECTOR_BITS: Final = {
    3 << DAMAGE_SHIFT: "damage",
    IS_SECRET: "secret",
    HAS_FRICTION: "friction",
    HAS_PUSHERS: "pushers",
}

_HURTS_AND_STROBES: Final = 4
_SECRET: Final = 9
_DOORS: Final = {10: close_in_time, 14: open_in_time}
_DAMAGE_BY_FIELD: Final = (0, 5, 10, 20)
_DAMAGE_BY_TYPE: Final = {7: 5, 5: 10, 16: 20, _HURTS_AND_STROBES: 20}
_WORST_DAMAGE: Final = 20


def start_boom_sector(world: World, sector: Sector) -> None:
    """P_SpawnSpecials."""
    special = sector.special
    low = special & LIGHT_BITS
    secrets = i64(special & IS_SECRET != 0) + i64(low == _SECRET and special <= LIGHT_BITS)
    if secrets:
        world.total_secrets += secrets
        sector.boom.traits |= IS_SECRET
    for bits, name in SECTOR_BITS.items():
        if special & bits:
            world.log.reach(f"sector-bit:{name}", sector)
    if low not in STARTERS:
        return
    world.log.reach(f"sector:{low}", sector)
    if low in _DOORS:
        _DOORS[low](world, sector)
        sector.special = 0
    else:
        STARTERS[low](world, sector)
    if low == _HURTS_AND_STROBES:
        sector.special |= 3 << DAMAGE_SHIFT


def burn(world: World, player: Player, damage: i64) -> None:
    is_exposed = not player.radiation_suit
    if not is_exposed and damage == _WORST_DAMAGE:
        is_exposed = world.rng.draw("P_PlayerInSpecialSector") < 5
    if damage and is_exposed and world.time & 31 == 0:
        hurt(world, player.body, None, None, damage)


def feel_floor(world: World, player: Player, sector: Sector) -> None:
    """P_PlayerInSpecialSector, but for the secret bit. An unknown special does nothing."""
    special = sector.special
    if special > LIGHT_BITS:
        burn(world, player, _DAMAGE_BY_FIELD[special >> DAMAGE_SHIFT & 3])
    elif special in _DAMAGE_BY_TYPE:
        world.log.reach(f"sector:{special}")
        burn(world, player, _DAMAGE_BY_TYPE[special])
    elif special == _SECRET:
        world.log.reach(f"sector:{special}")
        find_secret(world, player, sector)
    elif special == EXIT_SECTOR:
        world.log.reach(f"sector:{special}")
        if world.time & 31 == 0:
            hurt(world, player.body, None, None, _WORST_DAMAGE)
        if player.health <= 10:
            world.exit()


def find_secret(world: World, player: Player, sector: Sector) -> None:
    player.secrets += 1
    world.log.record(recorder.SECRET, player, sector, player.secrets)
    sector.boom.traits &= ~IS_SECRET
    sector.special &= ~IS_SECRET
    if sector.special <= LIGHT_BITS:
        sector.special = 0
