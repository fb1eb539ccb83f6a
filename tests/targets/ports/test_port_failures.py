"""Ports that crash or hang, builds that are not the pinned ones, and parents that die."""

import os
import pickle
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import docker
import pytest

from ticdiff.errors import SetupError
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.trace import Ending
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.targets.ports.self_check import check_known_case
from ticdiff.targets.ports.target import PortTarget

HANG_FOR_EVER = """
import pickle, sys
from ticdiff.targets.ports.target import PortTarget

case = pickle.load(sys.stdin.buffer)
target = PortTarget.open("chocolate", sys.argv[1], timeout=600)
target.run(["-version"])
print(getattr(target._processes.supervisor._connection, "container", ""), flush=True)
target.play(case)
"""


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def processes_in(folder):
    """The processes whose working directory is under a folder, even a deleted one."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if str(link.readlink()).startswith(str(folder)):
                found.append(int(link.parent.name))
        except OSError:
            continue
    return found


def test_an_abort_keeps_the_rows_before_it_and_the_ports_message(local_ports, load):
    trace = local_ports["chocolate"].play(load("deviations/plats_31"))
    assert (trace.ending, trace.tics) == (Ending.CRASH, 1)
    assert trace.message == "P_AddActivePlat: no more plats!"


def test_a_segfault_keeps_the_rows_before_it(local_ports, segfaulting_case):
    trace = local_ports["chocolate"].play(segfaulting_case)
    assert (trace.ending, trace.tics) == (Ending.CRASH, 15)
    assert "SIGSEGV" in trace.message


def test_a_wrecked_count_of_sectors_does_not_crash_the_probe(local_ports, load):
    """An overrun leaves half a pointer there. The port itself plays on."""
    trace = local_ports["chocolate"].play(load("deviations/intercepts_400"), detail=range(25, 26))
    assert (trace.ending, trace.tics) == (Ending.FINISHED, 26)
    assert len(trace.sectors) <= 1 << 16


def test_a_port_that_aborts_while_starting_up_has_crashed(local_ports, room):
    trace = local_ports["chocolate"].play(replace(room([(1, Ticcmd())]), deh=b"no patch\n"))
    assert (trace.ending, trace.tics) == (Ending.CRASH, 0)
    assert "patch0.deh" in trace.message


def test_a_hang_is_a_timeout_and_the_next_case_plays(port_in_runner, hanging_case, load):
    with PortTarget(port_in_runner.port, port_in_runner.runner, timeout=1) as target:
        trace = target.play(hanging_case)
        assert (trace.ending, trace.tics) == (Ending.TIMEOUT, 14)
        assert trace.message == "played no tic for 1 s"
        assert target.play(load("tricks/run")).ending is Ending.FINISHED


def test_another_build_is_an_error_and_never_a_trace(local_ports, load):
    chocolate, prboom = local_ports.values()
    impostor = replace(chocolate.port, program=prboom.port.program)
    with PortTarget(impostor, chocolate.runner) as target, pytest.raises(SetupError) as raised:
        target.play(load("tricks/run"))
    assert f"this is build {prboom.port.build_id}" in str(raised.value)


def test_a_wrong_offset_fails_the_self_check(port):
    mobj = {**port.port.layout["mobj"], "threshold": port.port.layout["mobj"]["reactiontime"]}
    wrong = replace(port.port, layout={**port.port.layout, "mobj": mobj})
    with pytest.raises(SetupError, match="fails its self-check"):
        check_known_case(port.runner, wrong)


@pytest.mark.parametrize("victims", ["all", "the port"])
def test_what_is_killed_between_cases_is_restarted(
    local_ports, load, tmp_path, monkeypatch, victims
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    chocolate, case = local_ports["chocolate"], load("tricks/run")
    with PortTarget(chocolate.port, chocolate.runner) as target:
        target.play(case)
        folder = tmp_path if victims == "all" else next(tmp_path.glob("*/run0"))
        for pid in (pids := processes_in(folder)):
            os.kill(pid, signal.SIGKILL)
        assert pids
        assert target.play(case).tics == case.demo.tics


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_nothing_outlives_a_parent_that_dies_during_a_case(
    runner, hanging_case, tmp_path, signal_number
):
    with subprocess.Popen(
        [sys.executable, "-c", HANG_FOR_EVER, runner],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        # A shell's background job would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        try:
            pickle.dump(replace(hanging_case, iwad=tiny_iwad(True)), parent.stdin)
            parent.stdin.close()
            container = parent.stdout.readline().decode().strip()
            api = docker.from_env().api if runner == "docker" else None

            def running():
                if not api:
                    return len(processes_in(tmp_path))
                return len(api.containers(all=True, filters={"id": container}))

            # The supervisor, the fork server and the case.
            eventually(lambda: len(api.top(container)["Processes"]) == 3 if api else running() == 3)
        finally:
            parent.send_signal(signal_number)
    eventually(lambda: not running() and not list(tmp_path.iterdir()))
