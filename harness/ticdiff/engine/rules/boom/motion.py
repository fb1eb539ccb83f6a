"""Boom's momentum: floors of ice and mud, and a sky that only swallows what flies above it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, flags2, states
from ticdiff.engine.core.angles import ANGLE_45, ANGLE_90, ANGLE_180, angle_to, cosine, sine, turn
from ticdiff.engine.core.fixed import Fixed, halve, magnitude, mul, rough_distance, wrap
from ticdiff.engine.physics.motion import (
    CORPSE_SLIP_SPEED,
    GRAVITY,
    HARD_LANDING,
    RUN_STATES,
    STOP_SPEED,
    Motion,
    bounce_soul,
)
from ticdiff.engine.physics.sliding import along
from ticdiff.engine.rules.boom.compatibility import PRBOOM_2_3, Compatibility
from ticdiff.engine.state.boom_fields import NORMAL_FRICTION, NORMAL_THRUST
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import VIEW_HEIGHT, Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_SLIDE_BIAS: Final = 10
"""Added to a move's direction, so that rounding does not turn a slide round."""
_STICKY_SPEED: Final = 15000
_LOW_GRAVITY: Final = GRAVITY >> 3


def in_mud(thing: Thing, thrust: i64) -> i64:
    """It is hard to get going, and easier once moving."""
    speed = rough_distance(thing.momx, thing.momy)
    for doublings in range(i64(3), 0, -1):
        if speed > _STICKY_SPEED << doublings - 1:
            return thrust << doublings
    return thrust


class BoomMotion(Motion):
    def __init__(self, world: World, comp: Compatibility) -> None:
        super().__init__(world)
        self.comp: Final = comp
        self._has_moved = False

    def footing(self, thing: Thing) -> tuple[Fixed, i64]:
        """The friction under a player, and the thrust that it allows (P_GetMoveFactor)."""
        fields = thing.boom
        is_afloat = thing.flags & (flags.NO_GRAVITY | flags.NO_CLIP)
        if fields.friction == NORMAL_FRICTION or is_afloat or not self.comp.variable_friction:
            return NORMAL_FRICTION, NORMAL_THRUST
        thrust, fields.thrust = fields.thrust, NORMAL_THRUST
        is_ice = fields.friction > NORMAL_FRICTION
        return fields.friction, thrust if is_ice else in_mud(thing, thrust)

    def travel(self, thing: Thing) -> bool:
        x, y = thing.x, thing.y
        is_there = super().travel(thing)
        self._has_moved = thing.x != x or thing.y != y
        return is_there

    def flies_into_sky(self, missile: Thing) -> bool:
        line = self.world.collision.ceiling_line
        sky = None if line is None else line.back
        return sky is not None and sky.has_sky and missile.z > sky.ceiling

    def is_skating(self, thing: Thing, dx: Fixed, dy: Fixed) -> bool:
        is_on_ice = self.comp.variable_friction and thing.boom.friction > NORMAL_FRICTION
        return is_on_ice and self.world.session.on_ground

    def deflect(self, thing: Thing, wall: Line, dx: Fixed, dy: Fixed) -> None:
        """On ice, a player who meets a wall at over 45 degrees rebounds at half the speed."""
        thing.momx, thing.momy = along(wall, thing, dx, dy, _SLIDE_BIAS)
        if not self.is_skating(thing, dx, dy):
            return
        self.world.log.reach("rare:wall-on-ice")
        if wall.dx == 0:
            if magnitude(dx) > magnitude(dy):
                thing.momx, thing.momy = halve(-dx), halve(dy)
        elif wall.dy == 0:
            if magnitude(dy) > magnitude(dx):
                thing.momx, thing.momy = halve(dx), halve(-dy)
        else:
            direction = angle_to(wall.dx, wall.dy) + ANGLE_180 * i64(wall.side_of(thing.x, thing.y))
            incidence = turn(angle_to(dx, dy) + _SLIDE_BIAS - direction)
            if ANGLE_45 < incidence < ANGLE_90 + ANGLE_45:
                speed = halve(rough_distance(dx, dy))
                thing.momx = mul(speed, cosine(direction - incidence))
                thing.momy = mul(speed, sine(direction - incidence))

    def measure_room(self, thing: Thing) -> None:
        super().measure_room(thing)
        thing.boom.drop_off_z = self.world.collision.drop_off

    def apply_friction(self, thing: Thing) -> None:
        if thing.flags & (flags.MISSILE | flags.CHARGING) or thing.z > thing.floor_z:
            return
        speed = max(magnitude(thing.momx), magnitude(thing.momy))
        over_a_ledge = thing.floor_z != thing.sector.floor
        if speed > CORPSE_SLIP_SPEED and over_a_ledge and self.slips_off_ledges(thing):
            return
        player = thing.player
        is_steered = player is not None and (player.forward != 0 or player.side != 0)
        if speed >= STOP_SPEED or (is_steered and self.is_kept_going_by_input(thing)):
            self.world.log.step("friction")
            self.slow_down(thing)
        else:
            self.world.log.step("stopping")
            if player is not None:
                self.stop_legs(player, thing)
            thing.momx = thing.momy = 0

    def slips_off_ledges(self, thing: Thing) -> bool:
        return thing.flags & flags.CORPSE != 0

    def is_kept_going_by_input(self, body: Thing) -> bool:
        """A voodoo doll is too."""
        return True

    def slow_down(self, thing: Thing) -> None:
        """A friction thinker sets a body's friction anew on each tic."""
        friction = thing.boom.friction if self._has_moved else i64(NORMAL_FRICTION)
        thing.momx = mul(thing.momx, friction)
        thing.momy = mul(thing.momy, friction)
        thing.boom.friction = NORMAL_FRICTION

    def stop_legs(self, player: Player, thing: Thing) -> None:
        if player.thing is thing and 0 <= thing.state.number - states.PLAYER_RUN < RUN_STATES:
            self.world.set_state(thing, states.PLAYER_STAND)

    def move_vertically(self, thing: Thing) -> None:
        """A voodoo doll's steps and falls no longer move the player's view."""
        self.world.log.step("P_ZMovement")
        player = thing.player
        if player is not None and player.thing is thing and thing.z < thing.floor_z:
            player.view_height = wrap(player.view_height - (thing.floor_z - thing.z))
            player.view_height_delta = wrap(VIEW_HEIGHT - player.view_height) >> 3
        thing.z = wrap(thing.z + thing.momz)
        self.float_and_fall(thing)

    def float_and_fall(self, thing: Thing) -> None:
        if thing.flags & (flags.FLOAT | flags.CHARGING | flags.IN_FLOAT) == flags.FLOAT:
            self.float_to_target(thing)
        if thing.z <= thing.floor_z:
            self.world.log.step("landing")
            if not self.comp.comp_soul or self.comp.level < PRBOOM_2_3:
                bounce_soul(thing)
            if thing.momz < 0:
                self.hit_floor(thing)
                thing.momz = 0
            thing.z = thing.floor_z
            if self.bursts(thing):
                return
        elif thing.boom.flags2 & flags2.LOW_GRAVITY:
            thing.momz = wrap(thing.momz - (_LOW_GRAVITY if thing.momz else 2 * _LOW_GRAVITY))
        elif not thing.flags & flags.NO_GRAVITY:
            thing.momz = wrap(thing.momz - (GRAVITY if thing.momz else 2 * GRAVITY))
        if wrap(thing.z + thing.height) > thing.ceiling_z:
            self._hit_ceiling(thing)

    def hit_floor(self, thing: Thing) -> None:
        player = thing.player
        if player is not None and player.thing is thing and thing.momz < HARD_LANDING:
            player.view_height_delta = thing.momz >> 3

    def _hit_ceiling(self, thing: Thing) -> None:
        self.world.log.step("hitting the ceiling")
        thing.z = wrap(thing.ceiling_z - thing.height)
        if not self.comp.comp_soul:
            bounce_soul(thing)
        thing.momz = min(thing.momz, 0)
        if self.comp.comp_soul:
            bounce_soul(thing)
        self.bursts(thing)
