"""Does `ticdiff fuzz --target build:PATH` find one-line bugs in Chocolate Doom's own C?

    python benchmarks/build_bugs.py [--time 300] [--seed 1]

Debian's source is built once as it is, and then once with each bug. Every bug has a campaign of its
own, from an empty folder, and a finding counts only if the unchanged build passes its case.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chocolate_source
from bugs_in_c import FAILURES, Bug, Caught, cells, fuzz, hunt, planted

WANTED_SECONDS = 300
CONTROL_CASES = 2000

BUGS = (
    Bug("p_mobj.c", "xmove/2", "(xmove >> 1)"),
    Bug("p_sight.c", "x==node->y", "y==node->y"),
    Bug("p_enemy.c", "c++ == 2", "c++ == 3"),
    Bug("p_plats.c", "PLATSPEED * 8", "PLATSPEED * 4"),
    Bug("p_inter.c", "damage/3", "(damage+1)/3"),
)


def catches(folder: Path, seed: int, seconds: float) -> Iterator[tuple[Bug, Caught | None]]:
    """The unchanged program is left in the folder."""
    source = chocolate_source.fetch(folder)
    clean = Path(shutil.copy(chocolate_source.build(source), folder / "unchanged"))
    for bug in BUGS:
        program = folder / Path(bug.file).stem
        with planted(source / "src" / "doom", bug):
            shutil.copy(chocolate_source.build(source), program)
        yield bug, hunt(program, clean, seed, seconds)


def median_seconds() -> float:
    """From the start of `fuzz` to its end, with the shrunk report written."""
    with tempfile.TemporaryDirectory() as scratch:
        caught = [it for _, it in catches(Path(scratch), 1, WANTED_SECONDS)]
    return statistics.median(it.seconds if it else WANTED_SECONDS for it in caught)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--time", type=float, default=WANTED_SECONDS)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        print("| File | Change | Found (s) | Shrunk (s) | Cases | Lines | Things | Tics |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for bug, caught in catches(Path(scratch), options.seed, options.time):
            passed &= caught is not None and caught.seconds <= WANTED_SECONDS
            print(f"| `{bug.file}` | `{bug.old}` to `{bug.new}` | {cells(caught)} |", flush=True)
        clean = Path(scratch, "unchanged")
        verdicts = fuzz(clean, options.seed, "--cases", CONTROL_CASES)["verdicts"]
    print(f"\nThe unchanged build: {verdicts}")
    return 0 if passed and not any(verdicts.get(verdict) for verdict in FAILURES) else 1


if __name__ == "__main__":
    sys.exit(main())
