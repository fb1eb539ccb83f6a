"""What a blocked player does instead: slide along the wall (P_SlideMove)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core.angles import ANGLE_180, Angle, angle_to, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, mul, rough_distance, wrap
from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.physics.rays import Ray
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_MARGIN: Final = 0x800
"""The share of a move by which the approach stops short of the wall."""


def slide(world: World, thing: Thing) -> None:
    """Go up to the wall and on along it, twice at most. Failing that, try each axis alone."""
    world.log.step("P_SlideMove")
    collision = world.collision
    if _slide_once(world, thing, 2):
        return
    world.log.step("stairstepping")
    # The "stairstep". Momentum is left as it was, so it can build up against the obstacle.
    world.listener.stairstepping(thing)
    if not collision.try_move(thing, thing.x, thing.y + thing.momy):
        collision.try_move(thing, thing.x + thing.momx, thing.y)


def _slide_once(world: World, thing: Thing, tries: int) -> bool:
    collision = world.collision
    wall, share = _first_wall(world, thing)
    world.listener.sliding(thing, wall, share)
    if wall is None:
        return False
    approach = share - _MARGIN
    if approach > 0 and not collision.try_move(
        thing, thing.x + mul(thing.momx, approach), thing.y + mul(thing.momy, approach)
    ):
        return False
    rest = UNIT - share
    if rest == 0:
        return True
    world.motion.deflect(thing, wall, mul(thing.momx, rest), mul(thing.momy, rest))
    world.log.step("P_HitSlideLine")
    world.listener.deflected(thing, wall)
    if collision.try_move(thing, thing.x + thing.momx, thing.y + thing.momy):
        return True
    return tries > 1 and _slide_once(world, thing, tries - 1)


def _first_wall(world: World, thing: Thing) -> tuple[Line | None, Fixed]:
    """The nearest wall in the paths of the three leading corners, and how far into the move."""
    ahead_x = thing.radius if thing.momx > 0 else -thing.radius
    ahead_y = thing.radius if thing.momy > 0 else -thing.radius
    wall: Line | None = None
    share: Fixed = UNIT + 1
    for dx, dy in ((ahead_x, ahead_y), (-ahead_x, ahead_y), (ahead_x, -ahead_y)):
        x = thing.x + dx
        y = thing.y + dy
        for crossing in Ray(world, x, y, x + thing.momx, y + thing.momy).crossings(False):
            if crossing.line is not None and _blocks(world, crossing.line, thing):
                if crossing.share < share:
                    wall = crossing.line
                    share = crossing.share
                break
    return wall, share


def _blocks(world: World, line: Line, thing: Thing) -> bool:
    """PTR_SlideTraverse. It overlooks the impassable flag, so fences do not slide."""
    if not line.flags & TWO_SIDED:
        return not line.side_of(thing.x, thing.y)
    opening = world.opening
    opening.measure(line)
    return (
        opening.size < thing.height
        or wrap(opening.top - thing.z) < thing.height
        or wrap(opening.bottom - thing.z) > MAX_STEP
    )


def along(wall: Line, thing: Thing, dx: Fixed, dy: Fixed, bias: Angle) -> tuple[Fixed, Fixed]:
    """The part of a move that runs along a wall (P_HitSlideLine). `bias` turns the move."""
    if wall.dx == 0:
        return 0, dy
    if wall.dy == 0:
        return dx, 0
    direction = angle_to(wall.dx, wall.dy)
    if wall.side_of(thing.x, thing.y):
        direction += ANGLE_180
    incidence = turn(angle_to(dx, dy) + bias - direction)
    if incidence > ANGLE_180:
        # This reverses a move that leads away from the wall: the elastic collision.
        incidence += ANGLE_180
    length = mul(rough_distance(dx, dy), cosine(incidence))
    return mul(length, cosine(direction)), mul(length, sine(direction))
