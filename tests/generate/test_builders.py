"""Our nodes and blockmaps, against zdbsp's for the same maps."""

import math
import random
import subprocess
from dataclasses import replace

import pytest

from ticdiff import generate
from ticdiff.errors import InputError
from ticdiff.formats.level import parse_level
from ticdiff.formats.map_records import SUBSECTOR_BIT
from ticdiff.formats.wad import parse_wad
from ticdiff.generate.backend import Sampler
from ticdiff.generate.levels.blockmap_builder import build_blockmap
from ticdiff.generate.levels.editable_map import pack_maps, read_map


def zdbsp(wad, folder):
    (folder / "in.wad").write_bytes(wad.data)
    command = ["zdbsp", "-q", "-R", "-t", "-o", folder / "out.wad", folder / "in.wad"]
    subprocess.run(command, check=True, capture_output=True)
    return parse_wad((folder / "out.wad").read_bytes(), "out.wad")


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    """Pairs of one map as we built it and as zdbsp did."""
    sampler = Sampler(generate.maps(), 1)
    maps = {}
    for number in range(1, 100):
        game_map = sampler.draw().value
        corner = [
            min(min(line[axis], line[axis + 2]) for line in game_map.lines) for axis in (0, 1)
        ]
        maps[f"MAP{number:02}"] = replace(game_map, origin=tuple(corner))
    ours = pack_maps(maps)
    theirs = zdbsp(ours, tmp_path_factory.mktemp("zdbsp"))
    return [(parse_level(ours, name), parse_level(theirs, name)) for name in maps]


def sector_at(level, x, y):
    child = len(level.nodes) - 1 if level.nodes else SUBSECTOR_BIT
    while not child & SUBSECTOR_BIT:
        node = level.nodes[child]
        child = node.front if (x - node.x) * node.dy > (y - node.y) * node.dx else node.back
    seg = level.segs[level.subsectors[child ^ SUBSECTOR_BIT].first_seg]
    line = level.lines[seg.line]
    return level.sides[line.back if seg.side else line.front].sector


def points_beside_lines(level):
    """Points just inside each side of each line, and that side's sector."""
    rng = random.Random(0)
    for line in level.lines:
        (x1, y1), (x2, y2) = level.vertices[line.start], level.vertices[line.end]
        length = math.hypot(x2 - x1, y2 - y1)
        for side, away in (line.front, 0.25 / length), (line.back, -0.25 / length):
            if side >= 0 and length >= 8:
                share = rng.uniform(0.3, 0.7)
                x, y = x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
                yield x + (y2 - y1) * away, y - (x2 - x1) * away, level.sides[side].sector


def test_points_fall_in_the_same_sectors_as_with_zdbsp(levels):
    checked = 0
    for ours, theirs in levels:
        for x, y, sector in points_beside_lines(ours):
            assert sector_at(ours, x, y) == sector == sector_at(theirs, x, y), (ours.name, x, y)
            checked += 1
    assert checked > 1500


def test_a_real_map_is_rebuilt_with_every_thing_in_its_sector(freedoom2, tmp_path):
    game_map = replace(read_map(freedoom2, "MAP01"), original=None, partitions=())
    wad = game_map.to_wad()
    ours, theirs = parse_level(wad, "MAP01"), parse_level(zdbsp(wad, tmp_path), "MAP01")
    spots = [(thing.x + 0.3, thing.y + 0.2) for thing in ours.things]
    assert len(spots) > 100
    assert [sector_at(ours, *it) for it in spots] == [sector_at(theirs, *it) for it in spots]


def test_segs_cover_every_side_of_every_line(levels):
    for level, _ in levels:
        covered = {}
        for seg in level.segs:
            length = math.dist(level.vertices[seg.start], level.vertices[seg.end])
            covered.setdefault((seg.line, seg.side), []).append(length)
        for number, line in enumerate(level.lines):
            length = math.dist(level.vertices[line.start], level.vertices[line.end])
            for side in range(1 + (line.back >= 0)):
                parts = covered[number, side]
                assert abs(sum(parts) - length) < len(parts)


def blockmap_pairs(level):
    """Every (column, row, line) of a blockmap, without the 0 that starts each list."""
    words = level.blockmap
    for cell in range(words[2] * words[3]):
        start = (words[4 + cell] & 0xFFFF) + 1
        assert words[start - 1] == 0
        for line in words[start : words.index(-1, start)]:
            yield cell % words[2], cell // words[2], line


def grazes(level, column, row, number):
    """Whether a line passes within a unit or so of a cell's corner, where builders may differ."""
    line = level.lines[number]
    (x1, y1), (x2, y2) = level.vertices[line.start], level.vertices[line.end]
    left, bottom = level.blockmap[0] + 128 * column, level.blockmap[1] + 128 * row
    corners = [(left + dx, bottom + dy) for dx in (0, 128) for dy in (0, 128)]
    nearest = min(abs((x - x1) * (y2 - y1) - (y - y1) * (x2 - x1)) for x, y in corners)
    return nearest <= 1.5 * math.hypot(x2 - x1, y2 - y1)


def test_blockmaps_list_the_same_lines_as_zdbsp(levels):
    same = different = 0
    for ours, theirs in levels:
        assert ours.blockmap[:4] == theirs.blockmap[:4]
        a, b = set(blockmap_pairs(ours)), set(blockmap_pairs(theirs))
        assert all(grazes(ours, *pair) for pair in a ^ b), ours.name
        same, different = same + len(a & b), different + len(a ^ b)
    assert different * 100 < same


def test_the_grid_passes_through_the_chosen_origin():
    lump = build_blockmap([(10, 10, 300, 10)], origin=(1000, -1000))
    left, bottom = (int.from_bytes(lump[at : at + 2], "little", signed=True) for at in (0, 2))
    assert (left, bottom) == (1000 - 8 * 128, -1000 + 7 * 128)


def test_a_map_too_large_for_a_blockmap_is_refused():
    with pytest.raises(InputError, match="too large"):
        build_blockmap([(-15000, -15000, 15000, 15000)])
