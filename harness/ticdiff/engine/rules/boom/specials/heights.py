"""The heights that Boom's movers aim for. Each takes the way, UP or DOWN, that the mover goes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeAlias

from mypy_extensions import i64

from ticdiff.engine.core.fixed import INT_MAX, UNIT, Fixed, clamp, wrap
from ticdiff.engine.specials.heights import (
    highest_ceiling,
    highest_floor,
    lowest_ceiling,
    lowest_floor,
)
from ticdiff.engine.specials.movers import FLOOR, UP
from ticdiff.engine.specials.switches import LOWER, UPPER, texture_on
from ticdiff.engine.state.level import Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


Goal: TypeAlias = Callable[["World", Sector, i64], Fixed]

_FARTHEST: Final = 32000


def _next(heights: list[Fixed], own: Fixed, direction: i64) -> Fixed:
    ahead = [height for height in heights if (height > own if direction == UP else height < own)]
    return own if not ahead else min(ahead) if direction == UP else max(ahead)


def _floors_around(sector: Sector) -> list[Fixed]:
    return [other.floor for other in sector.neighbours()]


def _ceilings_around(sector: Sector) -> list[Fixed]:
    return [other.ceiling for other in sector.neighbours()]


def to_lowest_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    return lowest_floor(sector)


def to_highest_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    if world.boom.comp.comp_model:
        return highest_floor(sector)
    return max([-_FARTHEST * UNIT, *_floors_around(sector)])


def to_lowest_ceiling(world: World, sector: Sector, direction: i64) -> Fixed:
    lowest = lowest_ceiling(sector)
    return lowest if world.boom.comp.comp_model else min(lowest, _FARTHEST * UNIT)


def to_highest_ceiling(world: World, sector: Sector, direction: i64) -> Fixed:
    if world.boom.comp.comp_model:
        return highest_ceiling(sector)
    return max([-_FARTHEST * UNIT, *_ceilings_around(sector)])


def to_next_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    return _next(_floors_around(sector), sector.floor, direction)


def to_next_ceiling(world: World, sector: Sector, direction: i64) -> Fixed:
    return _next(_ceilings_around(sector), sector.ceiling, direction)


def to_own_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    return sector.floor


def to_own_ceiling(world: World, sector: Sector, direction: i64) -> Fixed:
    return sector.ceiling


def to_above_own_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    return wrap(sector.floor + 8 * UNIT)


def to_above_highest_floor(world: World, sector: Sector, direction: i64) -> Fixed:
    height = to_highest_floor(world, sector, direction)
    return height if height == sector.floor else wrap(height + 8 * UNIT)


def to_headroom(world: World, sector: Sector, direction: i64) -> Fixed:
    return min(to_lowest_ceiling(world, sector, direction), sector.ceiling)


def to_below_headroom(world: World, sector: Sector, direction: i64) -> Fixed:
    return wrap(to_headroom(world, sector, direction) - 8 * UNIT)


def floor_by(units: i64) -> Goal:
    return lambda world, sector, direction: wrap(sector.floor + direction * units * UNIT)


def ceiling_by(units: i64) -> Goal:
    return lambda world, sector, direction: wrap(sector.ceiling + direction * units * UNIT)


def _borders(world: World, sector: Sector) -> list[Line]:
    """twoSided. Boom goes by whether a line has a back side, and vanilla by its flag."""
    if world.boom.comp.comp_model:
        return sector.borders
    return [line for line in sector.lines if line.back is not None]


def _shortest_texture(world: World, sector: Sector, place: int, counts_none: bool) -> i64:
    """In map units. "No texture" is the first of the list, which only vanilla measures."""
    resources, records = world.session.resources, world.level.geometry.records
    shortest: i64 = INT_MAX >> 16 if world.boom.comp.comp_model else _FARTHEST
    for line in _borders(world, sector):
        for side in records.line_sides(line.number):
            name = texture_on(world, side, place) or "-"
            if counts_none or resources.texture_number(name):
                shortest = min(shortest, resources.texture_height(name))
    return shortest


def _within_limits(height: Fixed, units: i64) -> Fixed:
    return clamp((height >> 16) + units, -_FARTHEST, _FARTHEST) << 16


def by_lower_texture(world: World, sector: Sector, direction: i64) -> Fixed:
    """For vanilla's line types."""
    if not world.boom.comp.comp_model:
        units = _shortest_texture(world, sector, LOWER, False)
        return wrap(min((sector.floor >> 16) + units, _FARTHEST) << 16)
    units = _shortest_texture(world, sector, LOWER, True)
    return wrap(sector.floor + (units << 16 if sector.borders else INT_MAX))


def floor_by_texture(world: World, sector: Sector, direction: i64) -> Fixed:
    return _within_limits(sector.floor, direction * _shortest_texture(world, sector, LOWER, False))


def ceiling_by_texture(world: World, sector: Sector, direction: i64) -> Fixed:
    units = _shortest_texture(world, sector, UPPER, False)
    return _within_limits(sector.ceiling, direction * units)


def model_at(world: World, sector: Sector, plane: i64, height: Fixed) -> Sector | None:
    """The first neighbour whose floor or ceiling is at a height (P_FindModelFloorSector)."""
    for line in _borders(world, sector):
        other = line.back if line.front is sector else line.front
        if other is not None and (other.floor if plane == FLOOR else other.ceiling) == height:
            return other
    return None
