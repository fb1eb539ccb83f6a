"""MBF21's rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.combat.weapon_states import weapon_in_hand
from ticdiff.engine.core import flags, weapons
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.physics.collision import TELEFRAG
from ticdiff.engine.rules.boom.blockmap import BoomBlockmap
from ticdiff.engine.rules.boom.specials.sector_types import DAMAGE_SHIFT, LIGHT_BITS
from ticdiff.engine.rules.mbf.prboom import PrBoomRules
from ticdiff.engine.rules.mbf21.thing_actions import MBF21_THING_ACTIONS
from ticdiff.engine.rules.mbf21.weapon_actions import (
    MBF21_WEAPON_ACTIONS,
    has_rounds,
    lower_to_known_weapon,
    spend_what_there_is,
)
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.boom_options import BoomOptions

if TYPE_CHECKING:
    from ticdiff.engine.session import Session
    from ticdiff.engine.world import World


KILLS_PLAYERS: Final = 0x1000
KILLS_MONSTERS: Final = 0x2000

_LINE_FLAGS: Final = 0x3FFF
_RESERVED_LINE_FLAG: Final = 0x800
"""Editors that set this bit set all the high ones."""
_VANILLA_LINE_FLAGS: Final = 0x1FF


def _is_earthbound_monster(thing: Thing) -> bool:
    return thing.flags & (flags.SHOOTABLE | flags.FLOAT) == flags.SHOOTABLE and thing.player is None


@final
class Mbf21Rules(PrBoomRules):
    def __init__(self, options: BoomOptions) -> None:
        super().__init__(options)
        self.add_actions(MBF21_THING_ACTIONS, MBF21_WEAPON_ACTIONS)
        self.weapon_actions["A_Lower"] = lower_to_known_weapon

    def new_blockmap(self, world: World) -> Blockmap:
        lump = world.level.geometry.blockmap
        if not lump.is_rebuilt:
            world.session.lists_start_with_zeros = lump.starts_with_zeros
        return BoomBlockmap(world)

    def archive_game(self, archive: Archive, session: Session) -> None:
        super().archive_game(archive, session)
        session.lists_start_with_zeros = archive.flag(session.lists_start_with_zeros)

    def line_flags(self, line: Line) -> i64:
        is_garbage = self.comp.comp_reservedlineflag and line.flags & _RESERVED_LINE_FLAG
        return line.flags & (_VANILLA_LINE_FLAGS if is_garbage else _LINE_FLAGS)

    def feel_sector(self, world: World, thing: Thing) -> None:
        is_deadly = thing.sector.special & KILLS_MONSTERS and thing.z == thing.floor_z
        if is_deadly and _is_earthbound_monster(thing):
            world.log.reach("sector-bit:kills-monsters", thing)
            hurt(world, thing, None, None, TELEFRAG)

    def may_rest(self, world: World, thing: Thing) -> bool:
        is_at_risk = world.boom.special_bits & KILLS_MONSTERS and _is_earthbound_monster(thing)
        return not is_at_risk and super().may_rest(world, thing)

    def feel_floor(self, world: World, player: Player, sector: Sector) -> None:
        """The field for damage then says who is spared, or which exit is taken."""
        if sector.special <= LIGHT_BITS or not sector.special & KILLS_PLAYERS:
            super().feel_floor(world, player, sector)
            return
        world.log.reach("sector-bit:kills-players")
        manner = sector.special >> DAMAGE_SHIFT & 3
        if manner >= 2:
            for each in world.players:
                hurt(world, each.body, None, None, TELEFRAG)
            world.exit(manner == 3)
        elif manner == 1 or not (player.invulnerability or player.radiation_suit):
            hurt(world, player.body, None, None, TELEFRAG)

    def check_ammo(self, world: World, player: Player) -> bool:
        world.log.step("P_CheckAmmo")
        return has_rounds(world, player, 0)

    def spend(self, world: World, player: Player, ammo: i64, rounds: i64) -> None:
        weapon = weapon_in_hand(world, player)
        rounds = weapon.ammo_per_shot if weapon.spends_per_shot else rounds
        spend_what_there_is(world, player, ammo, rounds)

    def melee_reach(self, body: Thing) -> Fixed:
        return body.info.melee_range

    def rearm(self, world: World, player: Player, ammo: i64, had: i64) -> None:
        """From a weak weapon, change to the last that the new rounds have made usable."""
        held = weapon_in_hand(world, player)
        if not held.flags & weapons.SWITCH_FROM or held.ammo == ammo:
            return
        for number in range(i64(weapons.SUPER_SHOTGUN), player.ready_weapon, -1):
            weapon = world.definitions.weapons[number]
            is_usable = weapon.ammo == ammo and had < weapon.ammo_per_shot <= player.ammo[ammo]
            if is_usable and player.owns(number) and not weapon.flags & weapons.NO_SWITCH_TO:
                player.pending_weapon = number
                return
