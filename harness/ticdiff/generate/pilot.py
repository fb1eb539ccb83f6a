"""One player's inputs, written a held input at a time.

Independent random ticcmds only jitter on the spot. Speed, and with it every interesting collision,
takes an input that is held for many tics.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ticdiff.generate.dice import Dice

ATTACK, USE, CHANGE_WEAPON, PAUSE, SAVE = 1, 2, 4, 0x81, 0x82
WEAPON_BITS = ATTACK | CHANGE_WEAPON | 0x38
RUN, WALK, STRAFE = 50, 25, 40
HALF_TURN = 128

_FRICTION = 29 / 32
_THRUST = 1 / 32
_USE_FROM = 56
_GAITS = (
    *((RUN, 0), (RUN, 0), (RUN, STRAFE), (RUN, -STRAFE), (RUN, RUN), (RUN, -RUN)),
    *((WALK, 0), (-RUN, 0), (0, STRAFE), (0, -STRAFE), (-RUN, RUN), (0, 0)),
)


class Stop(NamedTuple):
    """A line ahead: how far it is, what to press there, and how long its effect takes."""

    distance: int
    buttons: int = 0
    wait: int = 0


class Pilot:
    """Turns are in 256ths of a circle to the left, as a demo stores them."""

    def __init__(self, dice: Dice, tics: int, buttons: int, pauses: bool = False) -> None:
        self.dice = dice
        self._size = 4 * tics
        self._buttons = buttons
        self._pauses = pauses
        self._body = bytearray()
        self.facing = 0

    @property
    def done(self) -> bool:
        return len(self._body) >= self._size

    def finish(self) -> bytes:
        """The packed ticcmds. Whatever time a script has left is spent roaming."""
        while not self.done:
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
        beat = self._pack(forward, side, 0, buttons) + self._pack(forward, side, 0, 0) * (
            period - 1
        )
        self._body += beat * max(1, tics // period)

    def face(self, angle: int) -> None:
        if (angle - self.facing) % 256:
            self.hold(1, turn=angle - self.facing)

    def choose_weapon(self, slot: int) -> None:
        self.hold(1, buttons=CHANGE_WEAPON | slot << 3)

    def gait(self) -> tuple[int, int]:
        """Forward and sideways input: mostly a keyboard's, at times anything a demo can hold."""
        dice = self.dice
        if dice.chance(0.2):
            # A forward byte of -128 would end the demo.
            return dice.around(127), dice.between(-128, 127)
        return dice.pick(_GAITS)

    def roam(self) -> None:
        """A sudden turn, then one held input."""
        dice = self.dice
        style = dice.below(10)
        if style in (1, 2, 3):
            self.hold(1, turn=dice.below(256))
        elif style in (4, 5):
            self.face(32 * dice.below(8) + dice.pick((0, 0, 28, -28, 1, -1)))
        forward, side = self.gait()
        tics = 70 - dice.below(70)
        action = dice.below(12) if self._buttons else 0
        if action in (5, 6, 7):
            self.tap(tics, dice.pick((8, 2, 5, 20)), USE, forward, side)
            return
        if action == 8:
            self.choose_weapon(dice.below(8))
        elif action == 4 and self._pauses and dice.chance(0.1):
            self.pause()
        turn = dice.around(dice.pick((3, 8, 128))) if style >= 8 else 0
        self.hold(tics, forward, side, turn, ATTACK if action >= 8 else 0)

    def save(self) -> None:
        self._body += bytes((0, 0, 0, SAVE))

    def pause(self) -> None:
        """Pause, go on pressing keys, and resume; rarely, save the game instead."""
        if self.dice.chance(0.02):
            self.save()
            return
        self._body += bytes((0, 0, 0, PAUSE))
        self.hold(self.dice.below(12), RUN, buttons=self.dice.below(4))
        self._body += bytes((0, 0, 0, PAUSE))

    def follow(self, stops: Sequence[Stop]) -> None:
        """Go straight ahead by dead reckoning, working each line on the way."""
        dice = self.dice
        pace = dice.pick((RUN, WALK, RUN, 35))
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
            if dice.chance(0.3):
                # Be in the way of whatever moves, and perhaps work it again.
                self.hold(dice.below(8), pace)
                self.hold(4, -pace)
                self.tap(dice.between(10, 170), dice.pick((200, 45, 15)) // 2, stop.buttons)
                place, speed = max(place, stop.distance - 16), 0
        self.hold(12, pace)

    def fight(self, bearings: Sequence[int]) -> None:
        """Face where a monster began, and fire, dodge, close in or wait for it."""
        dice = self.dice
        if bearings and dice.chance(0.7):
            self.face(dice.pick(bearings))
        style = dice.below(10)
        tics = 90 - dice.below(83)
        if style < 3:
            self.hold(tics, buttons=ATTACK)
        elif style == 3:
            self.hold(tics, dice.pick((WALK, RUN)), buttons=ATTACK)
        elif style == 4:
            self.hold(tics, turn=dice.around(3), buttons=ATTACK)
        elif style == 5:
            way = dice.sign()
            self.hold(tics, 0, way * STRAFE, way * dice.between(1, 4), dice.below(2))
        elif style == 6:
            self.tap(tics, dice.between(2, 30), dice.pick((ATTACK, ATTACK, USE)))
        elif style == 7:
            self.choose_weapon(dice.below(8))
            self.hold(tics, *self.gait(), buttons=ATTACK)
        elif style == 8:
            self.hold(tics)
        else:
            self.roam()


Script = Callable[[Pilot], None]
"""What a scene wants of its player, who begins facing angle 0 of the scene as it was drawn."""


def interleave(bodies: Sequence[bytes]) -> bytes:
    """A demo's body from each player's ticcmds, all of one length."""
    if len(bodies) == 1:
        return bodies[0]
    body = bytearray(len(bodies) * len(bodies[0]))
    ticcmds = memoryview(body).cast("I")
    for player, own in enumerate(bodies):
        ticcmds[player :: len(bodies)] = memoryview(own).cast("I")
    return bytes(body)
