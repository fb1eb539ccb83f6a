"""Who a hurt thing turns on and remembers, and who is credited with a kill."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ticdiff.engine.combat.damage import turn_on
from ticdiff.engine.combat.weapon_states import weapon_in_hand
from ticdiff.engine.core import flags, flags2, weapons
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def is_thrustless(world: World, source: Thing | None) -> bool:
    player = None if source is None else source.player
    return player is not None and weapon_in_hand(world, player).flags & weapons.NO_THRUST != 0


def flinches(world: World, victim: Thing) -> bool:
    is_in_pain = world.rng.draw_for(victim, "P_DamageMobj", 1) < victim.info.pain_chance
    return is_in_pain and not victim.flags & flags.CHARGING


def is_provoked(victim: Thing, source: Thing) -> bool:
    if source is victim or source.boom.flags2 & flags2.DAMAGE_IGNORED:
        return False
    group = victim.info.infighting_group
    if group and group == source.info.infighting_group:
        return False
    return victim.threshold == 0 or victim.boom.flags2 & flags2.NO_THRESHOLD != 0


def react_and_remember(world: World, victim: Thing, source: Thing | None) -> None:
    """A monster that is drawn into a fight keeps in mind the player it was after."""
    if flinches(world, victim):
        victim.flags |= flags.JUST_HIT
        world.set_state(victim, victim.info.pain_state)
    victim.reaction_time = 0
    if source is not None and is_provoked(victim, source):
        enemy = victim.boom.last_enemy
        if enemy is None or enemy.health <= 0 or enemy.player is None:
            victim.boom.last_enemy = victim.target
        turn_on(world, victim, source)


def is_unclaimed_in_coop(world: World, victim: Thing, source: Thing | None) -> bool:
    """Whether a monster has died in co-op, and by no player's hand."""
    is_coop = world.options.netgame and not world.options.deathmatch
    is_unclaimed = source is None or source.player is None
    return is_coop and is_unclaimed and victim.flags & flags.COUNT_KILL != 0


def last_player_fought(victim: Thing) -> Player | None:
    enemy = victim.boom.last_enemy
    return enemy.player if enemy is not None and enemy.health > 0 else None
