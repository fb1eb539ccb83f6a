"""The public strategies, as a user's own Hypothesis tests meet them."""

import statistics
from random import Random

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from ticdiff import generate
from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo, Ticcmd, pack_ticcmds, parse_demo
from ticdiff.formats.version import map_name
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.shrink.geometry import is_well_formed

SEEDED = settings(
    derandomize=True, deadline=None, max_examples=60, phases=[Phase.generate, Phase.shrink]
)


def level_of(case):
    return read_map(case.files[0], map_name(case.iwad, case.demo.episode, case.demo.map))


@SEEDED
@given(generate.ticcmds(min_tics=5, max_tics=200))
def test_ticcmds_survive_a_demo(ticcmds):
    assert 5 <= len(ticcmds) <= 200
    demo = parse_demo(Demo(body=pack_ticcmds(ticcmds)).to_bytes(), "x.lmp")
    assert list(demo.ticcmds()) == ticcmds


def test_ticcmds_shrink_to_the_one_tic_that_matters():
    def backs_up(ticcmds):
        return any(cmd.forward == -50 for cmd in ticcmds)

    assert find(generate.ticcmds(), backs_up, settings=SEEDED) == [Ticcmd(forward=-50)]


@SEEDED
@given(generate.maps())
def test_maps_are_sound_and_have_a_start(game_map):
    assert is_well_formed(game_map)
    assert any(thing.type == 1 for thing in game_map.things)


def test_a_case_with_a_monster_shrinks_to_a_bare_room_with_it_and_one_idle_tic():
    def has_an_imp(case):
        return any(thing.type == editor.IMP for thing in level_of(case).things)

    def shrunk(seed):
        cases = generate.cases(features="monsters")
        case = find(cases, has_an_imp, settings=SEEDED, random=Random(seed))
        level = level_of(case)
        things = [thing.type for thing in level.things]
        return len(level.lines), len(level.sectors), things, list(case.demo.ticcmds())

    # About one start in eight ends with a second room. Which one depends on the modules that are
    # loaded, because Hypothesis draws their constants.
    assert (4, 1, [editor.IMP, 1], [Ticcmd()]) in map(shrunk, range(4))


@pytest.mark.parametrize("name", ["cases", "demos"])
def test_hypothesiss_own_backend_seldom_draws_a_demo_with_little_input(name):
    own = [Case(tiny_iwad(), Demo())] if name == "demos" else []
    tics_with_input = []

    @SEEDED
    @given(getattr(generate, name)(*own, features="movement"))
    def note(case):
        tics_with_input.append(sum(map(any, case.demo.ticcmds())))

    note()
    assert statistics.quantiles(tics_with_input)[0] >= 50


@settings(SEEDED, max_examples=3)
@given(generate.ticcmds(60_000, 60_000))
def test_half_an_hour_of_input_fits_in_one_example(ticcmds):
    assert len(ticcmds) == 60_000


@SEEDED
@given(generate.cases(features=["movement"]))
def test_movement_cases_have_nothing_else(case):
    level = level_of(case)
    assert (case.demo.players, case.deh, case.game_version) == ((0,), None, "1.9")
    assert not any(cmd.buttons for cmd in case.demo.ticcmds())
    assert not any(line.special for line in level.lines)
    assert {sector.special for sector in level.sectors} <= {0, *editor.LIGHT_SECTORS}
    assert not {thing.type for thing in level.things} & {*editor.DOOM2_MONSTERS}


def test_an_unknown_feature_is_named():
    with pytest.raises(InputError, match="'jumping' is not a feature"):
        generate.cases(features="weapons,jumping")


@SEEDED
@given(st.data())
def test_demos_leave_the_users_files_alone(data):
    own = data.draw(generate.cases().filter(lambda case: 0 in case.demo.players))
    case = data.draw(generate.demos(Case(own.iwad, Demo(), own.files, own.game_version)))
    assert case.files == own.files
    assert map_name(case.iwad, case.demo.episode, case.demo.map) in own.files[0].index
