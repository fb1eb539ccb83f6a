"""Getting through where a player does not fit."""

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import UNIT, Fixed, magnitude
from ticdiff.engine.physics.non_vanilla_queries import lines_jumped
from ticdiff.tricks.watching import detections as tricks
from ticdiff.tricks.watching.detections import Detections
from ticdiff.tricks.watching.moves import Attempt, PlayerMove, length
from ticdiff.tricks.watching.obstacles import Corner, corners_in, ledge_at, stops, things_within


def find_void_glide(detections: Detections, move: PlayerMove, jump: Attempt) -> bool:
    """The jump is longer than the player is wide, and has a wall in its middle."""
    radius = move.body.radius
    if max(magnitude(jump.dx), magnitude(jump.dy)) < 2 * radius:
        return False
    grid = move.world.blockmap
    for line in lines_jumped(grid, jump.x, jump.y, jump.x + jump.dx, jump.y + jump.dy, radius):
        if stops(line, move.body, move.z):
            detection = detections.in_move(tricks.VOID_GLIDE, move, line)
            detection.gain = length(jump.dx, jump.dy)
            return True
    return False


def find_skip_glide(detections: Detections, move: PlayerMove, jump: Attempt) -> None:
    """A diagonal jump has passed between two corners that are too close to slide between.

    Before and after, the player's square leaves two notches of the box around both. Only there
    can a corner be, one to each side.
    """
    if magnitude(jump.dx) < UNIT or magnitude(jump.dy) < UNIT:
        return
    radius = move.body.radius
    ahead_x = radius if jump.dx > 0 else -radius
    ahead_y = radius if jump.dy > 0 else -radius
    for one in _in_notch(move, jump, jump.x + ahead_x, jump.y - ahead_y):
        for other in _in_notch(move, jump, jump.x - ahead_x, jump.y + ahead_y):
            if max(magnitude(one.x - other.x), magnitude(one.y - other.y)) < 2 * radius:
                detection = detections.in_move(tricks.SKIP_GLIDE, move, one.line, one.thing)
                detection.gain = length(jump.dx, jump.dy)
                detection.figure = length(one.x - other.x, one.y - other.y)
                return


def _in_notch(move: PlayerMove, jump: Attempt, x: Fixed, y: Fixed) -> list[Corner]:
    """The corners in the box that one of the player's own corners moves across."""
    return corners_in(move.world, move.body, move.z, x, y, x + jump.dx, y + jump.dy)


def find_squeeze_glide(
    detections: Detections, move: PlayerMove, jump: Attempt, inside: bool
) -> bool:
    """The jump ends in a gap of exactly the player's width. `inside` is the last one's answer."""
    x = jump.x + jump.dx
    y = jump.y + jump.dy
    side = _wedged_by(move, x, y)
    if side is None:
        return False
    if not inside and _wedged_by(move, jump.x, jump.y) is not None:
        # The map put the player there.
        return False
    detection = detections.in_move(tricks.SQUEEZE_GLIDE, move, side.line, side.thing)
    detection.gain += length(jump.dx, jump.dy)
    return True


def _wedged_by(move: PlayerMove, x: Fixed, y: Fixed) -> Corner | None:
    """One of two obstacles that forbid the least move to either side."""
    # Lines and scenery stand on whole units, so nearly every place is ruled out at once.
    if x & (UNIT - 1) == 0 and _obstacle(move, x - 1, y) is not None:
        return _obstacle(move, x + 1, y)
    if y & (UNIT - 1) == 0 and _obstacle(move, x, y - 1) is not None:
        return _obstacle(move, x, y + 1)
    return None


def _obstacle(move: PlayerMove, x: Fixed, y: Fixed) -> Corner | None:
    """What would keep the player from a place."""
    radius = move.body.radius
    if (line := ledge_at(move.world, move.body, x, y, move.z)) is not None:
        return Corner(x, y, line, None)
    for thing in things_within(move.world, x, y, radius):
        if thing.flags & flags.SOLID and thing is not move.body and thing.overlaps(x, y, radius):
            return Corner(x, y, None, thing)
    return None
