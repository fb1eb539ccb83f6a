"""The function behind the name of each state's action."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final, TypeAlias

from ticdiff.engine.combat import weapon_actions
from ticdiff.engine.core import kinds
from ticdiff.engine.monsters import arch_vile, attacks, bosses, chase, targeting
from ticdiff.engine.monsters.attacks import FAN, attack
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

ThingActions: TypeAlias = dict[str, Callable[["World", Thing], object]]
WeaponActions: TypeAlias = dict[str, Callable[["World", Player, Psprite], None]]

# Actions that differ only in a sound share a function.
# Those that only make a fixed one are absent.
_THING_ACTIONS: Final[ThingActions] = {
    "A_Look": targeting.look,
    "A_Chase": chase.chase,
    "A_Hoof": chase.chase,
    "A_Metal": chase.chase,
    "A_BabyMetal": chase.chase,
    "A_FaceTarget": attacks.face_target,
    "A_SkelWhoosh": attacks.face_target,
    "A_FatRaise": attacks.face_target,
    "A_PosAttack": partial(attacks.fire_bullets, count=1),
    "A_SPosAttack": partial(attacks.fire_bullets, count=3),
    "A_CPosAttack": partial(attacks.fire_bullets, count=1),
    "A_CPosRefire": partial(attacks.keep_firing, persistence=40),
    "A_SpidRefire": partial(attacks.keep_firing, persistence=10),
    "A_TroopAttack": partial(attack, sides=8, factor=3, shot=kinds.IMP_SHOT),
    "A_SargAttack": partial(attack, sides=10, factor=4, shot=None),
    "A_HeadAttack": partial(attack, sides=6, factor=10, shot=kinds.CACODEMON_SHOT),
    "A_BruisAttack": partial(attack, sides=8, factor=10, shot=kinds.BARON_SHOT, turns=False),
    "A_BspiAttack": partial(attack, sides=0, factor=0, shot=kinds.ARACHNOTRON_SHOT),
    "A_CyberAttack": partial(attack, sides=0, factor=0, shot=kinds.ROCKET),
    "A_SkelFist": partial(attack, sides=10, factor=6, shot=None),
    "A_SkelMissile": attacks.revenant_attack,
    "A_Tracer": attacks.home_in,
    "A_FatAttack1": partial(attacks.mancubus_volley, swing=FAN, first=0, second=FAN),
    "A_FatAttack2": partial(attacks.mancubus_volley, swing=-FAN, first=0, second=-2 * FAN),
    "A_FatAttack3": partial(attacks.mancubus_volley, swing=0, first=-FAN // 2, second=FAN // 2),
    "A_SkullAttack": attacks.charge,
    "A_PainAttack": attacks.pain_elemental_attack,
    "A_PainDie": attacks.pain_elemental_burst,
    "A_Scream": attacks.scream,
    "A_Pain": attacks.pain_sound,
    "A_Fall": attacks.fall,
    "A_Explode": attacks.blow_up,
    "A_VileChase": arch_vile.chase_or_raise,
    "A_VileTarget": arch_vile.light_fire,
    "A_VileAttack": arch_vile.blast,
    "A_Fire": arch_vile.follow_victim,
    "A_StartFire": arch_vile.follow_victim,
    "A_FireCrackle": arch_vile.follow_victim,
    "A_BossDeath": bosses.boss_death,
    "A_KeenDie": bosses.keen_death,
    "A_BrainAwake": bosses.wake_icon,
    "A_BrainSpit": bosses.spit_cube,
    "A_SpawnFly": bosses.fly_cube,
    "A_SpawnSound": bosses.fly_cube,
    "A_BrainScream": bosses.brain_scream,
    "A_BrainExplode": bosses.brain_explode,
    "A_BrainDie": bosses.brain_die,
    "A_BFGSpray": weapon_actions.bfg_spray,
}
_WEAPON_ACTIONS: Final[WeaponActions] = {
    "A_WeaponReady": weapon_actions.ready,
    "A_ReFire": weapon_actions.refire,
    "A_CloseShotgun2": weapon_actions.refire,
    "A_CheckReload": weapon_actions.check_reload,
    "A_Lower": weapon_actions.lower,
    "A_Raise": weapon_actions.bring_up,
    "A_Light0": partial(weapon_actions.set_light, level=0),
    "A_Light1": partial(weapon_actions.set_light, level=1),
    "A_Light2": partial(weapon_actions.set_light, level=2),
    "A_GunFlash": weapon_actions.gun_flash,
    "A_Punch": weapon_actions.punch,
    "A_Saw": weapon_actions.saw,
    "A_FirePistol": weapon_actions.fire_pistol,
    "A_FireCGun": weapon_actions.fire_chaingun,
    "A_FireShotgun": weapon_actions.fire_shotgun,
    "A_FireShotgun2": weapon_actions.fire_super_shotgun,
    "A_FireMissile": weapon_actions.fire_rocket,
    "A_FirePlasma": weapon_actions.fire_plasma,
    "A_FireBFG": weapon_actions.fire_bfg,
}


def for_things(own: ThingActions, others: WeaponActions) -> ThingActions:
    """A patch can put either kind of action where the other belongs."""
    return own | dict.fromkeys(others, lambda world, thing: world.memory.run_on_thing(thing))


def for_weapons(own: WeaponActions, others: ThingActions) -> WeaponActions:
    return own | dict.fromkeys(
        others, lambda world, player, psprite: world.memory.run_on_weapon(player, psprite)
    )


THING_ACTIONS: Final = for_things(_THING_ACTIONS, _WEAPON_ACTIONS)
WEAPON_ACTIONS: Final = for_weapons(_WEAPON_ACTIONS, _THING_ACTIONS)
