"""Lines that were crossed and did nothing, and items that were taken and never touched."""

from typing import Final, final

from ticdiff.engine.fixed import UNIT, Fixed, magnitude
from ticdiff.engine.level import Line
from ticdiff.engine.specials.effects import FOR_MONSTERS_ONLY, SPECIALS, TELEPORTS, Trigger
from ticdiff.engine.survey import lines_jumped
from ticdiff.engine.thing import Thing
from ticdiff.tricks.watching import hits as kinds
from ticdiff.tricks.watching.hits import Hit, Hits, hit_in
from ticdiff.tricks.watching.strides import Attempt, Stride, length, units

_PATIENCE: Final = 35
"""Tics within which reaching an item's place makes its early pickup no trick."""


def is_walkover(line: Line, x: Fixed, y: Fixed) -> bool:
    """Whether a player who crosses a line from a place should set it off."""
    special = SPECIALS.get(line.special)
    if special is None or special.trigger is not Trigger.WALK or line.special in FOR_MONSTERS_ONLY:
        return False
    return not (line.special in TELEPORTS and line.side_of(x, y))


def clearance(line: Line, x: Fixed, y: Fixed, radius: Fixed) -> float:
    """How far a square's nearest corner is from a line. It is negative if the line cuts it."""
    dx, dy = units(line.dx), units(line.dy)
    across = abs(dx * units(y - line.y1) - dy * units(x - line.x1))
    return (across - units(radius) * (abs(dx) + abs(dy))) / length(line.dx, line.dy)


def find_line_skip(hits: Hits, stride: Stride, jump: Attempt) -> None:
    radius = stride.body.radius
    if max(magnitude(jump.dx), magnitude(jump.dy)) < radius:
        return
    x = jump.x + jump.dx
    y = jump.y + jump.dy
    for line in lines_jumped(stride.world.blockmap, jump.x, jump.y, x, y, radius):
        if is_walkover(line, jump.x, jump.y) and line not in [it for it, _ in jump.triggered]:
            hit = hits.in_stride(kinds.LINE_SKIP, stride)
            hit.involves(line, None)
            hit.gain = max(clearance(line, x, y, radius), 0.0)
            hit.figure = float(line.special)


def shortfall(item: Thing, x: Fixed, y: Fixed, radius: Fixed) -> Fixed:
    """How much nearer a square must come to touch an item."""
    return max(magnitude(item.x - x), magnitude(item.y - y)) - item.radius - radius


@final
class Bumps:
    """One player's pickups by moves that failed, kept until it is clear that they were early."""

    def __init__(self) -> None:
        self._doubtful: list[Hit] = []

    def follow(self, hits: Hits, stride: Stride) -> None:
        for attempt in stride.attempts:
            if attempt.items and not attempt.made:
                for item in attempt.items:
                    hit = hit_in(kinds.ITEM_BUMP, stride)
                    hit.involves(attempt.line, item)
                    hit.gain = units(shortfall(item, attempt.x, attempt.y, stride.body.radius))
                    self._doubtful.append(hit)
        if self._doubtful:
            self._doubtful = [hit for hit in self._doubtful if _stays_open(hits, stride, hit)]

    def finish(self, hits: Hits) -> None:
        hits.counted += self._doubtful
        self._doubtful = []


def _stays_open(hits: Hits, stride: Stride, hit: Hit) -> bool:
    item = hit.thing
    assert item is not None
    if not 0 <= stride.world.time + 1 - hit.level_time <= _PATIENCE:
        hits.counted.append(hit)
        return False
    body = stride.body
    for attempt in stride.attempts:
        if attempt.made and -8 * UNIT <= item.z - stride.z <= body.height:
            short = shortfall(item, attempt.x + attempt.dx, attempt.y + attempt.dy, body.radius)
            hit.gain = min(hit.gain, units(short))
    return hit.gain >= 0
