"""Running the programs that set-up needs, such as apt and the compiler, and telling the user."""

import functools
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ticdiff.errors import SetupError

_LINES_OF_OUTPUT = 8


def say(message: str) -> None:
    """Tell the user what set-up is doing. Standard output is kept for results."""
    print(f"ticdiff: {message}", file=sys.stderr, flush=True)


say_once = functools.cache(say)


def last_lines(output: str) -> str:
    """The end of a tool's output, indented to follow a message."""
    lines = [line for line in output.splitlines() if line.strip()]
    return "".join(f"\n  {line}" for line in lines[-_LINES_OF_OUTPUT:])


def run_tool(
    purpose: str,
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """Run one of set-up's tools and return its output. `purpose` follows the word "cannot"."""
    try:
        result = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise SetupError(f"cannot {purpose}: {command[0]}: {error.strerror}") from error
    if result.returncode:
        raise SetupError(f"cannot {purpose}:{last_lines(result.stderr or result.stdout)}")
    return result.stdout
