"""Boom's teleporters: the usual one, the silent one, and the one from line to line."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, recorder
from ticdiff.engine.core.angles import ANGLE_90, ANGLE_180, Angle, angle_to, cosine, sine, turn
from ticdiff.engine.core.fixed import UNIT, Fixed, div, magnitude, mul, wrap
from ticdiff.engine.specials.teleports import exit_for, teleport
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_NUDGES: Final = 10


def _player_in(thing: Thing) -> Player | None:
    """None for a voodoo doll."""
    player = thing.player
    return player if player is not None and player.thing is thing else None


def teleport_in_fog(world: World, line: Line, thing: Thing) -> bool:
    if not teleport(world, line, thing):
        return False
    if (player := _player_in(thing)) is not None:
        player.bob_x = player.bob_y = 0
    return True


def _turn_and_settle(world: World, thing: Thing, angle: Angle, dx: Fixed, dy: Fixed) -> None:
    """Turn a thing with its momentum, and put the view at the new height at once."""
    thing.angle = turn(thing.angle + angle)
    thing.momx = wrap(mul(dx, cosine(angle)) - mul(dy, sine(angle)))
    thing.momy = wrap(mul(dy, cosine(angle)) + mul(dx, sine(angle)))
    if (player := _player_in(thing)) is not None:
        delta, player.view_height_delta = player.view_height_delta, 0
        world.rules.place_view(world, player, thing)
        player.view_height_delta = delta
    world.log.record(recorder.TELEPORT, thing, thing.sector)
    world.listener.teleported(thing)


def teleport_silently(world: World, line: Line, thing: Thing) -> bool:
    """EV_SilentTeleport. It keeps the height above the floor, and the heading to the line."""
    world.log.step("EV_SilentTeleport")
    spot = None if thing.flags & flags.MISSILE else exit_for(world, line.tag)
    height, dx, dy = thing.z - thing.floor_z, thing.momx, thing.momy
    if spot is None or not world.collision.teleport(thing, spot.x, spot.y):
        return False
    thing.z = wrap(thing.floor_z + height)
    _turn_and_settle(world, thing, angle_to(line.dx, line.dy) - spot.angle + ANGLE_90, dx, dy)
    return True


def teleport_to_line(world: World, line: Line, thing: Thing, is_reversed: bool) -> bool:
    """EV_SilentLineTeleport: to the same share of the first other two-sided line with the tag."""
    world.log.step("EV_SilentLineTeleport")
    others = [it for it in world.boom.lines_tagged(line.tag) if it is not line and it.back]
    if thing.flags & flags.MISSILE or not others:
        return False
    other = others[0]
    assert other.back is not None
    steps_down = other.front.floor < other.back.floor
    is_behind = is_reversed or (steps_down and _player_in(thing) is not None)
    share = _share_along(line, thing)
    x, y = _place_beside(other, wrap(UNIT - share) if is_reversed else share, is_behind)
    height = thing.z - thing.floor_z
    if not world.collision.teleport(thing, x, y):
        return False
    thing.z = wrap(height + max(other.front.floor, other.back.floor))
    angle = angle_to(other.dx, other.dy) - angle_to(line.dx, line.dy)
    _turn_and_settle(
        world, thing, angle if is_reversed else angle + ANGLE_180, thing.momx, thing.momy
    )
    return True


def _share_along(line: Line, thing: Thing) -> Fixed:
    if magnitude(line.dx) > magnitude(line.dy):
        return div(wrap(thing.x - line.x1), line.dx)
    return div(wrap(thing.y - line.y1), line.dy)


def _place_beside(line: Line, share: Fixed, is_behind: bool) -> tuple[Fixed, Fixed]:
    """Measured from the line's end, and nudged to one side by the smallest steps."""
    x = wrap(line.x2 - mul(share, line.dx))
    y = wrap(line.y2 - mul(share, line.dy))
    for _count in range(i64(_NUDGES)):
        if line.side_of(x, y) == is_behind:
            break
        if magnitude(line.dx) > magnitude(line.dy):
            y += 1 if (line.dx < 0) != is_behind else -1
        else:
            x += -1 if (line.dy < 0) != is_behind else 1
    return x, y
