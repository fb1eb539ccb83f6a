"""How often does `solve --goal exit` save a tic on the last three seconds of a real run?

    python benchmarks/solving.py [--seed 1] [--runs 20] [--not-of-seed N] [-- OPTIONS FOR SOLVE]

The runs are drawn from those of the corpus that finish exactly one level. A gain counts only if the
whole command took under a minute, and dsda-doom's own -levelstat shows it.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import Entry, corpus, target

from ticdiff import load_case
from ticdiff.runs.statistics import Wanted, port_statistics
from ticdiff.runs.view.run import play_run

TICS = 105
MOST_SECONDS = 60


def finishes_one_level(entry: Entry) -> bool:
    if entry.statistics:
        return entry.statistics.read_text().count("Time:") == 1
    return sum(visit.time is not None for visit in play_run(entry.case()).visits) == 1


def time_in_dsda(demo: str, entry: Entry) -> int | None:
    case = load_case(demo, *entry.listing[2:])
    levels = port_statistics(case, Wanted(levelstat=True), target("dsda")).levels
    return levels[0].tics if levels else None


def try_run(entry: Entry, out: Path, options: list[str]) -> bool:
    name, demo, iwad, files, deh, game_version, _ = entry.listing
    exit_tic = next(it.exit_tic for it in play_run(entry.case()).visits if it.exit_tic)
    given = {"--iwad": [iwad], "--file": files, "--deh": deh, "--gameversion": [game_version]}
    command = [sys.executable, "-m", "ticdiff", "solve", demo, "--goal", "exit", "--json", *options]
    command += [word for flag, its in given.items() for it in its if it for word in (flag, it)]
    command += ["--from", str(max(exit_tic - TICS + 1, 1)), "--to", str(exit_tic), "-o", str(out)]
    started = time.perf_counter()
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if run.returncode > 1:
        sys.exit(f"{name}: {run.stderr}")
    result, confirmed = json.loads(run.stdout), 0
    if result["found"]:
        before, after = (time_in_dsda(it, entry) for it in (demo, str(out)))
        confirmed = before - after if before and after else 0
    figures = f"{result['tics_saved']} | {confirmed} | {result['tried']:,} | {seconds:.0f}"
    print(f"| `{name}` | {figures} |", flush=True)
    return 0 < confirmed == result["tics_saved"] and seconds < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--not-of-seed", type=int, help="leave that seed's 20 runs out, to tune")
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_args()
    runs = list(filter(finishes_one_level, corpus()))
    if arguments.not_of_seed is not None:
        held_back = random.Random(arguments.not_of_seed).sample(runs, 20)
        runs = [run for run in runs if run not in held_back]
    print("| Run | Tics saved | In dsda-doom | Tries | Seconds |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        picked = random.Random(arguments.seed).sample(runs, arguments.runs)
        faster = sum(try_run(it, Path(scratch, "new.lmp"), arguments.options) for it in picked)
    print(f"\nFaster: {faster} of {len(picked)}, picked from {len(runs)}.")
    return 0 if 2 * faster >= len(picked) else 1


if __name__ == "__main__":
    sys.exit(main())
