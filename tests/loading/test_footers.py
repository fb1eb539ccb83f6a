"""A demo's footer says which game was played."""

from dataclasses import replace

import pytest
from fresh_port import FreshPortTarget

from ticdiff.campaign.packed_case import PackedCase
from ticdiff.case import cut_case
from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.demo_footer import parse_footer
from ticdiff.formats.demo_text import format_demo_text, parse_demo_text
from ticdiff.formats.wad import pack_wad
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import case_warnings, load_case
from ticdiff.loading.demos import read_demo
from ticdiff.loading.wad_refs import WadCache
from ticdiff.report.downloads import case_files

DEMO = Demo(body=bytes([50, 0, 0, 0]) * 5)
PATCH = b"Patch File for DeHackEd v3.0\n\nMisc 0\nInitial Health = 5\n"


def footer(line):
    return b"\x80" + pack_wad([("PORTNAME", b"a port 1.0"), ("CMDLINE", line.encode())])


@pytest.fixture
def loaded(write):
    def loaded(line, commercial=True, demo=DEMO, **options):
        name = write("demos/a.lmp", replace(demo, trailer=footer(line)))
        return load_case(name, tiny_iwad(commercial), **options)

    return loaded


LINE = '-iwad "doom2.wad" -file "My Maps.wad" b -emulate 2.4.7-spechit -5 -solo-net'


@pytest.mark.parametrize(
    "trailer",
    [footer(LINE), footer(LINE)[:-5], b"\0\x80Woof 10.3.0\n%s\n" % LINE.encode()],
    ids=["wad", "cut short", "plain"],
)
def test_each_form_of_footer_gives_its_options(trailer):
    assert parse_footer(trailer) == {
        "-iwad": ["doom2.wad"],
        "-file": ["My Maps.wad", "b"],
        "-emulate": ["2.4.7"],
        "-spechit": ["-5"],
        "-solo-net": [],
    }


def test_real_footers_are_read(shared):
    woof = parse_footer(read_demo(shared / "formats/sc07b001.lmp").demo.trailer)
    prboom = parse_footer(read_demo(shared / "formats/hr13-123.lmp").demo.trailer)
    assert (woof["-gameversion"], prboom["-file"]) == (["1.9"], ["HRMUS.wad", "HR.wad"])


@pytest.mark.parametrize(
    ("line", "flag", "version"),
    [
        ("-complevel 3", None, "ultimate"),
        ("-complevel 4", None, "final"),
        ("-complevel vanilla", None, "1.9"),
        ("-complevel vanilla -gameversion final2", None, "final2"),
        ("-complevel 4", "1.9", "1.9"),
        ("-complevel 9", "final", "final"),
    ],
)
def test_the_game_version_is_the_flags_or_else_the_footers(loaded, line, flag, version):
    assert loaded(line, game_version=flag).game_version == version


@pytest.mark.parametrize(
    "option",
    [
        *("-complevel 1", "-complevel 9", "-gameversion chex", "-coop_spawns", "-emulate 2.2.6"),
        *("-set overrun_spechit_emulate=0", "-spechit here", "-pistolstart", "-deh lost.deh"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(loaded, option):
    with pytest.raises(InputError, match=rf"a\.lmp: .*footer.* {option}"):
        loaded(f'-iwad "tiny2.wad" {option} ')


def test_a_fourth_episode_under_the_rules_of_doom_1_9_is_refused(loaded):
    with pytest.raises(InputError, match=r"-complevel 2, .* no episode 4"):
        loaded("-complevel 2", commercial=False, demo=replace(DEMO, episode=4))


@pytest.mark.parametrize(
    "line",
    [
        *("-solo-net -coop_spawns", "-emulate 2.5.1.4", "-set overrun_spechit_emulate=1"),
        *("-spechits_overflow", "-iwad TINY2"),
    ],
)
def test_what_changes_nothing_is_played_without_a_word(loaded, line):
    assert case_warnings(loaded(line), default_iwad=False) == []


def test_an_unknown_option_is_warned_of(loaded):
    assert case_warnings(loaded("-jetpack"), default_iwad=False)[0].endswith("ignores: -jetpack")


def test_the_footers_iwad_chooses_the_default(write, freedoom1):
    def on(iwad):
        return load_case(write("a.lmp", replace(DEMO, trailer=footer(f"-iwad {iwad}"))))

    assert on("DOOM.WAD").iwad == freedoom1
    with pytest.raises(InputError, match="a demo of Chex Quest"):
        on("chex.wad")


@pytest.mark.parametrize("place", ["demos/FIX.DEH", "fix.deh", "wads/fix.deh", "maps/fix.deh"])
def test_the_footers_patch_is_used_if_it_is_at_hand(loaded, write, monkeypatch, place):
    monkeypatch.setenv("DOOMWADDIR", "wads")
    write(place, PATCH)
    assert loaded(r'-deh "C:\x\fix.deh"', files=[write("maps/a.wad", pack_wad([]))]).deh == PATCH


def test_the_footers_patch_is_found_in_the_zip_of_the_demo_or_of_a_pwad(write):
    demo = replace(DEMO, trailer=footer("-deh fix")).to_bytes()
    write("a.zip", {"a.lmp": demo, "a.wad": pack_wad([]), "FIX.DEH": PATCH})
    assert load_case("a.zip", tiny_iwad()).deh == PATCH
    assert load_case(write("b.lmp", demo), tiny_iwad(), ["a.zip"]).deh == PATCH


def test_a_given_patch_outranks_the_footers(loaded, write):
    case = loaded("-deh lost.deh", deh=write("mine.deh", PATCH))
    assert case.deh == PATCH
    assert case_warnings(case, default_iwad=False)[0].endswith("--deh replaces: lost.deh")


def test_the_settings_outlast_cutting_storing_and_the_text_form(loaded):
    case = cut_case(loaded("-solo-net -spechit -2064029464"), 2)
    text = "\n".join(format_demo_text(case.demo)).encode()
    copies = [
        case.demo,
        PackedCase.of(case).unpack(WadCache()).demo,
        parse_demo_text(text, "x"),
        parse_demo(case.demo.to_bytes(), "x"),
        parse_demo(case_files(case)[0].download.data, "x"),
    ]
    assert {(it.tics, it.solo_net, it.spechit_base) for it in copies} == {(2, True, 0x84F968E8)}


@pytest.mark.parametrize("setting", [{"solo_net": True}, {"spechit_base": 0x7F000000}])
def test_both_ports_play_a_setting_forked_and_fresh(setting, load, engine, ports, lumps, write):
    plain = load("footers/spechit")
    if "solo_net" in setting:
        multiplayer_barrel = bytes([0, 0, 0, 0, 0, 0, 0xF3, 7, 0x17, 0])
        more = [(name, data + multiplayer_barrel * (name == "THINGS")) for name, data in lumps]
        plain = load_case(write("a.lmp", DEMO), plain.iwad, [write("a.wad", pack_wad(more))])
    changed = replace(plain, demo=replace(plain.demo, **setting))
    for forked in ports:
        before, after, again = (forked.play(it).rows.rows() for it in (plain, changed, plain))
        assert before.tolist() == again.tolist() != after.tolist()
        with FreshPortTarget(forked.port, forked.runner) as fresh:
            assert fresh.play(changed).rows.rows().tolist() == after.tolist()
    assert judge(changed, engine, ports).verdict == "agree"
