"""Which contacts stop a thing. The limits are vanilla's, but they hold all along a move."""

from typing import final

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.physics.collision import MAX_STEP, is_wall
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.models.swept.narrow_phase import Contact, Sweep


@final
class Clearance:
    """The heights that some sectors leave open."""

    def __init__(self, sector: Sector) -> None:
        self.floor = sector.floor
        self.ceiling = sector.ceiling
        self.lowest_floor = sector.floor

    def add(self, line: Line) -> None:
        for sector in (line.front, line.back or line.front):
            self.floor = max(self.floor, sector.floor)
            self.ceiling = min(self.ceiling, sector.ceiling)
            self.lowest_floor = min(self.lowest_floor, sector.floor)

    def admits(self, thing: Thing) -> bool:
        fears_ledges = not thing.flags & (flags.DROP_OFF | flags.FLOAT)
        return (
            self.ceiling - max(self.floor, thing.z) >= thing.height
            and self.floor - thing.z <= MAX_STEP
            and not (fears_ledges and self.floor - self.lowest_floor > MAX_STEP)
        )


def gap_in(line: Line) -> Clearance:
    gap = Clearance(line.front)
    gap.add(line)
    return gap


def level_with(thing: Thing, other: Thing) -> bool:
    """Things have height: one that is wholly above or below another does not meet it."""
    return thing.z < other.z + other.height and other.z < thing.z + thing.height


def line_stops(thing: Thing, sweep: Sweep, contact: Contact, contacts: list[Contact]) -> bool:
    """Whether a line ends a move, given that none of the earlier `contacts` did."""
    line = contact.line
    if line is None or not contact.closes(sweep):
        return False
    if line.back is None:
        # From the void, a wall lets a thing back into the map.
        return not _from_behind(sweep, line)
    if is_wall(line, thing):
        return True
    # A step and a low ceiling may each leave room, and yet none for a box that spans both.
    gap = gap_in(line)
    for earlier in contacts:
        if earlier is contact:
            break
        if earlier.line is not None and earlier.end > contact.start:
            gap.add(earlier.line)
    return not gap.admits(thing)


def _from_behind(sweep: Sweep, line: Line) -> bool:
    normal_x: Fixed = (line.y2 - line.y1) >> 16
    normal_y: Fixed = (line.x1 - line.x2) >> 16
    behind = normal_x * (sweep.x - line.x1) + normal_y * (sweep.y - line.y1) < 0
    return behind and normal_x * sweep.dx + normal_y * sweep.dy > 0
