"""A weapon's ammunition. A patch can give it a type past the table: another field of the player.

The places are those of 64-bit Chocolate Doom, in words from the start of the table.
"""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.state.player import Player

_FIELDS_AFTER_AMMO: Final = {
    8: "attack_down",
    9: "use_down",
    11: "refire",
    12: "kills",
    13: "items",
    14: "secrets",
    18: "damage_count",
    19: "bonus_count",
    22: "extra_light",
}
_WEAPON_FIELDS: Final = {28: "tics", 29: "x", 30: "y"}
_FLASH_FIELDS: Final = {34: "tics", 35: "x", 36: "y"}
_ALWAYS_ZERO: Final = (10, 15, 24, 25, 31, 37, 39)
"""The cheats, the unused colour map, and padding."""
_ATTACKER: Final = (20, 21)
_FIXED_COLOUR_MAP: Final = 23


def _field(player: Player, ammo: i64) -> tuple[object, str]:
    if ammo in _FIELDS_AFTER_AMMO:
        return player, _FIELDS_AFTER_AMMO[ammo]
    if ammo in _WEAPON_FIELDS:
        return player.weapon, _WEAPON_FIELDS[ammo]
    if ammo in _FLASH_FIELDS:
        return player.flash, _FLASH_FIELDS[ammo]
    raise WildMemoryError("ammo-overrun", f"a weapon uses ammunition of type {ammo}")


def _is_zero(player: Player, ammo: i64) -> bool:
    """Whether a word that the engine does not keep is known to be 0."""
    if ammo in _ATTACKER:
        return player.attacker is None
    if ammo == _FIXED_COLOUR_MAP:
        return not (player.invulnerability or player.light_amp)
    return ammo in _ALWAYS_ZERO


def rounds_left(player: Player, ammo: i64) -> i64:
    if 0 <= ammo < len(player.ammo):
        return player.ammo[ammo]
    if _is_zero(player, ammo):
        return 0
    owner, name = _field(player, ammo)
    return int(getattr(owner, name))


def spend(player: Player, ammo: i64, rounds: i64) -> None:
    """DecreaseAmmo."""
    left = wrap(rounds_left(player, ammo) - rounds)
    if 0 <= ammo < len(player.ammo):
        player.ammo[ammo] = left
    else:
        owner, name = _field(player, ammo)
        setattr(owner, name, left)
