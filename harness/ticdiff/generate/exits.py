"""Maps that are left again and again, with presses timed to the tic at which each tally ends.

A trace does not show the tally's counters. How long they run shows only in what a press does: on
their last tic it merely finishes them, and on the next it leaves the screen. The engine is played
to find that tic, because it depends on all that was killed and found.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_INTERMISSION, IN_LEVEL, Game
from ticdiff.formats.resources import Resources
from ticdiff.generate import catalog
from ticdiff.generate.catalog import SPECIALS_OF, Effect
from ticdiff.generate.course import Course, Gate
from ticdiff.generate.dice import Dice
from ticdiff.generate.draft import Draft
from ticdiff.generate.pilot import ATTACK, HALF_TURN, PAUSE, RUN, USE, Pilot
from ticdiff.generate.scenes import Scene

TURNING_BACK_TICS = 175
_SECRET = 9
_SHORTEST_PAR = 30 * 35
_LONGEST_TALLY = 700
_LONGEST_SCREENS = 220
"""The map of the episode or a text screen, after which a game that is not over has gone on."""


def turn_back(pilot: Pilot) -> None:
    """Make for the exit behind, again and again, since a player who is reborn faces ahead."""
    for _ in range(3):
        # For 18 tics after a teleport, no turn is taken.
        pilot.tap(20, 2, USE)
        pilot.hold(1, turn=HALF_TURN)
        pilot.tap(36, 2, USE, RUN)


def tally(draft: Draft) -> Scene:
    """Items, secrets and monsters in and out of reach, a teleporter to kill with, and an exit."""
    dice = draft.dice
    course = Course(draft, 160)
    course.span = (-64, 64)
    course.room(48)
    exit_line = Gate(dice.pick(SPECIALS_OF[Effect.EXIT]), flipped=True)
    company = len(draft.game.players) > 1
    # Death by the floor counts against a player's own frags.
    harmful = company and dice.chance(0.25)
    home = course.room(144, draft.sector(special=16 * harmful, tag=1), exit_line)
    for _ in range(dice.below(3)):
        course.room(24, draft.sector(special=_SECRET))
    course.room(48, gate=Gate(97, 1))
    course.room(8, draft.sector(0, 0))
    for _ in range(dice.below(3)):
        course.room(8, draft.sector(special=_SECRET))
    sealed = course.room(64)
    course.close()
    draft.put(catalog.TELEPORT_LANDING, -56, 0)
    draft.give(*[catalog.BONUS] * dice.below(4), *[dice.pick(catalog.PICKUPS)] * dice.below(2))
    for _ in range(dice.below(8)):
        draft.put(catalog.BONUS, sealed.left + 32, 0)
    if draft.has("monsters"):
        for x in (-56, sealed.left + 32):
            for _ in range(dice.below(4)):
                draft.put(catalog.ZOMBIE, x, 0, 180, 15)
    slow = dice.chance(0.08)
    laps = 200 if harmful else dice.pick((30, 30, 40, 100, 200)) if company else 30

    def script(pilot: Pilot) -> None:
        if pilot.dice.chance(0.6 if company else 0.9):
            pilot.tap(laps, 5, USE, RUN)
        else:
            pilot.hold(laps)
        pilot.hold(slow * (_SHORTEST_PAR + pilot.dice.below(250)))
        turn_back(pilot)

    tics = laps + TURNING_BACK_TICS + slow * (_SHORTEST_PAR + 250)
    slot = (1, 1) if slow else None
    return Scene(
        script, home, slot=slot, tics=(tics, tics), levels=dice.pick((1, 2, 3)), facing=True
    )


def many_levels(draft: Draft) -> Scene:
    """An exit ahead and a secret one behind, with a switch still pressed in, map after map."""
    dice = draft.dice
    course = Course(draft, 64)
    course.room(40)
    home = course.room(48, gate=Gate(dice.pick((124, 51)), flipped=True), span=(-200, 200))
    course.room(8, gate=Gate(dice.pick((0, 138, 42))))
    course.room(48, gate=Gate(52))
    course.close()
    draft.give(*(dice.pick(catalog.PICKUPS) for _ in range(dice.below(4))))
    if draft.game.commercial:
        slot = 1, dice.pick((dice.between(1, 32), 14, 15, 31))
    else:
        slot = dice.between(1, 4), dice.between(1, 7)

    def script(pilot: Pilot) -> None:
        if pilot.dice.chance(0.1):
            pilot.pause()
        if pilot.dice.chance(0.35):
            pilot.face(HALF_TURN)
        pilot.tap(40, 2, USE, RUN)

    return Scene(script, home, slot=slot, tics=(60, 60), levels=dice.between(4, 8), facing=True)


class _Recorder:
    """A demo that is played in the engine as it is written."""

    def __init__(self, case: Case) -> None:
        self.game = Game(Resources(case.iwad, case.files), case.demo, case.game_version)
        self.body = bytearray()
        self._size = case.demo.tic_size

    def play(self, body: bytes, state: int) -> None:
        """Add these tics, for as long as the game stays in a state."""
        for start in range(0, len(body), self._size):
            if self.game.state != state:
                return
            self.body += body[start : start + self._size]
            self.game.read_inputs(body, start, False)
            self.game.tick()

    def hold(self, tics: int, buttons: int = 0, seat: int = 0) -> None:
        ticcmds = bytearray(self._size)
        ticcmds[4 * seat + 3] = buttons
        self.play(bytes(ticcmds) * tics, self.game.state)


def through_levels(dice: Dice, case: Case, levels: int, inputs: Callable[[], bytes]) -> Case:
    """The case with new inputs for each level after its first, and timed presses in between."""
    recorder = _Recorder(case)
    game = recorder.game
    with suppress(VanillaAbortError):
        game.start()
        for level in range(levels):
            recorder.play(inputs() if level else case.demo.body, IN_LEVEL)
            if game.state == IN_LEVEL:
                break
            _leave_screens(dice, recorder, dice.below(len(case.demo.players)), hurry=levels > 3)
            if game.state != IN_LEVEL:
                break
        recorder.hold(10)
    return replace(case, demo=replace(case.demo, body=bytes(recorder.body) or case.demo.body))


def _leave_screens(dice: Dice, recorder: _Recorder, seat: int, *, hurry: bool) -> None:
    game, button = recorder.game, dice.pick((USE, ATTACK))
    if game.state == IN_INTERMISSION:
        left = min(game.intermission.countdown, _LONGEST_TALLY)
        if not hurry or dice.chance(0.15):
            recorder.hold(dice.pick((left, left - 1, left, left - 1, dice.below(left))))
        if dice.chance(0.04):
            # The next level begins unpaused all the same.
            recorder.hold(1, PAUSE, seat)
        for _ in range(3 if hurry else dice.pick((2, 2, 3))):
            recorder.hold(dice.pick((1, 1, 5)), button, seat)
            recorder.hold(dice.pick((1, 12)))
    if game.state == IN_INTERMISSION:
        recorder.hold(_LONGEST_SCREENS)
    if game.state != IN_LEVEL:
        recorder.hold(dice.pick((0, 0, 60)))
        recorder.hold(60, button, seat)
