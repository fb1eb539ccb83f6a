"""A player's tic: the ticcmd turns, thrusts, uses and changes weapon."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import ray_from
from ticdiff.engine.combat.weapon_states import run_psprites
from ticdiff.engine.core import flags, states, weapons
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_180, FINE_SHIFT, Angle, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, halve, mul, wrap
from ticdiff.engine.specials.triggers import use_line
from ticdiff.engine.state.player import (
    ALIVE,
    CHANGE_BUTTON,
    DEAD,
    REBORN,
    SPECIAL_BUTTON,
    USE_BUTTON,
    VIEW_HEIGHT,
    Player,
)
from ticdiff.engine.state.thing import POSITION, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

THRUST: Final = 2048
"""The momentum that one step of a ticcmd's movement adds."""

USE_RANGE: Final = 64 * UNIT
MAX_BOB: Final = 16 * UNIT
_BOB_RATE: Final = 8192 // 20
_DEAD_VIEW_HEIGHT: Final = 6 * UNIT
_DEAD_TURN: Final = ANGLE_90 // 18
_CHAINSAW_PULL: Final = 100


def run_player(world: World, player: Player) -> None:
    """P_PlayerThink. The body moves later, with the other things."""
    body = player.body
    body.flags &= ~flags.NO_CLIP
    if body.flags & flags.JUST_ATTACKED:
        body.flags &= ~flags.JUST_ATTACKED
        player.forward = _CHAINSAW_PULL
        player.side = player.turn = 0
    if player.state == DEAD:
        _lie_dead(world, player, body)
        return
    if body.reaction_time:
        body.reaction_time -= 1
    else:
        world.rules.steer(world, player, body)
    world.rules.place_view(world, player, body)
    world.rules.stand_in_sector(world, player, body)
    if player.buttons & SPECIAL_BUTTON:
        player.buttons = 0
    if player.buttons & CHANGE_BUTTON:
        world.rules.choose_weapon(world, player)
    using = player.buttons & USE_BUTTON != 0
    if using and not player.use_down:
        world.rules.use(world, body)
    player.use_down = (player.use_down or i64(1)) if using else i64(0)
    run_psprites(world, player)
    _run_timers(player, body)


def thrust(body: Thing, angle: Angle, amount: i64) -> None:
    """P_Thrust."""
    body.momx = wrap(body.momx + mul(amount * THRUST, cosine(angle)))
    body.momy = wrap(body.momy + mul(amount * THRUST, sine(angle)))


def steer(world: World, player: Player, body: Thing) -> None:
    """P_MovePlayer."""
    if player.turn:
        world.log.step("turning")
    body.angle = turn(body.angle + (player.turn << 16))
    world.session.on_ground = body.z <= body.floor_z
    if world.session.on_ground:
        if player.forward or player.side:
            world.log.step("P_Thrust")
        if player.side:
            world.log.step("strafing")
        momx, momy = body.momx, body.momy
        world.rules.accelerate(body, player.forward, world.rules.side_move(player.side))
        world.listener.steered(body, body.momx - momx, body.momy - momy)
    if (player.forward or player.side) and body.state.number == states.PLAYER_STAND:
        world.set_state(body, states.PLAYER_RUN)


def place_view(world: World, player: Player, body: Thing) -> None:
    """P_CalcHeight. The bob also sways the weapon, and so delays changing it."""
    speed_squared = wrap(mul(body.momx, body.momx) + mul(body.momy, body.momy))
    player.bob = min(speed_squared >> 2, MAX_BOB)
    if not world.session.on_ground:
        player.view_z = wrap(body.z + player.view_height)
        return
    bob_view(world, player, body)


def place_view_in_air(player: Player, body: Thing) -> None:
    """As Boom has it: at the full height, and under the ceiling."""
    player.view_z = min(wrap(body.z + VIEW_HEIGHT), wrap(body.ceiling_z - 4 * UNIT))


def bob_view(world: World, player: Player, body: Thing) -> None:
    if player.state == ALIVE:
        _straighten_up(player)
    sway = mul(halve(player.bob), sine(_BOB_RATE * world.time << FINE_SHIFT))
    player.view_z = min(wrap(body.z + player.view_height + sway), wrap(body.ceiling_z - 4 * UNIT))


def _straighten_up(player: Player) -> None:
    """Recover from a step or a landing, faster and faster."""
    height = wrap(player.view_height + player.view_height_delta)
    delta: Fixed = player.view_height_delta
    if height > VIEW_HEIGHT:
        height = VIEW_HEIGHT
        delta = 0
    elif height < VIEW_HEIGHT // 2:
        height = VIEW_HEIGHT // 2
        delta = max(delta, 1)
    player.view_height = height
    # 0 means that the recovery is over, so a delta that passes through it must skip it.
    player.view_height_delta = (delta + UNIT // 4 or 1) if delta else 0


def _lie_dead(world: World, player: Player, body: Thing) -> None:
    """Sink, turn to the killer, and wait for use (P_DeathThink)."""
    world.log.step("P_DeathThink")
    run_psprites(world, player)
    player.view_height = max(player.view_height - UNIT, _DEAD_VIEW_HEIGHT)
    player.view_height_delta = 0
    world.session.on_ground = body.z <= body.floor_z
    world.rules.place_view(world, player, body)
    killer = player.attacker
    if killer is not None and killer.removed:
        world.log.step("rare:freed-attacker", killer)
    at_rest = (
        killer is None or killer is body or _turn_to(body, world.follow(killer, POSITION, body))
    )
    if at_rest and player.damage_count:
        player.damage_count -= 1
    # The special bit is not looked at, so the code for saving the game works as use.
    if player.buttons & USE_BUTTON:
        if player.buttons & SPECIAL_BUTTON:
            world.log.reach("rare:save-while-dead")
        player.state = REBORN


def _turn_to(body: Thing, killer: Thing) -> bool:
    bearing = body.angle_to(killer)
    left = turn(bearing - body.angle)
    if left < _DEAD_TURN or left > turn(-_DEAD_TURN):
        body.angle = bearing
        return True
    body.angle = turn(body.angle + (_DEAD_TURN if left < ANGLE_180 else -_DEAD_TURN))
    return False


def choose_weapon(world: World, player: Player, weapon: i64) -> None:
    """Two keys stand for two weapons each, and prefer the stronger."""
    world.log.step("changing weapon")
    ready = player.ready_weapon
    if weapon == weapons.FIST:
        if player.owns(weapons.CHAINSAW) and not (ready == weapons.CHAINSAW and player.strength):
            weapon = weapons.CHAINSAW
    elif weapon == weapons.SHOTGUN:
        has_both = world.options.commercial and player.owns(weapons.SUPER_SHOTGUN)
        if has_both and ready != weapons.SUPER_SHOTGUN:
            weapon = weapons.SUPER_SHOTGUN
    elif world.options.shareware and (weapon == weapons.PLASMA_RIFLE or weapon == weapons.BFG):
        return
    if weapon != ready and player.owns(weapon):
        player.pending_weapon = weapon


def use(world: World, body: Thing) -> None:
    """Work the first special line ahead, unless a closed one comes first (P_UseLines)."""
    world.log.step("P_UseLines")
    for crossing in ray_from(world, body, body.angle, USE_RANGE).crossings(False):
        line = crossing.line
        assert line is not None
        if line.special:
            if not line.side_of(body.x, body.y):
                use_line(world, line, body)
            return
        world.opening.measure(line)
        if world.opening.size <= 0:
            return


def _count_down(tics: i64) -> i64:
    return tics - 1 if tics else i64(0)


def _run_timers(player: Player, body: Thing) -> None:
    if player.strength:
        player.strength += 1
    if player.invisibility == 1:
        body.flags &= ~flags.SHADOW
    player.invisibility = _count_down(player.invisibility)
    player.invulnerability = _count_down(player.invulnerability)
    player.light_amp = _count_down(player.light_amp)
    player.radiation_suit = _count_down(player.radiation_suit)
    player.damage_count = _count_down(player.damage_count)
    player.bonus_count = _count_down(player.bonus_count)
