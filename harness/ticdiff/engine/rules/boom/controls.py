"""A player's tic, where Boom changes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import ray_from
from ticdiff.engine.core import flags, states, weapons
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_180, Angle, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, mul, wrap
from ticdiff.engine.players.controls import USE_RANGE, bob_view, place_view_in_air
from ticdiff.engine.rules.boom.specials.triggers import press_line
from ticdiff.engine.state.boom_fields import NORMAL_THRUST
from ticdiff.engine.state.player import DEAD, Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_PASSES_USE: Final = 0x200
_RECOIL: Final = (10, 10, 30, 10, 100, 20, 100, 0, 80)
_AIR_CONTROL: Final = UNIT >> 8


def push(body: Thing, angle: Angle, amount: Fixed) -> None:
    body.momx = wrap(body.momx + mul(amount, cosine(angle)))
    body.momy = wrap(body.momy + mul(amount, sine(angle)))


def face_and_find_ground(world: World, player: Player, body: Thing) -> bool:
    if player.turn:
        world.log.step("turning")
    body.angle = turn(body.angle + (player.turn << 16))
    world.session.on_ground = body.z <= body.floor_z
    return world.session.on_ground


def run(world: World, player: Player, body: Thing, thrust: i64) -> None:
    if player.forward or player.side:
        world.log.step("P_Thrust")
    momx, momy = body.momx, body.momy
    push(body, body.angle, player.forward * thrust)
    push(body, body.angle - ANGLE_90, player.side * thrust)
    world.listener.steered(body, body.momx - momx, body.momy - momy)


def thrust_in_air(world: World, body: Thing) -> i64:
    """dsda-doom's own demos can allow a little."""
    has_control = world.boom.comp.air_control
    return mul(world.boom.motion.footing(body)[1], _AIR_CONTROL) if has_control else i64(0)


def start_legs(world: World, body: Thing) -> None:
    if body.state.number == states.PLAYER_STAND:
        world.set_state(body, states.PLAYER_RUN)


def sway(world: World, player: Player, body: Thing, dx: Fixed, dy: Fixed, most: Fixed) -> None:
    """P_CalcHeight, for a bob that follows some momentum."""
    killer = player.attacker
    if player.state == DEAD and killer is not None and killer.removed:
        # A thing is freed when nothing points to it, but this pointer is not counted.
        world.numbering.undefined(
            "overwritten-thing", f"a player faces a freed {killer.info.name}", [body]
        )
    bobs = world.boom.comp.player_bobbing
    player.bob = min(wrap(mul(dx, dx) + mul(dy, dy)) >> 2, most) if bobs else i64(0)
    if world.session.on_ground:
        bob_view(world, player, body)
    else:
        place_view_in_air(player, body)


def take_weapon(world: World, player: Player) -> None:
    """The ticcmd names any of the nine weapons. Choosing between two is left to the recording."""
    world.log.step("changing weapon")
    weapon = player.buttons >> 3 & 15
    if weapon > weapons.SUPER_SHOTGUN:
        # These read the player's ammunition as whether the weapon is owned.
        index = weapon - weapons.SUPER_SHOTGUN - 1
        if index >= weapons.AMMO_TYPES + 2 or (index < weapons.AMMO_TYPES and player.ammo[index]):
            raise WildMemoryError("unknown-weapon", f"a player changes to weapon {weapon}")
    is_barred = world.options.shareware and weapon in (weapons.PLASMA_RIFLE, weapons.BFG)
    if weapon != player.ready_weapon and player.owns(weapon) and not is_barred:
        player.pending_weapon = weapon


def kick_back(world: World, player: Player) -> None:
    body = player.body
    if world.boom.comp.weapon_recoil and not body.flags & flags.NO_CLIP:
        push(body, body.angle + ANGLE_180, NORMAL_THRUST * _RECOIL[player.ready_weapon])


def use_ahead(world: World, body: Thing) -> None:
    """P_UseLines. A line can let the press go on to those behind it."""
    world.log.step("P_UseLines")
    for crossing in ray_from(world, body, body.angle, USE_RANGE).crossings(False):
        line = crossing.line
        assert line is not None
        if line.special:
            if not line.side_of(body.x, body.y):
                press_line(world, line, body, False)
            if not line.flags & _PASSES_USE:
                return
        else:
            world.opening.measure(line)
            if world.opening.size <= 0:
                return
