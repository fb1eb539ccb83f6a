"""Tricks that give speed, keep it or turn it round."""

from typing import Final, final

from ticdiff.engine.core.fixed import Fixed, magnitude
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.engine.players.controls import THRUST
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.models.keyboard import RUN_SIDE, WALK_SIDE
from ticdiff.tricks.watching import detections as tricks
from ticdiff.tricks.watching.detections import Detection, Detections, detection_in
from ticdiff.tricks.watching.moves import SLIDE, STAIRSTEP, PlayerMove, length, units
from ticdiff.tricks.watching.obstacles import floor_at

RUNNING_SPEED: Final = 50 / 3
"""Units a tic at which friction takes all that the forward key adds."""

_ROUNDING: Final = 1.001
_WALLRUN_FACTOR: Final = 1.25
"""One blocked half gives 1.5 times the momentum, two give 2, and a plain slide at most 1.12."""
_WALKING_SPEED: Final = 8.0
_AT_REST: Final = 0.5
_BOUNCE_SPEED: Final = 4.0


def find_straferun(detections: Detections, move: PlayerMove) -> None:
    """Two inputs thrust harder than the larger would alone, and the player outruns a runner."""
    player = move.body.player
    if player is None or magnitude(player.side) <= WALK_SIDE:
        return
    alone = units(max(magnitude(player.forward), magnitude(player.side)) * THRUST)
    speed = min(length(move.dx, move.dy), length(move.momx, move.momy))
    thrust = length(move.thrust_x, move.thrust_y) / _ROUNDING
    if speed > RUNNING_SPEED and thrust > alone:
        beyond_sr40 = thrust > length(player.forward * THRUST, RUN_SIDE * THRUST)
        detection = detections.in_move(tricks.SR50 if beyond_sr40 else tricks.SR40, move, None)
        detection.gain += speed - RUNNING_SPEED
        detection.figure = max(detection.figure, speed)


def added_by(body: Thing, dx: Fixed, dy: Fixed) -> float:
    """The speed that a push has just added in the direction in which the body was going."""
    momx, momy = body.momx - dx, body.momy - dy
    before = length(momx, momy)
    if before < _AT_REST:
        return length(dx, dy)
    return (units(dx) * units(momx) + units(dy) * units(momy)) / before


def find_wallrun(detections: Detections, move: PlayerMove) -> None:
    """A split move was blocked, and went much further than its momentum."""
    failure = move.first_failure()
    if failure is None or move.steps < 2 or move.teleported:
        return
    speed = length(move.momx, move.momy)
    moved = length(move.dx, move.dy)
    if moved > speed * _WALLRUN_FACTOR:
        kind = tricks.WALLRUN if failure.thing is None else tricks.THINGRUN
        detection = detections.in_move(kind, move, failure.line, failure.thing)
        detection.gain += moved - speed
        detection.figure = max(detection.figure, moved)


def find_preserved_momentum(detections: Detections, move: PlayerMove) -> None:
    """A wall holds the player still, and no slide takes the momentum away."""
    failure = move.first_failure()
    if failure is None or failure.line is None or move.airborne:
        return
    kept = length(move.kept_x, move.kept_y)
    if kept >= _WALKING_SPEED and length(move.dx, move.dy) < _AT_REST:
        detection = detections.in_move(tricks.MOMENTUM_PRESERVATION, move, failure.line)
        detection.gain = length(move.final_x, move.final_y)


def find_elastic_collision(detections: Detections, move: PlayerMove) -> None:
    """A slide, which should only take a part of the momentum, has sent the player back."""
    if move.kept_x * move.momx + move.kept_y * move.momy >= 0 or move.teleported:
        return
    speed = length(move.kept_x, move.kept_y)
    momx, momy = move.momx, move.momy
    for attempt in move.attempts:
        if attempt.purpose == SLIDE:
            if attempt.dx * momx + attempt.dy * momy < 0 and speed >= _BOUNCE_SPEED:
                detection = detections.in_move(tricks.ELASTIC_COLLISION, move, attempt.wall)
                detection.gain = speed
                detection.figure = length(move.momx, move.momy)
                return
            momx, momy = attempt.dx, attempt.dy


@final
class AirControl:
    """Air control: a wall holds back one axis of a jump, and lets it go in time for the landing."""

    def __init__(self) -> None:
        self._wall: Line | None = None
        self._holds_x = False
        self._held_at: Fixed = 0
        self._veer: Detection | None = None

    def follow(self, detections: Detections, move: PlayerMove) -> None:
        if not move.airborne or move.teleported:
            if self._veer is not None and not move.airborne:
                self._land(detections, move, self._veer)
            self._wall = None
            self._veer = None
            return
        if self._note_hold(move) or self._wall is None or self._veer is not None:
            return
        if move.dx if self._holds_x else move.dy:
            self._veer = detection_in(tricks.AIR_CONTROL, move, self._wall, None)

    def _note_hold(self, move: PlayerMove) -> bool:
        """Whether the whole move ran along one axis, with momentum left on the other."""
        failure = move.first_failure()
        if failure is None or failure.line is None or move.attempts[-1].purpose != STAIRSTEP:
            return False
        holds_x = move.dx == 0 and move.kept_x != 0
        holds_y = move.dy == 0 and move.kept_y != 0
        if holds_x == holds_y or length(move.dx, move.dy) < _WALKING_SPEED:
            return False
        self._wall = failure.line
        self._holds_x = holds_x
        self._held_at = move.x if holds_x else move.y
        self._veer = None
        return True

    def _land(self, detections: Detections, move: PlayerMove, veer: Detection) -> None:
        """It counts if, flying straight on, the player would have missed this floor."""
        x = self._held_at if self._holds_x else move.x
        y = move.y if self._holds_x else self._held_at
        drop = move.z - floor_at(move.world, move.body, x, y)
        if drop > MAX_STEP and move.world.time >= veer.level_time:
            veer.last_tic = move.world.log.tic - 1
            veer.tics = veer.last_tic - veer.tic + 1
            veer.gain = length(move.x - x, move.y - y)
            veer.figure = units(drop)
            detections.counted.append(veer)
