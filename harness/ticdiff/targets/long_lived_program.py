"""One process that plays many cases: it reads a line for each, and prints a line when it is ready.

Its stdout and stderr are files, which are emptied between cases. Unlike pipes they never fill up,
and all that it wrote to one is there once its answer is in the other.
"""

import contextlib
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending
from ticdiff.targets.run_program import ProgramEnd, last_lines, running, watch, with_stderr

READY = "ticdiff: ready"

# It need not begin its line, since a log may lack its last newline.
_READY_LINE = re.compile(rf"{READY}\r?\n".encode())
_ANSWERED = ProgramEnd(Ending.FINISHED, f"it printed '{READY}'", 0)
_BYTES_READ_AGAIN = 4096
"""A poll may come in the middle of the line."""


class LongLivedProgram:
    """Is started when it is first needed, and again once it has ended or been stopped."""

    def __init__(self, name: str, words: Sequence[str], folder: Path, start_seconds: float) -> None:
        self._name, self._words, self._start_seconds = name, words, start_seconds
        self.stdout, self.stderr = folder / "stdout.txt", folder / "stderr.txt"
        self._resources = contextlib.ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._logs: list[BinaryIO] = []
        self._bytes_read = 0
        self.cases = 0
        """How many the latest process was given."""

    def run(self, words: Sequence[str], quotas: Mapping[Path, int], seconds: float) -> ProgramEnd:
        """Play one case. Unless the process answers, it is stopped."""
        line, end = self._line(words), None
        try:
            if self._process is None or self._process.poll() is not None:
                self._process = self._start(quotas)
            # A new process keeps its stderr, so that a crash reads as it does without this mode.
            self._empty(self._logs if self.cases else self._logs[:1])
            self.cases += 1
            assert self._process.stdin
            with contextlib.suppress(OSError):  # It has just ended, and its status will say why.
                os.write(self._process.stdin.fileno(), line)
            end = watch(self._process, quotas, seconds, self._answer)
            return end
        finally:
            if end is None or end.ending is not Ending.FINISHED:
                self.stop()

    @property
    def has_quit_after_a_case(self) -> bool:
        """Whether a process has ended by itself, and was not new when it was last given a case."""
        return self.cases > 1 and self._process is not None and self._process.poll() is not None

    def stop(self) -> None:
        self._process = None
        self._resources.close()

    def _line(self, words: Sequence[str]) -> bytes:
        for word in words:
            if re.search(r"[\t\r\n]", word):
                raise SetupError(f"{self._name}: {word!r} has a tab or a line break in it")
        return os.fsencode("\t".join(words) + "\n")

    def _start(self, quotas: Mapping[Path, int]) -> "subprocess.Popen[bytes]":
        self.stop()
        self.cases, keep = 0, self._resources.enter_context
        self._logs = [keep(path.open("ab", buffering=0)) for path in (self.stdout, self.stderr)]
        self._empty(self._logs)
        process = keep(running(self._words, self._logs[0], self._logs[1], subprocess.PIPE))
        assert process.stdin
        keep(process.stdin)
        end = watch(process, quotas, self._start_seconds, self._answer)
        if end is _ANSWERED:
            return process
        why = f"{end.why} before it printed the line '{READY}'"
        if end.ending is Ending.TIMEOUT:
            why = (
                f"it did not print the line '{READY}' within {self._start_seconds:.3g} seconds: "
                "print it to stdout, and flush it, before each line that you read"
            )
        raise SetupError(with_stderr(f"{self._name}: {why}", last_lines(self.stderr)))

    def _empty(self, logs: Sequence[BinaryIO]) -> None:
        self._bytes_read = 0
        for log in logs:
            log.seek(0)  # On Windows the program does not append, but shares this position.
            log.truncate(0)

    def _answer(self) -> ProgramEnd | None:
        size = self.stdout.stat().st_size
        start = max(0, min(self._bytes_read, size) - _BYTES_READ_AGAIN)
        with self.stdout.open("rb") as file:
            file.seek(start)
            ready = _READY_LINE.search(file.read(size - start))
        self._bytes_read = size
        if not ready:
            return None
        self._logs[0].truncate(start + ready.start())  # What is left may be read as the trace.
        return _ANSWERED
