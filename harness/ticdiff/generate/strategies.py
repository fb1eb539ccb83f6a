"""Hypothesis strategies for inputs, maps and whole cases."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TypeVar

from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ticdiff.case import Case, cut_case
from ticdiff.formats.demo import Demo, Ticcmd
from ticdiff.formats.wad import Wad
from ticdiff.generate.basic_strategies import chance, grouped, integers, pick, weighted
from ticdiff.generate.boom import numbers
from ticdiff.generate.boom.actions import NEW_ACTIONS
from ticdiff.generate.boom.options import check_complevel
from ticdiff.generate.boom.weights import BOOM_WEIGHTS, weights_for
from ticdiff.generate.editor_numbers import LINE_SPECIALS
from ticdiff.generate.features import parse_features
from ticdiff.generate.inputs.player import USE, WEAPON_BITS, PlayerInputs
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import EditableMap
from ticdiff.generate.levels.map_draft import GameSetup
from ticdiff.generate.mutations import can_mutate, mutate
from ticdiff.generate.scenarios import Scenarios, draw_map
from ticdiff.generate.scenes.scene import SceneKind
from ticdiff.generate.scenes.weights import ALL_SCENES
from ticdiff.generate.user_maps import user_scenarios

T = TypeVar("T")

FAVOURITES = (0, *LINE_SPECIALS)
"""The line specials that a campaign can ask for, after 0 for none."""
_BOOM_FAVOURITES: tuple[int | str, ...] = (
    *(*FAVOURITES, *numbers.EXTENDED_SPECIALS, *numbers.SCROLLERS, *numbers.TRANSFERS),
    *NEW_ACTIONS,
)

# Far longer than any demo, so that only shrinking cuts one short. Hypothesis's own backend is even
# only far from 0.
_FAR_FROM_0 = 1 << 40
_TIC_LIMITS = st.integers(_FAR_FROM_0 + 1, _FAR_FROM_0 + (1 << 30))
_ONLY_IF_STEERED = chance(1e-12)


def scenes_at(complevel: int | None) -> tuple[SceneKind, ...]:
    return tuple(BOOM_WEIGHTS) if complevel else ALL_SCENES


def favourites_at(complevel: int | None) -> tuple[int | str, ...]:
    """From Boom on, they include the names of code pointers."""
    return _BOOM_FAVOURITES if complevel else FAVOURITES


def _whole(strategy: st.SearchStrategy[T]) -> st.SearchStrategy[T]:
    """Keeps Hypothesis's own backend from copying one part of an example over another.

    The draws after such a copy no longer fit and become the plainest, so the player stands still.
    """
    return st.lists(strategy, min_size=1, max_size=1, unique_by=id).map(itemgetter(0))


def ticcmds(
    min_tics: int = 1, max_tics: int = 700, *, buttons: bool = True, complevel: int | None = None
) -> st.SearchStrategy[list[Ticcmd]]:
    """One player's inputs, each held for a while, over the whole range of a demo's bytes."""
    if not 0 <= min_tics <= max_tics:
        raise InvalidArgument(f"need 0 <= min_tics <= max_tics, not {min_tics} and {max_tics}")
    check_complevel(complevel)
    return _whole(_ticcmds(min_tics, max_tics, (WEAPON_BITS | USE) * buttons, bool(complevel)))


@st.composite
def _ticcmds(
    draw: st.DrawFn, min_tics: int, max_tics: int, buttons: int, boom: bool
) -> list[Ticcmd]:
    tics = draw(integers(min_tics, max_tics))
    player = PlayerInputs(draw, tics, buttons, boom=boom)
    player.stretch += tics // 7000  # Hypothesis allows an example only so many draws.
    return list(Demo(body=player.finish()).ticcmds())


def maps(
    *, features: Iterable[str] | None = None, complevel: int | None = None
) -> st.SearchStrategy[EditableMap]:
    """Maps for Doom II, each with a start for player 1. `.to_wad()` writes one as MAP01."""
    check_complevel(complevel)
    return _maps(GameSetup(parse_features(features) - {"multiplayer"}, complevel=complevel))


@st.composite
def _maps(draw: st.DrawFn, game: GameSetup) -> EditableMap:
    return draw_map(draw, game, weighted(draw, weights_for(game)))[0]


def cases(
    iwad: Wad | Sequence[Wad] | None = None,
    *,
    features: Iterable[str] | None = None,
    patches: bool = True,
    complevel: int | None = None,
) -> st.SearchStrategy[Case]:
    """A map, and a demo that goes for what is in it.

    The IWAD defaults to tiny generated ones. Of several, the first is used most. `complevel` is
    one from Boom on, or None for vanilla.
    """
    chosen = parse_features(features)
    if iwad is None:
        iwad = tiny_iwad(), tiny_iwad(commercial=False)
    iwads = (iwad,) if isinstance(iwad, Wad) else tuple(iwad)
    if not iwads:
        raise InvalidArgument("need at least one IWAD")
    scenarios = Scenarios(iwads, chosen, patches, complevel)

    @st.composite
    def generated_cases(draw: st.DrawFn) -> Case:
        limit = draw(_TIC_LIMITS) - _FAR_FROM_0
        with grouped():
            scenario = scenarios.draw(draw, weighted(draw, scenarios.weights))
        return cut_case(scenario.play(draw), limit)

    return _whole(generated_cases())


def demos(
    case: Case, *, features: Iterable[str] | None = None, complevel: int | None = None
) -> st.SearchStrategy[Case]:
    """The case with other demos, on the maps of its PWADs, or of its IWAD if they have none.

    They have the complevel of the case's own demo, unless another is given.
    """
    level = case.demo.complevel if complevel is None else complevel
    return _whole(steered_demos(case, parse_features(features), level, can_vary=False))


def steered_demos(
    case: Case, features: frozenset[str], complevel: int | None = None, can_vary: bool = True
) -> st.SearchStrategy[Case]:
    """A campaign's `demos`. The last choice is False, and True in its place varies the case."""
    scenarios = user_scenarios(case, features, complevel)

    @st.composite
    def generated_demos(draw: st.DrawFn) -> Case:
        limit, scenario = draw(_TIC_LIMITS) - _FAR_FROM_0, pick(draw, scenarios)
        played = scenario.play(draw)
        while can_vary and draw(_ONLY_IF_STEERED):
            played = mutate(draw, played, scenario.features, own_map=True)
        return cut_case(played, limit)

    return generated_demos()


def steered_cases(scenarios: Scenarios) -> st.SearchStrategy[Case]:
    """A campaign's cases. Its first two choices are places in `scenes_at` and `favourites_at`.

    Its last choice is that of `steered_demos`.
    """
    kinds, favourites = scenes_at(scenarios.complevel), favourites_at(scenarios.complevel)

    @st.composite
    def generated_cases(draw: st.DrawFn) -> Case:
        with grouped():
            kind, favourite = pick(draw, kinds), pick(draw, favourites)
            # Shrinking must not reach for a scene that the features rule out.
            assume(kind in scenarios.weights or kind in scenarios.undefined)
            scenario = scenarios.draw(draw, kind, favourite)
        limit, case = draw(_TIC_LIMITS) - _FAR_FROM_0, scenario.play(draw)
        while draw(_ONLY_IF_STEERED):
            if can_mutate(case):
                case = mutate(draw, case, scenario.features)
            else:
                case = (scenario.sibling(draw) if scenario.sibling else scenario).play(draw)
        return cut_case(case, limit)

    return generated_cases()


def draw_variation(case: Case, features: frozenset[str], own_map: bool, draw: st.DrawFn) -> Case:
    """The draws of a steered strategy that follow a True in place of its last choice."""
    varied = mutate(draw, case, features, own_map=own_map)
    draw(_ONLY_IF_STEERED)
    return varied
