"""What is, or would be, in a player's way."""

from typing import final

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.map.lines import BLOCKING
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.physics.non_vanilla_queries import lines_around
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World


def stops(line: Line, body: Thing, z: Fixed) -> bool:
    """Whether a body with its feet at a height cannot lie across a line."""
    back = line.back
    if back is None or line.flags & BLOCKING:
        return True
    top = min(line.front.ceiling, back.ceiling)
    bottom = max(line.front.floor, back.floor)
    return top - max(bottom, z) < body.height or bottom - z > MAX_STEP


def lines_within(world: World, x: Fixed, y: Fixed, reach: Fixed) -> list[Line]:
    return lines_around(world.blockmap, x - reach, y - reach, x + reach, y + reach)


def things_within(world: World, x: Fixed, y: Fixed, reach: Fixed) -> list[Thing]:
    return _things_around(world, x - reach, y - reach, x + reach, y + reach)


def _things_around(
    world: World, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed
) -> list[Thing]:
    """The things whose squares meet a box, edges included."""
    found: list[Thing] = []
    grid = world.blockmap
    margin = MAX_RADIUS
    for cell in grid.cells_around(left - margin, bottom - margin, right + margin, top + margin):
        thing = grid.first[cell]
        while thing is not None:
            reach = thing.radius
            across = left - reach <= thing.x <= right + reach
            if across and bottom - reach <= thing.y <= top + reach:
                found.append(thing)
            thing = thing.next_in_cell
    return found


def ledge_at(world: World, body: Thing, x: Fixed, y: Fixed, z: Fixed) -> Line | None:
    """A line that keeps a body from a place."""
    for line in lines_within(world, x, y, body.radius):
        if line.cuts_square(x, y, body.radius) and stops(line, body, z):
            return line
    return None


def floor_at(world: World, body: Thing, x: Fixed, y: Fixed) -> Fixed:
    """The highest floor that would be under a body."""
    floor = world.level.sector_at(x, y).floor
    for line in lines_within(world, x, y, body.radius):
        if line.back is not None and line.cuts_square(x, y, body.radius):
            floor = max(floor, max(line.front.floor, line.back.floor))
    return floor


@final
class Corner:
    """An end of a line, or a corner of a thing, that a player has to get round."""

    def __init__(self, x: Fixed, y: Fixed, line: Line | None, thing: Thing | None) -> None:
        self.x = x
        self.y = y
        self.line = line
        self.thing = thing


def corners_in(
    world: World, body: Thing, z: Fixed, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed
) -> list[Corner]:
    """The corners of walls, ledges and scenery in the box between two points, edges included."""
    left, right, bottom, top = min(x1, x2), max(x1, x2), min(y1, y2), max(y1, y2)
    corners: list[Corner] = []
    for line in lines_around(world.blockmap, left, bottom, right, top):
        if stops(line, body, z):
            corners.append(Corner(line.x1, line.y1, line, None))
            corners.append(Corner(line.x2, line.y2, line, None))
    for thing in _things_around(world, left, bottom, right, top):
        if thing.flags & flags.SOLID and not thing.info.see_state:
            radius = thing.radius
            corners.append(Corner(thing.x - radius, thing.y - radius, None, thing))
            corners.append(Corner(thing.x + radius, thing.y - radius, None, thing))
            corners.append(Corner(thing.x - radius, thing.y + radius, None, thing))
            corners.append(Corner(thing.x + radius, thing.y + radius, None, thing))
    return [it for it in corners if left <= it.x <= right and bottom <= it.y <= top]


def corners_within(
    world: World, body: Thing, x: Fixed, y: Fixed, z: Fixed, reach: Fixed
) -> list[Corner]:
    return corners_in(world, body, z, x - reach, y - reach, x + reach, y + reach)
