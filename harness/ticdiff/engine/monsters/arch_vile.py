"""The arch-vile: raising the dead, and its fire."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.angles import cosine, sine
from ticdiff.engine.core.fixed import UNIT, Fixed, magnitude, mul, quotient, wrap
from ticdiff.engine.monsters.attacks import face_target
from ticdiff.engine.monsters.chase import NO_DIRECTION, chase, next_step
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.thing import ANGLE, FOREVER, OUTLINE, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_FIRE_DISTANCE: Final = 24 * UNIT


def chase_or_raise(world: World, vile: Thing) -> None:
    corpse = None if vile.move_dir == NO_DIRECTION else _corpse_ahead(world, vile)
    if corpse is None:
        chase(world, vile)
        return
    # A crushed corpse has no height and no radius, and gets none back: it rises as a ghost.
    world.log.reach("rare:resurrection" if corpse.radius else "rare:ghost-monster")
    enemy = vile.target
    vile.target = corpse
    face_target(world, vile)
    vile.target = enemy
    world.set_state(vile, states.VILE_HEAL)
    world.set_state(corpse, corpse.info.raise_state)
    corpse.height = wrap(corpse.height << 2)
    corpse.flags = corpse.info.flags
    corpse.health = corpse.info.health
    corpse.target = None
    world.log.record(recorder.RESURRECT, vile, corpse)


def _corpse_ahead(world: World, vile: Thing) -> Thing | None:
    x, y = next_step(vile, vile.info.speed)
    for thing in world.blockmap.things_near(x, y, 2 * MAX_RADIUS):
        if _can_rise(world, thing, x, y):
            return thing
    return None


def _can_rise(world: World, thing: Thing, x: Fixed, y: Fixed) -> bool:
    """PIT_VileCheck. A corpse in reach stops sliding even if it has no room to rise."""
    if not thing.flags & flags.CORPSE or thing.tics != FOREVER or not thing.info.raise_state:
        return False
    reach = thing.info.radius + world.definitions.things[kinds.ARCH_VILE].radius
    if magnitude(thing.x - x) > reach or magnitude(thing.y - y) > reach:
        return False
    thing.momx = thing.momy = 0
    return world.collision.check_position(thing, thing.x, thing.y)


def light_fire(world: World, vile: Thing) -> None:
    if (target := face_target(world, vile)) is None:
        return
    fire = world.spawn(kinds.VILE_FIRE, target.x, world.rules.fire_y(target), target.z)
    world.follow(target, OUTLINE, fire)
    vile.tracer = fire
    fire.target = vile
    fire.tracer = vile.target
    follow_victim(world, fire)


def follow_victim(world: World, fire: Thing) -> None:
    """Stay in the victim's face for as long as the arch-vile sees them."""
    victim = fire.tracer
    if victim is None:
        return
    vile = world.follow(fire.target or world.memory.missing_vile(), OUTLINE, fire)
    if world.sight.sees(vile, world.follow(victim, OUTLINE | ANGLE, fire)):
        world.blockmap.unlink(fire)
        fire.x = wrap(victim.x + mul(_FIRE_DISTANCE, cosine(victim.angle)))
        fire.y = wrap(victim.y + mul(_FIRE_DISTANCE, sine(victim.angle)))
        fire.z = victim.z
        fire.sector = world.level.sector_at(fire.x, fire.y)
        world.blockmap.link(fire)


def blast(world: World, vile: Thing) -> None:
    target = face_target(world, vile)
    if target is None or not world.sight.sees(vile, world.follow(target, OUTLINE, vile)):
        return
    hurt(world, world.write_to(target), vile, vile, 20)
    target = vile.target or target
    world.thinkers.wake(target)
    target.momz = quotient(1000 * UNIT, target.info.mass)
    world.listener.tossed(target, vile)
    if vile.tracer is not None:
        # The fire jumps between the two, but is still taken to be in its old sector.
        fire = world.write_to(vile.tracer)
        fire.x = wrap(target.x - mul(_FIRE_DISTANCE, cosine(vile.angle)))
        fire.y = wrap(target.y - mul(_FIRE_DISTANCE, sine(vile.angle)))
        world.blasts.explode(fire, vile, 70)
