"""MBF's momentum: friction for every thing, a bob of its own, and bouncing."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import (
    UNIT,
    Fixed,
    halve,
    magnitude,
    mul,
    quotient,
    rough_distance,
    wrap,
)
from ticdiff.engine.physics.motion import GRAVITY
from ticdiff.engine.rules.boom.motion import BoomMotion, in_mud
from ticdiff.engine.rules.mbf.torque import jolt_loose
from ticdiff.engine.state.boom_fields import (
    HAS_FRICTION,
    NORMAL_FRICTION,
    NORMAL_THRUST,
    is_sentient,
)
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

_SKATING_SPEED: Final = 4 * UNIT
# What a thing keeps of its speed as it bounces off the floor, by its flags.
_LIVELIEST: Final = 55705
_LIVELY: Final = 45875
_DULL: Final = 29491


@final
class MbfMotion(BoomMotion):
    def _floor_under(self, thing: Thing) -> tuple[Fixed, i64]:
        """The friction and the thrust of the stickiest floor that it is on (P_GetFriction)."""
        friction: Fixed = NORMAL_FRICTION
        thrust: i64 = NORMAL_THRUST
        if thing.flags & (flags.NO_CLIP | flags.NO_GRAVITY) or not self.comp.variable_friction:
            return friction, thrust
        contacts = thing.boom.contacts
        for index in range(len(contacts) - 1, -1, -1):
            sector = contacts[index].sector
            own = sector.boom
            if own.traits & HAS_FRICTION and (
                own.friction < friction or friction == NORMAL_FRICTION
            ):
                is_in_water = own.water is not None and thing.z <= own.water.floor
                if thing.z <= sector.floor or is_in_water:
                    friction, thrust = own.friction, own.thrust
        return friction, thrust

    def footing(self, thing: Thing) -> tuple[Fixed, i64]:
        friction, thrust = self._floor_under(thing)
        return friction, in_mud(thing, thrust) if friction < NORMAL_FRICTION else thrust

    def _is_on_ice(self, thing: Thing) -> bool:
        return thing.z <= thing.floor_z and self._floor_under(thing)[0] > NORMAL_FRICTION

    def is_skating(self, thing: Thing, dx: Fixed, dy: Fixed) -> bool:
        return rough_distance(dx, dy) > _SKATING_SPEED and self._is_on_ice(thing)

    def deflect(self, thing: Thing, wall: Line, dx: Fixed, dy: Fixed) -> None:
        super().deflect(thing, wall, dx, dy)
        player = thing.player
        if player is not None and player.thing is thing:
            if magnitude(player.bob_x) > magnitude(thing.momx):
                player.bob_x = thing.momx
            if magnitude(player.bob_y) > magnitude(thing.momy):
                player.bob_y = thing.momy

    def meet_obstacle(self, thing: Thing, is_half: bool) -> bool:
        """A thing that bounces does so, and so does any but a player's body on ice."""
        wall = self.world.boom.collision.blocking_line
        skids = wall is not None and thing.player is None and self._is_on_ice(thing)
        if thing.flags & flags.MISSILE or not (skids or thing.flags & flags.BOUNCES):
            return super().meet_obstacle(thing, is_half)
        if wall is None:
            thing.momx = thing.momy = 0
        else:
            self._rebound(thing, wall)
        return True

    def _rebound(self, thing: Thing, wall: Line) -> None:
        """Under gravity, half of the speed towards the wall is lost."""
        self.world.log.reach("rare:rebound", thing)
        dx, dy = wall.dx >> 16, wall.dy >> 16
        share = quotient(wrap(dx * thing.momx + dy * thing.momy), wrap(dx * dx + dy * dy))
        along_x, along_y = mul(share, wall.dx), mul(share, wall.dy)
        thing.momx, thing.momy = wrap(2 * along_x - thing.momx), wrap(2 * along_y - thing.momy)
        if not thing.flags & flags.NO_GRAVITY:
            thing.momx = halve(wrap(thing.momx + along_x))
            thing.momy = halve(wrap(thing.momy + along_y))

    def measure_room(self, thing: Thing) -> None:
        is_standing = thing.z == thing.floor_z
        super().measure_room(thing)
        if is_standing:
            jolt_loose(thing)

    def slips_off_ledges(self, thing: Thing) -> bool:
        rolls = thing.flags & flags.BOUNCES != 0 and thing.z > thing.boom.drop_off_z
        return rolls or thing.boom.is_falling or super().slips_off_ledges(thing)

    def is_kept_going_by_input(self, body: Thing) -> bool:
        """A voodoo doll is not, unless in MBF21 it is being carried."""
        if body.player is not None and body.player.thing is body:
            return True
        return body.boom.is_carried and not self.comp.comp_voodooscroller

    def slow_down(self, thing: Thing) -> None:
        """The bob dies away as on a normal floor."""
        friction, _ = self._floor_under(thing)
        thing.momx = mul(thing.momx, friction)
        thing.momy = mul(thing.momy, friction)
        player = thing.player
        if player is not None and player.thing is thing:
            player.bob_x = mul(player.bob_x, NORMAL_FRICTION)
            player.bob_y = mul(player.bob_y, NORMAL_FRICTION)

    def stop_legs(self, player: Player, thing: Thing) -> None:
        """As in vanilla, a voodoo doll that stops does so to the real player's."""
        super().stop_legs(player, player.body)
        if player.thing is thing:
            player.bob_x = player.bob_y = 0

    def hit_floor(self, thing: Thing) -> None:
        if not self._goes_off(thing):
            super().hit_floor(thing)

    def _goes_off(self, thing: Thing) -> bool:
        """A mine that has been at rest does not survive a fall."""
        is_live = thing.flags & flags.TOUCHY != 0 and thing.boom.is_armed and thing.health > 0
        if is_live:
            self.world.log.reach("rare:mine-falls", thing)
            hurt(self.world, thing, None, None, thing.health)
        return is_live

    def move_vertically(self, thing: Thing) -> None:
        if not (thing.flags & flags.BOUNCES and thing.momz):
            super().move_vertically(thing)
        elif self._bounce(thing) and thing.flags & flags.FLOAT and is_sentient(thing):
            self.float_and_fall(thing)

    def _bounce(self, thing: Thing) -> bool:
        """The flight of what bounces, whose mass is its gravity. False if that has set it off."""
        self.world.log.step("P_ZMovement")
        thing.z = wrap(thing.z + thing.momz)
        if thing.z <= thing.floor_z:
            thing.z = thing.floor_z
            if thing.momz < 0:
                self._bounce_up(thing)
                return not self._goes_off(thing)
        elif thing.z >= wrap(thing.ceiling_z - thing.height):
            thing.z = wrap(thing.ceiling_z - thing.height)
            if thing.momz > 0:
                self._bounce_down(thing)
                return True
        else:
            if not thing.flags & flags.NO_GRAVITY:
                thing.momz = wrap(thing.momz - thing.info.mass * (GRAVITY // 256))
            return True
        # It has met a plane that it was moving away from.
        thing.momz = 0
        if thing.flags & flags.MISSILE and self.flies_into_sky(thing):
            self.world.log.reach("rare:missile-into-sky")
            self.world.remove(thing)
        elif thing.flags & flags.MISSILE:
            self.world.explode(thing)
        return True

    def _bounce_up(self, thing: Thing) -> None:
        self.world.log.reach("rare:bounce", thing)
        thing.momz = wrap(-thing.momz)
        if not thing.flags & flags.NO_GRAVITY:
            lively: Fixed = _LIVELIEST if thing.flags & flags.DROP_OFF else _LIVELY
            thing.momz = mul(thing.momz, lively if thing.flags & flags.FLOAT else _DULL)
            if magnitude(thing.momz) <= wrap(thing.info.mass * (GRAVITY // 64)):
                thing.momz = 0

    def _bounce_down(self, thing: Thing) -> None:
        if thing.sector.has_sky:
            self.world.log.reach("rare:bounce-at-sky", thing)
        if thing.sector.has_sky and thing.flags & flags.MISSILE:
            self.world.remove(thing)
        elif not thing.sector.has_sky or thing.flags & flags.NO_GRAVITY:
            thing.momz = -thing.momz
