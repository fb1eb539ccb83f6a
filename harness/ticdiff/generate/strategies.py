"""Hypothesis strategies for inputs, maps and whole cases."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ticdiff.case import Case
from ticdiff.formats.demo import Demo, Ticcmd
from ticdiff.formats.wad import Wad
from ticdiff.generate.blueprint import Blueprint
from ticdiff.generate.dice import Dice
from ticdiff.generate.features import parse_features
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.own import own_stages
from ticdiff.generate.pilot import USE, WEAPON_BITS, Pilot
from ticdiff.generate.stage import draw_game, draw_map, draw_stage

T = TypeVar("T")


@cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


def _thrown(build: Callable[[Dice], T]) -> st.SearchStrategy[T]:
    """A strategy from a generator: every throw of its dice is a draw."""

    @st.composite
    def generated(draw: st.DrawFn) -> T:
        return build(Dice(lambda count: draw(_below(count))))

    return generated()


def _shortened(dice: Dice, case: Case) -> Case:
    """Mostly the whole case. The last two draws let Hypothesis cut off the end of its demo."""
    demo = case.demo
    cut, whole = dice.between(1, demo.tics), dice.below(16)
    return (
        case if whole else replace(case, demo=replace(demo, body=demo.body[: cut * demo.tic_size]))
    )


def ticcmds(
    min_tics: int = 1, max_tics: int = 700, *, buttons: bool = True
) -> st.SearchStrategy[list[Ticcmd]]:
    """One player's inputs, each held for a while, over the whole range of a demo's bytes."""
    if not 0 <= min_tics <= max_tics:
        raise InvalidArgument(f"need 0 <= min_tics <= max_tics, not {min_tics} and {max_tics}")

    def build(dice: Dice) -> list[Ticcmd]:
        pilot = Pilot(dice, dice.between(min_tics, max_tics), (WEAPON_BITS | USE) * buttons)
        return list(Demo(body=pilot.finish()).ticcmds())

    return _thrown(build)


def maps(*, features: Iterable[str] | None = None) -> st.SearchStrategy[Blueprint]:
    """Maps for Doom II, each with a start for player 1. `.to_wad()` writes one as MAP01."""
    chosen = parse_features(features) - {"multiplayer"}
    return _thrown(lambda dice: draw_map(dice, draw_game(dice, chosen))[0])


def cases(
    iwad: Wad | Sequence[Wad] | None = None,
    *,
    features: Iterable[str] | None = None,
    patches: bool = True,
) -> st.SearchStrategy[Case]:
    """A map, and a demo that goes for what is in it.

    The IWAD defaults to tiny generated ones. Of several, the first is used most.
    """
    chosen = parse_features(features)
    if iwad is None:
        iwad = tiny_iwad(), tiny_iwad(commercial=False)
    iwads = (iwad,) if isinstance(iwad, Wad) else tuple(iwad)
    if not iwads:
        raise InvalidArgument("need at least one IWAD")

    def build(dice: Dice) -> Case:
        return _shortened(dice, draw_stage(dice, iwads, chosen, patches=patches).play(dice))

    return _thrown(build)


def demos(case: Case, *, features: Iterable[str] | None = None) -> st.SearchStrategy[Case]:
    """The case with other demos, on the maps of its PWADs, or of its IWAD if they have none."""
    stages = own_stages(case, parse_features(features))
    return _thrown(lambda dice: _shortened(dice, dice.pick(stages).play(dice)))
