"""`build:PATH`, on Chocolate Doom built from Debian's source package."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from ticdiff.case import Case
from ticdiff.compare import Verdict, judge
from ticdiff.errors import InputError
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.trace import COLUMNS, SECTOR_COLUMNS
from ticdiff.targets.ports.runners.cache import cached_folder
from ticdiff.targets.ports.user_build import open_build
from ticdiff.targets.registry import open_target

RECIPE = Path(__file__).parents[3] / "benchmarks" / "chocolate_source.py"


@pytest.fixture(scope="session")
def program():
    """Built once for each cache, without optimisation, which is the quickest."""
    recipe = runpy.run_path(str(RECIPE))

    def build(folder):
        source = recipe["fetch"](folder)
        shutil.copy(recipe["build"](source, ["-O0"]), folder / "chocolate doom")
        shutil.rmtree(source)

    return cached_folder("tests-chocolate-build", build) / "chocolate doom"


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

    demo = Case(freedoom2, parse_demo(freedoom2.read(freedoom2.index["DEMO1"]), "DEMO1"))
    for case in demo, load("tricks/void-glide"), load("ports/plats_31"):
        assert_same(*(target.play(case, detail=range(3)) for target in (build, chocolate)))


def test_a_changed_build_is_a_mismatch(build, program, local_ports, load, tmp_path):
    """The change is to the friction, 0xe800, in the machine code."""
    code, friction = program.read_bytes(), b"\xbe\x00\xe8\x00\x00"
    assert friction in code
    changed = tmp_path / "changed"
    changed.write_bytes(code.replace(friction, b"\xbe\x01\xe8\x00\x00"))
    changed.chmod(0o755)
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


@pytest.mark.parametrize(
    ("names", "lost"),
    [
        ((b"totalitems", b"firstflat"), {"total_items", "flats_v1", "flat"}),
        ((b"totalkills", b"totalsecret"), {"total_kills", "total_secrets"}),
        ((b"floorpic", b"lumpinfo_t", b"viewz"), {"view_z", "flats_v1", "flat"}),
    ],
)
def test_a_build_goes_without_the_columns_whose_names_it_lacks(
    program, local_ports, freedoom2, assert_same, tmp_path, names, lost
):
    case = Case(freedoom2, parse_demo(freedoom2.read(freedoom2.index["DEMO1"]), "DEMO1"))
    with open_build(f"build:{renamed(program, tmp_path, *names)}") as target:
        trace = target.play(case, detail=range(2))
    assert {*COLUMNS, *SECTOR_COLUMNS} - {*trace.rows.columns, *trace.sectors.columns} == lost
    assert_same(trace, local_ports["chocolate"].play(case, detail=range(2)))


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
