"""Things that hang over a ledge tip off it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import TANGENT_TO_ANGLE, cosine
from ticdiff.engine.core.fixed import UNIT, div, magnitude, mul, wrap
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_NEUTRAL_GEAR: Final = 6
_TOP_GEAR: Final = _NEUTRAL_GEAR + 16
_FASTEST: Final = 4 * UNIT
"""As the square of a push."""


def jolt_loose(thing: Thing) -> None:
    """Something that had come to balance on a ledge may tip again."""
    if thing.boom.is_falling and thing.boom.gear >= _TOP_GEAR:
        thing.boom.gear = 0


def overhangs(world: World, thing: Thing) -> bool:
    can_fall = not thing.flags & flags.NO_GRAVITY and not world.boom.comp.comp_falloff
    return can_fall and thing.z > thing.boom.drop_off_z


def apply_torque(world: World, thing: Thing) -> None:
    """P_ApplyTorque."""
    world.log.step("P_ApplyTorque")
    fields, x, y, radius = thing.boom, thing.x, thing.y, thing.radius
    box = wrap(x - radius), wrap(y - radius), wrap(x + radius), wrap(y + radius)
    for line in world.boom.collision.grid.lines_cutting(box[0], box[1], box[2], box[3]):
        if line.back is not None and (line.dx or line.dy):
            _tip_over(world, thing, line, line.back)
    was_falling, fields.is_falling = fields.is_falling, thing.momx != 0 or thing.momy != 0
    fields.gear = min(fields.gear + 1, _TOP_GEAR) if was_falling or fields.is_falling else i64(0)


def _tip_over(world: World, thing: Thing, line: Line, back: Sector) -> None:
    """PIT_ApplyTorque. The push grows with how far the centre is beyond the edge."""
    across, along = (thing.x >> 16) - (line.x1 >> 16), (thing.y >> 16) - (line.y1 >> 16)
    lever = wrap((line.dx >> 16) * along - (line.dy >> 16) * across)
    under, behind = (line.front, back) if lever < 0 else (back, line.front)
    if not under.floor < thing.z <= behind.floor:
        return
    world.log.reach("rare:tipping", thing)
    fields = thing.boom
    longer = max(magnitude(line.dx), magnitude(line.dy))
    shorter = min(magnitude(line.dx), magnitude(line.dy))
    slant = cosine(TANGENT_TO_ANGLE[div(shorter, longer) >> 5])
    gears = fields.gear - _NEUTRAL_GEAR
    push = div(mul(lever, slant << -gears if gears < 0 else slant >> gears), longer)
    dx, dy = mul(line.dy, push), mul(line.dx, push)
    squared = wrap(mul(dx, dx) + mul(dy, dy))
    while squared > _FASTEST and fields.gear < _TOP_GEAR:
        fields.gear += 1
        dx, dy, squared = dx >> 1, dy >> 1, squared >> 1
    thing.momx = wrap(thing.momx - dx)
    thing.momy = wrap(thing.momy + dy)
