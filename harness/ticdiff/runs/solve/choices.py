"""The ticcmds that a search may try on a tic, and those among them that push a certain way."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, cached_property
from itertools import product

import numpy as np

from ticdiff.engine.state.player import USE_BUTTON
from ticdiff.formats.demo import Ticcmd
from ticdiff.models.keyboard import (
    RUN_FORWARD,
    RUN_SIDE,
    SLOW_TURN_TICS,
    WALK_FORWARD,
    WALK_SIDE,
    Controls,
    Key,
    Keyboard,
    Setup,
    why_impossible,
)
from ticdiff.runs.solve.ranges import InputRange

RADIANS_PER_TURN = math.tau / 2**16
RADIANS_PER_ANGLE = math.tau / 2**32

KeyState = tuple[int, int]
"""For how many tics a turning key has been held, and the turn that rounding has left over."""

_SPEEDS = range(-RUN_FORWARD, RUN_FORWARD + 1)
_NO_TURBO = InputRange(_SPEEDS, _SPEEDS, range(-32768, 32768, 256), range(256))
_KEY_SPEEDS = {0, WALK_FORWARD, RUN_FORWARD, WALK_SIDE, RUN_SIDE}
_MOST_TURNS = 256


class Device(StrEnum):
    """What must be able to give the inputs."""

    ANY = "any"
    MOUSE = "keyboard and mouse"
    KEYBOARD = "keyboard"


class Choices:
    """Those of one tic. `limits` is None where only turbo is ruled out."""

    def __init__(
        self, limits: InputRange | None, device: Device, keys: KeyState, long_tics: bool
    ) -> None:
        self.limits = limits or _NO_TURBO
        self._device = device
        self._by_keys = _key_moves(keys, long_tics) if device is Device.KEYBOARD else None
        self._sets = [frozenset(values) for values in self.limits]
        self._any_turn = limits is None and long_tics

    def within_limits(self, ticcmd: Ticcmd) -> bool:
        forward, side, turn, buttons = self._sets
        moves = ticcmd.forward in forward and ticcmd.side in side
        return moves and ticcmd.buttons in buttons and (self._any_turn or ticcmd.turn in turn)

    def allows(self, ticcmd: Ticcmd) -> bool:
        if not self.within_limits(ticcmd):
            return False
        if self._by_keys is not None and ticcmd[:3] not in self._by_keys:
            return False
        return self._device is Device.ANY or why_impossible(ticcmd) is None

    def keys_after(self, ticcmd: Ticcmd, keys: KeyState) -> KeyState:
        if self._by_keys is None:
            return keys
        held = min(keys[0] + 1, SLOW_TURN_TICS) if ticcmd.turn else 0
        return self._by_keys.get(ticcmd[:3], (held, 0))

    def every(self, recorded: Ticcmd) -> Iterator[Ticcmd]:
        """No device need be able to make the one that was recorded."""
        ticcmds = map(Ticcmd._make, product(*self.limits))
        return (ticcmd for ticcmd in ticcmds if ticcmd == recorded or self.allows(ticcmd))

    def buttons(self, wanted: int) -> int:
        """The nearest that is allowed."""
        allowed = self._sets[3]
        fallbacks = (wanted, wanted & ~USE_BUTTON, 0)
        return next((it for it in fallbacks if it in allowed), self.limits.buttons[0])

    @cached_property
    def _moves(self) -> list[tuple[int, int, int]]:
        """Enough of them to push as hard as possible in any direction."""
        forward, side, turn, _ = self.limits
        moves: Iterable[tuple[int, int, int]]
        if self._by_keys is not None:
            moves = self._by_keys
        else:
            pairs = list(product(_notable(forward), _notable(side)))
            if len(forward) * len(side) > len(pairs) and self._device is Device.ANY:
                edges = forward[0], forward[-1], side[0], side[-1]
                pairs = [it for it in pairs if it[0] in edges[:2] or it[1] in edges[2:]]
            turns = turn[:: math.ceil(len(turn) / _MOST_TURNS)]
            moves = ((*pair, by) for pair in pairs for by in turns)
        return [move for move in moves if self.allows(Ticcmd(*move, self.buttons(0)))]

    @cached_property
    def _table(self) -> np.ndarray[tuple[int, int], np.dtype[np.float32]]:
        """For each move its thrust and its facing as vectors, for a player who faces east."""
        forward, side, turn = np.array(self._moves, np.float64).reshape(-1, 3).T
        facing = np.exp(1j * turn * RADIANS_PER_TURN)
        thrust = (forward - 1j * side) * facing
        return np.array([thrust.real, thrust.imag, facing.real, facing.imag], np.float32).T.copy()

    def towards(self, angle: int, push: complex, face: complex, buttons: int = 0) -> Ticcmd | None:
        """The ticcmd that best pushes along one vector and faces along another.

        Their lengths are weights, where a ticcmd's own push is up to 70 long.
        """
        if not self._moves:
            return None
        back = cmath.rect(1, -angle * RADIANS_PER_ANGLE)
        push, face = push * back, face * back
        weights = np.array((push.real, push.imag, face.real, face.imag), np.float32)
        return Ticcmd(*self._moves[(self._table @ weights).argmax()], self.buttons(buttons))


def _notable(values: Sequence[int]) -> list[int]:
    ends = values[0], values[-1]
    return [it for it in values if len(values) < 8 or it in ends or abs(it) in _KEY_SPEEDS]


@cache
def _key_moves(keys: KeyState, long_tics: bool) -> dict[tuple[int, int, int], KeyState]:
    """Each move that keys can give next, and the state that it leaves."""
    pairs = (Key.FORWARD, Key.BACK), (Key.STRAFE_LEFT, Key.STRAFE_RIGHT), (Key.LEFT, Key.RIGHT)
    moves: dict[tuple[int, int, int], KeyState] = {}
    for held in product(*((None, *it) for it in (*pairs, (Key.RUN,), (Key.STRAFE,)))):
        keyboard = Keyboard(Setup(long_tics))
        keyboard.turning_for, keyboard.turn_owed = keys
        forward, side, turn, _ = keyboard.ticcmd(Controls(frozenset(filter(None, held))))
        after = min(keyboard.turning_for, SLOW_TURN_TICS), keyboard.turn_owed
        moves.setdefault((forward, side, turn), after)
    return moves


choices_for = cache(Choices)
