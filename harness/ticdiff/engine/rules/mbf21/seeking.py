"""Missiles that find their own prey, and steer towards it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.combat.missiles import climb_rate, send_off
from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import ANGLE_180, Angle, turn
from ticdiff.engine.core.fixed import clamp, halve
from ticdiff.engine.rules.mbf.targeting import are_opposed
from ticdiff.engine.rules.mbf21.arguments import span_of
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def is_in_view(looker: Thing, other: Thing, field: Angle) -> bool:
    """P_CheckFov. A field of 0 is all round."""
    half = field >> 1
    return field == 0 or turn(looker.angle_to(other) - looker.angle + half) <= 2 * half


def seek_tracer(world: World, missile: Thing) -> None:
    """P_SeekerMissile. Beyond a threshold it makes half the turn, up to a limit."""
    prey = missile.tracer
    if prey is None or not prey.flags & flags.SHOOTABLE:
        missile.tracer = None
        return
    threshold, limit = span_of(missile.state.args[0]), span_of(missile.state.args[1])
    ahead = missile.angle_to(prey) - missile.angle
    gap, way = abs(ahead), i64(1) if ahead > 0 else i64(-1)
    if gap > ANGLE_180:
        gap, way = 0xFFFFFFFF - gap, -way
    if gap > threshold:
        gap = min(gap >> 1, limit)
    speed = missile.info.speed
    send_off(missile, missile.angle + way * gap, speed)
    rise = prey.z + halve(prey.height) - missile.z
    missile.momz = climb_rate(rise, missile.distance_to(prey), speed)


def _is_prey(world: World, missile: Thing, other: Thing) -> bool:
    """Its owner's side is spared, but for the owner's target and, in deathmatch, players."""
    owner = missile.target
    if not other.flags & flags.SHOOTABLE or other is owner:
        return False
    if owner is None or are_opposed(owner, other) or owner.target is other:
        return True
    return world.options.deathmatch != 0 and other.player is not None and owner.player is not None


def _cells_outwards(grid: Blockmap, column: i64, row: i64, rings: i64) -> Iterator[int]:
    """P_RoughTargetSearch: each ring counter-clockwise from its south-west, cut to the grid."""
    width, height = grid.width, grid.height
    if 0 <= column < width and 0 <= row < height:
        yield row * width + column
    for ring in range(1, rings + 1):
        if column + ring < 0 or row + ring < 0:
            continue
        west, south = clamp(column - ring, 0, width - 1), clamp(row - ring, 0, height - 1)
        east, north = min(column + ring, width - 1), min(row + ring, height - 1)
        yield from (south * width + at for at in range(west, east + 1))
        yield from (at * width + east for at in range(south, north + 1))
        yield from (north * width + at for at in range(east, west - 1, -1))
        yield from (at * width + west for at in range(north, south, -1))


def find_tracer(world: World, missile: Thing) -> None:
    if missile.tracer is not None:
        return
    grid, field, rings = world.blockmap, span_of(missile.state.args[0]), missile.state.args[1]
    for cell in _cells_outwards(grid, grid.column(missile.x), grid.row(missile.y), rings):
        other = grid.first[cell]
        while other is not None:
            is_seen = _is_prey(world, missile, other) and is_in_view(missile, other, field)
            if is_seen and world.sight.sees(missile, other):
                missile.tracer = other
                return
            other = other.next_in_cell
