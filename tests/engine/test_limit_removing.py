"""Vanilla demos on maps that vanilla cannot load, where the engine follows dsda-doom."""

from dataclasses import replace

import pytest

from engine.halls import ROOM, RUN, SHOOT, TWO_SIDED, cross_line, hall, ring
from ticdiff import Verdict, judge
from ticdiff.campaign.listed_cases import listed_case
from ticdiff.compare.description import headline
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


@pytest.fixture
def follows_dsda(engine, dsda):
    def check(case):
        wad = case.files[0]
        lumps = [
            (lump.name, b"" if lump.name == "BLOCKMAP" else wad.read(place))
            for place, lump in enumerate(wad.lumps)
        ]
        case = replace(case, files=(parse_wad(pack_wad(lumps), wad.name),))
        finding = judge(case, engine, [dsda])
        assert (finding.verdict, finding.tics) == (Verdict.AGREE, case.demo.tics), headline(finding)

    return check


@pytest.mark.parametrize("name", FOLLOWED)
def test_the_case_of_a_deviation_agrees_once_its_map_has_no_blockmap(follows_dsda, name):
    follows_dsda(listed_case(KNOWN[name], "local"))


@pytest.mark.parametrize("event", ["too-many-buttons", "too-many-neighbours"])
def test_a_limit_that_has_no_listed_deviation_is_gone_too(follows_dsda, engine, event):
    switch = {"front_textures": ("-", "-", "SW1BRCOM")}
    switches = [cross_line(200 + 20 * n, 46, 5)._replace(**switch) for n in range(17)]
    raises = MapLine(100, 10, 100, 130, 0, 0, TWO_SIDED, 119, 1)
    pillars = [line for n in range(8) for line in ring(40 * n + 9, 300, 40 * n + 29, 320, 0, n + 1)]
    floors = [ROOM._replace(floor=8 + 2 * n) for n in range(8)]
    case = {
        "too-many-buttons": hall(SHOOT, switches),
        "too-many-neighbours": hall(
            [(60, RUN)], [raises, *pillars], floors, room=ROOM._replace(tag=1)
        ),
    }[event]
    assert [it.name for it in engine.play(case).events] == [event]
    follows_dsda(case)
