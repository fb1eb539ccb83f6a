"""Demos of several levels, with presses timed to the tic at which each tally ends.

A trace does not show the tally's counters. How long they run shows only in what a press does: on
their last tic it merely finishes them, and on the next it leaves the screen. The engine is played
to find that tic, because it depends on all that was killed and found.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from hypothesis.strategies import DrawFn

from ticdiff.case import Case, case_resources
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_INTERMISSION, IN_LEVEL, Game
from ticdiff.generate.basic_strategies import chance, integers, pick, rows
from ticdiff.generate.inputs.player import ATTACK, PAUSE, USE

_LONGEST_TALLY = 700
_LONGEST_SCREENS = 220
"""The map of the episode or a text screen, after which a game that is not over has gone on."""


class _Recorder:
    """A demo that is played in the engine as it is written."""

    def __init__(self, case: Case) -> None:
        self.game = Game(case_resources(case), case.demo, case.game_version)
        self.body = bytearray()
        self._size = case.demo.tic_size
        self._long_tics = case.demo.long_tics

    def play(self, body: bytes, state: int) -> None:
        """Add these tics, for as long as the game stays in a state."""
        for start in range(0, len(body), self._size):
            if self.game.state != state:
                return
            self.body += body[start : start + self._size]
            self.game.read_inputs(body, start, self._long_tics)
            self.game.tick()

    def hold(self, tics: int, buttons: int = 0, seat: int = 0) -> None:
        ticcmds = bytearray(self._size)
        ticcmds[(5 if self._long_tics else 4) * (seat + 1) - 1] = buttons
        self.play(bytes(ticcmds) * tics, self.game.state)


def through_levels(draw: DrawFn, case: Case, levels: int, inputs: Callable[[], bytes]) -> Case:
    """The case with new inputs for each level after its first, and timed presses in between."""
    recorder = _Recorder(case)
    game = recorder.game
    with suppress(VanillaAbortError):
        game.start()
        for level in range(levels):
            recorder.play(inputs() if level else case.demo.body, IN_LEVEL)
            if game.state == IN_LEVEL:
                break
            _leave_screens(
                draw, recorder, draw(integers(0, len(case.demo.players) - 1)), hurry=levels > 3
            )
            if game.state != IN_LEVEL:
                break
        recorder.hold(10)
    return replace(case, demo=replace(case.demo, body=bytes(recorder.body) or case.demo.body))


def _leave_screens(draw: DrawFn, recorder: _Recorder, seat: int, *, hurry: bool) -> None:
    game, button = recorder.game, pick(draw, (USE, ATTACK))
    if game.state == IN_INTERMISSION:
        left = min(game.screens.intermission.countdown, _LONGEST_TALLY)
        if not hurry or draw(chance(0.15)):
            recorder.hold(pick(draw, (left, left - 1, left, left - 1, draw(integers(0, left - 1)))))
        if draw(chance(0.04)):
            # The next level begins unpaused all the same.
            recorder.hold(1, PAUSE, seat)
        for held, released in rows(draw, 3 if hurry else pick(draw, (2, 2, 3)), (1, 1, 5), (1, 12)):
            recorder.hold(held, button, seat)
            recorder.hold(released)
    if game.state == IN_INTERMISSION:
        recorder.hold(_LONGEST_SCREENS)
    if game.state != IN_LEVEL:
        recorder.hold(pick(draw, (0, 0, 60)))
        recorder.hold(60, button, seat)
