"""The rule sets from Boom on, held to dsda-doom. `make corpus ARGS=--boom` plays all real demos."""

import pickle
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from drawing import drawn
from engine.halls import (
    FIRE,
    HEADER,
    IDLE,
    ROOM,
    RUN,
    SHOOT,
    TWO_SIDED,
    USE,
    cross_line,
    hall,
    ring,
    spot,
)
from ticdiff import Ticcmd, Verdict, judge, load_case
from ticdiff.case import cut_case
from ticdiff.compare import Acceptance
from ticdiff.compare.description import headline
from ticdiff.demo_diff.one_case import load_listing
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.level import MapThing
from ticdiff.formats.trace import BOOM_COLUMNS, BOOM_THING_COLUMNS, Ending
from ticdiff.generate import cases
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, pack_maps
from ticdiff.loading.manifest import MANIFEST, Listing, read_manifest
from ticdiff.runs.statistics import Wanted, engine_statistics, port_statistics
from ticdiff.targets.engine_setup import new_game

pytestmark = pytest.mark.differential

KEPT = Path(__file__).parents[1] / "cases" / "boom"


@pytest.fixture
def follows_dsda(engine, dsda):
    def check(case):
        finding = judge(case, engine, [dsda])
        assert (finding.verdict, finding.tics) == (Verdict.AGREE, case.demo.tics), headline(finding)

    return check


def at_level(case, complevel, **options):
    rules = default_options(complevel)._replace(**options)
    return replace(case, demo=with_options(case.demo, rules))


def generated(complevel, count):
    strategy = cases(complevel=complevel)
    return drawn(lambda draw: draw(strategy), count)


@pytest.mark.parametrize("complevel", [7, 9, 11, 13, 14, 15, 16, 17, 21])
def test_a_demo_of_freedoom_agrees_at_each_level(follows_dsda, freedoom2, complevel):
    follows_dsda(load_case("DEMO1", freedoom2, complevel=complevel))


def test_real_demos_agree(shared, follows_dsda):
    listings = read_manifest(shared / "corpus-boom" / MANIFEST, Listing("", ""))
    sample = [it for it in listings if "nuts" not in it.name][::8]
    assert sample
    for it in sample:
        follows_dsda(cut_case(load_listing(it, None)[0], 3000))


@pytest.mark.parametrize("stem", sorted(path.stem for path in KEPT.glob("*.lmp")))
def test_cases_that_once_differed_agree(follows_dsda, stem):
    """A name starts with the game that its maps are for."""
    iwad, patches = f"free{stem.partition('-')[0]}.wad", KEPT.glob(f"{stem}.deh")
    follows_dsda(load_case(KEPT / f"{stem}.lmp", iwad, [KEPT / f"{stem}.wad"], patches))


def test_dsda_doom_frees_the_body_of_a_player_who_waits_at_a_missing_start(engine, dsda):
    """Each try to respawn queues the corpse again, until it falls out of the queue."""
    stem = KEPT.parent / "engine" / "body-queued-until-freed"
    finding = judge(load_case(f"{stem}.lmp", "freedoom2.wad", [f"{stem}.wad"]), engine, [dsda])
    assert finding.verdict is Verdict.UNDEFINED
    assert [(it.tic, it.detail) for it in finding.events] == [(96, "a player's body is freed")]


@pytest.mark.parametrize("complevel", [None, 9, 21])
def test_a_player_with_no_body_outlasts_a_paused_first_tic(engine, chocolate, dsda, complevel):
    stem = KEPT.parent / "engine" / "no-body-and-paused"
    case = load_case(f"{stem}.lmp", "freedoom1.wad", [f"{stem}.wad"])
    case = replace(case, demo=with_options(case.demo, complevel and default_options(complevel)))
    assert judge(case, engine, [dsda if complevel else chocolate]).verdict is Verdict.AGREE


@pytest.mark.parametrize("complevel", [9, 11, 21])
def test_generated_cases_agree(engine, dsda, complevel):
    findings = [judge(case, engine, [dsda]) for case in generated(complevel, 60)]
    assert [headline(it) for it in findings if it.verdict is Verdict.MISMATCH] == []
    assert sum(it.verdict is Verdict.AGREE for it in findings) > 55


def test_each_later_column_agrees_in_a_case_that_varies_it(engine, follows_dsda):
    """Or the probe could read one from a wrong offset, and land on another constant."""
    constant = {*BOOM_COLUMNS, *BOOM_THING_COLUMNS}
    for case in generated(11, 1000):
        trace = engine.play(case, detail=range(200))
        tables = [] if trace.events else [trace.rows.frame(), trace.things.frame()]
        if varied := constant & {
            it for table in tables for it in table.columns[table.nunique() > 1]
        }:
            follows_dsda(case)
            constant -= varied
        if not constant:
            return
    pytest.fail(f"no case varies {constant}")


@pytest.mark.parametrize("complevel", [9, 11, 21])
def test_a_restored_game_goes_on_as_dsda_doom_does(engine, dsda, complevel):
    rng, checked = random.Random(1), 0
    for case in generated(complevel, 40):
        if engine.play(case).events:
            continue
        first, second = (Playback(new_game(case), case.demo) for _ in range(2))
        tic, tics = rng.randrange(case.demo.tics), case.demo.tics
        for playback, stop in (first, tic), (second, rng.randrange(tics)):
            playback.game.start()
            playback.run_to(stop)
        Snapshots(second.game).restore(pickle.loads(pickle.dumps(Snapshots(first.game).save())))
        second.record_to(tics, None)
        rows = dsda.play(case).rows
        expected = rows.stored(0, len(rows))
        played = np.asarray(second.take_rows()[0]).astype(np.int32)
        assert np.array_equal(played, expected[expected[:, 0] > tic].ravel())
        checked += 1
    assert checked > 35


@pytest.mark.parametrize("complevel", [9, 21])
def test_air_control_steers_a_falling_player(follows_dsda, engine, complevel):
    lowers_floor = cross_line(100, 36, 1)
    room = ROOM._replace(floor=0, ceiling=999, tag=1)
    pit = MapLine(160, 0, 160, 500, 1, 0, TWO_SIDED)
    inputs = [(20, RUN), (40, Ticcmd(forward=50, side=40))]
    case = hall(inputs, [lowers_floor, pit], [ROOM._replace(floor=-400)], room=room)
    free, steered = (at_level(case, complevel, air_control=it) for it in (False, True))
    assert engine.play(free).rows.rows().tolist() != engine.play(steered).rows.rows().tolist()
    follows_dsda(steered)


def test_a_scroller_that_needs_a_tag_and_has_none_stops_the_game(engine, dsda):
    case = at_level(hall([(5, IDLE)], [cross_line(100, 1024)]), 21)
    assert dsda.play(case).ending is Ending.CRASH
    assert [(it.name, it.aborts) for it in engine.play(case).events] == [
        ("untagged-scroller", True)
    ]


def test_a_line_effect_without_a_special_is_undefined(engine):
    barrel, first_frame = (300, 300, 2035), 806
    case = at_level(hall([(20, USE)], things=[barrel]), 11)
    patch = f"{HEADER}[CODEPTR]\nFrame {first_frame + 1} = LineEffect\n"
    assert engine.play(replace(case, deh=patch.encode())).events[0].name == "stale-player"


def respawn_facing(angle, complevel):
    """A voodoo doll blocks the first player's start, so they come back at the second's."""
    inputs = [(30, RUN), (200, IDLE), (1, USE), (2, IDLE)]
    things, slime = [(1000, 250, 2, angle), (40, 70, 1)], ROOM._replace(special=16)
    frail = "Misc 0\nInitial Health = 1\n"
    case = hall(inputs, things=things, room=slime, patch=frail, in_game=(1, 1, 0, 0))
    return at_level(case, complevel)


@pytest.mark.parametrize(("angle", "complevel"), [(135, 9), (180, 15), (315, 15)])
def test_the_fog_of_a_respawn_agrees_where_it_is_defined(follows_dsda, angle, complevel):
    follows_dsda(respawn_facing(angle, complevel))


@pytest.mark.parametrize("angle", [180, 225, 270, 315])
def test_the_fog_of_a_start_that_faces_west_or_south_is_undefined(dsda, follows_dsda, woof, angle):
    """The engine has the authority's numbers there, and no other port is blamed for its own."""
    follows_dsda(case := respawn_facing(angle, 9))
    finding = judge(case, woof, [dsda], acceptance=Acceptance.of("woof"))
    assert (finding.verdict, finding.cause) == (Verdict.UNDEFINED, "fog-angle")


def test_generated_cases_agree_in_booms_compatibility_mode(engine, dsda):
    findings = [judge(at_level(case, 7), engine, [dsda]) for case in generated(9, 30)]
    assert [headline(it) for it in findings if it.verdict is Verdict.MISMATCH] == []


@pytest.mark.parametrize("complevel", [7, 9])
def test_a_barrel_is_shot_towards_a_ledge(follows_dsda, complevel):
    edge, pit = MapLine(230, 0, 230, 500, 1, 0, TWO_SIDED), ROOM._replace(floor=-100)
    light = "Thing 31\nHit points = 1000\nMass = 20\n"
    case = hall([*SHOOT, (100, FIRE)], [edge], [pit], [(205, 70, 2035)], patch=light)
    follows_dsda(at_level(case, complevel))


def test_a_corpse_that_cannot_respawn_waits_for_over_32767_tics(follows_dsda):
    keen_in_a_wall = (1995, 300, 72)
    follows_dsda(at_level(hall([(33_000, IDLE)], things=[keen_in_a_wall], respawn=1), 9))


def with_maps(case, **maps):
    return replace(case, files=(pack_maps(maps),))


def room(*things, lines=()):
    return EditableMap((*ring(0, 0, 2000, 500, 0), *lines), (ROOM,), (spot(40, 70, 1), *things))


WAY_OUT = room(lines=[cross_line(100, 52)])
TO_THE_NEXT = [(20, RUN), (1, USE), (3, IDLE), (1, USE)]


def test_a_thing_with_the_highest_flag_is_there_on_every_skill(follows_dsda):
    only_easy = MapThing(900, 300, 0, 3001, 1 - 0x8000)
    follows_dsda(at_level(with_maps(hall([(5, IDLE)]), MAP01=room(only_easy)), 9))


@pytest.mark.parametrize("tics", [168, 174, 180])
def test_a_level_beyond_the_par_times_has_a_short_one(follows_dsda, tics):
    inputs = [*TO_THE_NEXT, (12, IDLE), (20, RUN), (tics, IDLE), (1, USE), (30, IDLE)]
    case = with_maps(hall(inputs, map=34), MAP34=WAY_OUT, MAP35=WAY_OUT, MAP36=room())
    follows_dsda(at_level(case, 9))


@pytest.mark.parametrize("name", ["doom2.wad", "TNT.WAD", "plutonia.wad"])
def test_the_name_of_the_iwad_chooses_the_story(follows_dsda, name):
    inputs = [*TO_THE_NEXT, (20, IDLE), (1, USE), (1060, IDLE)]
    case = with_maps(hall(inputs, map=6), MAP06=WAY_OUT, MAP07=room())
    follows_dsda(at_level(replace(case, iwad=replace(case.iwad, name=name)), 9))


@pytest.mark.parametrize("complevel", [11, 17, 21])
def test_a_crowd_of_hurt_monsters_looks_for_friends_to_help(follows_dsda, complevel):
    imps = [(300 + 50 * (n // 8), 40 + 55 * (n % 8), 3001, 180) for n in range(48)]
    launcher = [(40, 70, kind) for kind in (2022, 2003, 2046, 2046)]
    case = hall([(40, RUN._replace(forward=1)), (500, FIRE)], things=[*imps, *launcher])
    follows_dsda(at_level(case, complevel, help_friends=True))


def test_the_statistics_of_games_with_friends_are_dsda_dooms(engine, dsda):
    wanted, checked = Wanted(levelstat=True, analysis=True), 0
    for case in generated(11, 1000):
        reached = engine.play(case).reached
        if "rare:exit" in reached and not reached.isdisjoint(("rare:helper", "rare:sides-fight")):
            assert engine_statistics(case, wanted).text == port_statistics(case, wanted, dsda).text
            if (checked := checked + 1) == 4:
                return
    pytest.fail("too few games with friends reach an exit")
