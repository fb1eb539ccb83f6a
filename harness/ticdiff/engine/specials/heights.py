"""The heights that movers aim for, read from the sectors around."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ticdiff.engine.core.fixed import INT_MAX, UNIT, Fixed
from ticdiff.engine.state.level import Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def lowest_floor(sector: Sector) -> Fixed:
    """P_FindLowestFloorSurrounding. Alone of these, it counts the sector itself."""
    return min([sector.floor] + [other.floor for other in sector.neighbours()])


def highest_floor(sector: Sector) -> Fixed:
    """P_FindHighestFloorSurrounding."""
    return max([-500 * UNIT] + [other.floor for other in sector.neighbours()])


def lowest_ceiling(sector: Sector) -> Fixed:
    """P_FindLowestCeilingSurrounding."""
    return min([INT_MAX] + [other.ceiling for other in sector.neighbours()])


def highest_ceiling(sector: Sector) -> Fixed:
    """P_FindHighestCeilingSurrounding."""
    return max([0] + [other.ceiling for other in sector.neighbours()])


def next_floor_up(world: World, sector: Sector) -> Fixed:
    """P_FindNextHighestFloor."""
    higher = [other.floor for other in sector.neighbours() if other.floor > sector.floor]
    return min(world.memory.store_floors(sector, higher)) if higher else sector.floor
