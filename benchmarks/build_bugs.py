"""Does `ticdiff fuzz --target build:PATH` find one-line bugs in Chocolate Doom's own C?

    python benchmarks/build_bugs.py [--time 300] [--seed 1]

Debian's source is built once as it is, and then once with each bug. Every bug has a campaign of its
own, from an empty folder, and a finding counts only if the unchanged build passes its case.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import chocolate_source
from bugs_in_c import FAILURES, Bug, cells, fuzz, hunt, planted

WANTED_SECONDS = 300
CONTROL_CASES = 2000

BUGS = (
    Bug("p_mobj.c", "xmove/2", "(xmove >> 1)"),
    Bug("p_sight.c", "x==node->y", "y==node->y"),
    Bug("p_enemy.c", "c++ == 2", "c++ == 3"),
    Bug("p_plats.c", "PLATSPEED * 8", "PLATSPEED * 4"),
    Bug("p_inter.c", "damage/3", "(damage+1)/3"),
)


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
            with planted(source / "src" / "doom", bug):
                shutil.copy(chocolate_source.build(source), program)
            caught = hunt(program, clean, options.seed, options.time)
            passed &= caught is not None and caught.seconds <= WANTED_SECONDS
            change = f"`{bug.old}` to `{bug.new}`"
            print(f"| `{bug.file}` | {change} | {cells(caught)} |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
