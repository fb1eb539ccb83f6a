"""A supervisor as a child process, and the compiler that builds it on this machine."""

import contextlib
import os
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.targets.ports.ports_folder import SOURCES
from ticdiff.targets.ports.runners.set_up_tools import run_tool

_READ_SIZE = 1 << 17
_EXIT_SECONDS = 5


def check_linux() -> None:
    """The probe knows one system and one processor."""
    if sys.platform != "linux" or os.uname().machine != "x86_64":
        raise SetupError("it needs x86-64 Linux")


def check_compiler() -> None:
    compiler = shlex.split(os.environ.get("CC") or "cc")[0]
    if not shutil.which(compiler):
        raise SetupError(f"there is no C compiler ({compiler}) for the probe: install gcc")


def compile_probe(output: Path, flags: Sequence[str] = ()) -> None:
    """Build the supervisor and the libraries into a folder."""
    check_compiler()
    run_tool("compile the probe", ["sh", SOURCES / "build.sh", output, *flags])


class PipeConnection:
    """The supervisor ends at the end of its input, so it cannot outlive this process."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, so that Ctrl-C is this process's to handle.
            self._process = subprocess.Popen(
                [*command, tempfile.gettempdir()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={},
                start_new_session=True,
            )
        except OSError as error:
            raise SetupError(f"cannot run {command[0]}: {error.strerror}") from error
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._readable = select.poll()
        self._readable.register(self._output, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def receive(self, timeout: float) -> bytes:
        if not self._readable.poll(timeout * 1000):
            raise TimeoutError
        return os.read(self._output.fileno(), _READ_SIZE)

    def close(self) -> None:
        self._output.close()
        with contextlib.suppress(OSError):
            self._input.close()
        # A forked copy of this process may hold the pipe open.
        self._process.terminate()
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
