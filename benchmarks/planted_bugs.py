"""How soon does `ticdiff fuzz` find each planted bug, and how small does it make the case?

    python benchmarks/planted_bugs.py FOLDER [BUG ...]

FOLDER gets the compiled copy, which later runs use again. Each bug has a campaign of its own, from
an empty folder. A finding counts only if its case does not fail with the bug switched off.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import planted

WANTED_SHARE = 38 / 40
WANTED_MEDIANS = {"seconds": 20, "lines": 12, "things": 3, "tics": 100}


class Catch(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the whole command: starting, searching and shrinking."""
    cases: int
    lines: int
    things: int
    tics: int


def ticdiff(copy: Path, bug: str, *arguments: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "ticdiff", *map(str, arguments), "--json"]
    done = subprocess.run(
        command, env=planted.environment(copy, bug), capture_output=True, text=True, check=False
    )
    if not done.stdout:
        sys.exit(f"{bug}: {done.stderr}")
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def cpu_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def hunt(copy: Path, bug: str, options: argparse.Namespace) -> Catch | None:
    references = [word for name in options.against or ["chocolate"] for word in ("--against", name)]
    limits = ["--time", options.time, "--shrink-time", options.shrink_time, "--stop-after", 1]
    with tempfile.TemporaryDirectory() as out:
        before = cpu_time()
        setting = ["--seed", options.seed, "--jobs", 1, "--out", out]
        result = ticdiff(copy, bug, "fuzz", *references, *limits, *setting)
        spent = cpu_time() - before
        for found in result["findings"]:
            failed = found["verdict"] in ("mismatch", "crash", "timeout")
            if not failed or found["found_after"] > options.time:
                continue
            if ticdiff(copy, "", "diff", found["path"], *references)["verdict"] == found["verdict"]:
                print(f"{bug}: the engine fails a case without the bug", file=sys.stderr)
                continue
            size = found["lines"], found["things"], found["tics"]
            return Catch(found["found_after"], spent, result["cases"], *size)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("bugs", nargs="*", help="default: all")
    parser.add_argument("--against", action="append", help="default: chocolate")
    parser.add_argument("--time", type=float, default=300)
    parser.add_argument("--shrink-time", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    known = [bug.name for bug in planted.load_bugs()]
    if unknown := set(options.bugs).difference(known):
        parser.error(f"no such bug: {', '.join(sorted(unknown))}")
    if not (options.folder / "harness").exists():
        planted.build(options.folder)

    names = options.bugs or known
    catches = []
    print("| Bug | Found after (s) | CPU (s) | Cases | Lines | Things | Tics |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in names:
        if catch := hunt(options.folder, name, options):
            catches.append(catch)
            cells = [f"{catch.seconds:.1f}", f"{catch.cpu_seconds:.0f}", *map(str, catch[2:])]
        else:
            cells = ["not found", *[""] * 5]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)

    print(f"\nFound {len(catches)} of {len(names)}.")
    if len(catches) < WANTED_SHARE * len(names):
        return 1
    medians = {key: statistics.median(getattr(it, key) for it in catches) for key in WANTED_MEDIANS}
    print("Medians:", ", ".join(f"{value:.3g} {key}" for key, value in medians.items()))
    return int(any(medians[key] > limit for key, limit in WANTED_MEDIANS.items()))


if __name__ == "__main__":
    sys.exit(main())
