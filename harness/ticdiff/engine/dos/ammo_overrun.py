"""A weapon's ammunition. A patch can give it a type past the table: another field of the player.

The fields are laid out as in 64-bit Chocolate Doom, one for each word from the table's start.
"""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.core.log import Log
from ticdiff.engine.core.weapons import AMMO_TYPES
from ticdiff.engine.state.player import Player

_WORDS: Final = """
    ammo ammo ammo ammo maxammo maxammo maxammo maxammo attack_down use_down 0 refire
    kills items secrets 0 ? ? damage_count bonus_count attacker attacker extra_light fixedcolormap
    0 0 ? ? weapon.tics weapon.x weapon.y 0 ? ? flash.tics flash.x flash.y 0 ? 0
""".split()  # noqa: SIM905
"""The cheats, the unused colour map and padding are 0. The engine does not keep those with a ?."""
_NOT_KEPT: Final = ("0", "?", "attacker", "fixedcolormap")


def _word(ammo: i64) -> str:
    return _WORDS[ammo] if 0 <= ammo < len(_WORDS) else "?"


def _field(player: Player, ammo: i64) -> tuple[object, str]:
    owner, _, name = _word(ammo).rpartition(".")
    if name in _NOT_KEPT:
        raise WildMemoryError("ammo-overrun", f"a weapon uses ammunition of type {ammo}")
    return getattr(player, owner) if owner else player, name


def _is_zero(player: Player, word: str) -> bool:
    """Whether a word that the engine does not keep is known to be 0."""
    if word == "fixedcolormap":
        return not (player.invulnerability or player.light_amp)
    return word == "0" or (word == "attacker" and player.attacker is None)


def rounds_left(player: Player, ammo: i64) -> i64:
    if 0 <= ammo < len(player.ammo):
        return player.ammo[ammo]
    if _is_zero(player, _word(ammo)):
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


def give_past_the_table(log: Log, player: Player) -> bool:
    """Vanilla's check lets type 4 through: the limit of bullets, itself limited by `attackdown`."""
    if player.ammo[AMMO_TYPES] == player.attack_down:
        return False
    detail = "the size of a clip of type 4 is read from beyond the table"
    log.undefined("ammo-overrun", detail, (f"player {player.number}",))
    player.ammo[AMMO_TYPES] = player.attack_down
    return True
