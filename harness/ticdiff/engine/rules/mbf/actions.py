"""MBF's code pointers. A state's two spare numbers are their arguments."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.combat.missiles import launch_at, leave_muzzle
from ticdiff.engine.combat.weapon_actions import spend
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.angles import (
    ANGLE_90,
    ANGLE_180,
    FINE_SHIFT,
    FINE_TANGENT,
    Angle,
    cosine,
    sine,
    turn,
)
from ticdiff.engine.core.definitions import State
from ticdiff.engine.core.fixed import UNIT, mul, rough_distance, wrap, wrap_short
from ticdiff.engine.monsters.attacks import blow_up, face_target
from ticdiff.engine.rules.actions import ThingActions, WeaponActions
from ticdiff.engine.rules.boom.compatibility import MBF, MBF21
from ticdiff.engine.rules.boom.controls import push
from ticdiff.engine.rules.boom.specials.triggers import line_of_nowhere, press_line, walk_over
from ticdiff.engine.rules.mbf.targeting import would_hit_friend
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_OLD_BFG_SPEED: Final = 25
_OLD_BFG_RECOIL: Final = 20 * 512


def known_kind(world: World, kind: i64) -> i64:
    if not 0 <= kind < len(world.definitions.things):
        raise WildMemoryError("unknown-thing", f"type {kind} is beyond the table")
    return kind


def _keeps_firing(world: World, monster: Thing, persistence: i64) -> bool:
    """The chaingunner's test for a friend is in the other branch from the mastermind's."""
    action = monster.state.action
    target = face_target(world, monster)
    if would_hit_friend(world, monster):
        return False
    is_friend = target is not None and monster.flags & target.flags & flags.FRIEND != 0
    is_chaingunner = action == "A_CPosRefire"
    if world.rng.draw(action) < persistence:
        return not (is_friend and is_chaingunner)
    if target is None or target.health <= 0 or (is_friend and not is_chaingunner):
        return False
    return world.sight.sees(monster, target)


def _refire(world: World, monster: Thing, persistence: i64) -> None:
    if not _keeps_firing(world, monster, persistence):
        world.set_state(monster, monster.info.see_state)


def _die(world: World, thing: Thing) -> None:
    hurt(world, thing, None, None, thing.health)


def _detonate(world: World, thing: Thing) -> None:
    world.blasts.explode(thing, thing.target, thing.info.damage)


def _mushroom(world: World, thing: Thing) -> None:
    """An explosion, and a cloud of fireballs that fall back."""
    level, state = world.boom.comp.level, thing.state
    has_arguments = level in (MBF, MBF21)
    steepness = (state.psprite_x if has_arguments else i64(0)) or 4 * UNIT
    pace = (state.psprite_y if has_arguments else i64(0)) or UNIT // 2
    reach = thing.info.damage
    blow_up(world, thing)
    for across in range(-reach, reach + 1, 8):
        for up in range(-reach, reach + 1, 8):
            mark = thing.copy()
            mark.x, mark.y = wrap(mark.x + (across << 16)), wrap(mark.y + (up << 16))
            mark.z = wrap(mark.z + rough_distance(across, up) * steepness)
            ball = launch_at(world, kinds.MANCUBUS_SHOT, thing, mark)
            ball.momx, ball.momy = mul(ball.momx, pace), mul(ball.momy, pace)
            ball.momz = mul(ball.momz, pace)
            ball.flags &= ~flags.NO_GRAVITY


def _spawn(world: World, thing: Thing) -> None:
    state = thing.state
    if state.psprite_x:
        kind = known_kind(world, state.psprite_x - 1)
        spawned = world.spawn(kind, thing.x, thing.y, thing.z + (state.psprite_y << 16))
        if world.boom.comp.comp_friendlyspawn:
            world.boom.sides.take_side(spawned, thing)


def _angle_in(state: State) -> Angle:
    """Degrees are taken as unsigned, so a negative number is 256 degrees further round."""
    degrees = state.psprite_x & 0xFFFFFFFF
    return turn((int(degrees) << 32) // 360 & 0xFFFFFFFF)


def _turn(world: World, thing: Thing) -> None:
    thing.angle = turn(thing.angle + _angle_in(thing.state))


def _face(world: World, thing: Thing) -> None:
    thing.angle = _angle_in(thing.state)


def _scratch(world: World, monster: Thing) -> None:
    target = face_target(world, monster)
    if target is not None and world.rules.in_melee_range(world, monster, target):
        hurt(world, target, monster, monster, monster.state.psprite_x)


def _play_sound(world: World, thing: Thing) -> None:
    pass


def _random_jump(world: World, thing: Thing) -> None:
    if world.rng.draw("A_RandomJump") < thing.state.psprite_y:
        world.set_state(thing, thing.state.psprite_x)


def _line_effect(world: World, thing: Thing) -> None:
    """Use or cross a line as a player would. One that works once is spent for the whole state."""
    state, spent, player = thing.state, world.session.spent_line_effects, thing.player
    special = wrap_short(spent.get(state.number, state.psprite_x))
    # With no special, the thing is left pointing at a player that no longer exists.
    if not special:
        world.log.undefined("stale-player", f"a {thing.info.name} sets off a line that is spent")
        return
    line = line_of_nowhere(world, special, wrap_short(state.psprite_y))
    thing.player = Player(0)
    thing.player.health = 100
    if not press_line(world, line, thing, False):
        walk_over(world, line, thing, False, False)
    thing.player = player
    if line.special != special:
        spent[state.number] = line.special


def _beta_skull_attack(world: World, soul: Thing) -> None:
    target = soul.target
    if target is not None and target.kind != kinds.LOST_SOUL:
        face_target(world, soul)
        hurt(world, target, soul, soul, world.rng.roll(8, "A_BetaSkullAttack") * soul.info.damage)


def _stop(world: World, thing: Thing) -> None:
    thing.stop()


def _fire_old_bfg(world: World, player: Player, psprite: Psprite) -> None:
    """One green and one red ball, unaimed."""
    body = player.body
    if world.boom.comp.weapon_recoil and not body.flags & flags.NO_CLIP:
        push(body, body.angle + ANGLE_180, _OLD_BFG_RECOIL)
    spend(world, player, 1)
    player.extra_light = 2
    for kind in (kinds.OLD_PLASMA, kinds.OLD_PLASMA + 1):
        angle = body.angle + ((world.rng.draw("A_FireOldBFG") & 127) - 64) * (ANGLE_90 // 768)
        pitch = ANGLE_90 + ((world.rng.draw("A_FireOldBFG") & 127) - 64) * (ANGLE_90 // 640)
        ball = world.spawn(kind, body.x, body.y, body.z + 62 * UNIT - player.weapon.y)
        ball.target, ball.angle = body, turn(angle)
        ball.momx, ball.momy = cosine(angle) * _OLD_BFG_SPEED, sine(angle) * _OLD_BFG_SPEED
        ball.momz = FINE_TANGENT[pitch >> FINE_SHIFT] * _OLD_BFG_SPEED
        leave_muzzle(world, ball)


MBF_REFIRING: Final[ThingActions] = {
    "A_CPosRefire": partial(_refire, persistence=40),
    "A_SpidRefire": partial(_refire, persistence=10),
}
MBF_THING_ACTIONS: Final[ThingActions] = {
    "A_Die": _die,
    "A_Detonate": _detonate,
    "A_Mushroom": _mushroom,
    "A_Spawn": _spawn,
    "A_Turn": _turn,
    "A_Face": _face,
    "A_Scratch": _scratch,
    "A_PlaySound": _play_sound,
    "A_RandomJump": _random_jump,
    "A_LineEffect": _line_effect,
    "A_BetaSkullAttack": _beta_skull_attack,
    "A_Stop": _stop,
}
MBF_WEAPON_ACTIONS: Final[WeaponActions] = {"A_FireOldBFG": _fire_old_bfg}
