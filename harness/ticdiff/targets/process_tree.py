"""Ending every process that a program started, however the program and ticdiff themselves end.

psutil finds a process's descendants, but not those whose parent has died, and it cannot act once
ticdiff has been killed outright. For that case this file also runs as a script, the watchdog, and
so it imports nothing of ticdiff.
"""

import atexit
import contextlib
import functools
import os
import signal
import subprocess
import sys
import uuid
from collections.abc import Collection, Iterator, Sequence
from typing import BinaryIO

import psutil

_running: dict[str, int] = {}
"""The process ids of the programs that are running now, by their marks."""


@contextlib.contextmanager
def started(
    words: Sequence[str], stdout: BinaryIO, stderr: BinaryIO, stdin: int = subprocess.DEVNULL
) -> "Iterator[subprocess.Popen[bytes]]":
    """A running program, which is ended on leaving with all that it started.

    A process that has left both its parent and its group is known by a mark in its environment.
    """
    watchdog, mark, older = _watchdog(), f"TICDIFF_RUN_{uuid.uuid4().hex.upper()}", psutil.pids()
    process = subprocess.Popen(
        words,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env={**os.environ, mark: "1"},
        start_new_session=True,
    )
    try:
        _running[mark] = process.pid
        _tell(watchdog, f"{mark} {process.pid}")
        yield process
    finally:
        _end(mark, process.pid, older)
        process.wait()
        del _running[mark]
        _tell(watchdog, mark)


def end_running() -> None:
    """End the programs that other threads are waiting for."""
    for mark, pid in _running.copy().items():
        _end(mark, pid)


def _end(mark: str, pid: int, older: Collection[int] = ()) -> None:
    """`older` are processes from before the program, which need no look."""
    seen = set(older)
    # A process may start another just before it is ended, so look until there is no new one.
    while found := [it for number in set(psutil.pids()) - seen for it in _tree(number, mark, pid)]:
        for process in found:
            seen.add(process.pid)
            with contextlib.suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _tree(number: int, mark: str, pid: int) -> list[psutil.Process]:
    """A process and its descendants, if it is the program or bears its mark."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(number)
        if number == pid or mark in process.environ():
            return [process, *process.children(recursive=True)]
    return []


@functools.cache
def _watchdog() -> "subprocess.Popen[bytes]":
    watchdog = subprocess.Popen(
        [sys.executable, "-P", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    atexit.register(_dismiss, watchdog)
    return watchdog


def _dismiss(watchdog: "subprocess.Popen[bytes]") -> None:
    end_running()
    watchdog.kill()
    watchdog.communicate()


def _tell(watchdog: "subprocess.Popen[bytes]", line: str) -> None:
    assert watchdog.stdin
    # Somebody has killed it, or it was dismissed at exit before a target was closed.
    with contextlib.suppress(OSError, ValueError):
        watchdog.stdin.write(f"{line}\n".encode())


def _watch() -> None:
    """A line has a mark and a process id when a program starts, and only the mark when it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for mark, *pid in map(str.split, sys.stdin):
        if pid:
            _running[mark] = int(pid[0])
        else:
            del _running[mark]
    end_running()


if __name__ == "__main__":
    _watch()
