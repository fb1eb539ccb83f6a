"""Running a program that may crash, hang or flood its output."""

import contextlib
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending
from ticdiff.targets.processes import started

_POLL_SECONDS = 0.02


def run_watched(
    words: Sequence[str], stdout: Path, stderr: Path, quotas: Mapping[Path, int], seconds: float
) -> tuple[Ending, str]:
    """Run a program until it ends, runs out of time or writes a file past its quota of bytes.

    Returns how it ended and, unless it finished, why. None of its processes is left running.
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
                    return Ending.CRASH, f"it flooded its {path.stem}, past {quota >> 20} MiB"
            if process.returncode == 0:
                return Ending.FINISHED, ""
            if process.returncode is not None:
                return Ending.CRASH, _describe_status(process.returncode)
            if time.monotonic() > deadline:
                return Ending.TIMEOUT, f"it was stopped after {seconds:.3g} seconds (--timeout)"


def _describe_status(status: int) -> str:
    if status < 0 and -status in list(signal.Signals):
        return f"it was killed by {signal.Signals(-status).name}"
    return f"it exited with status {status}"
