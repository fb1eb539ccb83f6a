"""Signals, full disks and unreadable traces lose nothing, and leave nothing running."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
import tracemalloc

import psutil
import pytest

from ticdiff.campaign.finding_record import read_record
from ticdiff.cli.trace import _print_with_rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sh, setsid and /dev/full")

TICDIFF = [sys.executable, "-m", "ticdiff"]
ESCAPES = """
sleep 60 & echo $! >> pids
setsid sleep 60 & echo $! >> pids
(setsid sleep 60 & echo $! >> pids)
(env -i sleep 60 & echo $! >> pids)
env -i setsid sleep 60 & echo $! >> pids
"""


@pytest.fixture
def case(cases, freedoom2, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = ["--file", cases / "tricks/run.wad", "--iwad", freedoom2.path]
    return [cases / "tricks/run.lmp", *files]


def shell(script):
    return ["--target", f"cmd:sh -c {shlex.quote(script)} {{trace}} {{files}} {{iwad}}"]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors(folder):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = [int(word) for word in (folder / "pids").read_text().split()]
    assert len(pids) >= 5
    return list(filter(runs, pids))


def test_what_a_program_leaves_behind_is_ended(cli, case, tmp_path):
    script = ESCAPES.replace("env -i setsid", "timeout 60")
    cli("diff", *case, *shell(script), "--against", "python")
    eventually(lambda: not survivors(tmp_path))


@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_nothing_outlives_a_ticdiff_that_is_killed(case, tmp_path, name):
    command = [*TICDIFF, "diff", *case, *shell(f"{ESCAPES}touch ready; wait"), "--against=python"]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as ticdiff:
        eventually((tmp_path / "ready").exists)
        ticdiff.send_signal(signal.Signals[name])
        assert b"Traceback" not in ticdiff.communicate()[1]
    eventually(lambda: not survivors(tmp_path))


def test_ctrl_c_while_shrinking_keeps_the_finding(cli, case, tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("ticdiff.shrink.shrink_finding", interrupted)
    result = cli("diff", *case, *shell("exit 1"), "--against", "python", "--shrink")
    assert (result.exit_code, result.stdout[:5]) == (130, "crash")
    assert [read_record(it).shrunk for it in tmp_path.glob("reports/findings/*")] == [False]


@pytest.mark.parametrize("command", ["diff", "fuzz", "conform"])
def test_a_case_whose_trace_cannot_be_read_is_kept_with_it(cli, case, tmp_path, command):
    target = shell("printf 'tic,x\\n1,nan\\n' > $0")
    words = {
        "diff": [*case, "--against", "python"],
        "fuzz": ["--against", "python", "--jobs", 1, "--cases", 3, "--features", "movement"],
        "conform": ["--case", "walking/step"],
    }
    result = cli(command, *words[command], *target, "--out", "out")
    (folder,) = tmp_path.glob("out/findings/*")
    assert result.exit_code == 2
    assert folder.name in result.stderr
    assert (folder / "unreadable.csv").read_text() == "tic,x\n1,nan\n"
    assert "x is 'nan'" in cli("diff", folder, *target, "--against", "python").stderr


def test_a_failed_write_names_standard_output(case):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run(
            [*TICDIFF, "trace", *case, "--json"], stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 2
    assert done.stderr == b"error: standard output: cannot be written: No space left on device\n"


def test_a_failed_write_names_a_temporary_file_and_tmpdir(case, tmp_path):
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *TICDIFF]
    command = [*limited, "diff", *case, *shell("true"), "--against", "python"]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert all(part in message for part in (str(tmp_path), "cannot be written", "TMPDIR"))


def test_rows_as_json_are_not_held_in_memory(tmp_path, monkeypatch):
    chunks = ([[tic] * 10 for tic in range(at, at + 100)] for at in range(0, 10_000, 100))
    with (tmp_path / "out.json").open("w") as file:
        monkeypatch.setattr(sys, "stdout", file)
        tracemalloc.start()
        _print_with_rows({"tics": 10_000}, chunks)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    rows = [[tic] * 10 for tic in range(10_000)]
    assert json.loads((tmp_path / "out.json").read_text()) == {"tics": 10_000, "rows": rows}
    assert peak < (tmp_path / "out.json").stat().st_size / 2
