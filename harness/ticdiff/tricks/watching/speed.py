"""Tricks that give speed, keep it or turn it round."""

from typing import Final, final

from ticdiff.engine.collision import MAX_STEP
from ticdiff.engine.controls import THRUST
from ticdiff.engine.fixed import Fixed, magnitude
from ticdiff.engine.level import Line
from ticdiff.tricks.watching import hits as kinds
from ticdiff.tricks.watching.hits import Hit, Hits, hit_in
from ticdiff.tricks.watching.obstacles import floor_at
from ticdiff.tricks.watching.strides import SLIDE, STAIRSTEP, Stride, length, units

RUNNING_SPEED: Final = 50 / 3
"""Units a tic at which friction takes all that the forward key adds."""

_WALKING_STRAFE: Final = 24
_RUNNING_STRAFE: Final = 40
_ROUNDING: Final = 1.001
_WALLRUN_FACTOR: Final = 1.25
"""One blocked half gives 1.5 times the momentum, two give 2, and a plain slide at most 1.12."""
_WALKING_SPEED: Final = 8.0
_AT_REST: Final = 0.5
_BOUNCE_SPEED: Final = 4.0


def find_straferun(hits: Hits, stride: Stride) -> None:
    """Two inputs thrust harder than the larger would alone, and the player outruns a runner."""
    player = stride.body.player
    if player is None or magnitude(player.side) <= _WALKING_STRAFE:
        return
    alone = units(max(magnitude(player.forward), magnitude(player.side)) * THRUST)
    speed = min(length(stride.dx, stride.dy), length(stride.momx, stride.momy))
    thrust = length(stride.thrust_x, stride.thrust_y) / _ROUNDING
    if speed > RUNNING_SPEED and thrust > alone:
        beyond_sr40 = thrust > length(player.forward * THRUST, _RUNNING_STRAFE * THRUST)
        hit = hits.in_stride(kinds.SR50 if beyond_sr40 else kinds.SR40, stride)
        hit.gain += speed - RUNNING_SPEED
        hit.figure = max(hit.figure, speed)


def find_wallrun(hits: Hits, stride: Stride) -> None:
    """A split move was blocked, and went much further than its momentum."""
    failure = stride.first_failure()
    if failure is None or stride.steps < 2 or stride.teleported:
        return
    speed = length(stride.momx, stride.momy)
    moved = length(stride.dx, stride.dy)
    if moved > speed * _WALLRUN_FACTOR:
        hit = hits.in_stride(kinds.WALLRUN if failure.thing is None else kinds.THINGRUN, stride)
        hit.involves(failure.line, failure.thing)
        hit.gain += moved - speed
        hit.figure = max(hit.figure, moved)


def find_preserved_momentum(hits: Hits, stride: Stride) -> None:
    """A wall holds the player still, and no slide takes the momentum away."""
    failure = stride.first_failure()
    if failure is None or failure.line is None or stride.airborne:
        return
    kept = length(stride.kept_x, stride.kept_y)
    if kept >= _WALKING_SPEED and length(stride.dx, stride.dy) < _AT_REST:
        hit = hits.in_stride(kinds.MOMENTUM_PRESERVATION, stride)
        hit.involves(failure.line, None)
        hit.gain = length(stride.final_x, stride.final_y)


def find_elastic_collision(hits: Hits, stride: Stride) -> None:
    """A slide, which should only take a part of the momentum, has sent the player back."""
    if stride.kept_x * stride.momx + stride.kept_y * stride.momy >= 0 or stride.teleported:
        return
    speed = length(stride.kept_x, stride.kept_y)
    momx, momy = stride.momx, stride.momy
    for attempt in stride.attempts:
        if attempt.purpose == SLIDE:
            if attempt.dx * momx + attempt.dy * momy < 0 and speed >= _BOUNCE_SPEED:
                hit = hits.in_stride(kinds.ELASTIC_COLLISION, stride)
                hit.involves(attempt.wall, None)
                hit.gain = speed
                hit.figure = length(stride.momx, stride.momy)
                return
            momx, momy = attempt.dx, attempt.dy


@final
class Flight:
    """Air control: a wall holds back one axis of a jump, and lets it go in time for the landing."""

    def __init__(self) -> None:
        self._wall: Line | None = None
        self._holds_x = False
        self._held_at: Fixed = 0
        self._veer: Hit | None = None

    def follow(self, hits: Hits, stride: Stride) -> None:
        if not stride.airborne or stride.teleported:
            if self._veer is not None and not stride.airborne:
                self._land(hits, stride, self._veer)
            self._wall = None
            self._veer = None
            return
        if self._note_hold(stride) or self._wall is None or self._veer is not None:
            return
        if stride.dx if self._holds_x else stride.dy:
            self._veer = hit_in(kinds.AIR_CONTROL, stride)
            self._veer.involves(self._wall, None)

    def _note_hold(self, stride: Stride) -> bool:
        """Whether the whole stride ran along one axis, with momentum left on the other."""
        failure = stride.first_failure()
        if failure is None or failure.line is None or stride.attempts[-1].purpose != STAIRSTEP:
            return False
        holds_x = stride.dx == 0 and stride.kept_x != 0
        holds_y = stride.dy == 0 and stride.kept_y != 0
        if holds_x == holds_y or length(stride.dx, stride.dy) < _WALKING_SPEED:
            return False
        self._wall = failure.line
        self._holds_x = holds_x
        self._held_at = stride.x if holds_x else stride.y
        self._veer = None
        return True

    def _land(self, hits: Hits, stride: Stride, veer: Hit) -> None:
        """It counts if, flying straight on, the player would have missed this floor."""
        x = self._held_at if self._holds_x else stride.x
        y = stride.y if self._holds_x else self._held_at
        drop = stride.z - floor_at(stride.world, stride.body, x, y)
        if drop > MAX_STEP and stride.world.time >= veer.level_time:
            veer.last_tic = stride.world.log.tic - 1
            veer.tics = veer.last_tic - veer.tic + 1
            veer.gain = length(stride.x - x, stride.y - y)
            veer.figure = units(drop)
            hits.counted.append(veer)
