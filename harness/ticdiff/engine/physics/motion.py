"""Momentum: how it moves things, and how friction and gravity change it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core import flags, states
from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, halve, magnitude, mul, wrap
from ticdiff.engine.physics.sliding import along, slide
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import VIEW_HEIGHT
from ticdiff.engine.state.thing import POSITION, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

MAX_MOVE: Final = 30 * UNIT
HALF_MAX_MOVE: Final = 15 * UNIT
FRICTION: Final = 0xE800
STOP_SPEED: Final = 0x1000
GRAVITY: Final = UNIT
FLOAT_SPEED: Final = 4 * UNIT

HARD_LANDING: Final = -8 * GRAVITY
CORPSE_SLIP_SPEED: Final = UNIT // 4
RUN_STATES: Final = 4


def absorb_fall(thing: Thing) -> None:
    """The floor takes away any downward speed, and a hard landing dips a player's view."""
    if thing.player is not None and thing.momz < HARD_LANDING:
        thing.player.view_height_delta = thing.momz >> 3
    thing.momz = max(thing.momz, 0)


def bounce_soul(thing: Thing) -> None:
    if thing.flags & flags.CHARGING:
        thing.momz = -thing.momz


class Motion:
    """Vanilla's movement. Another collision model replaces `travel`, or more, in a subclass."""

    def __init__(self, world: World) -> None:
        self.world = world

    def move_horizontally(self, thing: Thing) -> None:
        """P_XYMovement."""
        self.world.log.step("P_XYMovement")
        if thing.momx == 0 and thing.momy == 0:
            # Only a lost soul comes here at rest: something has ended its charge.
            thing.flags &= ~flags.CHARGING
            thing.momz = 0
            self.world.set_state(thing, thing.info.spawn_state)
            return
        listener = self.world.listener
        listener.setting_off(self.world, thing)
        thing.momx = clamp(thing.momx, -MAX_MOVE, MAX_MOVE)
        thing.momy = clamp(thing.momy, -MAX_MOVE, MAX_MOVE)
        if self.travel(thing):
            listener.travelled(thing)
            self.apply_friction(thing)
            listener.slowed(thing)

    def travel(self, thing: Thing) -> bool:
        """Move by the momentum, in one jump or two. False if the thing is gone."""
        dx = thing.momx
        dy = thing.momy
        if magnitude(dx) > HALF_MAX_MOVE or magnitude(dy) > HALF_MAX_MOVE:
            self.world.log.step("moving fast")
        if not self.world.rules.needs_two_steps(dx, dy):
            return self._step(thing, dx, dy, False)
        # One half is divided and the other shifted, so an odd positive move loses a bit.
        # The second half is tried even if the first was blocked, or teleported the thing.
        still_there = self._step(thing, halve(dx), halve(dy), True)
        return still_there and self._step(thing, dx >> 1, dy >> 1, True)

    def _step(self, thing: Thing, dx: Fixed, dy: Fixed, is_half: bool) -> bool:
        world = self.world
        world.listener.stepping(thing)
        if world.collision.try_move(thing, thing.x + dx, thing.y + dy):
            return True
        return self.meet_obstacle(thing, is_half)

    def meet_obstacle(self, thing: Thing, is_half: bool) -> bool:
        """Slide, explode or stop. False if the thing is gone."""
        world = self.world
        if thing.player is not None and is_half:
            world.rules.slide_half(world, thing)
        elif thing.player is not None:
            slide(world, thing)
        elif thing.flags & flags.MISSILE:
            if self.flies_into_sky(thing):
                world.log.reach("rare:missile-into-sky")
                world.remove(thing)
                return False
            world.explode(thing)
        else:
            thing.momx = thing.momy = 0
        return True

    def flies_into_sky(self, missile: Thing) -> bool:
        """Any wall counts that has a lower sky behind it."""
        line = self.world.collision.ceiling_line
        return line is not None and line.back is not None and line.back.has_sky

    def deflect(self, thing: Thing, wall: Line, dx: Fixed, dy: Fixed) -> None:
        """Make the rest of a blocked move the momentum, turned along a wall."""
        thing.momx, thing.momy = along(wall, thing, dx, dy, 0)

    def step(self, monster: Thing, x: Fixed, y: Fixed) -> bool:
        """Try a monster's step. If it fails, `world.collision` says why."""
        return self.world.collision.try_move(monster, x, y)

    def measure_room(self, thing: Thing) -> None:
        """Find a thing's floor and ceiling again, because a sector near it has moved."""
        collision = self.world.collision
        collision.check_position(thing, thing.x, thing.y)
        thing.floor_z = collision.floor
        thing.ceiling_z = collision.ceiling

    def apply_friction(self, thing: Thing) -> None:
        if thing.flags & (flags.MISSILE | flags.CHARGING) or thing.z > thing.floor_z:
            return
        speed = max(magnitude(thing.momx), magnitude(thing.momy))
        over_a_ledge = thing.floor_z != thing.sector.floor
        if thing.flags & flags.CORPSE and speed > CORPSE_SLIP_SPEED and over_a_ledge:
            return
        player = thing.player
        if speed >= STOP_SPEED or (player is not None and (player.forward or player.side)):
            self.world.log.step("friction")
            thing.momx = mul(thing.momx, FRICTION)
            thing.momy = mul(thing.momy, FRICTION)
            return
        self.world.log.step("stopping")
        if player is not None and self.world.rules.shows_on_player(player, thing):
            # When a voodoo doll stops, it is the real player's legs that stand still.
            body = player.body
            if 0 <= body.state.number - states.PLAYER_RUN < RUN_STATES:
                if body is not thing:
                    self.world.log.reach("rare:doll-stops-player", body)
                self.world.set_state(body, states.PLAYER_STAND)
        thing.momx = thing.momy = 0

    def move_vertically(self, thing: Thing) -> None:
        """P_ZMovement."""
        self.world.log.step("P_ZMovement")
        player = thing.player
        if player is not None and thing.z < thing.floor_z:
            # The body is up a step at once. The view follows smoothly.
            player.view_height = wrap(player.view_height - (thing.floor_z - thing.z))
            player.view_height_delta = wrap(VIEW_HEIGHT - player.view_height) >> 3
        thing.z = wrap(thing.z + thing.momz)
        if thing.flags & (flags.FLOAT | flags.CHARGING | flags.IN_FLOAT) == flags.FLOAT:
            self.float_to_target(thing)
        if thing.z <= thing.floor_z:
            self._land(thing)
            if self.bursts(thing):
                return
        elif not thing.flags & flags.NO_GRAVITY:
            thing.momz = wrap(thing.momz - (GRAVITY if thing.momz else 2 * GRAVITY))
        if wrap(thing.z + thing.height) > thing.ceiling_z:
            self.world.log.step("hitting the ceiling")
            thing.z = wrap(thing.ceiling_z - thing.height)
            thing.momz = min(thing.momz, 0)
            bounce_soul(thing)
            self.bursts(thing)

    def float_to_target(self, thing: Thing) -> None:
        self.world.log.step("floating")
        if thing.target is None:
            return
        target = self.world.follow(thing.target, POSITION, thing)
        rise = wrap(target.z + (thing.height >> 1) - thing.z)
        if rise and thing.distance_to(target) < wrap(3 * magnitude(rise)):
            thing.z += FLOAT_SPEED if rise > 0 else -FLOAT_SPEED

    def _land(self, thing: Thing) -> None:
        self.world.log.step("landing")
        self.world.rules.end_fall(thing)
        if thing.flags & flags.CHARGING:
            self.world.log.reach("rare:soul-hits-floor")
        thing.z = thing.floor_z

    def bursts(self, thing: Thing) -> bool:
        """Explode a missile that has met the floor or the ceiling."""
        if thing.flags & (flags.MISSILE | flags.NO_CLIP) != flags.MISSILE:
            return False
        self.world.explode(thing)
        return True
