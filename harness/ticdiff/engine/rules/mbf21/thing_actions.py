"""MBF21's code pointers for things. Each takes its arguments from the state."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.combat.hitscan import BULLET_RANGE
from ticdiff.engine.combat.missiles import launch_at
from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import Angle, cosine, sine, turn
from ticdiff.engine.core.fixed import Fixed, mul, wrap
from ticdiff.engine.monsters.attacks import face_target
from ticdiff.engine.monsters.targeting import spread_noise
from ticdiff.engine.rules.actions import ThingActions
from ticdiff.engine.rules.boom.arch_vile import heal_or_chase
from ticdiff.engine.rules.mbf.actions import known_kind
from ticdiff.engine.rules.mbf21.arguments import (
    adjust_launch,
    fire_volley,
    roll_damage,
    span_of,
    turn_of,
)
from ticdiff.engine.rules.mbf21.seeking import find_tracer, is_in_view, seek_tracer
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_LINK_FLAGS: Final = flags.NO_BLOCKMAP | flags.NO_SECTOR
_FLIES: Final = flags.MISSILE | flags.BOUNCES


def _turned(ahead: Fixed, left: Fixed, angle: Angle) -> tuple[Fixed, Fixed]:
    x = wrap(mul(ahead, cosine(angle)) - mul(left, sine(angle)))
    return x, wrap(mul(ahead, sine(angle)) + mul(left, cosine(angle)))


def _spawn_object(world: World, thing: Thing) -> None:
    """A missile that a missile spawns has the same owner and prey."""
    kind, degrees, ahead, left, above, forwards, leftwards, upwards = thing.state.args
    if not kind:
        return
    angle = turn(thing.angle + turn_of(degrees))
    dx, dy = _turned(ahead, left, angle)
    new = world.spawn(known_kind(world, kind - 1), thing.x + dx, thing.y + dy, thing.z + above)
    new.angle, new.momz = angle, upwards
    new.momx, new.momy = _turned(forwards, leftwards, angle)
    if new.info.flags & _FLIES and thing.info.flags & _FLIES:
        new.target, new.tracer = thing.target, thing.tracer
    elif new.info.flags & _FLIES:
        new.target, new.tracer = thing, thing.target


def _projectile(world: World, monster: Thing) -> None:
    state, target = monster.state, monster.target
    if target is not None and state.args[0]:
        face_target(world, monster)
        missile = launch_at(world, known_kind(world, state.args[0] - 1), monster, target)
        adjust_launch(missile, monster, state)
        missile.tracer = monster.target


def _bullet_attack(world: World, monster: Thing) -> None:
    if face_target(world, monster) is not None:
        slope = world.hitscan.aim(monster, monster.angle, BULLET_RANGE)
        fire_volley(world, monster, monster.state, slope)


def _melee_attack(world: World, monster: Thing) -> None:
    base, sides, _, reach = monster.state.args[:4]
    target = face_target(world, monster)
    if target and world.boom.targeting.reaches(monster, target, reach or monster.info.melee_range):
        damage = roll_damage(world, "A_MonsterMeleeAttack", base, sides)
        hurt(world, target, monster, monster, damage)


def _radius_damage(world: World, thing: Thing) -> None:
    damage, distance = thing.state.args[:2]
    world.boom.blasts.explode_within(thing, thing.target, damage, distance)


def _noise_alert(world: World, thing: Thing) -> None:
    if thing.target is not None:
        spread_noise(world, thing.sector, thing.target)


def _heal_chase(world: World, healer: Thing) -> None:
    heal_or_chase(world, healer, healer.info.radius, healer.state.args[0])


def _clear_tracer(world: World, thing: Thing) -> None:
    thing.tracer = None


def _jump_if(condition: Callable[[World, Thing, i64], bool]) -> Callable[[World, Thing], None]:
    """The first argument is the state, and the second goes to the condition."""

    def jump(world: World, thing: Thing) -> None:
        if condition(world, thing, thing.state.args[1]):
            world.set_state(thing, thing.state.args[0])

    return jump


def _has_in_sight(world: World, thing: Thing, other: Thing | None, field: Fixed) -> bool:
    if other is None or not is_in_view(thing, other, span_of(field)):
        return False
    return world.sight.sees(thing, other)


def _is_closer(thing: Thing, other: Thing | None, distance: Fixed) -> bool:
    return other is not None and thing.distance_to(other) < distance


def _has_flags(world: World, thing: Thing, first: i64) -> bool:
    first &= 0xFFFFFFFF
    second = thing.state.args[2]
    return thing.flags & first == first and thing.boom.flags2 & second == second


def _change_flags(world: World, thing: Thing, are_set: bool) -> None:
    """A thing whose flags for being linked change is linked anew."""
    first, second = thing.state.args[0] & 0xFFFFFFFF, thing.state.args[1]
    changed = thing.flags | first if are_set else thing.flags & ~first
    relinks = (changed ^ thing.flags) & _LINK_FLAGS != 0
    if relinks:
        world.log.reach("rare:relinked", thing)
        world.blockmap.unlink(thing)
    thing.flags = changed
    world.boom.sides.note_flags(thing)
    thing.boom.flags2 = thing.boom.flags2 | second if are_set else thing.boom.flags2 & ~second
    if relinks:
        thing.sector = world.level.sector_at(thing.x, thing.y)
        world.blockmap.link(thing)


MBF21_THING_ACTIONS: Final[ThingActions] = {
    "A_SpawnObject": _spawn_object,
    "A_MonsterProjectile": _projectile,
    "A_MonsterBulletAttack": _bullet_attack,
    "A_MonsterMeleeAttack": _melee_attack,
    "A_RadiusDamage": _radius_damage,
    "A_NoiseAlert": _noise_alert,
    "A_HealChase": _heal_chase,
    "A_SeekTracer": seek_tracer,
    "A_FindTracer": find_tracer,
    "A_ClearTracer": _clear_tracer,
    "A_JumpIfHealthBelow": _jump_if(lambda world, it, health: it.health < health),
    "A_JumpIfTargetInSight": _jump_if(
        lambda world, it, fov: _has_in_sight(world, it, it.target, fov)
    ),
    "A_JumpIfTracerInSight": _jump_if(
        lambda world, it, fov: _has_in_sight(world, it, it.tracer, fov)
    ),
    "A_JumpIfTargetCloser": _jump_if(lambda world, it, far: _is_closer(it, it.target, far)),
    "A_JumpIfTracerCloser": _jump_if(lambda world, it, far: _is_closer(it, it.tracer, far)),
    "A_JumpIfFlagsSet": _jump_if(_has_flags),
    "A_AddFlags": partial(_change_flags, are_set=True),
    "A_RemoveFlags": partial(_change_flags, are_set=False),
}
