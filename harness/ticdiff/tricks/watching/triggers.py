"""Lines that were crossed and did nothing, and items that were taken and never touched."""

from typing import Final, final

from ticdiff.engine.core.fixed import UNIT, Fixed, magnitude
from ticdiff.engine.physics.non_vanilla_queries import lines_jumped
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.specials.line_types import Trigger
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.tricks.line_meanings import MONSTER_TELEPORTS, TELEPORTS
from ticdiff.tricks.watching import detections as tricks
from ticdiff.tricks.watching.detections import Detection, Detections, detection_in
from ticdiff.tricks.watching.moves import Attempt, PlayerMove, length, units

_PATIENCE: Final = 35
"""Tics within which reaching an item's place makes its early pickup no trick."""


def is_walkover(rules: VanillaRules, line: Line, x: Fixed, y: Fixed) -> bool:
    """Whether a player who crosses a line from a place should set it off."""
    if not line.special or rules.trigger_of(line.special) is not Trigger.WALK:
        return False
    is_one_way = line.special in TELEPORTS and line.side_of(x, y)
    return line.special not in MONSTER_TELEPORTS and not is_one_way


def clearance(line: Line, x: Fixed, y: Fixed, radius: Fixed) -> float:
    """How far a square's nearest corner is from a line. It is negative if the line cuts it."""
    dx, dy = units(line.dx), units(line.dy)
    across = abs(dx * units(y - line.y1) - dy * units(x - line.x1))
    return (across - units(radius) * (abs(dx) + abs(dy))) / length(line.dx, line.dy)


def find_line_skip(detections: Detections, move: PlayerMove, jump: Attempt) -> None:
    radius = move.body.radius
    if max(magnitude(jump.dx), magnitude(jump.dy)) < radius:
        return
    x = jump.x + jump.dx
    y = jump.y + jump.dy
    for line in lines_jumped(move.world.blockmap, jump.x, jump.y, x, y, radius):
        is_due = is_walkover(move.world.rules, line, jump.x, jump.y)
        if is_due and line not in [it for it, _ in jump.triggered]:
            detection = detections.in_move(tricks.LINE_SKIP, move, line)
            detection.gain = max(clearance(line, x, y, radius), 0.0)
            detection.figure = float(line.special)


def shortfall(item: Thing, x: Fixed, y: Fixed, radius: Fixed) -> Fixed:
    """How much nearer a square must come to touch an item."""
    return max(magnitude(item.x - x), magnitude(item.y - y)) - item.radius - radius


@final
class ItemBumps:
    """One player's pickups by moves that failed, kept until it is clear that they were early."""

    def __init__(self) -> None:
        self._doubtful: list[Detection] = []

    def follow(self, detections: Detections, move: PlayerMove) -> None:
        for attempt in move.attempts:
            if attempt.items and not attempt.made:
                for item in attempt.items:
                    detection = detection_in(tricks.ITEM_BUMP, move, attempt.line, item)
                    detection.gain = units(shortfall(item, attempt.x, attempt.y, move.body.radius))
                    self._doubtful.append(detection)
        if self._doubtful:
            self._doubtful = [it for it in self._doubtful if _stays_open(detections, move, it)]

    def finish(self, detections: Detections) -> None:
        detections.counted += self._doubtful
        self._doubtful = []


def _stays_open(detections: Detections, move: PlayerMove, detection: Detection) -> bool:
    item = detection.thing
    assert item is not None
    if not 0 <= move.world.time + 1 - detection.level_time <= _PATIENCE:
        detections.counted.append(detection)
        return False
    body = move.body
    for attempt in move.attempts:
        if attempt.made and -8 * UNIT <= item.z - move.z <= body.height:
            short = shortfall(item, attempt.x + attempt.dx, attempt.y + attempt.dy, body.radius)
            detection.gain = min(detection.gain, units(short))
    return detection.gain >= 0
