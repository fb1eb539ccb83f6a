"""Launching projectiles, and their end."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import Angle, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, mul, quotient, wrap
from ticdiff.engine.state.thing import POSITION, VITALS, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_LAUNCH_HEIGHT: Final = 32 * UNIT


def send_off(thing: Thing, angle: Angle, speed: Fixed) -> None:
    """Send a thing off in a direction."""
    thing.angle = turn(angle)
    thing.momx = mul(speed, cosine(angle))
    thing.momy = mul(speed, sine(angle))


def climb_rate(rise: Fixed, distance: Fixed, speed: Fixed) -> Fixed:
    """The vertical speed that gains a height over a flight."""
    return quotient(wrap(rise), max(quotient(distance, speed), 1))


def launch_at(world: World, kind: i64, shooter: Thing, target: Thing) -> Thing:
    """A monster's shot (P_SpawnMissile)."""
    world.log.step("P_SpawnMissile")
    missile = world.spawn(kind, shooter.x, shooter.y, shooter.z + _LAUNCH_HEIGHT)
    world.rules.start_sound_if_any(missile.info.see_sound)
    missile.target = shooter
    angle = shooter.angle_to(world.follow(target, POSITION | VITALS, missile))
    if target.flags & flags.SHADOW:
        angle += world.rng.spread("P_SpawnMissile") << 20
    speed = missile.info.speed
    send_off(missile, angle, speed)
    missile.momz = climb_rate(target.z - shooter.z, shooter.distance_to(target), speed)
    leave_muzzle(world, missile)
    return missile


def launch_ahead(world: World, kind: i64, shooter: Thing) -> Thing | None:
    """A player's shot (P_SpawnPlayerMissile), unless it explodes at once."""
    world.log.step("P_SpawnPlayerMissile")
    angle, slope = world.hitscan.autoaim(shooter)
    missile = world.spawn(kind, shooter.x, shooter.y, shooter.z + _LAUNCH_HEIGHT)
    world.rules.start_sound_if_any(missile.info.see_sound)
    missile.target = shooter
    send_off(missile, angle, missile.info.speed)
    missile.momz = mul(missile.info.speed, slope)
    return missile if leave_muzzle(world, missile) else None


def leave_muzzle(world: World, missile: Thing) -> bool:
    """Fly half a tic, so that a point-blank hit has a direction (P_CheckMissileSpawn)."""
    missile.hasten(world.rng.draw("P_CheckMissileSpawn") & 3)
    missile.x = wrap(missile.x + (missile.momx >> 1))
    missile.y = wrap(missile.y + (missile.momy >> 1))
    missile.z = wrap(missile.z + (missile.momz >> 1))
    if world.collision.leaves_muzzle(missile):
        return True
    explode(world, missile)
    return False


def explode(world: World, missile: Thing) -> None:
    """P_ExplodeMissile."""
    missile.stop()
    world.set_state(missile, missile.info.death_state)
    missile.hasten(world.rng.draw("P_ExplodeMissile") & 3)
    missile.flags &= ~flags.MISSILE
    world.rules.start_sound_if_any(missile.info.death_sound)
