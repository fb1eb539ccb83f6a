"""Setting the engine up for a case. This loads nothing heavy."""

from collections.abc import Callable, Collection

from ticdiff.case import Case
from ticdiff.engine.game import Game
from ticdiff.engine.motion import Motion
from ticdiff.engine.repairs import REPAIRS
from ticdiff.engine.world import World
from ticdiff.errors import InputError
from ticdiff.formats.dehacked import Change, parse_dehacked
from ticdiff.formats.resources import Resources

MotionModel = Callable[[World], Motion]


def repairs_in(name: str) -> tuple[str, ...]:
    """The repairs that a target's name asks for: `python+wallrun+item-bump` has two."""
    _, *repairs = name.split("+")
    for repair in repairs:
        if repair not in REPAIRS:
            raise InputError(name, f"no repair is called {repair!r}. Known: {', '.join(REPAIRS)}")
    return tuple(repairs)


def _changes(case: Case) -> tuple[Change, ...]:
    changes = parse_dehacked(case.deh, "the DeHackEd patch") if case.deh is not None else ()
    for wad in case.files if case.dehlump else ():
        for position, lump in enumerate(wad.lumps):
            if lump.name == "DEHACKED":
                changes += parse_dehacked(wad.read(position), f"{wad.name} (DEHACKED)")
    return changes


def new_game(case: Case, repairs: Collection[str] = (), motion: MotionModel = Motion) -> Game:
    """A game with the demo's settings, not yet started."""
    resources = Resources(case.iwad, case.files)
    return Game(resources, case.demo, case.game_version, _changes(case), repairs, motion)
