"""Running a program that may crash, hang or flood its output."""

import contextlib
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending
from ticdiff.targets.process_tree import started

_SHORTEST_POLL, _LONGEST_POLL = 0.001, 0.02
_TAIL_BYTES = 2000
_TAIL_LINES = 20


class ProgramEnd(NamedTuple):
    """How a program's run ended."""

    ending: Ending
    why: str
    status: int | None = None
    """Its exit status, or minus the signal that killed it. None after a flood or a timeout."""


def run_watched(
    words: Sequence[str], stdout: Path, stderr: Path, quotas: Mapping[Path, int], seconds: float
) -> ProgramEnd:
    """Run a program as `watch` says. None of its processes is left running."""
    with stdout.open("wb") as out, stderr.open("wb") as err, running(words, out, err) as process:
        return watch(process, quotas, seconds)


@contextlib.contextmanager
def running(
    words: Sequence[str], stdout: BinaryIO, stderr: BinaryIO, stdin: int = subprocess.DEVNULL
) -> "Iterator[subprocess.Popen[bytes]]":
    """As `started`, with a message if the program cannot be run."""
    with contextlib.ExitStack() as stack:
        try:
            process = stack.enter_context(started(words, stdout, stderr, stdin))
        except OSError as error:
            raise SetupError(f"{words[0]}: cannot be run: {error.strerror}") from None
        yield process


def watch(
    process: "subprocess.Popen[bytes]",
    quotas: Mapping[Path, int],
    seconds: float,
    answer: Callable[[], ProgramEnd | None] = lambda: None,
) -> ProgramEnd:
    """Wait until a program ends, answers, runs out of time or writes past a quota of bytes."""
    began, waited = time.monotonic(), 0.0
    while True:
        # Polls are frequent at first, or they would take longer than a short case does.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(min(max(waited / 8, _SHORTEST_POLL), _LONGEST_POLL))
        waited, answered = time.monotonic() - began, answer()
        for path, quota in quotas.items():
            if path.exists() and path.stat().st_size > quota:
                why = f"it flooded its {path.stem}, past {quota >> 20} MiB"
                return ProgramEnd(Ending.CRASH, why)
        if answered:
            return answered
        if (status := process.returncode) is not None:
            ending = Ending.CRASH if status else Ending.FINISHED
            return ProgramEnd(ending, _describe_status(status), status)
        if waited > seconds:
            why = f"it was stopped after {seconds:.3g} seconds (--timeout)"
            return ProgramEnd(Ending.TIMEOUT, why)


def last_lines(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        lines = file.read(_TAIL_BYTES).decode(errors="replace").strip().splitlines()
    return "\n".join(lines[-_TAIL_LINES:])


def with_stderr(why: str, said: str) -> str:
    return f"{why}; its stderr ends:\n{said}" if said else why


def _describe_status(status: int) -> str:
    if status < 0 and -status in list(signal.Signals):
        return f"it was killed by {signal.Signals(-status).name}"
    return f"it exited with status {status}"
