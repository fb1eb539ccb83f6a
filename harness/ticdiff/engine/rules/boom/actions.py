"""The actions that Boom replaces."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from ticdiff.engine.monsters.attacks import FAN
from ticdiff.engine.rules.actions import ThingActions
from ticdiff.engine.rules.boom.arch_vile import vile_chase
from ticdiff.engine.rules.boom.attacks import volley_at_target
from ticdiff.engine.rules.boom.bosses import (
    flagged_boss_death,
    fly_to_hatch,
    last_keen_death,
    spit_at_next_target,
)
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def boom_look(world: World, monster: Thing) -> None:
    world.boom.targeting.look(monster)


def boom_chase(world: World, monster: Thing) -> None:
    world.boom.chase.chase(monster)


def _nothing(world: World, thing: Thing) -> None:
    pass


BOOM_ACTIONS: Final[ThingActions] = {
    "A_Look": boom_look,
    "A_Chase": boom_chase,
    "A_Hoof": boom_chase,
    "A_Metal": boom_chase,
    "A_BabyMetal": boom_chase,
    "A_VileChase": vile_chase,
    "A_FatAttack1": partial(volley_at_target, swing=FAN, first=0, second=FAN),
    "A_FatAttack2": partial(volley_at_target, swing=-FAN, first=0, second=-2 * FAN),
    "A_FatAttack3": partial(volley_at_target, swing=0, first=-FAN // 2, second=FAN // 2),
    "A_BossDeath": flagged_boss_death,
    "A_KeenDie": last_keen_death,
    "A_BrainAwake": _nothing,
    "A_BrainSpit": spit_at_next_target,
    "A_SpawnFly": fly_to_hatch,
    "A_SpawnSound": fly_to_hatch,
}
