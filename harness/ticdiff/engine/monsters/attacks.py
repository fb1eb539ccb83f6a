"""The attacks of the ordinary monsters, and what they do as they die."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.combat.hitscan import BULLET_RANGE, spawn_puff
from ticdiff.engine.combat.missiles import climb_rate, launch_at, send_off
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_180, ANGLE_270, Angle, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, halve, mul, wrap
from ticdiff.engine.core.sound_checks import VARIED_DEATH_SOUNDS
from ticdiff.engine.state.thing import OUTLINE, POSITION, SIZE, TYPE, VITALS, Thing, or_blank

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_HOMING_TURN: Final = 0x0C000000
FAN: Final = ANGLE_90 // 8
"""The angle between a mancubus's fireballs (FATSPREAD)."""
_CHARGE_SPEED: Final = 20 * UNIT
_MAX_LOST_SOULS: Final = 21


def face_target(world: World, monster: Thing) -> Thing | None:
    """Turn to the target, if there is one. A blurred target is faced badly (A_FaceTarget)."""
    target = monster.target
    if target is not None:
        monster.flags &= ~flags.AMBUSH
        monster.angle = monster.angle_to(world.follow(target, POSITION | VITALS, monster))
        if target.flags & flags.SHADOW:
            monster.angle = turn(monster.angle + (world.rng.spread("A_FaceTarget") << 21))
    return target


def fire_bullets(world: World, monster: Thing, count: i64) -> None:
    caller = monster.state.action
    if face_target(world, monster) is None:
        return
    ahead = monster.angle
    slope = world.hitscan.aim(monster, ahead, BULLET_RANGE)
    for _ in range(count):
        angle = ahead + (world.rng.spread(caller) << 20)
        world.hitscan.shoot(monster, angle, BULLET_RANGE, slope, 3 * world.rng.roll(5, caller))


def keep_firing(world: World, monster: Thing, persistence: i64) -> None:
    target = face_target(world, monster)
    if world.rng.draw(monster.state.action) < persistence:
        return
    if (
        target is None
        or target.health <= 0
        or not world.sight.sees(monster, world.follow(target, OUTLINE, monster))
    ):
        world.set_state(monster, monster.info.see_state)


def attack(
    world: World, monster: Thing, sides: i64, factor: i64, shot: int | None, turns: bool = True
) -> None:
    """Strike for `factor` times a roll of a die if the target is in reach, or else fire `shot`."""
    action = monster.state.action
    target = face_target(world, monster) if turns else monster.target
    if target is None:
        return
    reads = OUTLINE | TYPE | VITALS
    if sides and world.rules.in_melee_range(world, monster, world.follow(target, reads, monster)):
        hurt(world, target, monster, monster, factor * world.rng.roll(sides, action))
    elif shot is not None:
        launch_at(world, shot, monster, target)


def revenant_attack(world: World, monster: Thing) -> None:
    if (target := face_target(world, monster)) is None:
        return
    monster.z += 16 * UNIT
    missile = launch_at(world, kinds.REVENANT_SHOT, monster, target)
    monster.z -= 16 * UNIT
    missile.x = wrap(missile.x + missile.momx)
    missile.y = wrap(missile.y + missile.momy)
    missile.tracer = monster.target


def home_in(world: World, missile: Thing) -> None:
    """A revenant's missile trails smoke and steers, but only if it acts on every fourth tic.

    The clock is the whole game's, not the level's, so pauses decide which missiles home.
    """
    if (world.session.tics - world.session.base_tic) & 3:
        return
    spawn_puff(world, missile.x, missile.y, missile.z)
    smoke = world.spawn(kinds.SMOKE, missile.x - missile.momx, missile.y - missile.momy, missile.z)
    smoke.momz = UNIT
    smoke.hasten(world.rng.draw("A_Tracer") & 3)
    prey = missile.tracer
    if prey is None or world.follow(prey, VITALS, missile).health <= 0:
        return
    world.follow(prey, POSITION, missile)
    speed = missile.info.speed
    send_off(missile, _turned_towards(missile.angle, missile.angle_to(prey)), speed)
    climb = climb_rate(prey.z + 40 * UNIT - missile.z, missile.distance_to(prey), speed)
    missile.momz += -(UNIT // 8) if climb < missile.momz else UNIT // 8


def _turned_towards(angle: Angle, bearing: Angle) -> Angle:
    left = turn(bearing - angle)
    if left > ANGLE_180:
        return bearing if turn(-left) <= _HOMING_TURN else angle - _HOMING_TURN
    return bearing if left < _HOMING_TURN else angle + _HOMING_TURN


def mancubus_volley(world: World, monster: Thing, swing: i64, first: i64, second: i64) -> None:
    """Two fireballs, each launched at the target and then bent aside."""
    target = or_blank(world, face_target(world, monster))
    monster.angle = turn(monster.angle + swing)
    for bend in (first, second):
        missile = launch_at(world, kinds.MANCUBUS_SHOT, monster, target)
        if bend:
            send_off(missile, missile.angle + bend, missile.info.speed)


def charge(world: World, soul: Thing) -> None:
    if (target := face_target(world, soul)) is None:
        return
    world.rules.start_sound(soul.info.attack_sound)
    world.follow(target, SIZE, soul)
    soul.flags |= flags.CHARGING
    send_off(soul, soul.angle, _CHARGE_SPEED)
    rise = target.z + (target.height >> 1) - soul.z
    soul.momz = climb_rate(rise, soul.distance_to(target), _CHARGE_SPEED)


def has_too_many_souls(world: World) -> bool:
    souls = [thing for thing in world.things() if thing.kind == kinds.LOST_SOUL]
    if len(souls) >= _MAX_LOST_SOULS:
        world.log.reach("rare:soul-limit")
    return len(souls) >= _MAX_LOST_SOULS


def place_for_soul(world: World, monster: Thing, angle: Angle) -> tuple[Fixed, Fixed]:
    radii = monster.info.radius + world.definitions.things[kinds.LOST_SOUL].radius
    away = 4 * UNIT + halve(wrap(3 * radii))
    return wrap(monster.x + mul(away, cosine(angle))), wrap(monster.y + mul(away, sine(angle)))


def spit_soul(world: World, monster: Thing, angle: Angle) -> None:
    """A_PainShootSkull. No wall is looked for between the two, so souls appear beyond them."""
    if has_too_many_souls(world):
        return
    x, y = place_for_soul(world, monster, angle)
    soul = world.spawn(kinds.LOST_SOUL, x, y, monster.z + 8 * UNIT)
    if world.collision.try_move(soul, soul.x, soul.y):
        soul.target = monster.target
        charge(world, soul)
    else:
        hurt(world, soul, monster, monster, 10000)


def pain_elemental_attack(world: World, monster: Thing) -> None:
    if face_target(world, monster) is not None:
        world.rules.spit_soul(world, monster, monster.angle)


def pain_elemental_burst(world: World, monster: Thing) -> None:
    fall(world, monster)
    for aside in (ANGLE_90, ANGLE_180, ANGLE_270):
        world.rules.spit_soul(world, monster, monster.angle + aside)


def scream(world: World, monster: Thing) -> None:
    if monster.info.death_sound in VARIED_DEATH_SOUNDS:
        world.rng.draw("A_Scream")
    world.rules.start_sound_if_any(monster.info.death_sound)


def pain_sound(world: World, monster: Thing) -> None:
    world.rules.start_sound_if_any(monster.info.pain_sound)


def fall(world: World, monster: Thing) -> None:
    monster.flags &= ~flags.SOLID


def blow_up(world: World, thing: Thing) -> None:
    world.blasts.explode(thing, thing.target, 128)
