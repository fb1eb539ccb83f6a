"""Names as people type them, and WADs that do not belong together."""

import os
import zipfile
from dataclasses import replace

import pytest

from ticdiff.errors import InputError
from ticdiff.formats import limits
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import pack_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import case_warnings, find_iwad, load_case, load_demo, load_wad

DEMO = Demo(body=bytes([50, 0, 0, 0]) * 5)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            path.write_bytes(content.to_bytes() if isinstance(content, Demo) else content)
        return name

    return write


@pytest.fixture
def lumps(cases):
    wad = load_wad(cases / "tricks/run.wad")
    return [(lump.name, wad.read(n)) for n, lump in enumerate(wad.lumps)]


@pytest.mark.parametrize("name", ["Demos/RUN.LMP", "demos/run.lmp", "DEMOS/run"])
def test_a_name_may_have_any_letter_case_and_lack_its_suffix(write, name):
    write("Demos/RUN.LMP", DEMO)
    assert load_demo(name) == DEMO


@pytest.mark.parametrize("name", ["a.zip", "a.zip/uv/RUN.LMP", "A.ZIP/run.lmp"])
def test_a_demo_is_found_in_its_zip(write, name):
    write("a.zip", {"uv/RUN.LMP": DEMO.to_bytes(), "RUN.TXT": "", "__MACOSX/._RUN.LMP": ""})
    assert load_demo(name) == DEMO


@pytest.mark.parametrize(
    ("members", "name", "cause"),
    [
        ({"a.lmp": "", "b.lmp": ""}, "a.zip", r"2 demos \(a.lmp, b.lmp\): name one"),
        ({"a.txt": ""}, "a.zip", "holds no .lmp file"),
        ({"a.lmp": ""}, "a.zip/b.lmp", "holds no b.lmp, but a.lmp"),
    ],
)
def test_a_zip_without_one_clear_demo_is_refused(write, members, name, cause):
    write("a.zip", members)
    with pytest.raises(InputError, match=cause):
        load_demo(name)


def test_a_truncated_zip_is_named(write, tmp_path):
    write("a.zip", {"a.lmp": DEMO.to_bytes()})
    os.truncate(tmp_path / "a.zip", 60)
    with pytest.raises(InputError, match=r"a\.zip: the zip is damaged or truncated"):
        load_demo("a.zip")


def test_a_zip_that_expands_past_the_limit_is_refused(write):
    write("a.zip", {"a.lmp": bytes(limits.DEMO_BYTES + 1)})
    with pytest.raises(InputError, match=r"expands to .* the limit for a demo is 64 MiB"):
        load_demo("a.zip")


def test_a_file_past_the_limit_is_refused(write, tmp_path):
    os.truncate(tmp_path / write("a.wad", b"PWAD"), limits.WAD_BYTES + 1)
    with pytest.raises(InputError, match="the limit for a WAD is 256 MiB"):
        load_wad("a.wad")


@pytest.mark.parametrize("variable", ["DOOMWADDIR", "DOOMWADPATH"])
def test_a_bare_iwad_name_is_looked_up_as_ports_do(write, tmp_path, monkeypatch, variable):
    write("wads/TNT.WAD", tiny_iwad().data)
    others = f"nowhere{os.pathsep}" if variable == "DOOMWADPATH" else ""
    monkeypatch.setenv(variable, f"{others}{tmp_path / 'wads'}")
    case = load_case(write("a.lmp", DEMO), "tnt.wad")
    assert (case.iwad.data, case.game_version) == (tiny_iwad().data, "final")


def test_a_demo_lump_comes_from_the_last_wad_that_has_it(write):
    files = [
        write(f"{n}.wad", pack_wad([("DEMO1", replace(DEMO, skill=n).to_bytes())])) for n in (3, 4)
    ]
    case = load_case("demo1", tiny_iwad(), files)
    assert (case.name, case.demo.skill) == ("4.wad/DEMO1", 4)


def test_the_default_iwad_is_the_freedoom_that_fits(write, lumps, freedoom1):
    episodic = write("e.wad", pack_wad([("E1M1", b""), *lumps[1:]]))
    assert load_case(write("a.lmp", DEMO)).iwad.name == "freedoom2.wad"
    assert load_case("a.lmp", files=[episodic]).iwad.name == "freedoom1.wad"
    assert load_case(write("b.lmp", replace(DEMO, episode=3))).iwad.name == "freedoom1.wad"


@pytest.mark.parametrize(
    ("changes", "commercial", "cause"),
    [
        ({"version": 106}, True, r"Doom 1.666 demo \(version 106\)"),
        ({"version": 110}, True, "TASDoom"),
        ({"body": b""}, True, "has no tics"),
        ({"console_player": 2}, True, "player 2, is absent"),
        ({"map": 40}, True, "plays MAP40, which is not in tiny2.wad"),
        ({"episode": 2, "map": 3}, True, "tiny2.wad: wrong IWAD: .* plays E2M3"),
        ({"map": 12}, False, "tiny1.wad: wrong IWAD: .* plays MAP12"),
    ],
)
def test_a_demo_that_cannot_be_played_is_refused_by_name(write, changes, commercial, cause):
    with pytest.raises(InputError, match=cause):
        load_case(write("a.lmp", replace(DEMO, **changes)), tiny_iwad(commercial))


def test_a_pwad_for_another_game_means_the_wrong_iwad(write, lumps):
    files = [write("a.wad", pack_wad(lumps))]
    with pytest.raises(InputError, match=r"wrong IWAD: its maps are ExMy, but a\.wad holds MAP01"):
        load_case(write("a.lmp", DEMO), tiny_iwad(commercial=False), files)


def test_a_flat_that_no_wad_has_means_the_wrong_iwad(write, lumps, freedoom2):
    changed = [(n, d[:4] + b"UNHEARD\0" + d[12:] if n == "SECTORS" else d) for n, d in lumps]
    with pytest.raises(InputError, match=r"flat 'UNHEARD'.* is the wrong IWAD"):
        load_case(write("a.lmp", DEMO), freedoom2, [write("a.wad", pack_wad(changed))])


def test_a_map_without_nodes_is_named(write, lumps, freedoom2):
    bare = [(n, b"" if n in ("NODES", "SEGS", "SSECTORS") else d) for n, d in lumps]
    with pytest.raises(InputError, match=r"a\.wad: MAP01 is a nodeless map"):
        load_case(write("a.lmp", DEMO), freedoom2, [write("a.wad", pack_wad(bare))])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pack_wad([("MAP01", b"")]), "a PWAD, not an IWAD"),
        (pack_wad([("E1M1", b""), ("M_HTIC", b"")], b"IWAD"), "Heretic"),
        (pack_wad([("PLAYPAL", b"")], b"IWAD"), "neither MAP01 nor E1M1"),
    ],
)
def test_what_is_no_doom_iwad_is_named(write, data, cause):
    with pytest.raises(InputError, match=cause):
        find_iwad(write("a.wad", data))


def test_signs_of_the_wrong_wads_are_warned_of(write, lumps, freedoom2):
    footer = pack_wad([("CMDLINE", rb'-iwad "freedoom2.wad" -file "C:\wads\My Maps.wad" A.WAD')])
    demo = write("a.lmp", replace(DEMO, map=2, trailer=b"\x80" + footer))
    files = [write("a.wad", pack_wad([*lumps, ("DEHACKED", b""), ("UMAPINFO", b"")]))]
    default, other_map, absent, patch, extension = case_warnings(
        load_case(demo, freedoom2, files), default_iwad=True
    )
    assert "default IWAD, freedoom2.wad" in default
    assert "MAP02, which comes from the IWAD" in other_map
    assert absent.endswith("not loaded: My Maps.wad")
    assert "--dehlump" in patch
    assert "UMAPINFO" in extension


def test_a_demo_inside_the_default_iwad_needs_no_warning(freedoom2):
    assert case_warnings(load_case("DEMO1"), default_iwad=True) == []
