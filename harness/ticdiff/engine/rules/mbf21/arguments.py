"""Angles, spreads and projectiles for MBF21's actions, which give degrees in fixed point."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import BULLET_RANGE
from ticdiff.engine.combat.missiles import send_off
from ticdiff.engine.core.angles import (
    ANGLE_45,
    ANGLE_90,
    FINE_SHIFT,
    FINE_TANGENT,
    Angle,
    cosine,
    sine,
    turn,
)
from ticdiff.engine.core.definitions import State
from ticdiff.engine.core.fixed import Fixed, clamp, magnitude, mul, quotient, wrap
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_DEGREE: Final = ANGLE_45 // 45


def span_of(degrees: Fixed) -> Angle:
    """FixedToAngle, whose degree is a little short."""
    return turn(degrees * _DEGREE >> 16)


def turn_of(degrees: Fixed) -> Angle:
    return turn(quotient(degrees << 16, 360))


def slope_of(pitch: i64) -> Fixed:
    """AngleToSlope. A positive pitch is downwards."""
    index = ANGLE_90 - clamp(wrap(pitch), -ANGLE_90, ANGLE_90) >> FINE_SHIFT
    return FINE_TANGENT[min(index, i64(len(FINE_TANGENT) - 1))]


def roll_damage(world: World, caller: str, base: i64, sides: i64) -> i64:
    number = world.rng.draw(caller)
    return wrap((number - quotient(number, sides) * sides + 1) * base)


def fire_volley(world: World, shooter: Thing, state: State, slope: Fixed) -> None:
    """The arguments are two spreads, the number of bullets, and their damage and its die."""
    across, up, count, base, sides = state.args[:5]
    for _ in range(count):
        damage = roll_damage(world, state.action, base, sides)
        angle = shooter.angle + _scatter(world, state.action, across)
        own_slope = wrap(slope + slope_of(_scatter(world, state.action, up)))
        world.hitscan.shoot(shooter, angle, BULLET_RANGE, own_slope, damage)


def _scatter(world: World, caller: str, degrees: Fixed) -> i64:
    """P_RandomHitscanAngle."""
    return wrap(quotient(span_of(magnitude(degrees)) * world.rng.spread(caller), 255))


def adjust_launch(missile: Thing, shooter: Thing, state: State) -> None:
    """After the type, the arguments turn it, pitch it, and move it to the right and up."""
    degrees, pitch, aside, above = state.args[1:5]
    speed = missile.info.speed
    send_off(missile, missile.angle + turn_of(degrees), speed)
    tilt = span_of(magnitude(pitch))
    missile.momz = wrap(missile.momz + mul(speed, slope_of(tilt if pitch >= 0 else -tilt)))
    missile.x = wrap(missile.x + mul(aside, cosine(shooter.angle - ANGLE_90)))
    missile.y = wrap(missile.y + mul(aside, sine(shooter.angle - ANGLE_90)))
    missile.z = wrap(missile.z + above)
