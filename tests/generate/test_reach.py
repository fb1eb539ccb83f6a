"""What generated cases get to, and that the ports play them."""

import statistics
from dataclasses import replace

import pytest

from ticdiff.case import Case
from ticdiff.compare import Verdict, judge
from ticdiff.engine.specials.line_types import SCROLLER, SPECIALS
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import detect
from ticdiff.generate import (
    crowds,
    curios,
    exits,
    extremes,
    hazards,
    headers,
    machines,
    stunts,
    triggers,
)
from ticdiff.generate.blueprint import read_blueprint
from ticdiff.generate.catalog import LINE_SPECIALS
from ticdiff.generate.course import Course
from ticdiff.generate.dice import seeded
from ticdiff.generate.features import parse_features
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.own import own_stages
from ticdiff.generate.scenes import Scene, travel
from ticdiff.generate.stage import draw_stage
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.feedback_labels import label_tricks

SOLO = parse_features("specials,weapons,monsters")


def first_to_reach(label, setting, tries):
    engine, dice = label_tricks(EngineTarget()), seeded(1)
    cases = (
        draw_stage(dice, [tiny_iwad()], SOLO, setting=setting).play(dice) for _ in range(tries)
    )
    return next((case for case in cases if label in engine.play(case).reached), None)


def test_every_line_special_is_triggered_by_the_script_of_its_machine():
    def course_with(special):
        def setting(draft):
            course = Course(draft)
            home = course.room(160)
            machines.install(course, special)
            course.close()
            return Scene(lambda pilot: travel(course.stops, pilot), home, tics=(150, 150))

        return setting

    assert {*LINE_SPECIALS} == {*SPECIALS, SCROLLER}
    assert [n for n in LINE_SPECIALS if not first_to_reach(f"line:{n}", course_with(n), 30)] == []


@pytest.mark.parametrize(
    ("label", "setting"),
    [
        ("trick:skip-glide", stunts.corner_gap),
        ("trick:squeeze-glide", stunts.slot),
        ("trick:air-control", stunts.ledge),
        ("trick:monster-door", stunts.thin_door),
        ("trick:sleeping-sergeant", stunts.blind_spot),
        ("rare:spechit-overrun", hazards.many_lines),
        ("rare:all-ghosts", hazards.many_intercepts),
        ("rare:missing-back-side", hazards.missing_side),
        ("rare:ghost-monster", curios.morgue),
        ("rare:monster-respawn", curios.graveyard),
        ("rare:soul-limit", curios.soul_cage),
        ("rare:falls-forward", curios.gallery),
        ("rare:monster-respawn", crowds.many_corpses),
        ("rare:ghost-monster", crowds.many_raisings),
    ],
)
def test_a_map_made_for_something_rare_reaches_it(label, setting):
    assert first_to_reach(label, setting, 150)


def levels_in(trace):
    columns = [trace.rows.columns.index(name) for name in ("episode", "map")]
    return [tuple(row) for row in trace.rows.rows()[:, columns].tolist()]


def cases_of(setting, count, features=SOLO, commercial=True):
    dice, iwads = seeded(1), [tiny_iwad(commercial)]
    return [draw_stage(dice, iwads, features, setting=setting).play(dice) for _ in range(count)]


@pytest.mark.parametrize(("commercial", "maps"), [(True, 32), (False, 36)])
def test_runs_of_levels_visit_every_map(commercial, maps):
    visited = set()
    for case in cases_of(exits.many_levels, 150, parse_features("specials,exits"), commercial):
        visited.update(levels_in(EngineTarget().play(case)))
    assert len(visited) == maps


def test_far_coordinates_differ_by_the_lowest_integer():
    def maps(setting):
        return [read_blueprint(it.files[0], "MAP01") for it in cases_of(setting, 10)]

    lines = [line for it in maps(extremes.longest_walls) for line in it.lines]
    assert any(abs(it.y2 - it.y1) == 32768 and it.x1 != it.x2 for it in lines)
    sectors = [sector for it in maps(extremes.highest_rooms) for sector in it.sectors]
    assert any(it.ceiling - (it.floor + 42) == 32768 for it in sectors)


@pytest.mark.differential
@pytest.mark.parametrize(
    "setting",
    [extremes.longest_walls, extremes.highest_rooms, triggers.full_movers, exits.many_levels],
    ids=lambda it: it.__name__,
)
def test_chocolate_doom_plays_maps_at_its_limits_as_the_engine_does(setting, engine, ports):
    for case in cases_of(setting, 12, SOLO | {"exits"}):
        assert judge(case, engine, ports[:1]).verdict is Verdict.AGREE


@pytest.mark.differential
def test_a_header_out_of_range_leads_to_the_same_map(engine, ports):
    dice, spellings = seeded(1), set()
    for case in cases_of(exits.many_levels, 20, SOLO | {"exits"}, commercial=False):
        demo = headers.with_long_tics(dice, headers.with_values_out_of_range(dice, case))
        finding = judge(replace(case, demo=demo), engine, ports[:1])
        level = levels_in(finding.traces["chocolate"])[0]
        assert (finding.verdict, level) == (Verdict.AGREE, (case.demo.episode, case.demo.map))
        spellings.add((demo.episode, demo.map))
    assert all(0 in numbers for numbers in zip(*spellings, strict=True))


@pytest.mark.differential
@pytest.mark.parametrize("commercial", [True, False])
def test_the_ports_play_the_tiny_iwads(commercial, engine, ports):
    dice, iwad = seeded(2), tiny_iwad(commercial)
    for _ in range(10):
        case = draw_stage(dice, [iwad], parse_features("monsters,weapons")).play(dice)
        finding = judge(case, engine, ports)
        assert finding.verdict is Verdict.AGREE or finding.cause == "doom2_monster_in_doom"


@pytest.mark.differential
def test_generated_demos_agree_on_every_freedoom_map(freedoom1, freedoom2, engine, ports):
    dice, features = seeded(1), parse_features("specials,weapons")
    tics = {}
    for iwad in freedoom1, freedoom2:
        stages = own_stages(Case(iwad, Demo(), game_version=detect(iwad)[1]), features)
        for stage in {stage.case.demo: stage for stage in stages}.values():
            case = replace(stage, tics=(200, 400)).play(dice)
            finding = judge(case, engine, ports)
            level = iwad.name, case.demo.episode, case.demo.map
            assert (case.demo.no_monsters, finding.verdict) == (1, Verdict.AGREE), level
            tics[level] = finding.tics
    assert len(tics) == 68
    print("median tics:", statistics.median(tics.values()))
    assert statistics.median(tics.values()) >= 200
