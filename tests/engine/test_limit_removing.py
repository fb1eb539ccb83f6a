"""Vanilla demos on maps that vanilla cannot load, where the engine follows dsda-doom."""

from dataclasses import replace

import pytest

from engine.halls import ROOM, RUN, SHOOT, TWO_SIDED, cross_line, hall, ring
from ticdiff import Verdict, judge, open_target
from ticdiff.campaign.listed_cases import listed_case
from ticdiff.compare.description import headline
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.generate.levels.editable_map import MapLine
from ticdiff.targets.ports.deviations.known import known_deviations

pytestmark = pytest.mark.differential

KNOWN = {it.name: it for it in known_deviations()}
FOLLOWED = (
    *("view_in_the_air", "view_before_first_tic", "voodoo_teleport_view", "voodoo_run_frame"),
    *("door_one_sided", "plats_31", "crushers_31", "scrollers_65", "unknown_thing"),
    *("unknown_sector_special", "episode_end_tally"),
)


def without_blockmap(case):
    wad = case.files[0]
    lumps = [(it.name, wad.read(place)) for place, it in enumerate(wad.lumps)]
    lumps = [(name, b"" if name == "BLOCKMAP" else data) for name, data in lumps]
    return replace(case, files=(parse_wad(pack_wad(lumps), wad.name),))


@pytest.fixture
def follows_dsda(engine, dsda):
    def check(case):
        case = without_blockmap(case)
        finding = judge(case, engine, [dsda])
        assert (finding.verdict, finding.tics) == (Verdict.AGREE, case.demo.tics), headline(finding)

    return check


@pytest.mark.parametrize("name", FOLLOWED)
def test_the_case_of_a_deviation_agrees_once_its_map_has_no_blockmap(follows_dsda, name):
    follows_dsda(listed_case(KNOWN[name], "local"))


def test_a_floor_has_any_number_of_neighbours(follows_dsda, engine):
    raises = MapLine(100, 10, 100, 130, 0, 0, TWO_SIDED, 119, 1)
    pillars = [line for n in range(8) for line in ring(40 * n + 9, 300, 40 * n + 29, 320, 0, n + 1)]
    floors = [ROOM._replace(floor=8 + 2 * n) for n in range(8)]
    case = hall([(60, RUN)], [raises, *pillars], floors, room=ROOM._replace(tag=1))
    assert [it.name for it in engine.play(case).events] == ["too-many-neighbours"]
    follows_dsda(case)


@pytest.mark.parametrize("complevel", [None, 9, 21])
def test_dsda_doom_still_stops_at_the_seventeenth_button(engine, dsda, complevel):
    switch = {"front_textures": ("-", "-", "SW1BRCOM")}
    switches = [cross_line(200 + 20 * n, 46, 5)._replace(**switch) for n in range(17)]
    case = without_blockmap(hall(SHOOT, switches))
    if complevel:
        case = replace(case, demo=with_options(case.demo, default_options(complevel)))
    ours, theirs = engine.play(case), dsda.play(case)
    assert "no button slots" in theirs.message
    assert ([it.name for it in ours.events], ours.tics) == (["too-many-buttons"], theirs.tics)


def test_a_repair_can_be_played_on_such_a_map(dsda):
    case = without_blockmap(hall([(20, RUN)]))
    assert judge(case, open_target("python+sight-typo"), [dsda]).verdict is Verdict.AGREE


def test_a_campaign_on_such_a_map_has_its_references(cli, tmp_path, dsda):
    (path := tmp_path / "large.wad").write_bytes(without_blockmap(hall([])).files[0].data)
    out = ["--out", str(tmp_path), "--json"]
    result = cli("fuzz", "--file", str(path), "--cases", "3", "--jobs", "1", *out)
    assert (result.exit_code, "against dsda and prboom" in result.stderr) == (0, True)
