"""One player's inputs, written a held input at a time.

Independent random ticcmds only jitter on the spot. Speed, and with it every interesting collision,
takes an input that is held for many tics.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hypothesis.strategies import DrawFn

from ticdiff.generate.basic_strategies import SIGNS, around, chance, integers, odds, pick, picks

ATTACK, USE, CHANGE_WEAPON, PAUSE, SAVE = 1, 2, 4, 0x81, 0x82
_SPARE_BIT = 0x40
"""Vanilla ignores it. Boom reads it as part of the number of the weapon to change to."""
WEAPON_BITS = ATTACK | CHANGE_WEAPON | 0x38 | _SPARE_BIT
RUN, WALK, STRAFE = 50, 25, 40
HALF_TURN = 128

_SHOTGUN, _SUPER_SHOTGUN = 2, 8
_FRICTION = 29 / 32
_THRUST = 1 / 32
_USE_FROM = 56
_GAITS = (
    *((0, 0), (RUN, 0), (RUN, 0), (WALK, 0), (-RUN, 0), (0, STRAFE), (0, -STRAFE)),
    *((RUN, STRAFE), (RUN, -STRAFE), (RUN, RUN), (RUN, -RUN), (-RUN, RUN), None, None, None),
)
"""Forward and sideways input: mostly a keyboard's, at times (None) anything a demo can hold."""
# A forward byte of -128 would end the demo.
_GAIT = (_GAITS, around(127), range(256))
_BEARINGS = [32 * eighth + off for eighth in range(8) for off in (0, 0, 28, -28, 1, -1)]
_SPINS = around(3) * 37 + around(8) * 15 + around(128)
_ROAMING = (range(1, 71), *_GAIT, range(10), range(256), _BEARINGS, _SPINS, range(12), range(8))
_FIGHTING = (range(8, 91), range(10), odds(0.7), around(3))


class Waypoint(NamedTuple):
    """A line ahead: how far it is, what to press there, and how long its effect takes."""

    distance: int
    buttons: int = 0
    wait: int = 0


class PlayerInputs:
    """Turns are in 256ths of a circle to the left, as a demo stores them."""

    def __init__(
        self, draw: DrawFn, tics: int, buttons: int, pauses: bool = False, boom: bool = False
    ) -> None:
        self._boom = boom
        self.draw = draw
        self._size = 4 * tics
        self._buttons = buttons
        self._pauses = pauses
        self._body = bytearray()
        self._stopped = False
        self.facing = 0
        self.stretch = 1
        """How many times longer each input is held while roaming."""

    @property
    def done(self) -> bool:
        return len(self._body) >= self._size

    def finish(self) -> bytes:
        """The packed ticcmds. Whatever time a script has left is spent roaming."""
        while not self.done:
            self.roam()
        if not self._stopped:
            # A spare input, for the shrinker to move up when it takes out an earlier one.
            self.roam()
        return bytes(self._body[: self._size])

    def _pack(self, forward: int, side: int, turn: int, buttons: int) -> bytes:
        return bytes((forward & 0xFF, side & 0xFF, turn & 0xFF, buttons & self._buttons))

    def hold(
        self, tics: int, forward: int = 0, side: int = 0, turn: int = 0, buttons: int = 0
    ) -> None:
        self._body += self._pack(forward, side, turn, buttons) * tics
        self.facing += turn * tics

    def tap(self, tics: int, period: int, buttons: int, forward: int = 0, side: int = 0) -> None:
        """Press buttons once in every `period` tics."""
        pressed, released = self._pack(forward, side, 0, buttons), self._pack(forward, side, 0, 0)
        self._body += (pressed + released * (period - 1)) * max(1, tics // period)

    def face(self, angle: int) -> None:
        if (angle - self.facing) % 256:
            self.hold(1, turn=angle - self.facing)

    def choose_weapon(self, slot: int) -> None:
        if self._boom:
            # Its demos name the very weapon. A number above the last would be read beyond a table.
            is_double = slot == _SHOTGUN and self.draw(chance(0.4))
            slot = _SUPER_SHOTGUN if is_double else min(slot, _SUPER_SHOTGUN)
        self.hold(1, buttons=CHANGE_WEAPON | slot << 3)

    def _held(self, *options: Sequence[Any]) -> list[Any]:
        """The choices of one held input. The plainest stands still until the demo ends.

        It is almost never drawn, but lets Hypothesis drop the inputs that a bug does not need.
        """
        chosen = picks(self.draw, *options)
        if chosen == [among[0] for among in options]:
            self._body += bytes(self._size)
            self._stopped = True
        return chosen

    def roam(self) -> None:
        """A sudden turn, then one held input."""
        tics, gait, forward, side, style, turn, bearing, spin, action, slot = self._held(*_ROAMING)
        forward, side = gait or (forward, side)
        tics *= self.stretch
        if style in (1, 2, 3):
            self.hold(1, turn=turn)
        elif style in (4, 5):
            self.face(bearing)
        if self._buttons and action in (5, 6, 7):
            self.tap(tics, (8, 2, 5, 20)[slot % 4], USE, forward, side)
            return
        if self._buttons and action == 8:
            self.choose_weapon(slot | (_SPARE_BIT >> 3 if turn % 8 == 7 else 0))
        elif action == 4 and self._pauses and self.draw(chance(0.1)):
            self.pause()
        self.hold(tics, forward, side, spin if style >= 8 else 0, ATTACK if action >= 8 else 0)

    def save(self) -> None:
        self._body += bytes((0, 0, 0, SAVE))

    def pause(self) -> None:
        """Pause, go on pressing keys, and resume; rarely, save the game instead."""
        if self.draw(chance(0.02)):
            self.save()
            return
        self._body += bytes((0, 0, 0, PAUSE))
        self.hold(self.draw(integers(0, 11)), RUN, buttons=self.draw(integers(0, 3)))
        self._body += bytes((0, 0, 0, PAUSE))

    def follow(self, stops: Sequence[Waypoint]) -> None:
        """Go straight ahead by dead reckoning, working each line on the way."""
        draw = self.draw
        pace = pick(draw, (RUN, WALK, RUN, 35))
        place = speed = 0.0
        for stop in stops:
            tics = 0
            while place + speed < stop.distance - _USE_FROM:
                place += speed + pace * _THRUST
                speed = (speed + pace * _THRUST) * _FRICTION
                tics += 1
            self.hold(tics, pace)
            if stop.buttons == ATTACK:
                self.hold(24, -2, buttons=ATTACK)
                place, speed = place + speed * 9, 0
            elif stop.buttons:
                self.hold(1, pace, buttons=stop.buttons)
                self.hold(1, pace)
                place += 2 * speed
            if stop.wait:
                self.hold(stop.wait, pace)
                place, speed = stop.distance - 16, 0
            if draw(chance(0.3)):
                # Be in the way of whatever moves, and perhaps work it again.
                self.hold(draw(integers(0, 7)), pace)
                self.hold(4, -pace)
                self.tap(draw(integers(10, 170)), pick(draw, (200, 45, 15)) // 2, stop.buttons)
                place, speed = max(place, stop.distance - 16), 0
        self.hold(12, pace)

    def fight(self, bearings: Sequence[int]) -> None:
        """Face where a monster began, and fire, dodge, close in or wait for it."""
        draw = self.draw
        tics, style, aims, spin, bearing = self._held(*_FIGHTING, bearings or (0,))
        if bearings and aims:
            self.face(bearing)
        if style == 0:
            self.hold(tics)
        elif style < 4:
            self.hold(tics, buttons=ATTACK)
        elif style == 4:
            self.hold(tics, pick(draw, (WALK, RUN)), buttons=ATTACK)
        elif style == 5:
            self.hold(tics, turn=spin, buttons=ATTACK)
        elif style == 6:
            way, turn, buttons = picks(draw, SIGNS, range(1, 5), (0, ATTACK))
            self.hold(tics, 0, way * STRAFE, way * turn, buttons)
        elif style == 7:
            self.tap(tics, *picks(draw, range(2, 31), (ATTACK, ATTACK, USE)))
        elif style == 8:
            slot, gait, forward, side = picks(draw, range(8), *_GAIT)
            self.choose_weapon(slot)
            forward, side = gait or (forward, side)
            self.hold(tics, forward, side, buttons=ATTACK)
        else:
            self.roam()


Script = Callable[[PlayerInputs], None]
"""What a scene wants of its player, who begins facing angle 0 of the scene as it was drawn."""


def lengthened(body: bytes, fine: int = 0) -> bytes:
    """Short ticcmds as long ones, with each turn off by `fine` 65,536ths of a circle."""
    long = bytearray(len(body) // 4 * 5)
    for short_place, long_place in enumerate((0, 1, 3, 4)):
        long[long_place::5] = body[short_place::4]
    long[2::5] = body[2::4].translate(bytes([0, *[fine] * 255]))
    return bytes(long)


def interleave(bodies: Sequence[bytes]) -> bytes:
    """A demo's body from each player's ticcmds, all of one length."""
    if len(bodies) == 1:
        return bodies[0]
    body = bytearray(len(bodies) * len(bodies[0]))
    ticcmds = memoryview(body).cast("I")
    for player, own in enumerate(bodies):
        ticcmds[player :: len(bodies)] = memoryview(own).cast("I")
    return bytes(body)
