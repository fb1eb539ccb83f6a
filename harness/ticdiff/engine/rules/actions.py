"""The action of each state, by its C name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from ticdiff.engine.combat import weapons
from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.dos.misplaced_actions import thing_action_on_weapon, weapon_action_on_thing
from ticdiff.engine.monsters import arch_vile, attacks, bosses, chase
from ticdiff.engine.monsters import targeting as senses
from ticdiff.engine.state.player import Overlay, Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

# Actions that differ only in a sound share a function.
# Those that only make a fixed one are absent.
_THING_ACTIONS: Final[dict[str, Callable[[World, Thing], None]]] = {
    "A_Look": senses.look,
    "A_Chase": chase.chase,
    "A_Hoof": chase.chase,
    "A_Metal": chase.chase,
    "A_BabyMetal": chase.chase,
    "A_FaceTarget": attacks.face_target,
    "A_SkelWhoosh": attacks.face_target,
    "A_FatRaise": attacks.face_target,
    "A_PosAttack": attacks.zombieman_attack,
    "A_SPosAttack": attacks.shotgun_attack,
    "A_CPosAttack": attacks.chaingun_attack,
    "A_CPosRefire": attacks.chaingun_refire,
    "A_SpidRefire": attacks.spider_refire,
    "A_TroopAttack": attacks.imp_attack,
    "A_SargAttack": attacks.demon_attack,
    "A_HeadAttack": attacks.cacodemon_attack,
    "A_BruisAttack": attacks.baron_attack,
    "A_BspiAttack": attacks.arachnotron_attack,
    "A_CyberAttack": attacks.cyberdemon_attack,
    "A_SkelFist": attacks.revenant_punch,
    "A_SkelMissile": attacks.revenant_attack,
    "A_Tracer": attacks.home_in,
    "A_FatAttack1": attacks.mancubus_left,
    "A_FatAttack2": attacks.mancubus_right,
    "A_FatAttack3": attacks.mancubus_centre,
    "A_SkullAttack": attacks.charge,
    "A_PainAttack": attacks.pain_elemental_attack,
    "A_PainDie": attacks.pain_elemental_burst,
    "A_Scream": attacks.scream,
    "A_Pain": attacks.cry_out,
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
    "A_BFGSpray": weapons.bfg_spray,
}
_WEAPON_ACTIONS: Final[dict[str, Callable[[World, Player, Overlay], None]]] = {
    "A_WeaponReady": weapons.ready,
    "A_ReFire": weapons.refire,
    "A_CloseShotgun2": weapons.refire,
    "A_CheckReload": weapons.check_reload,
    "A_Lower": weapons.lower,
    "A_Raise": weapons.lift,
    "A_Light0": weapons.light_off,
    "A_Light1": weapons.light_dim,
    "A_Light2": weapons.light_bright,
    "A_GunFlash": weapons.gun_flash,
    "A_Punch": weapons.punch,
    "A_Saw": weapons.saw,
    "A_FirePistol": weapons.fire_pistol,
    "A_FireCGun": weapons.fire_chaingun,
    "A_FireShotgun": weapons.fire_shotgun,
    "A_FireShotgun2": weapons.fire_super_shotgun,
    "A_FireMissile": weapons.fire_rocket,
    "A_FirePlasma": weapons.fire_plasma,
    "A_FireBFG": weapons.fire_bfg,
}


def bind_actions(definitions: Definitions) -> None:
    """Give each state its function. A patch can put either kind where the other belongs."""
    for state in definitions.states:
        name = state.action_name = "A_" + state.action
        if name in _THING_ACTIONS:
            state.thing_action = _THING_ACTIONS[name]
            state.weapon_action = thing_action_on_weapon
        elif name in _WEAPON_ACTIONS:
            state.thing_action = weapon_action_on_thing
            state.weapon_action = _WEAPON_ACTIONS[name]
