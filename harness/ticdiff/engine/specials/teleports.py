"""Teleporters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds, recorder
from ticdiff.engine.core.angles import cosine, sine
from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_FREEZE_TICS: Final = 18


def exit_for(world: World, tag: i64) -> Thing | None:
    """The oldest exit in the lowest-numbered tagged sector that has one."""
    found: Thing | None = None
    for thing in world.thinkers.all:
        if isinstance(thing, Thing) and thing.kind == kinds.TELEPORT_EXIT:
            is_exit = thing.sector.tag == tag and not thing.removed
            if is_exit and (found is None or thing.sector.number < found.sector.number):
                found = thing
    return found


def teleport(world: World, line: Line, thing: Thing) -> bool:
    """EV_Teleport."""
    world.log.step("EV_Teleport")
    spot = None if thing.flags & flags.MISSILE else exit_for(world, line.tag)
    old_x, old_y, old_z = thing.x, thing.y, thing.z
    if spot is None or not world.collision.teleport(thing, spot.x, spot.y):
        return False
    world.log.record(recorder.TELEPORT, thing, spot.sector)
    thing.z = world.rules.teleport_height(thing)
    world.spawn(kinds.TELEPORT_FOG, old_x, old_y, old_z)
    ahead_x = spot.x + 20 * cosine(spot.angle)
    world.spawn(kinds.TELEPORT_FOG, ahead_x, spot.y + 20 * sine(spot.angle), thing.z)
    if thing.player is not None:
        if world.rules.shows_on_player(thing.player, thing):
            thing.player.view_z = wrap(thing.z + thing.player.view_height)
        thing.reaction_time = _FREEZE_TICS
    thing.angle = spot.angle
    thing.stop()
    world.listener.teleported(thing)
    return True
