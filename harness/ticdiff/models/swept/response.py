"""The response: going up to an obstacle and on along it, in whole fixed-point steps.

Rounding to the grid must never round into a wall, so both are careful about which way they round.
"""

import math
from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.models.swept.narrow_phase import Contact, Sweep, find_contacts
from ticdiff.models.swept.obstacles import level_with, line_stops

_RETREATS: Final = [0.0, 1 / 65536, 1 / 4096, 1 / 256, 1 / 16]
"""Shares of an approach to give up, in turn, where a corner is too sharp for a grid point."""


def along(contact: Contact, dx: Fixed, dy: Fixed) -> tuple[Fixed, Fixed]:
    """A move projected onto the surface that it met, and rounded away from that surface."""
    normal_x, normal_y = int(contact.normal_x), int(contact.normal_y)
    inward = -(normal_x * int(dx) + normal_y * int(dy))
    if inward <= 0:
        return dx, dy
    square = normal_x * normal_x + normal_y * normal_y
    return dx + _round_up(normal_x * inward, square), dy + _round_up(normal_y * inward, square)


def _round_up(dividend: int, divisor: int) -> int:
    """A quotient, rounded away from zero."""
    return dividend // divisor if dividend < 0 else -(-dividend // divisor)


def approach(
    thing: Thing, sweep: Sweep, obstacle: Contact, lines: list[Line], things: list[Thing]
) -> Sweep:
    """The part of a move up to an obstacle. It ends on the nearest grid point with a clear path."""
    if obstacle.start > 0:
        for retreat in _RETREATS:
            share = obstacle.start * (1 - retreat)
            for dx in _both_roundings(float(sweep.dx) * share):
                for dy in _both_roundings(float(sweep.dy) * share):
                    part = Sweep(sweep.x, sweep.y, dx, dy, sweep.radius)
                    if _is_clear(thing, part, obstacle, find_contacts(part, lines, things)):
                        return part
    return Sweep(sweep.x, sweep.y, 0, 0, sweep.radius)


def _both_roundings(value: float) -> list[i64]:
    """The longer first, so that a box ends flush with a wall that runs along an axis."""
    low, high = i64(math.floor(value)), i64(math.ceil(value))
    return [low] if low == high else [low, high] if value < 0 else [high, low]


def _is_clear(thing: Thing, sweep: Sweep, obstacle: Contact, contacts: list[Contact]) -> bool:
    for contact in contacts:
        other = contact.thing
        if other is None:
            if line_stops(thing, sweep, contact, contacts):
                return False
        elif contact.closes(sweep) and (other is obstacle.thing or _is_solid_to(thing, other)):
            return False
    return True


def _is_solid_to(thing: Thing, other: Thing) -> bool:
    # A missile starts inside whoever fired it.
    solid = other.flags & flags.SOLID != 0 and not thing.flags & flags.MISSILE
    return solid and level_with(thing, other)
