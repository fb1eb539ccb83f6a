"""The monsters' attacks that Boom repairs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import kinds
from ticdiff.engine.core.angles import Angle
from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.map.lines import BLOCKING, BLOCKS_MONSTERS, TWO_SIDED
from ticdiff.engine.monsters.attacks import (
    charge,
    has_too_many_souls,
    mancubus_volley,
    place_for_soul,
)
from ticdiff.engine.physics.collision import TELEFRAG
from ticdiff.engine.rules.boom.collision import WALKS
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _has_wall_between(world: World, monster: Thing, x: Fixed, y: Fixed) -> bool:
    """Check_Sides. A position check that is under way will skip the lines that it marks."""
    grid, stamp = world.blockmap, world.level.new_stamp()
    rows = grid.row(min(monster.y, y)), grid.row(max(monster.y, y))
    for column in range(grid.column(min(monster.x, x)), grid.column(max(monster.x, x)) + 1):
        for row in range(rows[0], rows[1] + 1):
            for line in grid.lines_in(column, row):
                line.stamp = stamp
                is_open = line.flags & (TWO_SIDED | BLOCKING | BLOCKS_MONSTERS) == TWO_SIDED
                is_wall = not is_open and line.is_near(monster.x, monster.y, x, y)
                if is_wall and line.side_of(monster.x, monster.y) != line.side_of(x, y):
                    return True
    return False


def spit_soul_in_room(world: World, monster: Thing, angle: Angle) -> None:
    """A_PainShootSkull: with no limit, never beyond a wall, and dead if in a floor or a ceiling."""
    comp = world.boom.comp
    if comp.comp_pain and has_too_many_souls(world):
        return
    x, y = place_for_soul(world, monster, angle)
    if not comp.comp_skull and _has_wall_between(world, monster, x, y):
        world.log.reach("rare:soul-walled-in")
        return
    soul = world.spawn(kinds.LOST_SOUL, x, y, monster.z + 8 * UNIT)
    if comp.comp_skull or soul.floor_z <= soul.z <= wrap(soul.ceiling_z - soul.height):
        world.boom.sides.join(soul, monster)
        if world.boom.collision.try_move_as(soul, soul.x, soul.y, WALKS):
            soul.target = monster.target
            charge(world, soul)
            return
    hurt(world, soul, monster, monster, TELEFRAG)


def volley_at_target(world: World, monster: Thing, swing: i64, first: i64, second: i64) -> None:
    if monster.target is not None:
        mancubus_volley(world, monster, swing, first, second)
