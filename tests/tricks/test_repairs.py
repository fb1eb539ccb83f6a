"""Each repair removes its trick from every start, and leaves unrelated tricks alone."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from trick_starts import REPAIR_EFFECTS, TRICK_BY_NAME, outcomes, shifted_starts

from ticdiff.engine.rules.repairs import REPAIRS
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.catalogue import TRICKS
from ticdiff.tricks.demo_explanation import find_tricks
from ticdiff.tricks.feedback_labels import label_tricks
from ticdiff.tricks.success_criteria import PlayerTrace

PAGE = Path(__file__).parents[2] / "docs" / "measurements.md"
NAMES = {trick.name for trick in TRICKS}


@cache
def starts(name):
    return shifted_starts(TRICK_BY_NAME[name], tiny_iwad())


@cache
def sweep(target, name):
    return outcomes(TRICK_BY_NAME[name], EngineTarget(target), starts(name))


@pytest.mark.parametrize("repair", REPAIRS)
def test_a_repair_removes_its_trick_and_no_unrelated_one(repair, chocolate):
    removed, related = REPAIR_EFFECTS.get(repair, (set(), set()))
    for name in removed:
        assert sum(outcomes(TRICK_BY_NAME[name], chocolate, starts(name))) >= 10
        assert not any(sweep(f"python+{repair}", name)), name
    for name in NAMES - removed - related:
        assert any(sweep("python", name))
        assert sweep(f"python+{repair}", name) == sweep("python", name), name


@pytest.mark.parametrize("repair", REPAIR_EFFECTS)
def test_the_detectors_see_no_trace_of_a_repaired_trick(repair):
    target = label_tricks(EngineTarget(f"python+{repair}"))
    for name in REPAIR_EFFECTS[repair][0]:
        assert not any(f"trick:{name}" in target.play(case).reached for case in starts(name)[::4])


def test_the_documented_table_is_what_the_sweeps_give():
    table = PAGE.read_text("utf-8").partition("<!-- sweeps -->")[2].partition("<!-- end -->")[0]
    documented = {
        name: [int(number) for number in re.findall(r"\d+", rest)]
        for name, rest in re.findall(r"^\| `([\w-]+)` (.*)", table, re.MULTILINE)
    }
    targets = ["python", *(f"python+{repair}" for repair in REPAIRS)]
    assert documented == {
        name: [len(starts(name)), *(sum(sweep(target, name)) for target in targets)]
        for name in NAMES
    }


def test_splitting_every_direction_gives_southward_wallruns():
    trick = TRICK_BY_NAME["wallrun"]
    southward = trick.control(tiny_iwad())
    assert not [
        occurrence
        for occurrence in find_tricks(southward).occurrences
        if occurrence.trick == "wallrun"
    ]
    assert trick.works(southward, EngineTarget("python+split-negative").play(southward))


@pytest.mark.parametrize(
    ("repair", "stem", "like"),
    [
        ("diagonal-thrust", "sr40", "run"),
        ("diagonal-thrust", "sr50", "run"),
        ("strafe-cap", "sr50", "sr40"),
    ],
)
def test_repaired_input_gives_the_speed_of_the_plainer_input(repair, stem, like, load, chocolate):
    repaired = PlayerTrace(EngineTarget(f"python+{repair}").play(load(f"tricks/{stem}")))
    expected = PlayerTrace(chocolate.play(load(f"tricks/{like}")))
    assert repaired.top_speed() == pytest.approx(expected.top_speed(), abs=0.001)


def test_one_thrust_keeps_the_heading_of_two(load, chocolate):
    case = load("tricks/sr40")
    repaired, vanilla = (
        PlayerTrace(EngineTarget("python+diagonal-thrust").play(case)),
        PlayerTrace(chocolate.play(case)),
    )
    slopes = [run.units("y")[-1] / run.units("x")[-1] for run in (repaired, vanilla)]
    assert slopes[0] == pytest.approx(slopes[1], abs=0.002)


def test_a_repaired_wallrun_still_slides_at_full_speed(load, chocolate):
    repaired = PlayerTrace(EngineTarget("python+wallrun").play(load("tricks/wallrun")))
    southward = PlayerTrace(chocolate.play(load("tricks/wallrun-control")))
    assert southward.top_speed() <= repaired.top_speed() < 23.57


@pytest.mark.parametrize("stem", ["south", "west", "north-wallrun", "east-wallrun"])
def test_a_repaired_line_teleports_from_any_direction(stem, load):
    trace = EngineTarget("python+line-skip").play(load(f"tricks/line-skip-{stem}"))
    assert "line:97" in trace.reached


def test_items_are_still_picked_up_without_the_bump(engine):
    case = TRICK_BY_NAME["item-bump"].case(tiny_iwad())
    game_map = read_map(case.files[0], "MAP01")
    start, item = game_map.things
    case = replace(case, files=(replace(game_map, things=(start, item._replace(y=300))).to_wad(),))
    health = PlayerTrace(EngineTarget("python+item-bump").play(case)).raw("health")
    assert health[-1] == 101
    assert list(health) == list(PlayerTrace(engine.play(case)).raw("health"))


@pytest.mark.parametrize("repair", ["sight-typo", "sight-bbox"])
@pytest.mark.parametrize("stem", ["sleeping-sergeant", "sleeping-sergeant-player-x"])
def test_the_sergeant_wakes_under_either_sight_repair(repair, stem, load):
    trace = EngineTarget(f"python+{repair}").play(load(f"tricks/{stem}"))
    assert "monster:shotgun-guy" in trace.reached
    assert PlayerTrace(trace).raw("health")[-1] < 100
