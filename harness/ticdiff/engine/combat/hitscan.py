"""Attacks that arrive at once, and the vertical aiming that all attacks use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds, states
from ticdiff.engine.core.angles import Angle, cosine, sine
from ticdiff.engine.core.fixed import UNIT, Fixed, div, halve, mul, wrap
from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.physics.rays import Crossing, Ray
from ticdiff.engine.state.level import Line, Opening
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

MELEE_RANGE: Final = 64 * UNIT
AIM_RANGE: Final = 1024 * UNIT
BULLET_RANGE: Final = 2048 * UNIT

_STEEPEST_AIM: Final = 100 * UNIT // 160
"""The slope to the top of the screen."""
AIM_ASIDE: Final = 1 << 26


def ray_from(world: World, thing: Thing, angle: Angle, reach: Fixed) -> Ray:
    units = reach >> 16
    x = thing.x
    y = thing.y
    return Ray(world, x, y, x + units * cosine(angle), y + units * sine(angle))


def spawn_puff(world: World, x: Fixed, y: Fixed, z: Fixed) -> None:
    """P_SpawnPuff."""
    puff = world.spawn(kinds.PUFF, x, y, z + (world.rng.spread("P_SpawnPuff") << 10))
    puff.momz = UNIT
    puff.hasten(world.rng.draw("P_SpawnPuff") & 3)
    if world.session.attack_range == MELEE_RANGE:
        world.set_state(puff, states.SPARKLESS_PUFF)


def spawn_blood(world: World, x: Fixed, y: Fixed, z: Fixed, damage: i64) -> None:
    blood = world.spawn(kinds.BLOOD, x, y, z + (world.rng.spread("P_SpawnBlood") << 10))
    blood.momz = 2 * UNIT
    blood.hasten(world.rng.draw("P_SpawnBlood") & 3)
    if damage <= 12:
        world.set_state(blood, states.SMALL_BLOOD if damage < 9 else states.MEDIUM_BLOOD)


def _has_step(line: Line) -> bool:
    return line.back is None or line.front.floor != line.back.floor


def _has_lintel(line: Line) -> bool:
    return line.back is None or line.front.ceiling != line.back.ceiling


class Hitscan:
    """Aiming and shooting, and the shot in progress."""

    def __init__(self, world: World) -> None:
        self.target: Thing | None = None
        """What the last aim found (linetarget)."""
        self.bullet_slope: Fixed = 0
        """The aim of a player's volley (bulletslope)."""
        self._muzzle: Fixed = 0
        self._reach: Fixed = 0
        self._world = world

    def _begin(self, shooter: Thing, angle: Angle, reach: Fixed) -> Ray:
        self._muzzle = wrap(shooter.z + (shooter.height >> 1) + 8 * UNIT)
        self._reach = self._world.session.attack_range = reach
        return ray_from(self._world, shooter, angle, reach)

    def _slope_to(self, height: Fixed, share: Fixed) -> Fixed:
        return div(wrap(height - self._muzzle), mul(self._reach, share))

    def _opening_of(self, line: Line, shooter: Thing, path: list[Crossing]) -> Opening:
        """With a missing back side, a shot is held to the opening of some earlier line."""
        world = self._world
        world.opening.measure(line)
        if line.back is None:
            world.log.reach("rare:missing-back-side")
            if world.opening.top_is_garbage:
                detail = "an overrun left a pointer for a height"
                on_path = [it.thing for it in path if it.thing is not None]
                targets = [thing for thing in on_path if thing.flags & flags.SHOOTABLE]
                world.numbering.undefined("garbage-opening", detail, [shooter, *targets], True)
        return world.opening

    def aim(self, shooter: Thing, angle: Angle, reach: Fixed) -> Fixed:
        """The slope to the first target in view in a direction, or 0 (P_AimLineAttack)."""
        self._world.log.step("P_AimLineAttack")
        top: Fixed = _STEEPEST_AIM
        bottom: Fixed = -_STEEPEST_AIM
        self.target = None
        path = self._begin(shooter, angle, reach).crossings(True)
        for crossing in path:
            line = crossing.line
            thing = crossing.thing
            if line is not None:
                if not line.flags & TWO_SIDED:
                    break
                opening = self._opening_of(line, shooter, path)
                if _has_step(line):
                    bottom = max(bottom, self._slope_to(opening.bottom, crossing.share))
                if _has_lintel(line):
                    top = min(top, self._slope_to(opening.top, crossing.share))
                if opening.bottom >= opening.top or top <= bottom:
                    break
            elif thing is not None and self.can_aim_at(shooter, thing):
                head = self._slope_to(thing.z + thing.height, crossing.share)
                feet = self._slope_to(thing.z, crossing.share)
                if head >= bottom and feet <= top:
                    self.target = thing
                    return halve(min(head, top) + max(feet, bottom))
        return 0

    def can_aim_at(self, shooter: Thing, thing: Thing) -> bool:
        return thing is not shooter and thing.flags & flags.SHOOTABLE != 0

    def aim_at_enemy(self, shooter: Thing, angle: Angle, reach: Fixed) -> Fixed:
        """A player's aim in one direction. In vanilla, all that can be shot is an enemy."""
        return self.aim(shooter, angle, reach)

    def aim_bullets(self, shooter: Thing) -> None:
        """P_BulletSlope."""
        _, self.bullet_slope = self.autoaim(shooter)

    def autoaim(self, shooter: Thing) -> tuple[Angle, Fixed]:
        """A player's aim: ahead, a little left, a little right, or else ahead and level."""
        for angle in (shooter.angle, shooter.angle + AIM_ASIDE, shooter.angle - AIM_ASIDE):
            slope = self.aim(shooter, angle, AIM_RANGE)
            if self.target is not None:
                return angle, slope
        return shooter.angle, 0

    def shoot(self, shooter: Thing, angle: Angle, reach: Fixed, slope: Fixed, damage: i64) -> None:
        """Fire one bullet, or strike one blow (P_LineAttack)."""
        self._world.log.step("P_LineAttack")
        world = self._world
        ray = self._begin(shooter, angle, reach)
        path = ray.crossings(True)
        for crossing in path:
            line = crossing.line
            thing = crossing.thing
            if line is not None:
                if line.special:
                    world.shoot_line(line, shooter)
                if not line.flags & TWO_SIDED or not self._passes(
                    line, self._opening_of(line, shooter, path), crossing.share, slope
                ):
                    x, y, z = self._short_of(ray, crossing.share, slope, 4 * UNIT)
                    if self.is_into_sky(line, z):
                        world.log.step("a shot into the sky")
                    else:
                        spawn_puff(world, x, y, z)
                    return
            elif (
                thing is not None
                and thing is not shooter
                and thing.flags & flags.SHOOTABLE
                and self._slope_to(thing.z + thing.height, crossing.share) >= slope
                and self._slope_to(thing.z, crossing.share) <= slope
            ):
                x, y, z = self._short_of(ray, crossing.share, slope, 10 * UNIT)
                if thing.flags & flags.NO_BLOOD:
                    spawn_puff(world, x, y, z)
                else:
                    spawn_blood(world, x, y, z, damage)
                if damage:
                    hurt(world, thing, shooter, shooter, damage)
                return

    def _passes(self, line: Line, opening: Opening, share: Fixed, slope: Fixed) -> bool:
        """Floors and ceilings stop a shot only where they change height."""
        if _has_step(line) and self._slope_to(opening.bottom, share) > slope:
            return False
        return not (_has_lintel(line) and self._slope_to(opening.top, share) < slope)

    def _short_of(
        self, ray: Ray, share: Fixed, slope: Fixed, distance: Fixed
    ) -> tuple[Fixed, Fixed, Fixed]:
        """The point on a shot a little before what it hit."""
        share -= div(distance, self._reach)
        z = wrap(self._muzzle + mul(slope, mul(share, self._reach)))
        return ray.x + mul(ray.dx, share), ray.y + mul(ray.dy, share), z

    def is_into_sky(self, line: Line, z: Fixed) -> bool:
        """Between two skies no wall shows a puff, at any height."""
        if not line.front.has_sky:
            return False
        return z > line.front.ceiling or (line.back is not None and line.back.has_sky)
