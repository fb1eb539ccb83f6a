"""The campaigns' supply of cases."""

from collections import Counter
from dataclasses import replace

import pytest

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.version import GameVersion
from ticdiff.generate.blueprint import read_blueprint
from ticdiff.generate.dice import Turns, seeded
from ticdiff.generate.fatal import MISTAKES
from ticdiff.generate.features import parse_features
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.source import CaseSource
from ticdiff.generate.stage import SETTINGS, draw_game, draw_map, draw_stage

IWADS = tiny_iwad(), tiny_iwad(commercial=False)


def draw(count, seed=1, **options):
    source = CaseSource(IWADS, seed, **options)
    return [source.draw() for _ in range(count)]


def test_a_seed_gives_the_same_cases_again():
    assert draw(30) == draw(30) != draw(30, seed=2)


@pytest.mark.parametrize(
    "setting", [*SETTINGS, *MISTAKES], ids=lambda it: getattr(it, "__name__", None)
)
def test_every_kind_of_map_is_sound(setting):
    dice, features = seeded(1), parse_features(None)
    for _ in range(40):
        assert draw_map(dice, draw_game(dice, features), setting)[0].is_sound()


@pytest.mark.parametrize(
    "setting", [*SETTINGS, *MISTAKES], ids=lambda it: getattr(it, "__name__", None)
)
def test_every_kind_of_map_has_a_script_that_runs(setting):
    dice, features = seeded(1), parse_features(None)
    for _ in range(8):
        assert draw_stage(dice, IWADS[:1], features, setting=setting).play(dice).demo.tics >= 60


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


def test_a_rare_choice_gets_its_turn_in_every_round():
    turns = Turns(seeded(1))
    choices = [turns.weighted({"common": 99, "rare": 1}) for _ in range(1000)]
    assert [choices[start : start + 100].count("rare") for start in range(0, 1000, 100)] == [1] * 10


def test_inputs_span_the_bytes():
    ticcmds = {cmd for case in draw(1200, features=["movement"]) for cmd in case.demo.ticcmds()}
    assert {cmd.forward for cmd in ticcmds} >= {-127, 127}
    assert {cmd.side for cmd in ticcmds} >= {-128, 127}
    assert len({cmd.turn for cmd in ticcmds}) == 256


def test_patches_can_be_turned_off():
    assert not any(case.deh for case in draw(600, patches=False))


def test_cases_are_bred_from_the_one_that_reached_the_rarest_label():
    source = CaseSource(IWADS, 1)
    common, rare = draw(2, seed=9, features=["movement"])
    assert source.learn(common, frozenset({"common"}))
    assert source.learn(rare, frozenset({"common", "rare"}))
    assert not any(source.learn(common, frozenset({"common"})) for _ in range(200))
    assert source.kept == [common, rare]

    def outline(case):
        name = case.files[0].lumps[0].name
        return tuple(line[:4] for line in read_blueprint(case.files[0], name).lines)

    cases = [source.draw() for _ in range(400)]
    parents = Counter(map(outline, cases))
    assert parents[outline(rare)] > 20 + parents[outline(common)]
    assert sum(case == rare for case in cases) < 10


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
