"""`ticdiff stats` beside untraced Chocolate Doom on the longest demos, start-up included.

    python benchmarks/speed.py [--rounds 5] [DEMO ...]

The two take turns, and each one's fastest round counts. Chocolate Doom is the local runner's,
without the probe, drawing or sound. Its files are in place before its clock starts.
"""

import argparse
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from corpus import Entry, corpus
from fresh_port import FreshPortTarget

from ticdiff.targets.ports.command_line import plan_launch
from ticdiff.targets.ports.target import PortTarget

DEMOS = ("mm/30mm8356.lmp", "hr/hqr-4339.lmp")


def engine_seconds(entry: Entry) -> float:
    listing = entry.listing
    program = shutil.which("ticdiff", path=Path(sys.executable).parent) or "ticdiff"
    command = [program, "stats", listing.demo, "--iwad", listing.iwad]
    command += [word for name in listing.files for word in ("--file", name)]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    if printed != entry.statdump.read_text():
        sys.exit(f"{listing.name}: the engine's statistics are wrong")
    return seconds


def chocolate_seconds(chocolate: PortTarget, entry: Entry) -> float:
    case = entry.case()
    launch = plan_launch(chocolate.port, case)
    # A run without tics copies the WADs into the runner.
    idle = plan_launch(chocolate.port, replace(case, demo=replace(case.demo, body=b"")))
    chocolate.run(idle.arguments, files=idle.files)
    start = time.perf_counter()
    outcome = chocolate.run(launch.arguments, files=launch.files, timeout=600)
    seconds = time.perf_counter() - start
    if f"timed {case.demo.tics} gametics" not in outcome.stderr:
        sys.exit(f"{entry.listing.name}: Chocolate Doom did not finish: {outcome.stderr}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("demos", nargs="*", default=DEMOS)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    entries = {entry.listing.name: entry for entry in corpus()}
    with FreshPortTarget.open("chocolate", "local") as chocolate:
        for name in options.demos:
            rounds = [
                (engine_seconds(entries[name]), chocolate_seconds(chocolate, entries[name]))
                for _ in range(options.rounds)
            ]
            ours, theirs = map(min, zip(*rounds, strict=True))
            print(f"{name}: {ours:.2f} s, Chocolate Doom {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
