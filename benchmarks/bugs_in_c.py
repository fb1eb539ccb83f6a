"""Planting a one-line bug in a port's C, and fuzzing the build as its maintainer would."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

FAILURES = ("mismatch", "crash", "timeout")


class Bug(NamedTuple):
    file: str
    old: str
    new: str
    occurrence: int | None = None
    """Of `old` in the file, from 1. Without it, there must be only one."""
    function: str = ""
    effect: str = ""


class Caught(NamedTuple):
    seconds: float
    """Of the whole command, with its start and the shrinking."""
    found_after: float
    cases: int
    lines: int
    things: int
    tics: int


def cells(caught: Caught | None) -> str:
    """A bug's part of a row of the table."""
    if not caught:
        return " | ".join(["not found", *[""] * 5])
    return " | ".join([f"{caught.found_after:.1f}", f"{caught.seconds:.0f}", *map(str, caught[2:])])


@contextmanager
def planted(source: Path, bug: Bug) -> Iterator[None]:
    path = source / bug.file
    original, old = path.read_bytes(), bug.old.encode()
    *before, after = original.split(old, bug.occurrence or -1)
    assert len(before) == (bug.occurrence or 1), bug
    path.write_bytes(old.join(before) + bug.new.encode() + after)
    try:
        yield
    finally:
        path.write_bytes(original)


def ticdiff(command: str, program: Path, *arguments: object) -> dict[str, Any]:
    words = [command, *map(str, arguments), "--target", f"build:{program}", "--json"]
    done = subprocess.run([sys.executable, "-m", "ticdiff", *words], capture_output=True, text=True)
    if done.returncode == 2 or not done.stdout:
        sys.exit(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return {**result, "failed": done.returncode != 0}


def fuzz(program: Path, seed: int, *options: object) -> dict[str, Any]:
    out = program.with_name(f"{program.name}-campaign")
    return ticdiff("fuzz", program, "--seed", seed, "--jobs", 1, "--out", out, *options)


def hunt(
    program: Path, clean: Path, seed: int, seconds: float, options: Sequence[str] = ()
) -> Caught | None:
    """Fuzz until the first failure. It counts only if the unchanged build passes its case."""
    start = time.monotonic()
    limits = ("--time", seconds, "--stop-after", 1, "--shrink-time", 30)
    result = fuzz(program, seed, *limits, *options)
    taken = time.monotonic() - start
    for found in result["findings"]:
        fails = [ticdiff("diff", it, found["path"], *options)["failed"] for it in (program, clean)]
        if fails == [True, False]:
            sizes = (result["cases"], found["lines"], found["things"], found["tics"])
            return Caught(taken, found["found_after"], *sizes)
    return None
