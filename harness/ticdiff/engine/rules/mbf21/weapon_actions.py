"""MBF21's code pointers for weapons. Each takes its arguments from the state."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.missiles import launch_ahead
from ticdiff.engine.combat.weapon_actions import CHANGE_SPEED, lower, strike
from ticdiff.engine.combat.weapon_states import WEAPON_BOTTOM, set_psprite, weapon_in_hand
from ticdiff.engine.core import states, weapons
from ticdiff.engine.core.definitions import State
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.rules.actions import WeaponActions
from ticdiff.engine.rules.mbf.actions import known_kind
from ticdiff.engine.rules.mbf21.arguments import adjust_launch, fire_volley, roll_damage
from ticdiff.engine.state.player import ATTACK_BUTTON, DEAD, Player, Psprite

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _state_of(psprite: Psprite) -> State:
    assert psprite.state is not None
    return psprite.state


def _projectile(world: World, player: Player, psprite: Psprite) -> None:
    """It homes in on what the aim has found."""
    state = _state_of(psprite)
    if state.args[0]:
        missile = launch_ahead(world, known_kind(world, state.args[0] - 1), player.body)
        if missile is None:
            world.log.reach("rare:blocked-at-muzzle")
        else:
            adjust_launch(missile, player.body, state)
            missile.tracer = world.hitscan.target


def _bullet_attack(world: World, player: Player, psprite: Psprite) -> None:
    world.hitscan.aim_bullets(player.body)
    fire_volley(world, player.body, _state_of(psprite), world.hitscan.bullet_slope)


def _melee_attack(world: World, player: Player, psprite: Psprite) -> None:
    base, sides, berserk, _, reach = _state_of(psprite).args[:5]
    body, caller = player.body, "A_WeaponMeleeAttack"
    damage = roll_damage(world, caller, base, sides)
    if player.strength:
        damage = wrap(damage * berserk) >> 16
    if victim := strike(world, body, reach or body.info.melee_range, damage, caller):
        body.angle = body.angle_to(victim)


def _sound(world: World, player: Player, psprite: Psprite) -> None:
    pass


def _alert(world: World, player: Player, psprite: Psprite) -> None:
    world.make_noise(player.body)


def _jump(world: World, player: Player, psprite: Psprite) -> None:
    state, odds = _state_of(psprite).args[:2]
    if world.rng.draw("A_WeaponJump") < odds:
        set_psprite(world, player, psprite, state)


def _consume_ammo(world: World, player: Player, psprite: Psprite) -> None:
    weapon = weapon_in_hand(world, player)
    spend_what_there_is(
        world, player, weapon.ammo, _state_of(psprite).args[0] or weapon.ammo_per_shot
    )


def spend_what_there_is(world: World, player: Player, ammo: i64, rounds: i64) -> None:
    if ammo != weapons.NO_AMMO:
        world.memory.spend(player, ammo, min(rounds, world.memory.rounds_left(player, ammo)))


def has_rounds(world: World, player: Player, rounds: i64) -> bool:
    """With 0, those of one shot."""
    weapon = weapon_in_hand(world, player)
    if weapon.ammo == weapons.NO_AMMO:
        return True
    return world.memory.rounds_left(player, weapon.ammo) >= (rounds or weapon.ammo_per_shot)


def _check_ammo(world: World, player: Player, psprite: Psprite) -> None:
    state, rounds = _state_of(psprite).args[:2]
    if not has_rounds(world, player, rounds):
        set_psprite(world, player, psprite, state)


def _refire_to(world: World, player: Player, psprite: Psprite) -> None:
    state, is_free = _state_of(psprite).args[:2]
    goes_on = player.buttons & ATTACK_BUTTON and player.pending_weapon == weapons.NO_CHANGE
    if goes_on and player.health and (is_free or has_rounds(world, player, 0)):
        set_psprite(world, player, psprite, state)


def _gun_flash_to(world: World, player: Player, psprite: Psprite) -> None:
    state, keeps_pose = _state_of(psprite).args[:2]
    if not keeps_pose:
        world.set_state(player.body, states.PLAYER_FIRE)
    set_psprite(world, player, player.flash, state)


def lower_to_known_weapon(world: World, player: Player, psprite: Psprite) -> None:
    """A_Lower. With no change pending, the same weapon comes up again."""
    has_sunk = psprite.y + CHANGE_SPEED >= WEAPON_BOTTOM and player.state != DEAD
    if has_sunk and player.health and player.pending_weapon == weapons.NO_CHANGE:
        player.pending_weapon = player.ready_weapon
    lower(world, player, psprite)


MBF21_WEAPON_ACTIONS: Final[WeaponActions] = {
    "A_WeaponProjectile": _projectile,
    "A_WeaponBulletAttack": _bullet_attack,
    "A_WeaponMeleeAttack": _melee_attack,
    "A_WeaponSound": _sound,
    "A_WeaponAlert": _alert,
    "A_WeaponJump": _jump,
    "A_ConsumeAmmo": _consume_ammo,
    "A_CheckAmmo": _check_ammo,
    "A_RefireTo": _refire_to,
    "A_GunFlashTo": _gun_flash_to,
}
