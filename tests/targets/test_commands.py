"""`cmd:` runs any program, and survives whatever it does."""

import json
import shlex
import sys
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats.dehacked import parse_dehacked
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.targets import run_program
from ticdiff.targets.command import CommandTarget, split_command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="quotes commands for POSIX")

PRELUDE = """
import hashlib, json, os, subprocess, sys, time
from pathlib import Path
good = Path({good!r}).read_text()
note = Path({note!r})
trace = Path(sys.argv[1])
"""


@pytest.fixture
def case(load):
    return load("tricks/run")


@pytest.fixture
def note(tmp_path):
    return tmp_path / "note"


@pytest.fixture
def judged(case, cases, engine, note, tmp_path):
    def judged(code, arguments="{trace} {files}", case=case, timeout=None):
        script = tmp_path / "my engine; $x.py"
        script.write_text(PRELUDE.format(good=str(cases / "tricks/run.csv"), note=str(note)) + code)
        name = f"cmd:{shlex.join([sys.executable, '-IS', str(script)])} {arguments}"
        with closing(CommandTarget(name, timeout)) as target:
            return judge(case, target, [engine])

    return judged


def test_placeholders_are_replaced_inside_words_and_files_become_words(judged, case, note):
    patch = b"Patch File for DeHackEd v3.0\n"
    files = (replace(case.files[0], name="a {demo}.wad", path=None), case.files[0])
    given = replace(case, files=files, deh=patch, game_version=GameVersion.FINAL)
    code = """
trace.write_text(good)
version, *paths = (word.removeprefix("--demo=") for word in sys.argv[2:])
note.write_text(json.dumps([version, *(Path(p).read_bytes()[:9999].hex() for p in paths)]))
"""
    finding = judged(code, "{trace} v{gameversion} --demo={demo} {deh} {iwad} {files}", given)
    contents = [case.demo.playable_bytes(), patch, case.iwad.data, *(wad.data for wad in files)]
    assert finding.verdict == "agree"
    assert json.loads(note.read_text()) == ["vfinal", *(data[:9999].hex() for data in contents)]


def test_without_a_trace_placeholder_stdout_is_the_trace(judged):
    assert judged("print('starting up'); print(good)", "{files}").verdict == "agree"


@pytest.mark.parametrize(
    ("placeholder", "changes"),
    [
        ("deh", {"deh": b"Patch File for DeHackEd v3.0\n"}),
        ("gameversion", {"game_version": GameVersion.FINAL}),
        ("files", {}),
    ],
)
def test_a_command_is_given_no_case_that_it_cannot_be_told_of(
    judged, case, note, placeholder, changes
):
    arguments = "{trace} {files}" if changes else "{trace}"
    finding = judged("note.touch()", arguments, replace(case, **changes))
    assert (finding.verdict, finding.cause) == ("unsupported", f"the placeholder {{{placeholder}}}")
    assert not note.exists()


@pytest.mark.parametrize(
    ("code", "verdict", "tics", "said"),
    [
        ("trace.write_text(good[:100]); sys.exit('out of cheese')", "crash", 1, "out of cheese"),
        ("trace.write_text(good); sys.exit(3)", "crash", 150, "status 3"),
        ("trace.write_bytes(bytes(99)); os.kill(os.getpid(), 9)", "crash", 0, "SIGKILL"),
        ("pass", "crash", 0, "wrote nothing"),
        ("while True: print('spam ' * 999, file=sys.stderr)", "crash", 0, "flooded its stderr"),
        ("while True: print('spam ' * 999)", "crash", 0, "flooded its stdout"),
        ("f = trace.open('w')\nwhile True: f.write(good)", "crash", 150, "flooded its trace"),
    ],
)
def test_a_program_that_fails_gets_a_verdict_with_its_last_words(judged, code, verdict, tics, said):
    finding = judged(code)
    assert (finding.verdict, finding.tics) == (verdict, tics)
    assert said in finding.message
    assert len(finding.message) < 3000


def test_a_program_that_hangs_is_stopped_with_its_children(judged, note):
    code = """
child = subprocess.Popen([sys.executable, "-IS", "-c", "import time; time.sleep(60)"])
note.write_text(str(child.pid))
print("waiting for ever", file=sys.stderr, flush=True)
time.sleep(60)
"""
    finding = judged(code, timeout=2)
    assert finding.verdict == "timeout"
    assert "waiting for ever" in finding.message
    try:
        child = psutil.Process(int(note.read_text()))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass


def test_a_program_can_name_a_feature_that_it_lacks(judged):
    finding = judged("trace.write_text(good[:100]); sys.exit('ticdiff: unsupported: doors')")
    assert (finding.verdict, finding.cause, finding.tics) == ("unsupported", "doors", 1)


@pytest.mark.parametrize(
    "then", ["sys.exit('out of cheese')", "os.kill(os.getpid(), 9)", "sys.exit(128 + 11)"]
)
def test_naming_a_feature_does_not_hide_a_later_crash(judged, then):
    said = "print('ticdiff: unsupported: sound', file=sys.stderr, flush=True)"
    assert judged(f"trace.write_text(good[:100]); {said}; {then}").verdict == "crash"


@pytest.mark.parametrize(
    ("then", "verdict"),
    [
        ("sys.exit(0)", "unsupported"),
        ("sys.exit(255)", "unsupported"),
        ("os.kill(os.getpid(), 9)", "crash"),
        ("os.truncate(trace, 1 << 25)", "crash"),
        ("time.sleep(60)", "timeout"),
    ],
)
def test_how_a_program_ended_is_not_read_from_the_message(judged, monkeypatch, then, verdict):
    monkeypatch.setattr(run_program, "_describe_status", lambda status: "it exited with status 139")
    said = "print('ticdiff: unsupported: sound', file=sys.stderr, flush=True)"
    code = f"trace.write_text(good[:100]); {said}; {then}"
    assert judged(code, timeout=2).verdict == verdict


def test_a_command_gets_the_lumps_and_the_settings_that_the_ports_get(judged, case, note):
    def health(value):
        return b"Patch File for DeHackEd v3.0\nMisc 0\nInitial Health = %d" % value

    lumps = [("DEHACKED", health(2)), ("DEHACKED", health(100)), ("dehacked", health(4))]
    files = (parse_wad(pack_wad(lumps), "a.wad"), *case.files)
    demo = replace(case.demo, solo_net=True)
    given = replace(case, demo=demo, files=files, deh=health(1), dehlump=True)
    code = "note.write_text(json.dumps([Path(p).read_bytes().hex() for p in sys.argv[2:4]]))"
    judged(code, "{trace} {deh} {demo} {files}", given)
    patch, played = map(bytes.fromhex, json.loads(note.read_text()))
    assert [change.value for change in parse_dehacked(patch, "x")] == [1, 2, 100]
    assert parse_demo(played, "x").solo_net


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "a command must follow"),
        ("./no-such-doom {demo}", "./no-such-doom was not found"),
        ("sh 'open {demo}", "cannot be split"),
        ("sh {demo} > {trace}", "without a shell"),
        ("sh --file={files}", "a word of its own"),
        ("sh {wad}", r"\{wad\} is no placeholder"),
    ],
)
def test_a_command_that_cannot_work_is_refused_at_once(command, cause):
    with pytest.raises(InputError, match=cause):
        CommandTarget(f"cmd:{command}")


def test_on_windows_a_backslash_is_part_of_a_path():
    words = split_command(r'"C:\My Doom\doom.exe" -log="a b" C:\x {demo}', windows=True)
    assert words == [r"C:\My Doom\doom.exe", "-log=a b", r"C:\x", "{demo}"]
