"""One tic of a player's movement, step by step, put together from the engine's hooks."""

import math
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed, clamp
from ticdiff.engine.listener import Listener
from ticdiff.engine.physics.motion import MAX_MOVE
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.player import MAX_PLAYERS
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.tricks.watching.obstacles import ledge_at

# What an attempt is for.
STEP: Final = 0
APPROACH: Final = 1
SLIDE: Final = 2
STAIRSTEP: Final = 3


def units(value: Fixed) -> float:
    return float(value) / UNIT


def length(dx: Fixed, dy: Fixed) -> float:
    """In map units."""
    return math.sqrt(units(dx) * units(dx) + units(dy) * units(dy))


def player_of(thing: Thing | None) -> i64:
    """The number of the player whose own body this is, or -1. A voodoo doll is nobody's."""
    if thing is None or thing.player is None or thing.player.thing is not thing:
        return -1
    return thing.player.number


@final
class Attempt:
    """One try at a jump from (x, y) by (dx, dy): a call of P_TryMove."""

    def __init__(self, purpose: i64, x: Fixed, y: Fixed, dx: Fixed, dy: Fixed) -> None:
        self.purpose = purpose
        self.x = x
        self.y = y
        self.dx = dx
        self.dy = dy
        self.made = False
        self.teleported = False
        self.line: Line | None = None
        """This line or `thing` was in the way. With neither, the sector there had no room."""
        self.thing: Thing | None = None
        self.wall: Line | None = None
        """What an approach or a slide is guided by, met after `share` of the momentum."""
        self.share: Fixed = 0
        self.items: tuple[Thing, ...] = ()
        self.triggered: tuple[tuple[Line, int], ...] = ()
        """Lines, each with the special that it had."""


@final
class PlayerMove:
    """P_XYMovement for one player. The place and the momentum are those it began with."""

    def __init__(self, world: World, body: Thing, player: i64) -> None:
        self.world = world
        self.body = body
        self.player = player
        self.x = body.x
        self.y = body.y
        self.z = body.z
        self.airborne = body.z > body.floor_z
        self.thrust_x: Fixed = 0
        self.thrust_y: Fixed = 0
        self.uncapped_x = body.momx
        self.uncapped_y = body.momy
        self.momx = clamp(body.momx, -MAX_MOVE, MAX_MOVE)
        self.momy = clamp(body.momy, -MAX_MOVE, MAX_MOVE)
        self.steps: i64 = 0
        """2 if the move was split."""
        self.attempts: list[Attempt] = []
        self.dx: Fixed = 0
        """The sum of the jumps made. A teleport is not one."""
        self.dy: Fixed = 0
        self.teleported = False
        self.kept_x: Fixed = 0
        """The momentum after the moves, and before friction."""
        self.kept_y: Fixed = 0
        self.final_x: Fixed = 0
        """The momentum after friction."""
        self.final_y: Fixed = 0

    def first_failure(self) -> Attempt | None:
        for attempt in self.attempts:
            if not attempt.made:
                return attempt
        return None


class MoveRecorder(Listener):
    """Turns the hooks into moves, and hands each to `moved`."""

    def __init__(self) -> None:
        self._thrust_x: list[Fixed] = [0] * MAX_PLAYERS
        self._thrust_y: list[Fixed] = [0] * MAX_PLAYERS
        self._body: Thing | None = None
        self._move: PlayerMove | None = None
        self._attempt: Attempt | None = None
        self._purpose: i64 = STEP
        self._wall: Line | None = None
        self._share: Fixed = 0

    def moved(self, move: PlayerMove) -> None:
        """A player's move is over."""

    def steered(self, body: Thing, dx: Fixed, dy: Fixed) -> None:
        player = player_of(body)
        # A thrust that just cancels the momentum is followed by no move.
        if player >= 0 and (body.momx or body.momy):
            self._thrust_x[player] = dx
            self._thrust_y[player] = dy

    def setting_off(self, world: World, thing: Thing) -> None:
        player = player_of(thing)
        if player < 0:
            return
        move = PlayerMove(world, thing, player)
        move.thrust_x = self._thrust_x[player]
        move.thrust_y = self._thrust_y[player]
        self._thrust_x[player] = self._thrust_y[player] = 0
        self._body = thing
        self._move = move

    def stepping(self, thing: Thing) -> None:
        if thing is self._body and self._move is not None:
            self._move.steps += 1
            self._purpose = STEP
            self._wall = None

    def sliding(self, thing: Thing, wall: Line | None, share: Fixed) -> None:
        self._purpose = APPROACH
        self._wall = wall
        self._share = share

    def deflected(self, thing: Thing, wall: Line) -> None:
        self._purpose = SLIDE

    def stairstepping(self, thing: Thing) -> None:
        self._purpose = STAIRSTEP
        self._wall = None

    def trying(self, thing: Thing, x: Fixed, y: Fixed) -> None:
        if thing is self._body and self._move is not None:
            attempt = Attempt(self._purpose, thing.x, thing.y, x - thing.x, y - thing.y)
            attempt.wall = self._wall
            attempt.share = self._share
            self._move.attempts.append(attempt)
            self._attempt = attempt

    def blocked(self, thing: Thing, line: Line | None, other: Thing | None) -> None:
        if thing is self._body and self._attempt is not None:
            self._attempt.line = line
            self._attempt.thing = other

    def placed(self, thing: Thing) -> None:
        if thing is self._body and self._move is not None and self._attempt is not None:
            self._attempt.made = True
            self._move.dx += self._attempt.dx
            self._move.dy += self._attempt.dy

    def picked_up(self, toucher: Thing, item: Thing) -> None:
        if toucher is self._body and self._attempt is not None:
            self._attempt.items = (*self._attempt.items, item)

    def triggering(self, world: World, line: Line, thing: Thing) -> None:
        if thing is self._body and self._attempt is not None:
            self._attempt.triggered = (*self._attempt.triggered, (line, line.special))

    def teleported(self, thing: Thing) -> None:
        if thing is self._body and self._move is not None and self._attempt is not None:
            self._move.teleported = self._attempt.teleported = True

    def travelled(self, thing: Thing) -> None:
        move = self._move
        if thing is not self._body or move is None:
            return
        move.kept_x = thing.momx
        move.kept_y = thing.momy
        for attempt in move.attempts:
            if not attempt.made and attempt.line is None and attempt.thing is None:
                x = attempt.x + attempt.dx
                attempt.line = ledge_at(move.world, thing, x, attempt.y + attempt.dy, move.z)

    def slowed(self, thing: Thing) -> None:
        move = self._move
        if thing is self._body and move is not None:
            move.final_x = thing.momx
            move.final_y = thing.momy
            self._body = None
            self._move = None
            self._attempt = None
            self.moved(move)
