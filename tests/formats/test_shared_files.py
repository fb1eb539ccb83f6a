"""Real files, one oddity each, from the folder that TICDIFF_SHARED names."""

import pytest

from ticdiff.errors import InputError
from ticdiff.formats.level import parse_level
from ticdiff.loading import load_wad
from ticdiff.loading.demos import read_demo
from ticdiff.loading.wads import map_names

READABLE_DEMOS = {
    "2753uv01.lmp": (109, 1),
    "903 (2).lmp": (109, 1),
    "AN09-059.LMP": (106, 1),
    "bt01-005.lmp": (109, 1),
    "c3s8dumb.lmp": (109, 3),
    "c4s7b001.lmp": (109, 4),
    "cm03d052.lmp": (109, 3),
    "cm30a028.lmp": (109, 2),
    "demo2_dm.lmp": (109, 2),
    "hc01t007.lmp": (109, 2),
    "hr13-123.lmp": (111, 1),
    "m1-fast.lmp": (109, 1),
    "pa08-020.lmp": (109, 1),
    "pl07-158.lmp": (109, 1),
    "sc07b001.lmp": (109, 2),
    "sl29x135.lmp": (110, 1),
    "keen.lmp": (202, 1),
    "va03-015.lmp": (203, 1),
    "av09o029.lmp": (214, 1),
    "mbf21.lmp": (221, 1),
}
READABLE_MAPS = ("lineeffect.WAD", "map18.wad", "mikoveyor.WAD", "projectilecompat.WAD")
REFUSED = {
    "doom12.lmp": "Doom 1.2",
    "h1m1-044.lmp": "Heretic",
    "hc_g_dai37.lmp": "Eternity",
    "pl09-530.lmp": "empty",
    "basic.wad": "UDMF",
    "playermovement.WAD": "Hexen",
    "xnod.wad": "extended nodes",
    "znod.wad": "extended nodes",
}


def read(path):
    if path.suffix.lower() == ".lmp":
        return read_demo(path).demo
    wad = load_wad(path)
    return parse_level(wad, map_names(wad)[0])


def test_no_file_is_left_out(shared):
    names = {path.name for path in (shared / "formats").iterdir()}
    assert names == {*READABLE_DEMOS, *READABLE_MAPS, *REFUSED, "README.md"}


@pytest.mark.parametrize("name", READABLE_DEMOS)
def test_a_demo_survives_convert_and_back(name, shared, cli, tmp_path):
    original, text, again = shared / "formats" / name, tmp_path / "a.txt", tmp_path / "a.lmp"
    result = cli("convert", original, text, "--json").json
    assert (result["version"], result["players"]) == READABLE_DEMOS[name]
    assert cli("convert", text, again).exit_code == 0
    assert again.read_bytes() == original.read_bytes()
    assert max(abs(ticcmd.forward) for ticcmd in read(original).ticcmds()) in (0, 25, 50)


@pytest.mark.parametrize("name", READABLE_MAPS)
def test_a_vanilla_map_is_read_whatever_lumps_come_with_it(name, shared):
    assert any(thing.type == 1 for thing in read(shared / "formats" / name).things)


@pytest.mark.parametrize("name", REFUSED)
def test_any_other_file_is_refused_by_name(name, shared):
    with pytest.raises(InputError, match=f"{name}: .*{REFUSED[name]}"):
        read(shared / "formats" / name)
