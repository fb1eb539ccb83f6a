"""The cases of the complevels from Boom on. What they set off is judged by dsda-doom."""

import re
from dataclasses import replace

import numpy as np
import pytest

from drawing import drawn
from ticdiff.errors import InputError
from ticdiff.formats.boom_options import free_options
from ticdiff.formats.demo import parse_demo, with_options
from ticdiff.formats.trace import Ending
from ticdiff.generate import cases, demos, ticcmds
from ticdiff.generate.boom import (
    floor_scenes,
    monster_scenes,
    numbers,
    patched_scenes,
    teleport_scenes,
)
from ticdiff.generate.boom.actions import NEW_ACTIONS
from ticdiff.generate.boom.map_info import rerouted_exits
from ticdiff.generate.boom.options import draw_options
from ticdiff.generate.boom.patch_draft import MBF21_BITS, WEAPON_BITS
from ticdiff.generate.boom.thing_patches import arsenal_patch, bestiary_patch
from ticdiff.generate.boom.weights import BOOM_WEIGHTS
from ticdiff.generate.features import parse_features
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.inputs.player import CHANGE_WEAPON
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.generate.levels.map_draft import GameSetup
from ticdiff.generate.levels.room_row import RoomRow
from ticdiff.generate.levels.special_rooms import add_special
from ticdiff.generate.mutations import mutate
from ticdiff.generate.scenarios import Scenarios, draw_map
from ticdiff.generate.scenes.scene import Scene, travel
from ticdiff.generate.scenes.weights import WEIGHTS
from ticdiff.shrink.geometry import is_well_formed
from ticdiff.targets.ports.served_case import split_case

ALL = parse_features(None)
SOLO = parse_features("specials,weapons,monsters")


def cases_of(kind, count, complevel, features=SOLO):
    scenarios = Scenarios([tiny_iwad()], features, complevel=complevel)
    return drawn(lambda draw: scenarios.draw(draw, kind).play(draw), count)


def play_differs(port, case, other):
    return not np.array_equal(port.play(case).rows.rows(), port.play(other).rows.rows())


def without_specials(case, specials):
    level = read_map(case.files[0], "MAP01", boom=True)
    lines = (it._replace(special=0) if it.special in specials else it for it in level.lines)
    return replace(case, files=(replace(level, lines=tuple(lines)).to_wad(),))


def test_every_new_scene_has_sound_maps():
    for game in GameSetup(ALL, complevel=21), GameSetup(ALL, False, (0, 1), 1, complevel=9):
        for kind in BOOM_WEIGHTS.keys() - WEIGHTS.keys():
            game_maps = drawn(lambda draw, a=game, b=kind: draw_map(draw, a, b)[0], 2)
            assert all(map(is_well_formed, game_maps)), kind.__name__


@pytest.mark.parametrize("complevel", [9, 11, 17, 21])
def test_cases_have_their_complevel_and_both_values_of_each_option(complevel):
    for case in drawn(lambda draw: draw(cases(features=SOLO, complevel=complevel)), 4):
        assert parse_demo(case.demo.to_bytes(), "case.lmp") == case.demo
        assert case.demo.complevel == complevel
    options = list(drawn(lambda draw: draw_options(draw, complevel, dogs=True), 80))
    assert [it for it in free_options(complevel) if len({o.value(it) for o in options}) < 2] == []


def test_new_demos_and_variations_keep_the_complevel_and_the_map_info():
    [case] = cases_of(rerouted_exits, 1, 21, SOLO | {"exits"})
    for varied in drawn(lambda draw: mutate(draw, case, ALL), 20):
        assert (varied.demo.complevel, len(varied.demo.body) % varied.demo.tic_size) == (21, 0)
        assert split_case(varied).key == split_case(case).key
    assert next(drawn(lambda draw: draw(demos(case)), 1)).demo.complevel == 21


def test_a_weapon_change_names_any_of_the_nine_weapons_and_no_other():
    inputs = drawn(lambda draw: draw(ticcmds(3000, 3000, complevel=9)), 20)
    changes = {it.buttons for each in inputs for it in each if it.buttons & CHANGE_WEAPON}
    assert {it >> 3 for it in changes} == set(range(9))


def test_an_unknown_complevel_is_refused():
    with pytest.raises(InputError, match="12 is not one of 9, 11"):
        cases(complevel=12)


def test_patches_use_every_code_pointer_and_flag_of_mbf21():
    patches = drawn(lambda draw: bestiary_patch(draw, 21, "") + arsenal_patch(draw, 21, ""), 20)
    words = set(re.findall(r"\w+", b"".join(patches).decode()))
    assert {*NEW_ACTIONS, *MBF21_BITS, *WEAPON_BITS, "TOUCHY", "BOUNCES", "FRIEND"} <= words


def test_a_campaign_plays_one_patch_on_many_maps():
    source = CaseSource([tiny_iwad()], 1, "weapons", complevel=21)
    drawn_cases = (source.draw() for _ in range(200))
    first = next(it for it in drawn_cases if b"[CODEPTR]" in (it.deh or b""))
    group = [first, *(source.draw() for _ in range(7))]
    assert len({split_case(it).key for it in group}) == 1
    assert len({it.files[0].data for it in group}) == 8


@pytest.mark.differential
def test_every_kind_of_extended_and_generalised_line_changes_play_in_its_rooms(dsda):
    def matters(special):
        def kind(draw, draft):
            rooms = RoomRow(draft)
            home = rooms.add(160, draft.sector(special=numbers.SECRET_BIT))
            draft.give(5)
            add_special(rooms, special)
            rooms.close()
            return Scene(lambda player: travel(rooms.stops, player), home, tics=(150, 150))

        tries = cases_of(kind, 40, 21)
        return any(play_differs(dsda, it, without_specials(it, {special})) for it in tries)

    one_of_each = {kind: it for it, kind in numbers.EXTENDED_SPECIALS.items()}.values()
    types = zip(numbers.GENERALISED.values(), (1, 3, 5, 7, 6, 2, 4), strict=True)
    generalised = [kind.base + trigger for kind, trigger in types]
    assert [it for it in (*one_of_each, *generalised) if not matters(it)] == []


@pytest.mark.differential
@pytest.mark.parametrize(
    ("kind", "specials"),
    [
        (floor_scenes.ice_and_mud, {numbers.FRICTION}),
        (floor_scenes.winds_and_currents, {numbers.DEEP_WATER}),
        (floor_scenes.pushers_and_pullers, {numbers.POINT_FORCE}),
        (floor_scenes.conveyors, numbers.DISPLACED_CONVEYORS),
        (floor_scenes.conveyors, numbers.ACCELERATED_CONVEYORS),
        (teleport_scenes.line_teleports, numbers.LINE_TELEPORTS),
        (teleport_scenes.line_teleports, numbers.MONSTER_LINE_TELEPORTS),
    ],
)
def test_a_scene_takes_somebody_to_the_lines_that_it_is_for(kind, specials, dsda):
    tries = cases_of(kind, 40, 9)
    assert any(play_differs(dsda, it, without_specials(it, specials)) for it in tries)


@pytest.mark.differential
@pytest.mark.parametrize(
    ("option", "kind"),
    [
        ("help_friends", monster_scenes.two_sides),
        ("dog_jumping", monster_scenes.followers),
        ("staylift", monster_scenes.monsters_among_movers),
        ("monster_backing", monster_scenes.monsters_on_floors),
        ("falloff", floor_scenes.things_on_edges),
        ("zombie", floor_scenes.dead_exits),
        ("voodooscroller", floor_scenes.doll_conveyors),
    ],
)
def test_an_option_matters_in_its_scene(option, kind, dsda):
    def flipped(case):
        options = case.demo.boom.with_values({option: not case.demo.boom.value(option)})
        return replace(case, demo=with_options(case.demo, options))

    assert any(play_differs(dsda, it, flipped(it)) for it in cases_of(kind, 40, 21))


@pytest.mark.differential
@pytest.mark.parametrize("kind", [patched_scenes.bestiary, patched_scenes.arsenal])
def test_dsda_doom_plays_a_drawn_patch_to_the_end(kind, dsda):
    for case in cases_of(kind, 2, 21):
        assert dsda.play(case).ending is Ending.FINISHED
        assert play_differs(dsda, case, replace(case, deh=None))
