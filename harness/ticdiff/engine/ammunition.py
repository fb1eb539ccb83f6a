"""A weapon's ammunition. A patch can give it a type past the table: another field of the player."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.fixed import wrap
from ticdiff.engine.log import WildMemoryError
from ticdiff.engine.player import Player

_CHEATS: Final = 10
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
"""By their places in 64-bit Chocolate Doom. Pointers lie in the gaps."""


def _field(ammo: i64) -> str:
    if ammo not in _FIELDS_AFTER_AMMO:
        raise WildMemoryError("ammo-overrun", f"a weapon uses ammunition of type {ammo}")
    return _FIELDS_AFTER_AMMO[ammo]


def rounds_left(player: Player, ammo: i64) -> i64:
    if 0 <= ammo < len(player.ammo):
        return player.ammo[ammo]
    return 0 if ammo == _CHEATS else int(getattr(player, _field(ammo)))


def spend(player: Player, ammo: i64, rounds: i64) -> None:
    """DecreaseAmmo."""
    left = wrap(rounds_left(player, ammo) - rounds)
    if 0 <= ammo < len(player.ammo):
        player.ammo[ammo] = left
    else:
        setattr(player, _field(ammo), left)
