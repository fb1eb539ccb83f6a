"""A difference is followed up to the thing, the sector or the random draws behind it."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ticdiff.compare import judge
from ticdiff.compare.description import describe, reached_exit
from ticdiff.formats.demo import Demo
from ticdiff.formats.level import MapThing
from ticdiff.generate.levels.editable_map import read_map

pytestmark = pytest.mark.differential
LAMP, IMP = 2028, 3001


class OnOtherMap:
    """The engine, given a map that differs a little from the reference's."""

    name = "other"

    def __init__(self, engine, game_map):
        self._engine, self._files = engine, (game_map.to_wad(),)

    def play(self, case, **options):
        return self._engine.play(replace(case, files=self._files), **options)


@pytest.fixture
def compare(load, engine, chocolate):
    case = load("tricks/run")
    room = read_map(case.files[0], "MAP01")
    start = room.things[0]

    def changed(things=(), **sector):
        things = [MapThing(start.x + 64, start.y + dy, 0, kind, 7) for kind, dy in things]
        sectors = (room.sectors[0]._replace(**sector), *room.sectors[1:])
        return replace(room, things=(*room.things, *things), sectors=sectors)

    def compare(ours, theirs):
        reference = replace(case, files=(changed(**theirs).to_wad(),))
        return judge(reference, OnOtherMap(engine, changed(**ours)), [chocolate])

    return compare


def test_a_differing_digest_of_things_names_the_thing_and_its_field(compare):
    finding = compare({"things": [(LAMP, 101)]}, {"things": [(LAMP, 100)]})
    first = finding.first
    assert (finding.verdict, first.tic, first.object, first.field) == (
        "mismatch",
        1,
        "thing 1",
        "y",
    )
    assert first.values["other"] - first.values["chocolate"] == 65536


def test_a_differing_digest_of_sectors_names_the_sector_and_its_field(compare):
    first = compare({"light": 100}, {"light": 120}).first
    assert (first.object, first.field) == ("sector 0", "light")
    assert first.values == {"other": 100, "chocolate": 120}


def test_a_differing_random_index_lists_the_engines_callers(compare):
    finding = compare({}, {"things": [(IMP, 100)]})
    assert finding.first.field == "rng"
    assert finding.callers[-1].rng == finding.first.values["chocolate"]
    assert "P_SpawnMobj" in {caller.name for caller in finding.callers}
    assert "thing 1 (imp) has a row in only one trace" in describe(finding)


def test_a_result_says_whether_an_exit_was_reached(load, engine, chocolate):
    case = load("tricks/run")
    room = read_map(case.files[0], "MAP01")
    deadly_exit = replace(room, sectors=tuple(s._replace(special=11) for s in room.sectors))
    waiting = replace(case, files=(deadly_exit.to_wad(),), demo=Demo(body=bytes(4 * 200)))
    assert reached_exit(judge(waiting, engine, [chocolate])) is True
    assert reached_exit(judge(case, engine, [chocolate])) is False


def test_a_findings_differences_are_a_frame_with_each_thing_that_differs(compare):
    finding = compare({"things": [(LAMP, 101)]}, {"things": [(LAMP, 100), (LAMP, 200)]})
    frame = finding.differences()
    digests = frame[frame["object"] == "game"]
    assert set(digests["field"]) == {"things_v1", "rng"}
    assert list(digests["tic"].unique()) == list(range(1, finding.tics + 1))
    things = frame[frame["object"] != "game"]
    assert things[["tic", "object", "field"]].to_numpy().tolist() == [
        [1, "thing 1", "y"],
        [1, "thing 2", "present"],
    ]
    assert list(things["target"] - things["reference"]) == [65536, -1]


def test_an_agreement_has_no_differences(compare):
    frame = compare({}, {}).differences()
    assert (len(frame), list(frame)) == (0, ["tic", "object", "field", "target", "reference"])


def test_a_traces_frames_hold_what_its_csv_files_do(load, chocolate):
    case = load("tricks/run")
    trace = chocolate.play(case, detail=range(3))
    stored = pd.read_csv(Path(__file__).parents[1] / "cases" / "tricks" / "run.csv")
    pd.testing.assert_frame_equal(trace.frame()[stored.columns], stored)
    start = read_map(case.files[0], "MAP01")
    assert list(trace.things.frame().query("tic == 0")["x"]) == [it.x << 16 for it in start.things]
    assert list(trace.sectors.frame().query("tic == 2")["light"]) == [
        sector.light for sector in start.sectors
    ]
