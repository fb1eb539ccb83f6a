"""The campaigns' supply of cases."""

from collections import Counter
from dataclasses import replace

import pytest

from drawing import cases_of, drawn
from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.version import GameVersion
from ticdiff.generate.backend import Sampler
from ticdiff.generate.features import parse_features
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.generate.levels.map_draft import GameSetup
from ticdiff.generate.scenarios import Scenarios, draw_map
from ticdiff.generate.scenes import items
from ticdiff.generate.scenes.weights import ALL_SCENES, WEIGHTS
from ticdiff.generate.strategies import FAVOURITES
from ticdiff.shrink.geometry import is_well_formed

IWADS = tiny_iwad(), tiny_iwad(commercial=False)


def draw(count, seed=1, **options):
    source = CaseSource(IWADS, seed, **options)
    return [source.draw() for _ in range(count)]


def test_a_seed_gives_the_same_cases_again():
    assert draw(30) == draw(30) != draw(30, seed=2)


@pytest.mark.parametrize("kind", ALL_SCENES, ids=lambda it: getattr(it, "__name__", None))
def test_every_scene_has_sound_maps_and_a_script_that_runs(kind):
    features = parse_features(None)
    for game in GameSetup(features), GameSetup(features, False, (0, 1, 2), 1):
        game_maps = drawn(lambda draw, game=game: draw_map(draw, game, kind)[0], 20)
        assert all(is_well_formed(game_map) for game_map in game_maps)
    assert sum(case.demo.tics for case in cases_of(kind, 8, IWADS[:1], features)) >= 8 * 60


def test_cases_span_the_games_modes_and_survive_being_saved():
    cases = draw(1500)
    assert {case.game_version for case in cases} == set(GameVersion)
    assert {case.demo.skill for case in cases} == set(range(7))
    assert {case.demo.episode for case in cases} >= {0, 1, 2, 3, 4}
    assert {case.demo.map for case in cases} == set(range(33))
    assert {case.demo.long_tics for case in cases} == {False, True}
    assert {len(case.demo.players) for case in cases} == {1, 2, 3, 4}
    assert {case.demo.deathmatch for case in cases} == {0, 1, 2}
    assert any(case.deh for case in cases)
    assert sum(case.demo.tics for case in cases) >= 300 * len(cases)
    assert all(parse_demo(case.demo.playable_bytes(), "x.lmp") == case.demo for case in cases)


def test_every_scene_gets_its_turn_and_one_in_about_500_is_undefined():
    source = CaseSource(IWADS, 1)
    scenes = Counter(ALL_SCENES[next(source.sampler.prefixes)[0]] for _ in range(1000))
    for kind, weight in Scenarios(IWADS, parse_features(None)).weights.items():
        assert abs(scenes[kind] - 998 * weight) < 2
    assert sum(count for kind, count in scenes.items() if kind not in WEIGHTS) == 2


def test_a_scene_is_drawn_only_in_games_that_have_what_it_needs():
    cases = cases_of(items.many_items, 10, IWADS, parse_features(None))
    assert {case.demo.deathmatch for case in cases} == {2}


def test_only_line_specials_that_no_case_has_triggered_are_favoured():
    source = CaseSource(IWADS, 1)
    source.learn(draw(1)[0], frozenset(f"line:{it}" for it in FAVOURITES[1:] if it != 97))
    assert {FAVOURITES[next(source.sampler.prefixes)[1]] for _ in range(50)} == {0, 97}


def test_a_patch_is_played_with_three_demos():
    patched = Counter((case.deh, case.files) for case in draw(400) if case.deh)
    assert set(list(patched.values())[:-1]) == {3}


def test_inputs_span_the_bytes():
    ticcmds = {cmd for case in draw(1200, features=["movement"]) for cmd in case.demo.ticcmds()}
    assert {cmd.forward for cmd in ticcmds} >= {-127, 127}
    assert {cmd.side for cmd in ticcmds} >= {-128, 127}
    assert len({cmd.turn for cmd in ticcmds}) == 256


def test_patches_can_be_turned_off():
    assert not any(case.deh for case in draw(600, patches=False))


def test_the_case_that_reached_the_rarest_label_is_varied_most():
    source = CaseSource(IWADS, 1)
    other = CaseSource(IWADS, 9).sampler
    (common, its_choices, _), (rare, rare_choices, _) = other.draw(), other.draw()
    assert source.learn(common, frozenset({"common"}), its_choices)
    assert source.learn(rare, frozenset({"common", "rare"}), rare_choices)
    assert not any(source.learn(common, frozenset({"common"})) for _ in range(200))

    def outline(case):
        name = case.files[0].lumps[0].name
        return tuple(line[:4] for line in read_map(case.files[0], name).lines)

    cases = [source.draw() for _ in range(400)]
    parents = Counter(map(outline, cases))
    assert parents[outline(rare)] > 20 + parents[outline(common)]
    assert sum(case == rare for case in cases) < 10


@pytest.mark.parametrize("own", [None, Case(IWADS[0], Demo())], ids=["new maps", "own maps"])
def test_the_choices_of_a_varied_case_give_it_again(own):
    source, varied = CaseSource(IWADS, 1, own=own), []
    for number in range(400):
        example = source.sampler.draw()
        source.learn(example.value, frozenset({str(number)}), example.choices)
        varied += [example] * (example.prefix in source.sampler.shortcuts)
    assert len(varied) > 20
    for case, choices, _ in varied:
        assert Sampler(source.strategy, 2, iter([choices])).draw().value == case


def test_own_maps_are_all_played_and_never_changed():
    own = Case(IWADS[1], Demo(), game_version=GameVersion.ULTIMATE)
    source = CaseSource(IWADS, 1, own=own)
    maps = set()
    for number in range(500):
        case = source.draw()
        source.learn(case, frozenset({str(number % 7)}))
        assert replace(case, demo=Demo()) == own
        maps.add((case.demo.episode, case.demo.map))
    assert len(maps) == 36


def test_maps_for_the_other_game_are_refused_by_name():
    doom2_map = draw(1, features=["movement"])[0].files
    with pytest.raises(InputError, match=r"case\.wad: it has no map .* for tiny1\.wad"):
        CaseSource(IWADS, 1, own=Case(IWADS[1], Demo(), doom2_map))
