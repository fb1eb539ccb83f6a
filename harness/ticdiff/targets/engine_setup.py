"""Setting the engine up for a case. This loads nothing heavy."""

from collections.abc import Callable, Collection

from ticdiff.case import Case, case_changes
from ticdiff.engine.game import Game
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.rules.repairs import REPAIRS
from ticdiff.engine.world import World
from ticdiff.errors import InputError
from ticdiff.formats.resources import Resources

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
    resources = Resources(case.iwad, case.files)
    return Game(resources, case.demo, case.game_version, case_changes(case), repairs, motion)
