"""Raising the dead, which Boom does without making ghosts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds, recorder, states
from ticdiff.engine.core.fixed import Fixed, magnitude, wrap
from ticdiff.engine.monsters.attacks import face_target
from ticdiff.engine.monsters.chase import NO_DIRECTION, next_step
from ticdiff.engine.rules.boom.compatibility import MBF
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.thing import FOREVER, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _can_rise(world: World, corpse: Thing) -> bool:
    """The second half of PIT_VileCheck."""
    corpse.momx = corpse.momy = 0
    height, radius = corpse.height, corpse.radius
    _stand_up(world, corpse)
    if not world.boom.comp.comp_vile:
        corpse.flags |= flags.SOLID
    has_room = world.collision.check_position(corpse, corpse.x, corpse.y)
    corpse.height, corpse.radius = height, radius
    if not world.boom.comp.comp_vile:
        corpse.flags &= ~flags.SOLID
    return has_room


def _stand_up(world: World, corpse: Thing) -> None:
    if world.boom.comp.comp_vile:
        corpse.height = wrap(corpse.height << 2)
    else:
        corpse.height, corpse.radius = corpse.info.height, corpse.info.radius


def _corpse_ahead(world: World, healer: Thing, radius: Fixed) -> Thing | None:
    x, y = next_step(healer, healer.info.speed)
    for thing in world.blockmap.things_near(x, y, 2 * MAX_RADIUS):
        if thing.flags & flags.CORPSE and thing.tics == FOREVER and thing.info.raise_state:
            apart = max(magnitude(thing.x - x), magnitude(thing.y - y))
            if apart <= thing.info.radius + radius and _can_rise(world, thing):
                return thing
    return None


def heal_or_chase(world: World, healer: Thing, radius: Fixed, heal_state: i64) -> None:
    """P_HealCorpse. What is raised takes its healer's side."""
    corpse = None if healer.move_dir == NO_DIRECTION else _corpse_ahead(world, healer, radius)
    if corpse is None:
        world.boom.chase.chase(healer)
        return
    is_ghost = corpse.radius == 0 and world.boom.comp.comp_vile
    world.log.reach("rare:ghost-monster" if is_ghost else "rare:resurrection")
    enemy, healer.target = healer.target, corpse
    face_target(world, healer)
    healer.target = enemy
    world.set_state(healer, heal_state)
    world.set_state(corpse, corpse.info.raise_state)
    _stand_up(world, corpse)
    corpse.flags = corpse.info.flags
    corpse.health = corpse.info.health
    corpse.target = None
    if world.boom.comp.level >= MBF:
        corpse.boom.last_enemy = None
        corpse.flags &= ~flags.JUST_HIT
    world.boom.sides.join(corpse, healer)
    world.log.record(recorder.RESURRECT, healer, corpse)


def vile_chase(world: World, vile: Thing) -> None:
    heal_or_chase(world, vile, world.definitions.things[kinds.ARCH_VILE].radius, states.VILE_HEAL)
