"""Names as people type them, and WADs that do not belong together."""

import os
import re
from dataclasses import replace

import pytest

from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats import level, limits
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import pack_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import case_warnings, find_iwad, load_case, load_wad
from ticdiff.loading.demos import read_demo

DEMO = Demo(body=bytes([50, 0, 0, 0]) * 5)


@pytest.mark.parametrize("name", ["Demos/RUN.LMP", "demos/run.lmp", "DEMOS/run"])
def test_a_name_may_have_any_letter_case_and_lack_its_suffix(write, name):
    write("Demos/RUN.LMP", DEMO)
    assert read_demo(name).demo == DEMO


@pytest.mark.parametrize("name", ["a.zip", "a.zip/uv/RUN.LMP", "A.ZIP/run.lmp"])
def test_a_demo_is_found_in_its_zip(write, name):
    write("a.zip", {"uv/RUN.LMP": DEMO.to_bytes(), "RUN.TXT": "", "__MACOSX/._RUN.LMP": ""})
    assert read_demo(name).demo == DEMO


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
        read_demo(name)


def test_a_truncated_zip_is_named(write, tmp_path):
    write("a.zip", {"a.lmp": DEMO.to_bytes()})
    os.truncate(tmp_path / "a.zip", 60)
    with pytest.raises(InputError, match=r"a\.zip: the zip is damaged or truncated"):
        read_demo("a.zip")


def test_a_zip_that_expands_past_the_limit_is_refused(write):
    write("a.zip", {"a.lmp": bytes(limits.DEMO_BYTES + 1)})
    with pytest.raises(InputError, match=r"expands to .* the limit for a demo is 64 MiB"):
        read_demo("a.zip")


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
    assert load_case(write("c.lmp", replace(DEMO, episode=3, map=21))).iwad.name == "freedoom2.wad"


@pytest.mark.parametrize(
    ("changes", "commercial", "cause"),
    [
        ({"version": 106}, True, r"Doom 1.666 demo \(version 106\)"),
        ({"version": 110}, True, "TASDoom"),
        ({"body": b""}, True, "has no tics"),
        ({"console_player": 2}, True, "player 2, is absent"),
        ({"map": 40}, True, "plays MAP40, which is not in tiny2.wad"),
    ],
)
def test_a_demo_that_cannot_be_played_is_refused_by_name(write, changes, commercial, cause):
    with pytest.raises(InputError, match=cause):
        load_case(write("a.lmp", replace(DEMO, **changes)), tiny_iwad(commercial))


@pytest.mark.parametrize(
    ("changes", "commercial", "version", "warning"),
    [
        ({"episode": 2, "map": 3}, True, None, "wrong IWAD: .* names E2M3; MAP03 is played"),
        ({"map": 12}, False, None, "wrong IWAD: .* names MAP12; E1M9 is played"),
        ({"episode": 4}, False, "1.9", "E4M1, which is not in game version 1.9, so E3M1 is"),
        ({"episode": 3, "map": 21}, True, None, "^$"),
    ],
)
def test_numbers_of_another_game_play_as_in_chocolate_doom(
    write, engine, chocolate, changes, commercial, version, warning
):
    demo = write("a.lmp", replace(DEMO, **changes))
    case = load_case(demo, tiny_iwad(commercial), game_version=version)
    assert re.search(warning, "".join(case_warnings(case, default_iwad=False)))
    assert judge(case, engine, [chocolate]).verdict == "agree"


def test_a_pwad_for_another_game_is_a_sign_of_the_wrong_iwad(write, lumps):
    files = [write("a.wad", pack_wad(lumps))]
    case = load_case(write("a.lmp", DEMO), tiny_iwad(commercial=False), files)
    warning = case_warnings(case, default_iwad=False)[0]
    assert "wrong IWAD: its maps are ExMy, but a.wad holds MAP01" in warning


def test_a_lump_outside_its_wad_matters_only_if_it_is_read(
    write, lumps, freedoom2, engine, chocolate
):
    def with_huge_last_lump(lumps):
        data = pack_wad(lumps)
        return [write("a.wad", data[:-12] + (1 << 20).to_bytes(4, "little") + data[-8:])]

    demo = write("a.lmp", DEMO)
    case = load_case(demo, freedoom2, with_huge_last_lump([*lumps, ("NOTES", b"x")]))
    assert "'NOTES' lies outside" in case_warnings(case, default_iwad=False)[0]
    assert judge(case, engine, [chocolate]).verdict == "agree"
    with pytest.raises(InputError, match=r"a\.wad: the WAD is truncated: lump 'BLOCKMAP'"):
        load_case(demo, freedoom2, with_huge_last_lump(lumps))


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
        (pack_wad([("E1M1", b""), ("W94_1", b""), ("POSSH0M0", b"")]), "Chex Quest"),
        (pack_wad([("MAP01", b""), ("HACX-R", b"")], b"IWAD"), "Hacx"),
        (pack_wad([("PLAYPAL", b"")], b"IWAD"), "neither MAP01 nor E1M1"),
    ],
)
def test_what_is_no_doom_iwad_is_named(write, data, cause):
    with pytest.raises(InputError, match=cause):
        find_iwad(write("a.wad", data))


@pytest.mark.parametrize(("name", "game"), [("CHEX.WAD", "Chex Quest"), ("hacx.wad", "Hacx")])
def test_an_iwad_with_another_games_name_is_refused(write, name, game):
    write(name, tiny_iwad().data)
    for iwad in name, load_wad(name):
        with pytest.raises(InputError, match=game):
            load_case(write("a.lmp", DEMO), iwad)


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


def test_a_command_parses_its_map_once(cli, cases, monkeypatch):
    parsed = []
    monkeypatch.setattr(level, "first_fault", lambda records: parsed.append(records) or "")
    level._unpack.cache_clear()
    files = (cases / "tricks/run.lmp", "--file", cases / "tricks/run.wad")
    assert cli("diff", *files, "--target", "swept", "--against", "python").exit_code in (0, 1)
    assert len(parsed) == 1
