"""Each trick's case from many starting positions.

One desync says little about a trick. Failing from every start says that it is gone.
"""

from collections.abc import Iterable
from dataclasses import replace

from ticdiff.case import Case
from ticdiff.formats.wad import Wad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.targets.base import Target
from ticdiff.tricks.catalogue import MAP, TRICKS, Trick

TRICK_BY_NAME = {trick.name: trick for trick in TRICKS}
SHIFTS = {
    "sr40": (range(0, 50, 10), range(-40, 10, 10)),
    "sr50": (range(0, 50, 10), range(-40, 10, 10)),
    "skip-glide": (range(-12, 13), range(-12, 13, 3)),
    "squeeze-glide": (range(-100, 24), range(1)),
    "line-skip": (range(-20, 21, 20), range(-24, 24)),
    "item-bump": (range(-10, 11, 10), range(-17, 17)),
    "monster-door": (range(-20, 21, 10), range(-10, 31, 10)),
    "wallrun": (range(-3, 9, 2), range(0, 50, 10)),
    "thingrun": (range(0, 10, 2), range(0, 32, 6)),
    "air-control": (range(-30, 31), range(1)),
    "momentum-preservation": (range(-30, 31), range(1)),
    "void-glide": (range(-8, 9), range(-8, 9, 2)),
    "elastic-collision": (range(-20, 21, 2), range(-2, 3)),
    "sleeping-sergeant": (range(-90, 91, 30), range(-100, 61, 40)),
}
"""How far the player's start is moved, along x and along y."""

_SPEED = {"sr40", "sr50", "line-skip", "wallrun", "thingrun"}
_SPLIT = {"wallrun", "thingrun", "air-control", "momentum-preservation", "void-glide"}
REPAIR_EFFECTS: dict[str, tuple[set[str], set[str]]] = {
    "split-negative": ({"line-skip"}, {"item-bump"}),
    "wallrun": ({"wallrun", "thingrun"}, _SPLIT),
    "diagonal-thrust": ({"sr40", "sr50"}, _SPEED | _SPLIT - {"void-glide"}),
    "strafe-cap": ({"sr50"}, _SPEED - {"sr40"}),
    "item-bump": ({"item-bump"}, set()),
    "line-skip": ({"line-skip"}, set()),
    "sight-typo": ({"sleeping-sergeant"}, set()),
    "sight-bbox": ({"sleeping-sergeant"}, set()),
}
"""The tricks that a repair removes, and those that rest on the same bug and may change too."""

_PLAYER_START = 1


def shifted_starts(trick: Trick, iwad: Wad) -> list[Case]:
    """The case from many starts. Vanilla performs the trick from some of them."""
    case = trick.case(iwad)
    game_map = read_map(case.files[0], MAP)

    def shifted(dx: int, dy: int) -> Case:
        things = tuple(
            it._replace(x=it.x + dx, y=it.y + dy) if it.type == _PLAYER_START else it
            for it in game_map.things
        )
        wad = replace(game_map, things=things).to_wad(MAP)
        return replace(case, files=(wad,), name=f"{case.name} from {dx:+}, {dy:+}")

    along_x, along_y = SHIFTS[trick.name]
    return [shifted(dx, dy) for dx in along_x for dy in along_y]


def performed(trick: Trick, iwad: Wad, vanilla: Target) -> list[Case]:
    """The starts from which vanilla performs a trick."""
    return [case for case in shifted_starts(trick, iwad) if trick.works(case, vanilla.play(case))]


def successes(trick: Trick, target: Target, cases: Iterable[Case]) -> int:
    """From how many of the starts a target performs the trick."""
    return sum(outcomes(trick, target, cases))


def outcomes(trick: Trick, target: Target, cases: Iterable[Case]) -> list[bool]:
    """For each start, whether a target performs the trick from it."""
    return [trick.works(case, target.play(case)) for case in cases]
