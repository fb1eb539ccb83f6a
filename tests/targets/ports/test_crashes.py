"""Backtraces, of the packaged ports and of a sanitised Chocolate Doom with planted bugs."""

import hashlib
import json
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import chocolate_source
import pytest

from ticdiff.campaign.finding_folder import load_finding
from ticdiff.compare import Verdict, judge
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.description import describe
from ticdiff.compare.grouping import group_failures
from ticdiff.compare.result_json import result_json
from ticdiff.formats.demo import Ticcmd
from ticdiff.shrink import shrink_finding
from ticdiff.targets.ports.runners.cache import cached_folder
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.registry import open_target

PLANTED = Path(__file__).with_name("planted_crashes.h")
WRITE, DETOUR, OTHER_WRITE, RECURSION, JUMP, INDEX, OVERFLOW, ABORT, ERROR = (
    Ticcmd(way, -113) for way in range(1, 10)
)
KEEP, READ, OTHER_READ = (Ticcmd(way, -113) for way in range(10, 13))
QUICK = ["-O0", "-DSDL_DISABLE_IMMINTRIN_H"]  # Much of the time would go to reading that header.
FLAGS = [*QUICK, "-fsanitize=address,undefined", "-fsanitize-recover=address"]
PICKED_UP = "    P_RemoveMobj (special);\n"
EDITS = [
    # The zone allocator would hide what is freed.
    ("src/CMakeLists.txt", "z_zone.c", "z_native.c"),
    ("src/doom/p_inter.c", PICKED_UP, f"{PICKED_UP}    Z_Free(special);\n"),
    ("src/doom/p_inter.c", '#include "doomdef.h"\n', '#include "doomdef.h"\n#include "z_zone.h"\n'),
    ("src/doom/p_user.c", "void P_PlayerThink", f'#include "{PLANTED.name}"\nvoid P_PlayerThink'),
    (
        "src/doom/p_user.c",
        "    // chain saw run forward\n",
        "    if (player->cmd.sidemove == -113) Planted_Crash(player->cmd.forwardmove);\n",
    ),
]


@pytest.fixture(scope="session")
def program():
    def build(folder):
        source = chocolate_source.fetch(folder)
        shutil.copy(PLANTED, source / "src/doom")
        for name, old, new in EDITS:
            text = (source / name).read_text()
            assert text.count(old) == 1
            (source / name).write_text(text.replace(old, new))
        built = chocolate_source.build(source, FLAGS)
        shutil.copy(built, folder / "doom (sanitised)")
        shutil.rmtree(source)

    edition = hashlib.sha256(PLANTED.read_bytes() + repr((EDITS, FLAGS)).encode()).hexdigest()[:12]
    return cached_folder(f"tests-chocolate-sanitised-{edition}", build) / "doom (sanitised)"


@pytest.fixture(scope="session")
def sanitised(program):
    with open_target(f"build:{program}") as target:
        yield target


@pytest.fixture(scope="session")
def meet(sanitised, chocolate, room):
    """The finding of a case that idles for four tics, meets some planted bugs, and plays on."""

    def play(*ways, target=sanitised):
        inputs = [(4, Ticcmd()), *((1, way) for way in ways), (20, Ticcmd())]
        return judge(room(inputs), target, [chocolate])

    return play


def line_of(code):
    return next(n for n, line in enumerate(PLANTED.read_text().splitlines(), 1) if code in line)


def test_a_use_of_freed_memory_is_one_shrunk_finding_that_names_the_function(
    program, sanitised, chocolate, cli, tmp_path
):
    names = ["--target", sanitised.name, "--against", "chocolate"]
    options = ["--features", "movement", "--cases", "50", "--seed", "1", "--jobs", "1"]
    command = [sys.executable, "-m", "ticdiff", "fuzz", *names, *options, "--shrink-time", "8"]
    done = subprocess.run([*command, "--out", tmp_path, "--json"], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    outcome = json.loads(done.stdout)
    (bug,) = outcome["findings"]
    assert bug["signature"] == "crash:heap-use-after-free of memory freed in P_TouchSpecialThing"
    assert (bug["verdict"], bug["shrunk"], bug["things"]) == ("crash", True, 2)
    assert bug["count"] == outcome["verdicts"]["crash"] > 3
    assert outcome["verdicts"]["agree"] > 20

    (folder,) = (tmp_path / "findings").iterdir()
    crash = json.loads((folder / "finding.json").read_text())["crash"]
    freed = [(it["function"], Path(it["file"]).name) for it in crash["freed"] if it["own"]]
    assert freed[:2] == [("Z_Free", "z_native.c"), ("P_TouchSpecialThing", "p_inter.c")]
    report = (folder / "sanitiser.txt").read_text()
    assert "ERROR: AddressSanitizer: heap-use-after-free" in report
    assert "P_TouchSpecialThing" in report
    top = crash["backtrace"][0]
    place = f"{Path(top['file']).name}:{top['line']}"
    assert f">{place}</td>" in (folder / "index.html").read_text("utf-8")
    assert f"backtrace  {top['function']} ({place})" in cli("diff", folder, *names).stdout
    assert judge(load_finding(folder)[0], sanitised, [chocolate]).signature == bug["signature"]

    notes = (tmp_path / "sanitiser-notes.txt").read_text().splitlines()
    assert notes == list(outcome["sanitiser_notes"])
    assert any("p_setup.c" in note for note in notes)
    # While it starts up, Chocolate Doom reads one byte past the names of the patches.
    assert any("r_data.c" in note and "heap-buffer-overflow" in note for note in notes)


@pytest.mark.parametrize(
    ("way", "site"),
    [
        (WRITE, "SIGSEGV in Planted_Write"),
        (RECURSION, "stack-overflow in Planted_Ping, Planted_Pong"),
        (JUMP, "SIGSEGV in Planted_Jump"),
        (INDEX, "out-of-bounds-index in Planted_Index"),
        (ABORT, "SIGABRT in Planted_Crash"),
        (ERROR, "I_Error in W_GetNumForName from Planted_Crash"),
    ],
)
def test_each_way_to_die_is_named_by_its_place_and_ends_the_trace(meet, way, site):
    finding = meet(way)
    assert (finding.signature, finding.tics) == (f"crash:{site}", 4)


def test_a_result_shows_files_and_lines(meet):
    finding, line = meet(DETOUR), line_of("*nowhere = 1")
    assert f"backtrace  Planted_Write ({PLANTED.name}:{line})\n" in describe(finding)
    crash = result_json(finding)["crash"]
    functions = [frame["function"] for frame in crash["backtrace"]]
    assert functions[:4] == ["Planted_Write", "Planted_Detour", "Planted_Crash", "P_PlayerThink"]
    assert crash["backtrace"][0]["line"] == line
    assert "AddressSanitizer: SEGV" in crash["report"]


def test_an_abort_keeps_the_ports_own_message_among_the_sanitisers(meet):
    assert meet(ERROR).message == "W_GetNumForName: NOSUCH not found!"


def test_one_crash_met_in_many_ways_is_one_bug_and_two_are_two(meet):
    write, detour, other, jump = (meet(it).symptom for it in (WRITE, DETOUR, OTHER_WRITE, JUMP))
    after_a_difference = replace(write, outline="mismatch:player:motion", family="motion")
    groups = group_failures(Counter([write, detour, after_a_difference, other, jump]))
    assert [set(it.cases) for it in groups] == [
        {write, detour, after_a_difference},
        {other},
        {jump},
    ]

    baseline = Baseline(Path(), {str(groups[0].signature())})
    seen = Counter([write, after_a_difference, jump])
    assert baseline.accepted(seen) == {write, after_a_difference}


def test_a_stale_pointer_is_one_bug_wherever_it_is_read(meet):
    findings = [meet(KEEP, way) for way in (READ, OTHER_READ)]
    assert [it.crash.backtrace[0].function for it in findings] == ["Planted_Read", "Planted_Crash"]
    (group,) = group_failures(Counter(it.symptom for it in findings))
    assert str(group.signature()).endswith("of memory from P_SpawnMobj, freed in P_RunThinkers")


def test_shrinking_does_not_slip_to_another_crash(meet, sanitised, chocolate):
    """Cutting the first half of the demo leaves a shorter case with the other crash."""
    finding = meet(*[Ticcmd()] * 5, OTHER_WRITE, *[WRITE] * 30)
    shrunk = shrink_finding(finding, sanitised, [chocolate], seconds=3)
    assert [it[:2] for it in shrunk.case.demo.ticcmds()] == [OTHER_WRITE[:2]]


def test_wrapping_arithmetic_is_noted_and_is_a_crash_only_if_it_stops_the_port(
    meet, program, monkeypatch, tmp_path
):
    finding = meet(OVERFLOW)
    assert finding.verdict is Verdict.AGREE
    (note,) = (it for it in result_json(finding)["sanitiser_notes"] if PLANTED.name in it)
    assert f":{line_of('largest + 1')}:" in note
    assert note.endswith("signed-integer-overflow")

    (tmp_path / "known").write_text("shift-base:*\nsigned-integer-overflow:*.c$\n")
    options = f"halt_on_error=1:suppressions={tmp_path / 'known'}:log_path={tmp_path / 'log'}"
    monkeypatch.setenv("UBSAN_OPTIONS", options)
    with open_target(f"build:{program}") as strict:
        signature = meet(OVERFLOW, target=strict).signature
    assert signature == "crash:signed-integer-overflow in Planted_Overflow"


def test_a_hang_is_named_by_the_function_that_loops(program, hanging_case):
    with open_target(f"build:{program}", timeout=1) as target:
        trace = target.play(hanging_case)
    assert trace.ending == "timeout"
    assert (trace.crash.kind, trace.crash.backtrace[0].function) == ("hang", "P_SetPsprite")


def test_a_packages_backtrace_is_the_same_wherever_it_is_loaded(port_in_runner, segfaulting_case):
    crashes = []
    for _ in range(2):
        with PortTarget(port_in_runner.port, port_in_runner.runner) as target:
            crashes.append(target.play(segfaulting_case).crash)
    assert crashes[0] == crashes[1]
    assert crashes[0].kind == "SIGSEGV"
    own = [frame for frame in crashes[0].backtrace if frame.own]
    assert len(own) > 5
    assert own[0].module == Path(port_in_runner.port.program).name


def test_a_warning_on_the_way_out_does_not_hide_a_packages_error(chocolate, segfaulting_case):
    with PortTarget.open("dsda", chocolate.runner.name) as dsda:
        assert dsda.play(segfaulting_case).message.endswith("Segmentation fault (0x0000)")


def test_the_entries_of_the_first_release_accept_the_crashes_that_they_did(meet):
    """These are what that release writes for this build."""
    write, error = meet(WRITE).symptom, meet(ERROR).symptom
    for entry, accepted in {
        "crash:==N==ABORTING": write,
        "crash:W_GetNumForName: NOSUCH not found!": error,
    }.items():
        assert Baseline(Path(), {entry}).accepted(Counter([write, error])) == {accepted}
