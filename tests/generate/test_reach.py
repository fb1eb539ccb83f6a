"""What generated cases get to, and that the ports play them."""

import statistics
from dataclasses import replace

import pytest

import drawing
from ticdiff.case import Case
from ticdiff.compare import Verdict, judge
from ticdiff.engine.specials.line_types import SCROLLER, SPECIALS
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import detect
from ticdiff.generate.editor_numbers import LINE_SPECIALS
from ticdiff.generate.features import parse_features
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.inputs import headers
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.generate.levels.room_row import RoomRow
from ticdiff.generate.levels.special_rooms import add_special
from ticdiff.generate.scenarios import Scenarios
from ticdiff.generate.scenes import exits, extremes, monsters, overruns, repeated_lines, tricks
from ticdiff.generate.scenes.scene import Scene, travel
from ticdiff.generate.user_maps import user_scenarios
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.feedback_labels import label_tricks

SOLO = parse_features("specials,weapons,monsters")


def first_to_reach(label, kind, tries):
    engine = label_tricks(EngineTarget())
    return next((it for it in cases_of(kind, tries) if label in engine.play(it).reached), None)


def test_every_line_special_is_triggered_by_the_script_of_its_rooms():
    def rooms_with(special):
        def kind(draw, draft):
            rooms = RoomRow(draft)
            home = rooms.add(160)
            add_special(rooms, special)
            rooms.close()
            return Scene(lambda player: travel(rooms.stops, player), home, tics=(150, 150))

        return kind

    assert {*LINE_SPECIALS} == {*SPECIALS, SCROLLER}
    assert [n for n in LINE_SPECIALS if not first_to_reach(f"line:{n}", rooms_with(n), 30)] == []


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("trick:skip-glide", tricks.corner_gap),
        ("trick:squeeze-glide", tricks.narrow_gap),
        ("trick:air-control", tricks.air_control),
        ("trick:monster-door", tricks.thin_door),
        ("trick:sleeping-sergeant", tricks.sleeping_sergeant),
        ("rare:spechit-overrun", overruns.many_lines),
        ("rare:all-ghosts", overruns.many_intercepts),
        ("rare:missing-back-side", overruns.missing_side),
        ("rare:ghost-monster", monsters.crushed_corpses),
        ("rare:monster-respawn", monsters.respawning_monsters),
        ("rare:soul-limit", monsters.lost_soul_limit),
        ("rare:falls-forward", monsters.monsters_on_ledge),
        ("rare:monster-respawn", monsters.many_corpses),
        ("rare:ghost-monster", monsters.many_resurrections),
    ],
)
def test_a_map_made_for_something_rare_reaches_it(label, kind):
    assert first_to_reach(label, kind, 150)


def levels_in(trace):
    columns = [trace.rows.columns.index(name) for name in ("episode", "map")]
    return [tuple(row) for row in trace.rows.rows()[:, columns].tolist()]


def cases_of(kind, count, features=SOLO, commercial=True):
    return drawing.cases_of(kind, count, [tiny_iwad(commercial)], features)


@pytest.mark.parametrize(("commercial", "maps"), [(True, 32), (False, 36)])
def test_runs_of_levels_visit_every_map(commercial, maps):
    visited = set()
    for case in cases_of(exits.many_levels, 150, parse_features("specials,exits"), commercial):
        visited.update(levels_in(EngineTarget().play(case)))
    assert len(visited) == maps


def test_far_coordinates_differ_by_the_lowest_integer():
    def maps(kind):
        return [read_map(it.files[0], "MAP01") for it in cases_of(kind, 10)]

    lines = [line for it in maps(extremes.longest_walls) for line in it.lines]
    assert any(abs(it.y2 - it.y1) == 32768 and it.x1 != it.x2 for it in lines)
    sectors = [sector for it in maps(extremes.highest_rooms) for sector in it.sectors]
    assert any(it.ceiling - (it.floor + 42) == 32768 for it in sectors)


@pytest.mark.differential
@pytest.mark.parametrize(
    "kind",
    [extremes.longest_walls, extremes.highest_rooms, repeated_lines.full_movers, exits.many_levels],
    ids=lambda it: it.__name__,
)
def test_chocolate_doom_plays_maps_at_its_limits_as_the_engine_does(kind, engine, ports):
    for case in cases_of(kind, 12, SOLO | {"exits"}):
        assert judge(case, engine, ports[:1]).verdict is Verdict.AGREE


@pytest.mark.differential
def test_a_header_out_of_range_leads_to_the_same_map(engine, ports):
    scenarios, spellings = Scenarios([tiny_iwad(commercial=False)], SOLO | {"exits"}), set()

    def respelt(draw):
        case = scenarios.draw(draw, exits.many_levels).play(draw)
        return case, headers.with_long_tics(draw, headers.with_values_out_of_range(draw, case))

    for case, demo in drawing.drawn(respelt, 20):
        finding = judge(replace(case, demo=demo), engine, ports[:1])
        level = levels_in(finding.traces["chocolate"])[0]
        assert (finding.verdict, level) == (Verdict.AGREE, (case.demo.episode, case.demo.map))
        spellings.add((demo.episode, demo.map))
    assert all(0 in numbers for numbers in zip(*spellings, strict=True))


@pytest.mark.differential
@pytest.mark.parametrize("commercial", [True, False])
def test_the_ports_play_the_tiny_iwads(commercial, engine, ports):
    source = CaseSource([tiny_iwad(commercial)], 2, "monsters,weapons")
    for _ in range(10):
        case = source.draw()
        finding = judge(case, engine, ports)
        assert finding.verdict is Verdict.AGREE or finding.cause == "doom2_monster_in_doom"


@pytest.mark.differential
def test_generated_demos_agree_on_every_freedoom_map(freedoom1, freedoom2, engine, ports):
    features = parse_features("specials,weapons")
    tics = {}
    for iwad in freedoom1, freedoom2:
        scenarios = user_scenarios(Case(iwad, Demo(), game_version=detect(iwad)[1]), features)
        for scenario in {scenario.case.demo: scenario for scenario in scenarios}.values():
            [case] = drawing.drawn(replace(scenario, tics=(200, 400)).play, 1, seed=len(tics))
            finding = judge(case, engine, ports)
            level = iwad.name, case.demo.episode, case.demo.map
            assert (case.demo.no_monsters, finding.verdict) == (1, Verdict.AGREE), level
            tics[level] = finding.tics
    assert len(tics) == 68
    print("median tics:", statistics.median(tics.values()))
    assert statistics.median(tics.values()) >= 200
