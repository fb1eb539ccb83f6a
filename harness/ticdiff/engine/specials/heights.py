"""The heights that movers aim for, read from the sectors around."""

from typing import Final

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import INT_MAX, UNIT, Fixed
from ticdiff.engine.state.level import Sector

_CANDIDATES: Final = 20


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


def next_floor_up(sector: Sector) -> Fixed:
    """P_FindNextHighestFloor, which collects the higher floors in an array of 20.

    In DOS the 21st is harmless, the 22nd replaces the height to beat, and the 23rd crashes.
    """
    higher: list[Fixed] = []
    to_beat = sector.floor
    for other in sector.neighbours():
        if other.floor > to_beat:
            higher.append(other.floor)
            if len(higher) == _CANDIDATES + 2:
                to_beat = other.floor
    if len(higher) > _CANDIDATES + 2:
        raise VanillaAbortError("too-many-neighbours", f"sector {sector.number} has over 22 above")
    return min(higher) if higher else sector.floor
