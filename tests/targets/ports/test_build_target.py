"""`build:PATH`, on Chocolate Doom and Crispy Doom built from Debian's source packages."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from targets.ports.builds import built, plain_chocolate
from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.case import Case
from ticdiff.compare import Verdict, judge
from ticdiff.errors import InputError, SetupError
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.masks import digest_masks, parse_masks
from ticdiff.formats.trace import COLUMNS, SECTOR_COLUMNS, THING_COLUMNS
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading import load_case
from ticdiff.targets.ports.user_build import open_build
from ticdiff.targets.python import EngineTarget
from ticdiff.targets.registry import open_target


@pytest.fixture(scope="session")
def program():
    return plain_chocolate()


@pytest.fixture(scope="session")
def crispy_program():
    # Without the mixer one file lacks this header, which is an error from GCC 14 on.
    return built("crispy", "doom", "-include SDL2/SDL_audio.h")


@pytest.fixture(scope="session")
def build(program):
    with open_target(f"build:{program}") as target:
        yield target


def compile_c(folder, source, *flags):
    (folder / "main.c").write_text(source)
    subprocess.run(["cc", "-g", *flags, "-o", "program", "main.c"], cwd=folder, check=True)
    return folder / "program"


def test_a_build_from_source_is_chocolate_doom(build, local_ports, freedoom2, load, assert_same):
    chocolate = local_ports["chocolate"]
    # The compiler's account of the structures confirms what was read from the stripped binary.
    fields, pinned = ({**t.port.layout, "symbols": None} for t in (build, chocolate))
    assert fields == pinned
    assert (build.port.project, build.port.release) == ("chocolate-doom", "3.0.0")

    demo = Case(freedoom2, parse_demo(freedoom2.read(freedoom2.index["DEMO1"]), "DEMO1"))
    for case in demo, load("tricks/void-glide"), load("deviations/plats_31"):
        assert_same(*(target.play(case, detail=range(3)) for target in (build, chocolate)))


def test_a_build_from_source_is_crispy_doom(crispy_program, freedoom2, load, assert_same):
    with open_target(f"build:{crispy_program}") as build, open_target("crispy", "local") as crispy:
        ours, pinned = build.port, crispy.port
        assert (ours.project, ours.release) == (pinned.project, pinned.release)
        assert {**ours.layout, "symbols": None} == {**pinned.layout, "symbols": None}
        tiny = replace(load("tricks/run"), iwad=tiny_iwad())
        for case in load_case("DEMO1", freedoom2), tiny:
            traces = [target.play(case, detail=range(3)) for target in (build, crispy)]
            assert traces[0].tics == case.demo.tics
            assert_same(*traces)


def with_other_friction(program, folder):
    """The change is to the number 0xe800 in the machine code."""
    code, friction = program.read_bytes(), b"\xbe\x00\xe8\x00\x00"
    assert friction in code
    changed = folder / "changed"
    changed.write_bytes(code.replace(friction, b"\xbe\x01\xe8\x00\x00"))
    changed.chmod(0o755)
    return changed


def test_build_against_build_gives_a_finding_that_replays(crispy_program, cli, tmp_path):
    changed = with_other_friction(crispy_program, tmp_path)
    pair = "--target", f"build:{changed}", "--against", f"build:{crispy_program}"
    limits = "--cases", 20, "--stop-after", 1, "--shrink-time", 1, "--jobs", 1
    found = cli("fuzz", *pair, *limits, "--out", tmp_path / "out", "--json")
    assert found.exit_code == 1, found.stderr
    folder = Path(found.json["findings"][0]["path"])
    assert "freedoom" in (folder / "finding.json").read_text()
    assert cli("diff", folder, *pair, "--json").json["verdict"] == "mismatch"


def test_builds_with_no_freedoom_at_hand_take_the_tiny_iwads(program, monkeypatch, tmp_path):
    def lack(*_):
        raise SetupError("no runner")

    monkeypatch.setattr("ticdiff.campaign.planning.find_iwad", lack)
    notes, name = [], f"build:{program}"
    plan, _ = make_plan(name, [name], GameOptions(), tmp_path, note=notes.append)
    assert plan.iwads[0].name == "tiny2.wad"
    assert "tiny IWADs" in notes[0]


def test_a_changed_build_is_a_mismatch(build, program, local_ports, load, tmp_path):
    changed = with_other_friction(program, tmp_path)
    with open_build(f"build:{changed}") as target:
        finding = judge(load("tricks/run"), target, list(local_ports.values()))
    assert (finding.verdict, finding.first.tic, finding.first.field) == (
        Verdict.MISMATCH,
        1,
        "momx",
    )


def renamed(program, folder, *names):
    """A copy in which these symbols, types or fields are called something else."""
    code = program.read_bytes()
    for name in names:
        assert name + b"\0" in code
        code = code.replace(name + b"\0", name[:-1] + b"X\0")
    copy = folder / "renamed"
    copy.write_bytes(code)
    copy.chmod(0o755)
    return copy


def lost_columns(trace):
    lost = set(COLUMNS) - set(trace.rows.columns)
    listed = ("thing", trace.things, THING_COLUMNS), ("sector", trace.sectors, SECTOR_COLUMNS)
    for kind, table, whole in listed:
        names = ["*"] if table is None else set(whole) - set(table.columns)
        lost |= {f"{kind}.{name}" for name in names}
    return lost


FLATS = {"flats_v1", "sector.flat"}


@pytest.mark.parametrize(
    ("names", "lost"),
    [
        ((b"totalitems", b"firstflat", b"prndindex"), {"total_items", "rng", *FLATS}),
        ((b"floorpic", b"viewz", b"armortype"), {"view_z", "armor_type", *FLATS}),
        ((b"movecount", b"momz"), {"momz", "things_v1", "thing.move_count", "thing.momz"}),
        (
            (b"thinkercap", b"numsectors"),
            {"things_v1", "sectors_v1", "flats_v1", "thing.*", "sector.*"},
        ),
        ((b"W_AddFile",), set()),
    ],
)
def test_a_renamed_name_costs_its_columns_and_a_warning(
    program, local_ports, freedoom2, assert_same, tmp_path, capsys, names, lost
):
    case = load_case("DEMO1", freedoom2)
    with open_build(f"build:{renamed(program, tmp_path, *names)}") as target:
        trace = target.play(case, detail=range(2))
    assert lost_columns(trace) == lost
    warnings = capsys.readouterr().err
    assert all(re.search(rf"warning: .* has no \S*{it.decode()}, so", warnings) for it in names)
    whole = local_ports["chocolate"].play(case, detail=range(2))
    if trace.things is None:
        whole = replace(whole, things=None, sectors=None)
    assert_same(trace, whole)


def test_a_build_that_has_inlined_its_demo_loader_still_lists_tic_0(
    program, local_ports, freedoom2, assert_same, tmp_path, capsys
):
    case = load_case("DEMO1", freedoom2)
    with open_build(f"build:{renamed(program, tmp_path, b'G_DoPlayDemo')}") as target:
        traces = [it.play(case, detail=range(2)) for it in (target, local_ports["chocolate"])]
    assert (traces[0].things.tic_at(0), capsys.readouterr().err) == (0, "")
    assert_same(*traces)


class SlowPuffs(EngineTarget):
    def playback(self, case):
        patch = b"Patch File for DeHackEd v3.0\n\nFrame 94\nDuration = 5\n"
        return super().playback(replace(case, deh=patch))


def test_a_masked_digest_compares_the_fields_that_are_left(program, local_ports, load, tmp_path):
    case = load("tricks/thingrun")
    with open_build(f"build:{renamed(program, tmp_path, b'movecount')}") as target:
        assert target.unread == ("things.move_count",)
        enough, too_few = (digest_masks(parse_masks(it)) for it in (target.unread, ["things.tics"]))
        assert "things_masked" not in target.play_masked(case, too_few).rows.columns
        assert "things_masked" in target.play_masked(case, enough).rows.columns
        finding = judge(case, target, [local_ports["chocolate"]])
        assert (finding.verdict, "things_masked" in finding.compared) == (Verdict.AGREE, True)
        finding = judge(load_case("DEMO1", case.iwad), target, [SlowPuffs()], tics=300)
    assert (finding.first.kind, finding.first.field) == ("thing", "tics")


def test_a_file_gives_the_new_names(program, local_ports, freedoom2, assert_same, tmp_path, capsys):
    (tmp_path / "ticdiff-names.toml").write_text(
        """
        version = 1
        playeringame = "playeringamX"
        sector_t = "sector_X"
        "player_t.armortype" = "armortypX"
        mobj_t.movecount = "movecounX"
        """
    )
    (tmp_path / "build").mkdir()
    names = b"playeringame", b"sector_t", b"armortype", b"movecount"
    case = load_case("DEMO1", freedoom2)
    with open_build(f"build:{renamed(program, tmp_path / 'build', *names)}") as target:
        trace = target.play(case, detail=range(2))
    assert (lost_columns(trace), capsys.readouterr().err) == (set(), "")
    assert_same(trace, local_ports["chocolate"].play(case, detail=range(2)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("leveltime =", "not TOML"),
        ("version = 2", "its version is 2"),
        ('mobj_t.speed = "pace"', "mobj_t.speed is no name that ticdiff reads"),
        ("leveltime = 3", "the value of leveltime must be its new name"),
        ('mobj_t.x = "place.x"', "mobj_t.x is renamed to place.x, but .* has no such name"),
    ],
)
def test_a_bad_file_of_names_is_one_message(program, tmp_path, text, cause):
    (tmp_path / "ticdiff-names.toml").write_text(text)
    with pytest.raises(InputError, match=f"ticdiff-names.toml: {cause}"):
        open_build(f"build:{renamed(program, tmp_path)}")


def test_a_build_that_lacks_a_name_that_every_trace_needs_is_refused(program, tmp_path):
    with pytest.raises(InputError, match="it has no playeringame, which every"):
        open_build(f"build:{renamed(program, tmp_path, b'playeringame')}")


@pytest.mark.parametrize("option", ["--strip-all", "--strip-debug"])
def test_a_stripped_build_is_told_how_to_rebuild(program, tmp_path, option):
    subprocess.run(["strip", option, "-o", tmp_path / "stripped", program], check=True)
    with pytest.raises(InputError, match=r"stripped: it has no debug information.*RelWithDebInfo"):
        open_build(f"build:{tmp_path / 'stripped'}")


def test_another_program_is_pointed_to_cmd(tmp_path):
    other = compile_c(tmp_path, "int main(void) { return 0; }")
    with pytest.raises(InputError, match=r"no fork of Chocolate Doom.* or dsda-doom.*cmd:"):
        open_build(f"build:{other}")


def test_a_build_with_sdl_linked_in_is_refused(tmp_path):
    other = compile_c(tmp_path, "void W_GenerateHashTable(void) {} int main(void) { return 0; }")
    with pytest.raises(InputError, match="SDL as a shared library"):
        open_build(f"build:{other}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"#!/bin/sh\n", "not a Linux program"),
        (b"\x7fELF", "not a Linux"),
    ],
)
def test_what_is_no_program_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "doom").write_bytes(content)
    with pytest.raises(InputError, match=f"doom: {cause}"):
        open_build(f"build:{tmp_path / 'doom'}")
