"""Maps, switches and UMAPINFO as dsda-doom reads them."""

import random
import struct
import subprocess
import zlib

import pytest
from preloads.boom_data import read_boom_data

from ticdiff import Case, Ticcmd
from ticdiff.engine.map.geometry import Geometry
from ticdiff.errors import InputError, SetupError
from ticdiff.formats.boom_level import NO_FLAT
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import Demo, pack_ticcmds, with_options
from ticdiff.formats.level import MAP_LUMPS, parse_level
from ticdiff.formats.resources import Resources
from ticdiff.formats.umapinfo import BUNNY, CAST, CLEARED, BossAction, MapInfo, parse_umapinfo
from ticdiff.formats.version import GameMode, map_names
from ticdiff.formats.wad import pack_wad, parse_wad

DEMO = with_options(Demo(body=pack_ticcmds([Ticcmd()] * 3), no_monsters=1), default_options(21))


@pytest.fixture
def lumps(freedoom2):
    return dict(zip(MAP_LUMPS, parse_level(freedoom2, "MAP01").lumps, strict=True))


def as_wad(lumps, *more):
    return parse_wad(pack_wad([*more, ("MAP01", b""), *lumps.items()]), "map.wad")


def load(iwad, wad):
    return Resources(iwad, [wad], boom=True).level("MAP01")


def rewritten(lump, layout, change, new_layout=None):
    records = struct.iter_unpack(layout, lump)
    return b"".join(struct.pack(new_layout or layout, *change(*it)) for it in records)


def with_word(lump, offset, word):
    return lump[:offset] + struct.pack("<H", word) + lump[offset + 2 :]


def zdbsp(lumps, folder, *options):
    (folder / "in.wad").write_bytes(as_wad(lumps).data)
    command = ["zdbsp", "-q", "-t", *options, "-o", folder / "out.wad", folder / "in.wad"]
    subprocess.run(command, check=True, capture_output=True)
    wad = parse_wad((folder / "out.wad").read_bytes(), "out.wad")
    return {name: wad.read(wad.index[name]) for name in MAP_LUMPS}


def xnod(lumps, folder):
    return zdbsp(lumps, folder, "-X")


def znod(lumps, folder):
    return zdbsp(lumps, folder, "-Z", "-b", "-r")


def deepbsp(lumps, _):
    def node(rest, *children):
        return rest, *(it + (it >> 15) * 0x7FFF8000 for it in children)

    return lumps | {
        "SEGS": rewritten(lumps["SEGS"], "<6H", lambda *it: it, "<2I4H"),
        "SSECTORS": rewritten(lumps["SSECTORS"], "<2H", lambda *it: it, "<HI"),
        "NODES": b"xNd4\0\0\0\0" + rewritten(lumps["NODES"], "<24s2H", node, "<24s2I"),
    }


def high_indices(lumps, _):
    """Vertices and sides are numbered from 32,768, and the blockmap's lists start there too."""
    shift = 0x8000

    def line(start, end, rest, front, back):
        return start + shift, end + shift, rest, front + shift, min(back + shift, 0xFFFF)

    header, rest = lumps["BLOCKMAP"][:8], lumps["BLOCKMAP"][8:]
    size = 2 * struct.unpack_from("<H", header, 4)[0] * struct.unpack_from("<H", header, 6)[0]
    offsets = rewritten(rest[:size], "<H", lambda it: [it + shift])
    return lumps | {
        "VERTEXES": lumps["VERTEXES"][:4] * shift + lumps["VERTEXES"],
        "SIDEDEFS": lumps["SIDEDEFS"][:30] * shift + lumps["SIDEDEFS"],
        "LINEDEFS": rewritten(lumps["LINEDEFS"], "<2H6s2H", line),
        "SEGS": rewritten(lumps["SEGS"], "<2H8s", lambda a, b, rest: (a + shift, b + shift, rest)),
        "BLOCKMAP": header + offsets + bytes(2 * shift) + rest[size:],
    }


def bad_references(lumps, _):
    """Sides, sectors and subsectors that do not exist, and segs that split at others' vertices."""
    choose = random.Random(1)

    def spoil(number, instead):
        return instead if choose.random() < 0.2 else number

    def line(rest, front, back):
        return rest, spoil(front, 60000), back if back != 0xFFFF else spoil(back, 50000)

    def seg(start, end, rest, side, offset):
        return spoil(start, choose.choice([60000, start + 1])), end, rest, 7 * side, offset

    def node(rest, front, back):
        return rest, spoil(front, 0xF000) if front >> 15 else front, back

    return lumps | {
        "LINEDEFS": rewritten(lumps["LINEDEFS"], "<10s2H", line),
        "SIDEDEFS": rewritten(lumps["SIDEDEFS"], "<28sH", lambda it, n: (it, spoil(n, 40000))),
        "SEGS": rewritten(lumps["SEGS"], "<2H4s2H", seg),
        "NODES": rewritten(lumps["NODES"], "<24s2H", node),
    }


def list_without_zero(lumps, _):
    (offset,) = struct.unpack_from("<H", lumps["BLOCKMAP"], 100)
    return lumps | {"BLOCKMAP": with_word(lumps["BLOCKMAP"], 100, offset + 1)}


def no_blockmap(lumps, _):
    return {name: lump for name, lump in lumps.items() if name != "BLOCKMAP"}


def lines_through_corners(lumps, _):
    """Lines of every slope between points on and beside the grid, under an oversized blockmap."""
    choose = random.Random(2)
    first = len(lumps["VERTEXES"]) // 4
    places = [-4096 + 64 * n + more for n in range(14) for more in (0, 0, 0, 1)]
    points = [(-4096, -4096)] + [choose.choices(places, k=2) for _ in range(200)]
    ends = [choose.choices(range(first, first + len(points)), k=2) for _ in range(1500)]
    return lumps | {
        "VERTEXES": lumps["VERTEXES"] + b"".join(struct.pack("<2h", *it) for it in points),
        "LINEDEFS": lumps["LINEDEFS"] + b"".join(struct.pack("<2H8xh", *it, -1) for it in ends),
        "BLOCKMAP": lumps["BLOCKMAP"].ljust(0x20000, b"\0"),
    }


@pytest.mark.differential
@pytest.mark.parametrize(
    "change",
    [
        *(xnod, znod, deepbsp, high_indices, bad_references),
        *(list_without_zero, no_blockmap, lines_through_corners),
    ],
)
def test_a_map_is_the_one_inside_the_running_port(local_ports, freedoom2, lumps, tmp_path, change):
    wad = as_wad(change(lumps, tmp_path))
    theirs = read_boom_data(local_ports["prboom"], Case(freedoom2, DEMO, (wad,)))
    level = load(freedoom2, wad)
    geometry = Geometry(level)
    grid = geometry.blockmap
    header = [*(it << 16 for it in grid.origin), grid.width, grid.height, grid.starts_with_zeros]
    assert [header] == theirs["blockmap"]
    assert [grid.listed(cell) for cell in range(grid.cell_count)] == theirs["cell"]
    assert [[x, y, geometry.tree.sector_at(x, y)] for x, y, _ in theirs["point"]] == theirs["point"]
    assert bool(level.moved_vertices) >= (change is bad_references)
    for number in {it for line in level.lines for it in line[:2]}:
        x, y = level.vertices[number]
        assert [*level.moved_vertices.get(number, (x << 16, y << 16))] == theirs["vertex"][number]


@pytest.mark.parametrize("option", ["-X", "-z"])
def test_gl_nodes_give_the_sectors_that_plain_nodes_do(freedoom2, lumps, tmp_path, option):
    built = zdbsp(lumps, tmp_path, "-x", option)
    assert built["SSECTORS"][1:4] == b"GLN"
    plain, gl = (Geometry(load(freedoom2, as_wad(it))) for it in (lumps, built))
    places = [((it.x << 16) + 99, (it.y << 16) + 33) for it in plain.data.things]
    assert [gl.tree.sector_at(*it) for it in places] == [plain.tree.sector_at(*it) for it in places]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"NODES": b"", "SEGS": b"", "SSECTORS": b""}, "is a nodeless map: run a node builder"),
        ({"NODES": b""}, "is a nodeless map"),
        ({"NODES": b"XNOD" + b"\xff" * 40}, "its XNOD nodes are cut short"),
        ({"NODES": b"ZNOD" + b"\xff" * 40}, "its ZNOD nodes cannot be unpacked"),
        ({"NODES": b"ZNOD" + zlib.compress(bytes(99))[:-5]}, "its ZNOD nodes are cut short"),
        ({"NODES": bytes(28)}, "its nodes form a loop"),
        ({"SSECTORS": b"XGL3" + bytes(16) + b"\1\0\0\0" * 11}, "XGL3 nodes with fractional"),
        ({"VERTEXES": bytes(8)}, "has a vertex that does not exist"),
        ({"SEGS": bytes(12)}, "segs that do not exist"),
        ({"BEHAVIOR": b""}, "is a Hexen-format map"),
    ],
)
def test_a_map_that_cannot_be_played_is_refused(freedoom2, lumps, changes, message):
    with pytest.raises(InputError, match=f"^map.wad: MAP01 .*{message}"):
        load(freedoom2, as_wad(lumps | changes))


@pytest.mark.differential
@pytest.mark.parametrize(
    ("special", "name"), [(1, b"NONE"), (242, b"NONE"), (242, b"WATERMAP"), (260, b"NONE")]
)
def test_only_a_texture_that_stops_the_port_is_lacking(
    local_ports, freedoom2, lumps, special, name
):
    sides = lumps["SIDEDEFS"]
    lumps["SIDEDEFS"] = sides[:20] + name.ljust(8, b"\0") + sides[28:]
    lumps["LINEDEFS"] = with_word(with_word(lumps["LINEDEFS"], 6, special), 10, 0)
    resources = Resources(freedoom2, [as_wad(lumps)], boom=True)
    try:
        read_boom_data(local_ports["prboom"], Case(freedoom2, DEMO, (as_wad(lumps),)))
        expected = ""
    except SetupError as error:
        expected = "texture 'NONE'" if "NONE" in str(error) else str(error)
    assert resources.lacks(resources.level("MAP01")) == expected


def test_a_flat_counts_only_between_markers(freedoom2, lumps):
    lumps["SECTORS"] = lumps["SECTORS"][:4] + b"INSIDE\0\0OUTSIDE\0" + lumps["SECTORS"][20:]
    flat = bytes(4096)
    wad = as_wad(lumps, ("OUTSIDE", flat), ("FF_START", b""), ("INSIDE", flat), ("F_END", b""))
    assert load(freedoom2, wad).sectors[0][2:4] == ("INSIDE", NO_FLAT)


def test_switches_need_their_game_and_both_textures(freedoom2, lumps):
    listed = [
        *((b"brick1", b"BRICK2", 1), (b"BRICK3", b"NONE", 1), (b"BRICK4", b"BRICK5", 3)),
        *((b"", b"", 0), (b"BRICK6", b"BRICK7", 1)),
    ]
    wad = as_wad(lumps, ("SWITCHES", b"".join(struct.pack("<9s9sh", *it) for it in listed)))
    resources = Resources(freedoom2, [wad], boom=True)
    assert resources.switch_textures(GameMode.RETAIL) == ["BRICK1", "BRICK2"]
    assert resources.switch_textures(GameMode.COMMERCIAL)[2:] == ["BRICK4", "BRICK5"]


def test_every_map_of_the_boom_corpus_loads(shared, freedoom2):
    paths = [it for it in shared.glob("corpus-boom/*/*") if it.suffix.lower() == ".wad"]
    assert paths
    for path in paths:
        wad = parse_wad(path.read_bytes(), path.name)
        resources = Resources(freedoom2, [wad], boom=True)
        for name in map_names(wad):
            assert not resources.lacks(Geometry(resources.level(name)).data)


UMAPINFO = rb"""
// A comment
MAP map01 { next = "MAP09" }
Map MAP01 {
    levelname = "A \"name\"" label = clear /* another */ episode = "M_EPI1", "One", "o"
    unknown = -1.5, word, "text", TRUE
    nextsecret = "map100" partime = 0x10 nointermission = true
    intertext = "One\x41", "Two\n" intertextsecret = clear
    bossaction = Fatso, 23, 666 bossaction = clear
    bossaction = doomimp, 11, 0 bossaction = Demon, 23, 0 bossaction = Deh_Actor_150, 23, -1
}
map MAP02 { next = "MAP03" endbunny = true bossaction = clear }
map MAP03 { endgame = false }
map MAP30 { }
"""


def test_umapinfo_gives_each_maps_last_entry(freedoom2, lumps):
    first = ("UMAPINFO", b'map MAP02 { partime = 9 } map MAP04 { endpic = "help" }')
    wad = as_wad(lumps, first, ("UMAPINFO", UMAPINFO))
    actions = BossAction(11, 11, 0), BossAction(150, 23, -1)
    assert Resources(freedoom2, [wad], boom=True).umapinfo() == {
        "MAP01": MapInfo((1, 2), (1, 100), 16, "", True, "OneA\nTwo\n", CLEARED, actions),
        "MAP02": MapInfo(ending=BUNNY, boss_actions=()),
        "MAP03": MapInfo(ending=CLEARED),
        "MAP04": MapInfo(ending="HELP"),
        "MAP30": MapInfo(ending=CAST),
    }


@pytest.mark.differential
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"map E1M1 {}", "line 1: 'E1M1' is no map"),
        (b'map MAP01 {\nnext = "MAP2" }', "line 2: 'MAP2' is no map"),
        (b"map MAP01 { bossaction = Imp, 1, 1 }", "line 1: there is no type of thing called 'Imp'"),
        (b"map MAP01 {\n\nendgame = 1 }", "line 3: expected true or false, but found '1'"),
        (b"map MAP01 { partime = 1", "line 1: expected a name, but found the end"),
    ],
)
def test_umapinfo_that_stops_the_port_is_refused(local_ports, freedoom2, lumps, text, message):
    with pytest.raises(SetupError, match=r"\d+:\d+:"):
        read_boom_data(
            local_ports["prboom"], Case(freedoom2, DEMO, (as_wad(lumps, ("UMAPINFO", text)),))
        )
    with pytest.raises(InputError, match=f"^lump: {message}"):
        parse_umapinfo(text, "lump", commercial=True)
