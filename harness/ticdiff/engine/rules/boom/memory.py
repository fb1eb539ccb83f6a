"""What dsda-doom does where vanilla leaves an array. Most of its arrays grow as needed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import states, weapons
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.definitions import WeaponInfo
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing, blank_thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_SHELL_LIMIT: Final = weapons.AMMO_TYPES + weapons.SHELLS
"""Where, among a player's ammunition, a weapon that has none finds its rounds."""


@final
class BoomMemory(Memory):
    def __init__(self, world: World) -> None:
        self._world: Final = world

    def _place(self, ammo: i64) -> i64:
        if ammo == weapons.NO_AMMO:
            return _SHELL_LIMIT
        if not 0 <= ammo < weapons.AMMO_TYPES:
            raise WildMemoryError("ammo-overrun", f"a weapon has ammunition of type {ammo}")
        return ammo

    def rounds_left(self, player: Player, ammo: i64) -> i64:
        return player.ammo[self._place(ammo)]

    def spend(self, player: Player, ammo: i64, rounds: i64) -> None:
        player.ammo[self._place(ammo)] = wrap(self.rounds_left(player, ammo) - rounds)

    def give_past_ammo(self, player: Player) -> bool:
        raise WildMemoryError("ammo-overrun", "ammunition of type 4 is picked up")

    def weapon_past_table(self) -> WeaponInfo:
        """The table is padded with weapons that have no states."""
        weapon = WeaponInfo("none", weapons.BULLETS, states.NONE, states.NONE)
        weapon.ready_state = weapon.lower_state = weapon.attack_state = states.NONE
        return weapon

    def missing_vile(self) -> Thing:
        return blank_thing(self._world)

    def run_on_weapon(self, player: Player, psprite: Psprite) -> None:
        raise WildMemoryError("misplaced-action", "a weapon runs an action that is for things")

    def run_on_thing(self, thing: Thing) -> None:
        raise WildMemoryError("misplaced-action", f"a {thing.info.name} runs a weapon's action")
