"""What the probe reports."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Ticcmd, parse_demo
from ticdiff.formats.trace import COLUMNS, Ending
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.loading import load_case
from ticdiff.targets.ports.own_statistics import own_statdump

IDLE, USE, FIRE = Ticcmd(), Ticcmd(buttons=2), Ticcmd(buttons=1)
IMP, DEMON, HEALTH_BONUS, BLUE_KEY = 3001, 3002, 2014, 5
MF_JUSTHIT = 0x40


def fold(values):
    digest = 2166136261
    for value in values:
        digest = (digest ^ value % 2**32) * 16777619 % 2**32
        digest ^= digest >> 15
    return digest


def iwad_demo(iwad, name):
    version = GameVersion.ULTIMATE if "E4M1" in iwad.index else GameVersion.DOOM_1_9
    return Case(iwad, parse_demo(iwad.read(iwad.index[name]), name), game_version=version)


def test_every_recorded_trick_is_reproduced(port_in_runner, cases, load, frame):
    recordings = sorted((cases / "tricks").glob("*.csv"))
    assert len(recordings) >= 44
    for path in recordings:
        expected = pd.read_csv(path)
        trace = port_in_runner.play(load(f"tricks/{path.stem}"))
        assert trace.ending is Ending.FINISHED
        pd.testing.assert_frame_equal(frame(trace.rows)[expected.columns], expected, obj=path.name)


@pytest.mark.parametrize("name", ["DEMO1", "DEMO2", "DEMO3", "DEMO4"])
def test_the_ports_agree_on_the_iwads_demos(local_ports, freedoom1, freedoom2, name, assert_same):
    for iwad in freedoom1, freedoom2:
        case = iwad_demo(iwad, name)
        traces = [port.play(case, detail=range(700, 702)) for port in local_ports.values()]
        assert [trace.tics for trace in traces] == [case.demo.tics] * 2
        assert_same(*traces)


def test_prboom_lacks_only_the_camera(local_ports, room):
    chocolate, prboom = (port.play(room([(1, IDLE)])).rows for port in local_ports.values())
    assert chocolate.columns == COLUMNS
    assert set(COLUMNS) - set(prboom.columns) == {"view_z"}


def test_digests_are_the_documented_fold_of_the_listed_rows(port, freedoom2, frame):
    trace = port.play(iwad_demo(freedoom2, "DEMO1"), detail=range(500, 501))
    row = frame(trace.rows).set_index("tic").loc[500]
    things, sectors = frame(trace.things), frame(trace.sectors)
    assert set(things.tic) == set(sectors.tic) == {500}
    folded = {"things_v1": things.loc[:, "type":], "sectors_v1": sectors.loc[:, "floor":"special"]}
    for digest, values in folded.items():
        assert fold(map(fold, values.to_numpy().tolist())) == row[digest]
    assert fold(sectors.flat.tolist()) == row["flats_v1"]


def test_asking_for_detail_changes_no_row(port, freedoom2):
    case = iwad_demo(freedoom2, "DEMO2")
    plain, detailed = port.play(case), port.play(case, detail=range(1000, 1001))
    assert (plain.rows.rows() == detailed.rows.rows()).all()


def test_things_keep_the_numbers_that_they_spawned_with(port, room, frame):
    inputs = [(20, Ticcmd(forward=5)), (40, FIRE)]
    case = room(inputs, [(480, 64, HEALTH_BONUS), (64, 64, BLUE_KEY)])
    things = frame(port.play(case, detail=range(61)).things)
    numbers = things.groupby("tic").thing.apply(list)
    assert numbers[0] == [0, 1, 2]
    assert numbers[1] == [0, 2]
    puffs = things[things.thing > 2].drop_duplicates("thing")
    assert puffs.thing.tolist() == [3, 4, 5]
    assert frame(port.play(case, detail=range(60, 61)).things).thing.tolist() == numbers[60]


def test_a_demo_runs_through_the_intermission_into_the_next_map(
    local_ports, room, frame, assert_same
):
    case = room([(2, IDLE), (2, USE)] * 15, [(64, 64, BLUE_KEY)], maps=("MAP01", "MAP02"))
    traces = [port.play(case, detail=range(61)) for port in local_ports.values()]
    assert_same(*traces)
    rows, things = frame(traces[0].rows), frame(traces[0].things)
    between = rows[rows.game_state == 1]
    assert len(between) > 5
    assert not between[["x", "y", "health", "things_v1", "sectors_v1"]].any(axis=None)
    first_tic = rows[rows["map"] == 2].iloc[0]
    assert first_tic.level_time == 1
    assert things[things.tic == first_tic.tic].thing.tolist() == [0, 1]


def test_each_player_in_the_game_has_a_row(port, room, frame):
    rows = frame(port.play(room([(3, IDLE)], in_game=(1, 1, 0, 1))).rows)
    assert rows.player.tolist() == [0, 1, 3] * 3
    assert (rows.y // 65536).tolist() == [64, 160, 352] * 3


def test_long_tics_keep_their_fine_turns(port, room, frame):
    trace = port.play(room([(3, Ticcmd(turn=5))], version=111))
    assert frame(trace.rows).angle.tolist() == [5 << 16, 10 << 16, 15 << 16]


def test_the_game_version_reaches_both_ports(local_ports, load, frame, assert_same):
    """Only the first Final Doom leaves a teleported thing at its old height."""
    heights = {}
    for version in GameVersion:
        case = load("tricks/line-skip-west-control")
        data = bytearray(case.files[0].data)
        lump = case.files[0].lumps[case.files[0].index["SECTORS"]]
        last_floor = lump.offset + lump.size - 26
        data[last_floor : last_floor + 2] = (-64).to_bytes(2, "little", signed=True)
        case = replace(case, files=(parse_wad(bytes(data), "low.wad"),), game_version=version)
        traces = [port.play(case) for port in local_ports.values()]
        assert_same(*traces)
        heights[version] = frame(traces[0].rows).z.tolist()
    final = heights.pop(GameVersion.FINAL)
    assert all(final != other == heights[GameVersion.FINAL2] for other in heights.values())


def test_a_patch_applies_and_lumps_follow_it_only_on_request(port, room, patch, frame):
    lump = patch("Misc 0\nInitial Health = 77")
    pwad = parse_wad(pack_wad([("DEHACKED", lump)]), "patch.wad")
    case = room([(1, IDLE)])
    deh = patch("Misc 0\nInitial Health = 33\nInitial Bullets = 9")
    case = replace(case, files=(pwad, *case.files), deh=deh)
    for dehlump, health in (False, 33), (True, 77):
        rows = frame(port.play(replace(case, dehlump=dehlump)).rows)
        assert (rows.health[0], rows.bullets[0]) == (health, 9)


def test_a_pwad_with_its_own_sprites_and_flats_plays(port, room, freedoom2):
    sprite = freedoom2.read(freedoom2.index["TROOA1"])
    lumps = [("S_START", b""), ("TROOA1", sprite), ("S_END", b"")]
    lumps += [("F_START", b""), ("OURFLAT", bytes(4096)), ("F_END", b"")]
    case = room([(5, IDLE)], [(64, 64, IMP)], floor_flat="OURFLAT")
    trace = port.play(replace(case, files=(parse_wad(pack_wad(lumps), "art.wad"), *case.files)))
    assert (trace.ending, trace.tics) == (Ending.FINISHED, 5)


def test_dsdas_own_encodings_become_vanillas(local_ports, room, frame, assert_same):
    """It marks a demon that bites as just hit, and stores sector special 4 as 96."""
    inputs = [(60, Ticcmd(turn=0)), (1, Ticcmd(turn=-0x8000)), (60, FIRE)]
    case = room(inputs, [(420, 64, DEMON)], special=4, skill=0)
    traces = [port.play(case, detail=range(122)) for port in local_ports.values()]
    assert_same(*traces)
    assert set(frame(traces[1].sectors).special) == {4}
    demon = frame(traces[1].things).query("thing == 1")
    marked = demon["flags"] & MF_JUSTHIT != 0
    assert marked.any()
    assert demon[marked].health.max() < 150


def test_rows_arrive_while_the_port_plays(port_in_runner, room):
    told = []
    trace = port_in_runner.play(room([(5000, IDLE)]), progress=told.append)
    assert len(told) > 3
    assert told == sorted(told)
    assert told[-1] == trace.tics == 5000


def test_a_demo_without_tics_gives_the_level_as_loaded(port, room):
    trace = port.play(room([]), detail=range(1))
    assert (trace.ending, len(trace.rows), len(trace.things)) == (Ending.FINISHED, 0, 1)


def test_statistics_are_those_of_dos_doom(local_ports, shared):
    corpus = shared / "corpus"
    manifest = json.loads((corpus / "manifest.json").read_text())
    entry = min((entry for entry in manifest if entry["statdump"]), key=lambda entry: entry["tics"])
    files = [str(corpus / name) for name in entry["files"]]
    case = load_case(str(corpus / entry["demo"]), str(corpus / entry["iwad"]), files)
    assert own_statdump(local_ports["chocolate"], case) == (corpus / entry["statdump"]).read_text()


def test_statistics_cover_a_level_left_on_the_last_tic(local_ports, room):
    assert "MAP01" in own_statdump(local_ports["chocolate"], room([(2, IDLE), (1, USE)]))


def test_statistics_of_an_aborted_demo_are_refused(local_ports, load):
    with pytest.raises(InputError, match="no more plats"):
        own_statdump(local_ports["chocolate"], load("deviations/plats_31"))
