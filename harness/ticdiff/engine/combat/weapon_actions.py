"""The actions of the weapons' states."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat import weapon_states
from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.combat.hitscan import AIM_RANGE, BULLET_RANGE
from ticdiff.engine.combat.missiles import launch_ahead
from ticdiff.engine.combat.weapon_states import lower_weapon, set_psprite, weapon_in_hand
from ticdiff.engine.core import flags, kinds, recorder, states, weapons
from ticdiff.engine.core.angles import ANGLE_45, ANGLE_90, ANGLE_180, FINE_SHIFT, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, mul, wrap
from ticdiff.engine.state.player import ATTACK_BUTTON, DEAD, Player, Psprite
from ticdiff.engine.state.thing import POSITION, SIZE, Thing, or_blank

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_WEAPON_TOP: Final = 32 * UNIT
CHANGE_SPEED: Final = 6 * UNIT
_SAW_TURN: Final = ANGLE_90 // 20
_SAW_OVERSHOOT: Final = ANGLE_90 // 21
_BFG_RAYS: Final = 40


def _best_loaded(world: World, player: Player) -> i64:
    """The weapon to fall back on. The super shotgun and the BFG ask for one round too many."""
    world.log.step("out of ammunition")
    ammo = player.ammo
    has_cell_weapons = not world.options.shareware
    for weapon, usable in (
        (weapons.PLASMA_RIFLE, has_cell_weapons and ammo[weapons.CELLS] != 0),
        (weapons.SUPER_SHOTGUN, world.options.commercial and ammo[weapons.SHELLS] > 2),
        (weapons.CHAINGUN, ammo[weapons.BULLETS] != 0),
        (weapons.SHOTGUN, ammo[weapons.SHELLS] != 0),
        (weapons.PISTOL, ammo[weapons.BULLETS] != 0),
        (weapons.CHAINSAW, True),
        (weapons.LAUNCHER, ammo[weapons.ROCKETS] != 0),
        (weapons.BFG, has_cell_weapons and ammo[weapons.CELLS] > 40),
    ):
        if usable and player.owns(weapon):
            return weapon
    return weapons.FIST


def _ammo_in_use(world: World, player: Player) -> i64:
    ammo = weapon_in_hand(world, player).ammo
    if ammo != weapons.NO_AMMO and not 0 <= ammo < weapons.AMMO_TYPES:
        world.log.step("using ammunition past the table")
    return ammo


def has_ammo(world: World, player: Player) -> bool:
    """Whether there is enough for a shot."""
    world.log.step("P_CheckAmmo")
    ammo = _ammo_in_use(world, player)
    needed: i64 = 1
    if player.ready_weapon == weapons.BFG:
        needed = world.definitions.bfg_cells
    elif player.ready_weapon == weapons.SUPER_SHOTGUN:
        needed = 2
    return ammo == weapons.NO_AMMO or world.memory.rounds_left(player, ammo) >= needed


def check_ammo(world: World, player: Player) -> bool:
    """The same, but if there is not, start changing weapon (P_CheckAmmo)."""
    if has_ammo(world, player):
        return True
    player.pending_weapon = _best_loaded(world, player)
    lower_weapon(world, player)
    return False


def _pull_trigger(world: World, player: Player) -> None:
    """P_FireWeapon."""
    if world.rules.check_ammo(world, player):
        weapon = weapon_in_hand(world, player)
        world.log.reach("weapon:" + weapon.name)
        world.log.record(recorder.FIRE, player, None, player.ready_weapon, weapon.name)
        world.set_state(player.body, states.PLAYER_AIM)
        set_psprite(world, player, player.weapon, weapon.attack_state)
        if world.rules.is_heard(weapon):
            world.make_noise(player.body)


def ready(world: World, player: Player, psprite: Psprite) -> None:
    """Change weapon, fire, or sway."""
    body = player.body
    if body.state.number == states.PLAYER_AIM or body.state.number == states.PLAYER_FIRE:
        world.set_state(body, states.PLAYER_STAND)
    if player.pending_weapon != weapons.NO_CHANGE or player.health == 0:
        lower_weapon(world, player)
        return
    dangerous = world.rules.is_dangerous(world, player)
    if not player.buttons & ATTACK_BUTTON:
        player.attack_down = 0
    elif not (player.attack_down and dangerous):
        player.attack_down = 1
        _pull_trigger(world, player)
        return
    phase = 128 * world.time << FINE_SHIFT
    psprite.x = UNIT + mul(player.bob, cosine(phase))
    psprite.y = _WEAPON_TOP + mul(player.bob, sine(phase & (ANGLE_180 - 1)))


def refire(world: World, player: Player, psprite: Psprite) -> None:
    keeps_weapon = player.pending_weapon == weapons.NO_CHANGE
    if player.buttons & ATTACK_BUTTON and keeps_weapon and player.health:
        player.refire += 1
        _pull_trigger(world, player)
    else:
        player.refire = 0
        world.rules.check_ammo(world, player)


def check_reload(world: World, player: Player, psprite: Psprite) -> None:
    world.rules.check_ammo(world, player)


def lower(world: World, player: Player, psprite: Psprite) -> None:
    psprite.y += CHANGE_SPEED
    if psprite.y < weapon_states.WEAPON_BOTTOM:
        return
    if player.state == DEAD:
        psprite.y = weapon_states.WEAPON_BOTTOM
    elif player.health == 0:
        world.log.reach("rare:zombie-player")
        set_psprite(world, player, player.weapon, states.NONE)
    else:
        player.ready_weapon = player.pending_weapon
        weapon_states.raise_weapon(world, player)


def bring_up(world: World, player: Player, psprite: Psprite) -> None:
    psprite.y -= CHANGE_SPEED
    if psprite.y <= _WEAPON_TOP:
        psprite.y = _WEAPON_TOP
        set_psprite(world, player, player.weapon, weapon_in_hand(world, player).ready_state)


def set_light(world: World, player: Player, psprite: Psprite, level: i64) -> None:
    player.extra_light = level


def _flash(world: World, player: Player, frame: i64) -> None:
    set_psprite(world, player, player.flash, weapon_in_hand(world, player).flash_state + frame)
    world.rules.recoil(world, player)


def gun_flash(world: World, player: Player, psprite: Psprite) -> None:
    world.set_state(player.body, states.PLAYER_FIRE)
    _flash(world, player, 0)


def spend(world: World, player: Player, rounds: i64) -> None:
    world.rules.spend(world, player, _ammo_in_use(world, player), rounds)


def strike(world: World, body: Thing, reach: Fixed, damage: i64, caller: str) -> Thing | None:
    angle = body.angle + (world.rng.spread(caller, 1) << 18)
    slope = world.hitscan.aim_at_enemy(body, angle, reach)
    world.hitscan.shoot(body, angle, reach, slope, damage)
    return world.hitscan.target


def punch(world: World, player: Player, psprite: Psprite) -> None:
    damage = world.rng.roll(10, "A_Punch") * (20 if player.strength else 2)
    victim = strike(world, player.body, world.rules.melee_reach(player.body), damage, "A_Punch")
    if victim is not None:
        player.body.angle = player.body.angle_to(victim)


def saw(world: World, player: Player, psprite: Psprite) -> None:
    body = player.body
    # The extra 1/65536 of reach makes the puffs spark.
    reach = world.rules.melee_reach(body) + 1
    victim = strike(world, body, reach, 2 * world.rng.roll(10, "A_Saw"), "A_Saw")
    if victim is None:
        return
    # The view is thrown from side to side of the victim.
    bearing = body.angle_to(victim)
    left = turn(bearing - body.angle)
    if left > ANGLE_180:
        far = wrap(left) < -_SAW_TURN
        body.angle = turn(bearing + _SAW_OVERSHOOT if far else body.angle - _SAW_TURN)
    else:
        body.angle = turn(bearing - _SAW_OVERSHOOT if left > _SAW_TURN else body.angle + _SAW_TURN)
    body.flags |= flags.JUST_ATTACKED


def _open_fire(world: World, player: Player, rounds: i64, flash_frame: i64) -> None:
    """What all guns do before their bullets fly, the aim included."""
    world.set_state(player.body, states.PLAYER_FIRE)
    spend(world, player, rounds)
    _flash(world, player, flash_frame)
    world.hitscan.aim_bullets(player.body)


def _bullet(world: World, body: Thing, accurate: bool) -> None:
    world.log.step("P_GunShot")
    damage = 5 * world.rng.roll(3, "P_GunShot")
    angle = body.angle if accurate else body.angle + (world.rng.spread("P_GunShot", 1) << 18)
    world.hitscan.shoot(body, angle, BULLET_RANGE, world.hitscan.bullet_slope, damage)


def fire_pistol(world: World, player: Player, psprite: Psprite) -> None:
    _open_fire(world, player, 1, 0)
    _bullet(world, player.body, player.refire == 0)


def fire_chaingun(world: World, player: Player, psprite: Psprite) -> None:
    if world.memory.rounds_left(player, _ammo_in_use(world, player)) and psprite.state is not None:
        _open_fire(world, player, 1, psprite.state.number - states.CHAINGUN_FIRE)
        _bullet(world, player.body, player.refire == 0)


def fire_shotgun(world: World, player: Player, psprite: Psprite) -> None:
    _open_fire(world, player, 1, 0)
    for _ in range(7):
        _bullet(world, player.body, False)


def fire_super_shotgun(world: World, player: Player, psprite: Psprite) -> None:
    _open_fire(world, player, 2, 0)
    body = player.body
    for _ in range(20):
        damage = 5 * world.rng.roll(3, "A_FireShotgun2")
        angle = body.angle + (world.rng.spread("A_FireShotgun2") << 19)
        slope = world.hitscan.bullet_slope + (world.rng.spread("A_FireShotgun2") << 5)
        world.hitscan.shoot(body, angle, BULLET_RANGE, slope, damage)


def fire_rocket(world: World, player: Player, psprite: Psprite) -> None:
    spend(world, player, 1)
    launch_ahead(world, kinds.ROCKET, player.body)


def fire_plasma(world: World, player: Player, psprite: Psprite) -> None:
    spend(world, player, 1)
    _flash(world, player, world.rng.draw("A_FirePlasma") & 1)
    launch_ahead(world, kinds.PLASMA, player.body)


def fire_bfg(world: World, player: Player, psprite: Psprite) -> None:
    spend(world, player, world.definitions.bfg_cells)
    launch_ahead(world, kinds.BFG_BALL, player.body)


def bfg_spray(world: World, ball: Thing) -> None:
    """A fan of rays in the ball's direction, from wherever the player is by now."""
    for ray in range(i64(_BFG_RAYS)):
        angle = ball.angle - ANGLE_45 + ANGLE_90 // _BFG_RAYS * ray
        shooter = or_blank(world, ball.target)
        if shooter.garbage & (POSITION | SIZE):
            # The rays start from anywhere, and so can hurt anyone.
            world.log.undefined("overwritten-thing", f"a freed {shooter.info.name} sprays")
        world.hitscan.aim_at_enemy(shooter, angle, AIM_RANGE)
        victim = world.hitscan.target
        if victim is not None:
            world.spawn(kinds.BFG_FLASH, victim.x, victim.y, victim.z + (victim.height >> 2))
            damage = sum([world.rng.roll(8, "A_BFGSpray") for _ in range(15)])
            hurt(world, victim, ball.target, ball.target, damage)
