"""Setting the engine up for a case. This loads nothing heavy."""

from collections.abc import Callable, Collection
from contextlib import suppress

from ticdiff.case import Case, case_changes, case_patches, case_resources
from ticdiff.engine.core import recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import Game
from ticdiff.engine.observe.game_log import Entry, GameLog
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.rules.repairs import REPAIRS
from ticdiff.engine.world import World
from ticdiff.errors import InputError

MotionModel = Callable[[World], Motion]


def repairs_in(name: str) -> tuple[str, ...]:
    """The repairs that a target's name asks for: `python+wallrun+item-bump` has two."""
    _, *repairs = name.split("+")
    for repair in repairs:
        if repair not in REPAIRS:
            raise InputError(name, f"no repair is called {repair!r}. Known: {', '.join(REPAIRS)}")
    return tuple(repairs)


def new_game(case: Case, repairs: Collection[str] = (), motion: MotionModel = Motion) -> Game:
    """A game with the demo's settings, not yet started."""
    resources, changes = case_resources(case), case_changes(case)
    patches = tuple(data for _, data in case_patches(case)) if case.demo.boom else ()
    return Game(resources, case.demo, case.game_version, changes, repairs, motion, patches)


def play_to_end(game: Game, case: Case) -> None:
    """Start a game and play the whole demo. One in which vanilla aborts is bad input."""
    try:
        game.start()
        Playback(game, case.demo).run_to(case.demo.tics)
        game.end_demo()
    except VanillaAbortError as abort:
        cause = f"vanilla Doom {abort.verb} on tic {game.session.log.tic}: {abort.detail}"
        raise InputError(case.name, cause) from None


def log_entries(playback: Playback, tics: range, wanted: int = recorder.ALL) -> list[Entry]:
    """Start a game, and give its log of some tics, up to any abort. Tic 1 includes tic 0."""
    log = GameLog(playback.game, wanted) if tics.start <= 1 else None
    with suppress(VanillaAbortError):
        playback.game.start()
        playback.run_to(tics.start - 1)
        log = log or GameLog(playback.game, wanted)
        playback.run_to(tics.stop - 1)
    return log.take() if log else []
