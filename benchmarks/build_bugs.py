"""Does `ticdiff fuzz --target build:PATH` find one-line bugs in Chocolate Doom's own C?

    python benchmarks/build_bugs.py [--time 300] [--seed 1]

Debian's source is built once as it is, and then once with each bug. Every bug has a campaign of its
own, from an empty folder, and a finding counts only if the unchanged build passes its case.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import chocolate_source

WANTED_SECONDS = 300
CONTROL_CASES = 2000
FAILURES = ("mismatch", "crash", "timeout")


class Bug(NamedTuple):
    file: str
    old: str
    new: str


BUGS = (
    Bug("p_mobj.c", "xmove/2", "(xmove >> 1)"),
    Bug("p_sight.c", "x==node->y", "y==node->y"),
    Bug("p_enemy.c", "c++ == 2", "c++ == 3"),
    Bug("p_plats.c", "PLATSPEED * 8", "PLATSPEED * 4"),
    Bug("p_inter.c", "damage/3", "(damage+1)/3"),
)


def ticdiff(command: str, program: Path, *arguments: object) -> dict[str, Any]:
    words = [command, *map(str, arguments), "--target", f"build:{program}", "--json"]
    done = subprocess.run([sys.executable, "-m", "ticdiff", *words], capture_output=True, text=True)
    if done.returncode == 2 or not done.stdout:
        sys.exit(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def fuzz(program: Path, seed: int, *limits: object) -> dict[str, Any]:
    out = program.with_name(f"{program.name}-campaign")
    return ticdiff("fuzz", program, "--seed", seed, "--jobs", 1, "--out", out, *limits)


def build_with(source: Path, bug: Bug, program: Path) -> None:
    path = source / "src" / "doom" / bug.file
    original = path.read_text()
    assert original.count(bug.old) == 1, bug
    path.write_text(original.replace(bug.old, bug.new))
    shutil.copy(chocolate_source.build(source), program)
    path.write_text(original)


def hunt(program: Path, clean: Path, options: argparse.Namespace) -> tuple[float, list[str]] | None:
    """The time to find and shrink the bug, and the cells of its row."""
    start = time.monotonic()
    limits = ("--time", options.time, "--stop-after", 1, "--shrink-time", 30)
    result = fuzz(program, options.seed, *limits)
    seconds = time.monotonic() - start
    for found in result["findings"]:
        if found["verdict"] not in FAILURES:
            continue
        if ticdiff("diff", clean, found["path"])["verdict"] not in FAILURES:
            sizes = (result["cases"], found["lines"], found["things"], found["tics"])
            return seconds, [f"{found['found_after']:.1f}", f"{seconds:.0f}", *map(str, sizes)]
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--time", type=float, default=WANTED_SECONDS)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = chocolate_source.fetch(folder)
        clean = Path(shutil.copy(chocolate_source.build(source), folder / "unchanged"))
        verdicts = fuzz(clean, options.seed, "--cases", CONTROL_CASES)["verdicts"]
        print(f"The unchanged build: {verdicts}\n")
        passed = not any(verdicts.get(verdict) for verdict in FAILURES)

        print("| File | Change | Found (s) | Shrunk (s) | Cases | Lines | Things | Tics |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for bug in BUGS:
            program = folder / Path(bug.file).stem
            build_with(source, bug, program)
            seconds, cells = hunt(program, clean, options) or (None, ["not found", *[""] * 5])
            passed &= seconds is not None and seconds <= WANTED_SECONDS
            change = f"`{bug.old}` to `{bug.new}`"
            print(f"| `{bug.file}` | {change} | {' | '.join(cells)} |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
