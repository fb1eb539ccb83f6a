"""`stats --levelstat`, `--analysis` and `levels`, against what the ports write themselves."""

import contextlib
import hashlib
from dataclasses import replace

import pytest

from engine.halls import FIRE, IDLE, ROOM, RUN, SHOOT, cross_line, hall, ring
from ticdiff import Ticcmd, open_target
from ticdiff.formats.demo import END_MARKER
from ticdiff.formats.demo_footer import pack_footer
from ticdiff.runs.statistics import Wanted, engine_statistics, port_statistics
from ticdiff.studies.conform.suite import load_suite

pytestmark = pytest.mark.differential

BOTH = Wanted(levelstat=True, analysis=True, levels=True)
WALK_OUT = [(150, Ticcmd(25))]
ZOMBIE, FAR_IMP = (300, 70, 3004), (1900, 450, 3001)
SECRET = ROOM._replace(special=9)


def run(inputs, things=(), special=52, skill=3, **more):
    return hall(inputs, [cross_line(500, special)], things=things, skill=skill, **more)


KILL = [*SHOOT, (100, FIRE), (60, RUN)]
CATEGORIES = {
    "UV Max": run(KILL, [ZOMBIE], room=SECRET),
    "UV Tyson": hall(
        KILL, [cross_line(500, 52), *ring(900, 300, 950, 350, 0, 1)], [SECRET], [ZOMBIE], skill=3
    ),
    "UV Fast": run(KILL, [ZOMBIE], fast=1),
    "UV Respawn": run(KILL, [ZOMBIE], respawn=1),
    "UV Speed": run([(60, RUN)]),
    "Stroller": run(WALK_OUT, [FAR_IMP]),
    "Pacifist": run([(60, RUN)], [FAR_IMP, (900, 400, 2001)], special=124),
    "NoMo": run([(60, RUN)], no_monsters=1),
    "NoMo 100S": run([(60, RUN)], no_monsters=1, room=SECRET),
    "NM Speed": run([(60, RUN)], skill=4),
    "NM 100S": run([(60, RUN)], skill=4, room=SECRET),
    "Other": run([(60, Ticcmd(51))]),
}


@pytest.fixture(scope="module")
def dsda(local_ports):
    with contextlib.closing(open_target("dsda", "local")) as port:
        yield port


@pytest.mark.parametrize("category", CATEGORIES)
def test_each_category_is_dsda_dooms(dsda, category):
    theirs = port_statistics(CATEGORIES[category], BOTH, dsda)
    assert (theirs.analysis["category"], len(theirs.levels)) == (category, 1)
    assert engine_statistics(CATEGORIES[category], BOTH) == theirs


def test_the_suites_levels_are_counted_as_dsda_doom_counts_them(dsda):
    rungs = ("resurrection", "boss", "coop", "next-level", "version")
    cases = [it.case for it in load_suite() if it.rung in rungs][::4]
    theirs = [port_statistics(case, BOTH, dsda) for case in cases]
    assert sum(len(it.levels) for it in theirs) > 5
    assert [engine_statistics(case, BOTH) for case in cases] == theirs


@pytest.mark.parametrize(("tampered", "expected"), [(False, 1), (True, -1)])
def test_a_signature_is_checked_as_dsda_doom_does(dsda, tampered, expected):
    case = CATEGORIES["UV Speed"]
    signed = case.demo.playable_bytes() + bytes.fromhex("0000000000000102")[::-1] + b"x" * tampered
    lump = f"Tachyeres\n0x0000000000000102-{hashlib.md5(signed).hexdigest()}".encode()
    case = replace(case, demo=replace(case.demo, trailer=END_MARKER + pack_footer([], lump)))
    theirs = port_statistics(case, BOTH, dsda).analysis
    assert engine_statistics(case, BOTH).analysis == theirs
    assert theirs["signature"] == expected


def test_an_exit_on_the_last_tic_counts(chocolate, dsda):
    tics = engine_statistics(CATEGORIES["UV Speed"], BOTH).levels[0].tics
    case, wanted = run([(tics, RUN)]), Wanted(levels=True)
    theirs = port_statistics(case, wanted, chocolate)
    assert [level.tics for level in theirs.levels] == [tics]
    assert engine_statistics(case, wanted) == theirs
    assert engine_statistics(case, BOTH) == port_statistics(case, BOTH, dsda)


def test_the_command_prints_each_text_and_lists_the_levels(cli, saved):
    arguments = saved(CATEGORIES["UV Max"])
    plain, times = cli("stats", *arguments), cli("stats", *arguments, "--levelstat")
    assert times.stdout == cli("stats", *arguments, "--levelstat", "--target", "prboom").stdout
    result = cli("stats", *arguments, "--json").json
    assert (result["statistics"], result["analysis"]) == (plain.stdout, None)
    assert (
        result["levels"]
        == cli("stats", *arguments, "--json", "--target", "chocolate").json["levels"]
    )
    assert result["levels"][0].items() >= {"map": "MAP01", "kills": 1, "secrets": 1}.items()
    assert "category UV Max\n" in cli("stats", *arguments, "--analysis").stdout


def test_a_port_without_the_option_and_a_run_without_an_exit_say_so(cli, saved):
    arguments = saved(run([(5, IDLE)]))
    refused = cli("stats", *arguments, "--levelstat", "--target", "chocolate")
    assert (refused.exit_code, "need python, dsda or prboom" in refused.stderr) == (2, True)
    assert "finishes no level" in cli("stats", *arguments, "--levelstat").stderr
