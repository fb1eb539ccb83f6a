"""The editable map: reading, writing, and the edits that shrinking makes."""

from dataclasses import replace

import omg
import pytest

from ticdiff.errors import InputError
from ticdiff.formats.level import MapSector, MapThing, parse_level
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import TWO_SIDED, EditableMap, MapLine, read_map
from ticdiff.shrink.geometry import is_well_formed
from ticdiff.shrink.map_edits import (
    merged_sectors,
    with_lines,
    without_sectors,
    without_things,
    without_vertex,
)

ROOM = MapSector(0, 128, "FLAT14", "FLAT14", 160, 0, 0)
TWO_ROOMS = EditableMap(
    (
        MapLine(0, 0, 0, 64, 0),
        MapLine(0, 64, 64, 64, 0),
        MapLine(64, 64, 64, 0, 0).opened(1),
        MapLine(64, 0, 0, 0, 0),
        MapLine(64, 64, 128, 64, 1),
        MapLine(128, 64, 128, 0, 1),
        MapLine(128, 0, 64, 0, 1),
    ),
    (ROOM, ROOM._replace(floor=-8, tag=-2)),
    (MapThing(32, 32, -90, 1, 7),),
)


def test_a_written_map_reads_back_the_same():
    read = read_map(TWO_ROOMS.to_wad("E2M3"), "E2M3")
    assert (read.lines, read.sectors, read.things) == (
        TWO_ROOMS.lines,
        TWO_ROOMS.sectors,
        TWO_ROOMS.things,
    )


def test_a_real_map_keeps_its_nodes_and_blockmap_until_a_line_goes(freedoom2):
    before = parse_level(freedoom2, "MAP01")
    game_map = without_things(read_map(freedoom2, "MAP01"), [5])
    after = parse_level(game_map.to_wad(), "MAP01")
    assert (after.nodes, after.segs, after.blockmap) == (before.nodes, before.segs, before.blockmap)
    assert after.things == before.things[:5] + before.things[6:]

    cut = parse_level(without_sectors(game_map, [3]).to_wad(), "MAP01")
    assert cut.nodes != before.nodes
    assert [(cut.blockmap[axis] - before.blockmap[axis]) % 128 for axis in (0, 1)] == [0, 0]


@pytest.mark.parametrize("gone", [0, 1])
def test_removing_a_sector_walls_it_off(gone):
    rest = without_sectors(TWO_ROOMS, [gone])
    assert rest.sectors == (TWO_ROOMS.sectors[1 - gone],)
    assert len(rest.lines) == 4
    assert not any(line.flags & TWO_SIDED for line in rest.lines)
    assert is_well_formed(rest)


def test_merged_sectors_and_joined_lines_leave_one_room():
    merged = merged_sectors(TWO_ROOMS, keep=1, gone=0)
    assert merged.sectors == TWO_ROOMS.sectors[1:]
    joined = without_vertex(merged, (64, 64))
    assert joined.lines[1][:4] == (0, 64, 128, 64)
    assert (len(joined.lines), is_well_formed(joined)) == (5, True)
    assert without_vertex(TWO_ROOMS, (64, 64)) is TWO_ROOMS


def test_pillars_and_lines_inside_a_sector_can_be_removed():
    pillar = (MapLine(16, 16, 48, 16, 0), MapLine(48, 16, 16, 24, 0), MapLine(16, 24, 16, 16, 0))
    assert without_vertex(with_lines(TWO_ROOMS, TWO_ROOMS.lines + pillar), (48, 16)) == TWO_ROOMS
    trigger = MapLine(16, 16, 48, 16, 0).opened(0)
    assert merged_sectors(with_lines(TWO_ROOMS, (*TWO_ROOMS.lines, trigger)), 0, 0) == TWO_ROOMS


def test_reject_bits_follow_their_sectors():
    assert without_sectors(replace(TWO_ROOMS, reject=b"\x08"), [0]).reject == b"\x01"
    assert without_sectors(replace(TWO_ROOMS, reject=b"\x07"), [0]).reject == b"\x00"


def test_open_crossed_and_inside_out_maps_are_not_well_formed():
    assert is_well_formed(TWO_ROOMS)
    assert not is_well_formed(with_lines(TWO_ROOMS, TWO_ROOMS.lines[1:]))
    pillar = (MapLine(16, 16, 96, 16, 0), MapLine(96, 16, 16, 24, 0), MapLine(16, 24, 16, 16, 0))
    assert not is_well_formed(with_lines(TWO_ROOMS, TWO_ROOMS.lines + pillar))
    assert not is_well_formed(with_lines(TWO_ROOMS, pillar))


def test_values_that_do_not_fit_are_refused_and_not_wrapped():
    with pytest.raises(InputError, match="40000 does not fit"):
        replace(TWO_ROOMS, things=(MapThing(40000, 0, 0, 1, 7),)).to_wad()


def test_omgifol_reads_what_is_written(tmp_path):
    (tmp_path / "rooms.wad").write_bytes(TWO_ROOMS.to_wad("E2M3").data)
    editor = omg.MapEditor(omg.WAD(str(tmp_path / "rooms.wad")).maps["E2M3"])
    assert [line.two_sided for line in editor.linedefs] == [0, 0, 1, 0, 0, 0, 0]
    assert [sector.z_floor for sector in editor.sectors] == [0, -8]
    assert (len(editor.segs), len(editor.ssectors), len(editor.nodes)) == (8, 2, 1)


def test_the_tiny_iwads_keep_the_hashes_by_which_stored_cases_name_them():
    hashes = [tiny_iwad(commercial).sha256[:12] for commercial in (True, False)]
    assert hashes == ["9863df1f3ca6", "68d0ff6420cb"]
