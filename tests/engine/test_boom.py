"""The rule sets from Boom on, held to dsda-doom. `make corpus ARGS=--boom` plays all real demos."""

import pickle
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from drawing import drawn
from engine.halls import HEADER, IDLE, ROOM, RUN, TWO_SIDED, USE, cross_line, hall
from ticdiff import Ticcmd, Verdict, judge, load_case
from ticdiff.case import cut_case
from ticdiff.compare.description import headline
from ticdiff.demo_diff.one_case import load_listing
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.trace import BOOM_COLUMNS, BOOM_THING_COLUMNS, Ending
from ticdiff.generate import cases
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.loading.manifest import MANIFEST, Listing, read_manifest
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
def test_the_fog_of_a_start_that_faces_west_or_south_is_undefined(engine, dsda, angle):
    finding = judge(respawn_facing(angle, 9), engine, [dsda])
    assert (finding.verdict, finding.cause) == (Verdict.UNDEFINED, "fog-angle")
