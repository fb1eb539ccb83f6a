"""Each pinned port's layout, checked field by field against the engine."""

import runpy
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from ticdiff.case import cut_case
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.trace import (
    BOOM_COLUMNS,
    BOOM_THING_COLUMNS,
    COLUMNS,
    SECTOR_COLUMNS,
    THING_COLUMNS,
    Ending,
)
from ticdiff.loading import load_case
from ticdiff.targets.ports.debug_info import Binary
from ticdiff.targets.ports.layout_entries import PLAYER_NEEDS, SECTOR_NEEDS, THING_NEEDS

TOOL = Path(__file__).parents[3] / "benchmarks" / "port_layout.py"
TABLES = {"rows": PLAYER_NEEDS, "things": THING_NEEDS, "sectors": SECTOR_NEEDS}
LATER_COLUMNS = {*BOOM_COLUMNS, *BOOM_THING_COLUMNS} - {*COLUMNS, *THING_COLUMNS}

IDLE, FIRE, USE = Ticcmd(), Ticcmd(buttons=1), Ticcmd(buttons=2)
BLUE_KEY, BACKPACK, SHOTGUN, ARMOR, SUIT, BONUS = 5, 8, 2001, 2018, 2025, 2014
BARREL, IMP = 2035, 3001
SECRET = 9
MT_PUFF, MF_SHOOTABLE = 37, 4
PLACE = ("x", "y", "z", "floor_z", "ceiling_z")
DRAWING_FLAGS = {"crispy": 0xC0000000, "woof": 0x80000000}
KEEP_VANILLAS_CAMERA = ("chocolate", "chocolate@3.1")


@pytest.fixture(scope="module")
def layout_cases(room, freedoom1):
    """By whether a player falls in them."""
    pickups = [(400, 64, kind) for kind in (BACKPACK, SHOTGUN, ARMOR, SUIT, BONUS)]
    barrels = [(330, 20, BARREL), (330, 64, BARREL), (330, 108, BARREL), (400, 115, BARREL)]
    walk = [(1, Ticcmd(turn=-0x8000)), (8, Ticcmd(forward=50)), (50, IDLE), (90, FIRE)]
    things = [(480, 64, BLUE_KEY), *pickups, *barrels, (64, 400, IMP)]
    return {
        False: [
            room(walk, things, special=SECRET, in_game=(1, 1, 0, 0)),
            room([(2, IDLE), (2, USE)] * 15, maps=("MAP01", "MAP02")),
        ],
        True: [cut_case(load_case("DEMO2", freedoom1), 2400)],
    }


def tables(target, case):
    trace = target.play(case, detail=range(min(case.demo.tics + 1, 400)))
    assert (trace.ending, trace.tics) == (Ending.FINISHED, case.demo.tics)
    return {kind: getattr(trace, kind).frame() for kind in TABLES}


@pytest.fixture(scope="module")
def expected(layout_cases, engine):
    return [(it, falls, tables(engine, it)) for falls, all_ in layout_cases.items() for it in all_]


def without_real_differences(name, falls, rows, things, sectors):
    """What a port really does otherwise, and no more."""
    if falls and name not in KEEP_VANILLAS_CAMERA:
        rows = rows.assign(view_z=0)
    if name in DRAWING_FLAGS:
        rows = rows.assign(things_v1=0)
        things = things.assign(flags=things["flags"] & 0xFFFFFFFF & ~DRAWING_FLAGS[name])
    if name == "crispy":  # The health of what cannot be hurt says which way round it is drawn.
        rows = rows.assign(health=rows.health.clip(lower=0))
        things = things.assign(health=things.health.where(things["flags"] & MF_SHOOTABLE != 0, 0))
        # It moves a puff to where the shot met the floor or the ceiling.
        things = things.assign(**{it: things[it].where(things.type != MT_PUFF, 0) for it in PLACE})
    return rows, things, sectors


def test_the_cases_vary_every_field_of_a_layout(expected):
    """Or a wrong offset could pass, by landing on another constant."""
    for kind, all_needs in TABLES.items():
        whole = pd.concat(found[kind] for _, _, found in expected)
        # tests/engine/test_boom.py does this for the columns from Boom on.
        needs = {it: all_needs[it] for it in all_needs if it not in LATER_COLUMNS}
        varying = {entry for it in needs if whole[it].nunique() > 1 for entry in needs[it]}
        assert {entry for entries in needs.values() for entry in entries} - varying == set()


def test_every_field_is_the_engines(any_port, expected):
    lacking = {"view_z"} if any_port.name == "prboom" else set()
    for case, falls, ours in expected:
        theirs = tables(any_port, case)
        assert set(COLUMNS) - set(theirs["rows"]) == lacking
        assert (*theirs["things"], *theirs["sectors"]) == (*THING_COLUMNS, *SECTOR_COLUMNS)
        pairs = (without_real_differences(any_port.name, falls, **it) for it in (theirs, ours))
        for found, wanted in zip(*pairs, strict=True):
            pd.testing.assert_frame_equal(found, wanted[found.columns])


PROGRAM = """
#include <stdio.h>
%s
int tics, map = 3;
__attribute__((noinline)) void play(int n) { while (n--) tics = tics * 31 + map + puts("tic"); }
int main(int count, char **words) { play(count); return printf("%%d %%d", tics, map * count); }
"""


def test_the_tool_finds_what_has_moved_in_a_stripped_program(tmp_path):
    symbols = {}
    for name, more in ("build", ""), ("moved", "int more[99] = {1}; int f(void) { return 1; }"):
        (tmp_path / f"{name}.c").write_text(PROGRAM % more)
        subprocess.run(["cc", "-g", "-O1", "-o", name, f"{name}.c"], cwd=tmp_path, check=True)
        with (tmp_path / name).open("rb") as file:
            symbols[name] = Binary(file).symbols
    subprocess.run(["strip", tmp_path / "moved"], check=True)

    tool = runpy.run_path(str(TOOL))
    match = tool["match_code"](tmp_path / "build", tmp_path / "moved")
    known = sorted(it for it in symbols["build"].values() if it.size)
    for name in "tics", "map", "play":
        before, after = (symbols[it][name].address for it in ("build", "moved"))
        assert before != after == tool["locate"](name, before, known, match)
