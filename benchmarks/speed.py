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
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpus import Entry, corpus
from fresh_port import FreshPortTarget
from timing import fastest

from ticdiff import open_target
from ticdiff.targets.base import Target
from ticdiff.targets.ports.command_line import plan_launch
from ticdiff.targets.ports.target import PortTarget

DEMOS = ("mm/30mm8356.lmp", "hr/hqr-4339.lmp")
ROUNDS = 5


def engine_seconds(entry: Entry) -> float:
    listing = entry.listing
    program = shutil.which("ticdiff", path=Path(sys.executable).parent) or "ticdiff"
    command = [program, "stats", listing.demo, "--iwad", listing.iwad]
    command += [word for name in listing.files for word in ("--file", name)]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    if printed != entry.statistics.read_text():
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


def stats_seconds(entry: Entry, rounds: int = ROUNDS) -> tuple[float, float]:
    """The engine's and Chocolate Doom's."""
    with FreshPortTarget.open("chocolate", "local") as chocolate:
        times = [
            (engine_seconds(entry), chocolate_seconds(chocolate, entry)) for _ in range(rounds)
        ]
    ours, theirs = map(min, zip(*times, strict=True))
    return ours, theirs


def stats_ratio(entry: Entry) -> float:
    ours, theirs = stats_seconds(entry)
    return ours / theirs


def tracing_ratio(entries: Sequence[Entry]) -> float:
    """Whole traces with their digests. The port's start-up is not counted, as it is forked."""
    cases = [entry.case() for entry in entries]

    def trace_all(target: Target) -> None:
        for case in cases:
            if target.play(case).tics != case.demo.tics:
                sys.exit(f"{case.name}: {target.name} did not finish")

    with PortTarget.open("chocolate", "local") as chocolate:
        sides = (partial(trace_all, it) for it in (open_target("python"), chocolate))
        ours, theirs = fastest(*sides, rounds=3)
    return ours / theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("demos", nargs="*", default=DEMOS)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    entries = {entry.listing.name: entry for entry in corpus()}
    for name in options.demos:
        ours, theirs = stats_seconds(entries[name], options.rounds)
        print(f"{name}: {ours:.2f} s, Chocolate Doom {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
