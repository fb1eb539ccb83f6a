"""How one of MBF's things answers a blow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ticdiff.engine.combat.damage import turn_on
from ticdiff.engine.core import flags
from ticdiff.engine.rules.boom.damage import flinches, is_provoked
from ticdiff.engine.rules.mbf.targeting import are_opposed, is_badly_hurt
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def react_by_side(world: World, victim: Thing, source: Thing | None) -> None:
    if victim.player is not None:
        # This is whom the player's friends come to help against.
        victim.target = source
    if is_badly_hurt(victim):
        world.boom.sides.put_first(victim)
    has_flinched = flinches(world, victim)
    if has_flinched:
        world.set_state(victim, victim.info.pain_state)
    victim.reaction_time = 0
    minds_allies = world.boom.comp.monster_infighting
    if source and is_provoked(victim, source) and (minds_allies or are_opposed(victim, source)):
        _remember_enemy(victim, source)
        turn_on(world, victim, source)
    target = victim.target
    is_with_friend = target is not None and victim.flags & target.flags & flags.FRIEND != 0
    if has_flinched and (target is source or not is_with_friend):
        victim.flags |= flags.JUST_HIT


def _remember_enemy(victim: Thing, source: Thing) -> None:
    enemy = victim.boom.last_enemy
    is_ally = enemy is not None and not are_opposed(victim, enemy)
    if enemy is None or enemy.health <= 0 or (is_ally and victim.target is not source):
        victim.boom.last_enemy = victim.target
