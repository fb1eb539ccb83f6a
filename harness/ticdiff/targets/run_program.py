"""Running a program that may crash, hang or flood its output."""

import contextlib
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending
from ticdiff.targets.process_tree import started

_POLL_SECONDS = 0.02


class ProgramEnd(NamedTuple):
    """How a program's run ended."""

    ending: Ending
    why: str
    """Empty if it finished."""
    status: int | None = None
    """Its exit status, or minus the signal that killed it. None after a flood or a timeout."""


def run_watched(
    words: Sequence[str], stdout: Path, stderr: Path, quotas: Mapping[Path, int], seconds: float
) -> ProgramEnd:
    """Run a program until it ends, runs out of time or writes a file past its quota of bytes.

    None of its processes is left running.
    """
    with stdout.open("wb") as out, stderr.open("wb") as err, contextlib.ExitStack() as stack:
        try:
            process = stack.enter_context(started(words, out, err))
        except OSError as error:
            raise SetupError(f"{words[0]}: cannot be run: {error.strerror}") from None
        deadline = time.monotonic() + seconds
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            for path, quota in quotas.items():
                if path.exists() and path.stat().st_size > quota:
                    why = f"it flooded its {path.stem}, past {quota >> 20} MiB"
                    return ProgramEnd(Ending.CRASH, why)
            if process.returncode == 0:
                return ProgramEnd(Ending.FINISHED, "", 0)
            if process.returncode is not None:
                return ProgramEnd(
                    Ending.CRASH, _describe_status(process.returncode), process.returncode
                )
            if time.monotonic() > deadline:
                why = f"it was stopped after {seconds:.3g} seconds (--timeout)"
                return ProgramEnd(Ending.TIMEOUT, why)


def _describe_status(status: int) -> str:
    if status < 0 and -status in list(signal.Signals):
        return f"it was killed by {signal.Signals(-status).name}"
    return f"it exited with status {status}"
