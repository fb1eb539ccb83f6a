"""The loop of one of Boom's monsters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import wrap, wrap_short
from ticdiff.engine.monsters.chase import (
    NO_DIRECTION,
    head_for,
    next_step,
    run_timers,
    turn_to_heading,
)
from ticdiff.engine.physics.motion import FLOAT_SPEED
from ticdiff.engine.rules.boom.collision import WALKS
from ticdiff.engine.rules.boom.compatibility import Compatibility
from ticdiff.engine.rules.boom.specials.triggers import press_line
from ticdiff.engine.rules.boom.targeting import BoomTargeting
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class BoomChase:
    def __init__(self, world: World, comp: Compatibility, targeting: BoomTargeting) -> None:
        self.world: Final = world
        self.comp: Final = comp
        self.targeting: Final = targeting

    def chase(self, monster: Thing) -> None:
        """A_Chase."""
        world = self.world
        run_timers(monster)
        self.face_the_way(monster)
        target = monster.target
        if target is None or not target.flags & flags.SHOOTABLE:
            if not self.targeting.look_for_targets(monster, True):
                world.set_state(monster, monster.info.spawn_state)
            return
        if monster.flags & flags.JUST_ATTACKED:
            monster.flags &= ~flags.JUST_ATTACKED
            if not world.options.fast:
                self.choose_direction(monster, target)
            return
        if self._attacks(monster, target):
            return
        if monster.threshold == 0 and self.changes_target(monster, target):
            return
        if monster.boom.strafe_count:
            monster.boom.strafe_count -= 1
        monster.move_count = wrap_short(monster.move_count - 1)
        if monster.move_count < 0 or not self.take_step(monster):
            if monster.target is None:
                raise VanillaAbortError("null-pointer", "a monster has lost its target in mid-step")
            self.choose_direction(monster, monster.target)
        if monster.info.idle_sound:
            world.rng.draw("A_Chase")

    def face_the_way(self, monster: Thing) -> None:
        turn_to_heading(monster)

    def _attacks(self, monster: Thing, target: Thing) -> bool:
        world, info = self.world, monster.info
        if info.melee_state and self.targeting.reaches(monster, target, info.melee_range):
            world.set_state(monster, info.melee_state)
            if not info.missile_state:
                # By this MBF's friends know that they have bitten.
                monster.flags |= flags.JUST_HIT
            return True
        may_pause = world.options.fast or monster.move_count == 0
        if info.missile_state and may_pause and self.targeting.decides_to_shoot(monster, target):
            world.set_state(monster, info.missile_state)
            monster.flags |= flags.JUST_ATTACKED
            return True
        return False

    def changes_target(self, monster: Thing, target: Thing) -> bool:
        is_lost = self.world.options.netgame and not self.world.sight.sees(monster, target)
        return is_lost and self.targeting.look_for_players(monster, True)

    def choose_direction(self, monster: Thing, target: Thing) -> None:
        head_for(self.world, monster, wrap(target.x - monster.x), wrap(target.y - monster.y))

    def take_step(self, monster: Thing) -> bool:
        return self.move(monster, WALKS)

    def move(self, monster: Thing, manner: i64) -> bool:
        """P_Move."""
        self.world.log.step("P_Move")
        if monster.move_dir == NO_DIRECTION:
            return False
        collision = self.world.boom.collision
        if self.advance(monster, manner):
            monster.flags &= ~flags.IN_FLOAT
            if not monster.flags & flags.FLOAT and not collision.fell_down:
                monster.z = monster.floor_z
            return True
        if monster.flags & flags.FLOAT and collision.could_float:
            monster.z += FLOAT_SPEED if monster.z < collision.floor else -FLOAT_SPEED
            monster.flags |= flags.IN_FLOAT
            return True
        return collision.special_count != 0 and self._tries_doors(monster)

    def advance(self, monster: Thing, manner: i64) -> bool:
        x, y = next_step(monster, monster.info.speed)
        return self.world.boom.collision.try_move_as(monster, x, y, manner)

    def _tries_doors(self, monster: Thing) -> bool:
        collision = self.world.boom.collision
        monster.move_dir = NO_DIRECTION
        has_used = was_in_the_way = False
        while (line := collision.pop_special_line()) is not None:
            if press_line(self.world, line, monster, False):
                has_used = True
                # A teleport has reset the count, and then the first line stands for this one.
                pressed = collision.special_lines[collision.special_count]
                was_in_the_way |= pressed is collision.blocking_line
        return has_used and (self.comp.comp_doorstuck or self.waits(was_in_the_way))

    def waits(self, door_is_in_the_way: bool) -> bool:
        """A monster that has used a line sometimes walks off, so as not to stick in a doorway."""
        return self.world.rng.draw("P_Move") & 3 != 0
