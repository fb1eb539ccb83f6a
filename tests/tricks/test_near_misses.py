"""`explain --misses` says why a try failed. Places and offsets are checked against a port."""

from dataclasses import replace

import pytest

from engine.halls import cross_line, hall
from ticdiff import Ticcmd
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.tricks.demo_explanation import find_misses

UNIT = 65536


@pytest.fixture
def misses(load):
    return lambda stem: find_misses(load(f"tricks/{stem}")).occurrences


def test_a_walk_is_too_slow_for_a_skip_glide(misses):
    (miss,) = misses("skip-glide-control")
    assert miss.trick == "skip-glide"
    assert "takes a jump of 8 by 8: the move is too slow" in miss.text
    assert miss.details["gap"] == pytest.approx(24 * 2**0.5)
    assert miss.details["speed"] == pytest.approx(25 / 3, abs=0.2)


def test_a_gap_of_31_is_too_narrow(misses):
    (miss,) = misses("squeeze-glide-control")
    assert (miss.trick, miss.details["gap"], miss.tic) == ("squeeze-glide", 31, 11)
    assert "too narrow" in miss.text


def test_a_player_who_starts_aligned_has_drifted_off(misses, load, chocolate):
    (miss,) = misses("squeeze-glide-aligned-control")
    details = miss.details
    assert (details["gap"], details["side"], details["drift"]) == (32, "north", "north")
    assert "drifts away" in miss.text
    rows = chocolate.play(load("tricks/squeeze-glide-aligned-control")).rows
    y = rows.rows()[details["closest_tic"] - 2, rows.columns.index("y")] / UNIT
    assert details["offset"] == pytest.approx(y + details["drift_speed"] - 120, abs=2e-5)


def test_a_line_that_is_nearly_skipped_is_a_miss_unless_it_is_a_teleporter(load):
    def line_misses(stem, special):
        case = load(f"tricks/{stem}")
        level = read_map(case.files[0], "MAP01")
        lines = tuple(it._replace(special=it.special and special) for it in level.lines)
        things = [it._replace(y=it.y + 5) if it.type == 1 else it for it in level.things]
        wad = replace(level, lines=lines, things=tuple(things)).to_wad()
        return find_misses(replace(case, files=(wad,))).occurrences

    (miss,) = line_misses("line-skip-south", 88)
    assert (miss.trick, miss.details["special"]) == ("line-skip", 88)
    assert "split in two" not in miss.text
    assert line_misses("line-skip-south", 97) == line_misses("line-skip-south", 52) == []


def test_a_split_move_is_named_as_the_cause_of_a_missed_line_skip():
    cases = (hall([(50, Ticcmd(90))], [cross_line(x, 88, 1)]) for x in range(900, 915))
    texts = [miss.text for case in cases for miss in find_misses(case).occurrences]
    assert {"split in two" in text for text in texts} == {True}


def test_an_item_just_out_of_reach_is_a_miss(misses):
    (miss,) = misses("item-bump-control")
    assert (miss.trick, miss.thing_type) == ("item-bump", "health-bonus")


@pytest.mark.parametrize(
    "stem",
    ["skip-glide", "squeeze-glide", "line-skip-south", "item-bump", "void-glide", "thingrun"],
)
def test_a_success_or_a_plain_wall_is_no_miss(misses, stem):
    assert misses(stem) == []
