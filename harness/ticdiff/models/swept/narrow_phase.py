"""The narrow phase: when, during a move, a box overlaps a line or another box.

Positions are the engine's integers, so whether two shapes overlap is decided exactly. Only times
are floats, and each is one correctly rounded division. Shapes that merely touch do not overlap.
"""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

ALREADY: Final = -1.0
"""The time of a contact that began before the move."""
_NEVER: Final = 2.0


@final
class Sweep:
    """A square and its move. With no radius it is a ray, and with no move either, a point."""

    def __init__(self, x: Fixed, y: Fixed, dx: Fixed, dy: Fixed, radius: Fixed) -> None:
        self.x = x
        self.y = y
        self.dx = dx
        self.dy = dy
        self.radius = radius
        self.left: Fixed = x - radius + (dx if dx < 0 else 0)
        self.right: Fixed = x + radius + (dx if dx > 0 else 0)
        self.bottom: Fixed = y - radius + (dy if dy < 0 else 0)
        self.top: Fixed = y + radius + (dy if dy > 0 else 0)

    def reaches(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """Whether the bounds of the whole move overlap a box."""
        return self.right > left and self.left < right and self.top > bottom and self.bottom < top


@final
class Contact:
    """The part of a move, from time 0 to 1, in which the mover overlaps a line or a thing."""

    def __init__(self, line: Line | None, thing: Thing | None) -> None:
        self.line = line
        self.thing = thing
        self.start = ALREADY
        self.end = _NEVER
        self.normal_x: i64 = 0
        self.normal_y: i64 = 0
        """Out of the obstacle and towards the mover, of any length."""
        self.width = 0.0
        """How much of one side of the mover meets the obstacle. A corner has none."""

    def closes(self, sweep: Sweep) -> bool:
        """False for a pair that moves apart, or side by side."""
        return self.normal_x * sweep.dx + self.normal_y * sweep.dy < 0

    def confine(self, axis_x: i64, axis_y: i64, low: i64, high: i64, speed: i64) -> bool:
        """Keep to the time in which the mover, seen along an axis, is between `low` and `high`.

        Two convex shapes overlap when they do so along every axis. The last axis to begin is the
        one along which they meet, and of equals, the first that is given. False if no time is left.
        """
        if speed == 0:
            return low < 0 < high
        if speed < 0:
            return self.confine(-axis_x, -axis_y, -high, -low, -speed)
        if low >= speed or high <= 0:
            return False
        if low >= 0 and float(low) / float(speed) > self.start:
            self.start = float(low) / float(speed)
            self.normal_x = -axis_x
            self.normal_y = -axis_y
        self.end = min(self.end, float(high) / float(speed))
        return self.start < self.end


def meet_line(sweep: Sweep, line: Line) -> Contact | None:
    if not sweep.reaches(line.left, line.bottom, line.right, line.top):
        return None
    # This points to the line's front.
    normal_x = (line.y2 - line.y1) >> 16
    normal_y = (line.x1 - line.x2) >> 16
    ahead = normal_x * (sweep.x - line.x1) + normal_y * (sweep.y - line.y1)
    contact = Contact(line, None)
    if normal_x != 0 or normal_y != 0:
        reach = sweep.radius * (_size(normal_x) + _size(normal_y))
        speed = normal_x * sweep.dx + normal_y * sweep.dy
        if not contact.confine(normal_x, normal_y, -reach - ahead, reach - ahead, speed):
            return None
    if not _confine_to_box(contact, sweep, line.left, line.bottom, line.right, line.top):
        return None
    if contact.start == ALREADY:
        # The way out of a one-sided wall is always to its front.
        behind = ahead < 0 and line.back is not None
        contact.normal_x = -normal_x if behind else normal_x
        contact.normal_y = -normal_y if behind else normal_y
    return contact


def meet_thing(sweep: Sweep, thing: Thing) -> Contact | None:
    left, right = thing.x - thing.radius, thing.x + thing.radius
    bottom, top = thing.y - thing.radius, thing.y + thing.radius
    if not sweep.reaches(left, bottom, right, top):
        return None
    contact = Contact(None, thing)
    if not _confine_to_box(contact, sweep, left, bottom, right, top):
        return None
    if contact.start == ALREADY:
        # The way out is through the nearest side.
        east, north = sweep.x - thing.x, sweep.y - thing.y
        contact.normal_x = _sign(east) if _size(east) >= _size(north) else 0
        contact.normal_y = _sign(north) if _size(east) < _size(north) else 0
    return contact


def find_contacts(sweep: Sweep, lines: list[Line], things: list[Thing]) -> list[Contact]:
    """Every contact with these lines and things, earliest first."""
    contacts = [it for line in lines if (it := meet_line(sweep, line)) is not None]
    contacts += [it for thing in things if (it := meet_thing(sweep, thing)) is not None]
    if len(contacts) > 1:
        # The overlap rule. Of a horizontal and a vertical wall that are met together, the one that
        # the box lies along goes first: the slide may well take the corner clear of the other.
        contacts.sort(key=lambda contact: (contact.start, -contact.width))
    return contacts


def _confine_to_box(
    contact: Contact, sweep: Sweep, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed
) -> bool:
    radius = sweep.radius
    left, right, bottom, top = left - sweep.x, right - sweep.x, bottom - sweep.y, top - sweep.y
    if not contact.confine(1, 0, left - radius, right + radius, sweep.dx):
        return False
    if not contact.confine(0, 1, bottom - radius, top + radius, sweep.dy):
        return False
    if contact.normal_x == 0:
        contact.width = _shared(left, right, float(sweep.dx) * contact.start, radius)
    elif contact.normal_y == 0:
        contact.width = _shared(bottom, top, float(sweep.dy) * contact.start, radius)
    return True


def _shared(low: Fixed, high: Fixed, centre: float, radius: Fixed) -> float:
    return min(float(high), centre + float(radius)) - max(float(low), centre - float(radius))


def _size(value: i64) -> i64:
    """Unlike the engine's `magnitude`, this does not wrap at 32 bits."""
    return -value if value < 0 else value


def _sign(value: i64) -> i64:
    return 1 if value > 0 else -1 if value < 0 else 0
