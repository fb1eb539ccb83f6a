"""An awake monster's loop: attack if it can, or else take a step in one of eight directions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import ANGLE_45, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, magnitude, wrap
from ticdiff.engine.monsters.targeting import decides_to_shoot, in_melee_range, look_for_players
from ticdiff.engine.physics.motion import FLOAT_SPEED
from ticdiff.engine.specials.triggers import use_line
from ticdiff.engine.state.thing import OUTLINE, TYPE, VITALS, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

# Directions count counter-clockwise from east, in eighths of a turn.
_EAST: Final = 0
_NORTH_EAST: Final = 1
_NORTH: Final = 2
_NORTH_WEST: Final = 3
_WEST: Final = 4
_SOUTH_WEST: Final = 5
_SOUTH: Final = 6
_SOUTH_EAST: Final = 7
NO_DIRECTION: Final[i64] = 8

_EASTWARD: Final = vec[i64]([UNIT, 47000, 0, -47000, -UNIT, -47000, 0, 47000])
_LEVEL_WITH: Final = 10 * UNIT


def chase(world: World, monster: Thing) -> None:
    run_timers(monster)
    turn_to_heading(monster)
    target = monster.target
    if target is None or not world.follow(target, VITALS, monster).flags & flags.SHOOTABLE:
        if not look_for_players(world, monster, True):
            world.set_state(monster, monster.info.spawn_state)
        return
    world.follow(target, OUTLINE | TYPE, monster)
    if monster.flags & flags.JUST_ATTACKED:
        monster.flags &= ~flags.JUST_ATTACKED
        if not world.options.fast:
            _choose_direction(world, monster, target)
        return
    if _attacks(world, monster, target):
        return
    if (
        world.options.netgame
        and monster.threshold == 0
        and not world.sight.sees(monster, target)
        and look_for_players(world, monster, True)
    ):
        return
    monster.move_count -= 1
    if monster.move_count < 0 or not take_step(world, monster):
        if monster.target is None:
            raise VanillaAbortError("null-pointer", "a monster has lost its target in mid-step")
        _choose_direction(world, monster, monster.target)
    if monster.info.idle_sound and world.rng.draw("A_Chase") < 3:
        world.rules.start_sound(monster.info.idle_sound)


def run_timers(monster: Thing) -> None:
    if monster.reaction_time:
        monster.reaction_time -= 1
    if monster.threshold:
        is_alive = monster.target is not None and monster.target.health > 0
        monster.threshold = monster.threshold - 1 if is_alive else i64(0)


def turn_to_heading(monster: Thing) -> None:
    """Turn an eighth towards the direction of travel."""
    if monster.move_dir != NO_DIRECTION:
        facing = monster.angle & 7 * ANGLE_45
        excess = wrap(facing - monster.move_dir * ANGLE_45)
        if excess:
            facing += -ANGLE_45 if excess > 0 else ANGLE_45
        monster.angle = turn(facing)


def _attacks(world: World, monster: Thing, target: Thing) -> bool:
    info = monster.info
    if info.melee_state and in_melee_range(world, monster, target):
        world.rules.start_sound_if_any(info.attack_sound)
        world.set_state(monster, info.melee_state)
        return True
    may_pause = world.options.fast or monster.move_count == 0
    if info.missile_state and may_pause and decides_to_shoot(world, monster, target):
        world.set_state(monster, info.missile_state)
        monster.flags |= flags.JUST_ATTACKED
        return True
    return False


def next_step(monster: Thing, speed: i64) -> tuple[Fixed, Fixed]:
    """Where a step in its direction would take a monster."""
    x = monster.x + speed * _EASTWARD[monster.move_dir]
    y = monster.y + speed * _EASTWARD[(monster.move_dir - _NORTH) & 7]
    return wrap(x), wrap(y)


def take_step(world: World, monster: Thing) -> bool:
    """P_Move. Floating up or down, and trying a door, count as a step too."""
    world.log.step("P_Move")
    if monster.move_dir == NO_DIRECTION:
        return False
    collision = world.collision
    x, y = next_step(monster, monster.info.speed)
    if world.motion.step(monster, x, y):
        monster.flags &= ~flags.IN_FLOAT
        if not monster.flags & flags.FLOAT:
            monster.z = monster.floor_z
        return True
    if monster.flags & flags.FLOAT and collision.could_float:
        monster.z += FLOAT_SPEED if monster.z < collision.floor else -FLOAT_SPEED
        monster.flags |= flags.IN_FLOAT
        return True
    if collision.special_count == 0:
        return False
    # Every line that the box touched is used as if from its front, even the far side of a door.
    monster.move_dir = NO_DIRECTION
    used = False
    while (line := collision.pop_special_line()) is not None:
        used |= use_line(world, line, monster)
    return used


def _sets_off(world: World, monster: Thing, direction: i64) -> bool:
    """Try a direction, and keep to it for some steps (P_TryWalk)."""
    if direction == NO_DIRECTION:
        return False
    monster.move_dir = direction
    if not world.rules.take_step(world, monster):
        return False
    monster.move_count = world.rng.draw("P_TryWalk") & 15
    return True


def _towards(offset: Fixed, positive: i64, negative: i64) -> i64:
    return positive if offset > _LEVEL_WITH else negative if offset < -_LEVEL_WITH else NO_DIRECTION


def _choose_direction(world: World, monster: Thing, target: Thing) -> None:
    head_for(world, monster, wrap(target.x - monster.x), wrap(target.y - monster.y))


def head_for(world: World, monster: Thing, dx: Fixed, dy: Fixed) -> None:
    """P_NewChaseDir: diagonally, along either axis, as before, anywhere, and only then back."""
    world.log.step("P_NewChaseDir")
    old = monster.move_dir
    back = NO_DIRECTION if old == NO_DIRECTION else old ^ _WEST
    first = _towards(dx, _EAST, _WEST)
    second = _towards(dy, _NORTH, _SOUTH)
    if first != NO_DIRECTION and second != NO_DIRECTION:
        diagonal: i64 = _NORTH_EAST if dx > 0 else _NORTH_WEST
        if dy < 0:
            diagonal = _SOUTH_EAST if dx > 0 else _SOUTH_WEST
        if diagonal != back and _sets_off(world, monster, diagonal):
            return
    if world.rng.draw("P_NewChaseDir") > 200 or magnitude(dy) > magnitude(dx):
        first, second = second, first
    if (
        (first != back and _sets_off(world, monster, first))
        or (second != back and _sets_off(world, monster, second))
        or _sets_off(world, monster, old)
    ):
        return
    counter_clockwise = world.rng.draw("P_NewChaseDir", 1) & 1
    for count in range(NO_DIRECTION):
        direction = count if counter_clockwise else _SOUTH_EAST - count
        if direction != back and _sets_off(world, monster, direction):
            return
    if not _sets_off(world, monster, back):
        monster.move_dir = NO_DIRECTION
