"""`ticdiff stats` beside untraced Chocolate Doom on the longest demos, start-up included.

    python benchmarks/speed.py [--rounds 5] [DEMO ...]
    python benchmarks/speed.py --boom [--rounds 1] [TEXT ...]

The two take turns, and each one's fastest round counts. The port is the local runner's, without
the probe, drawing or sound. Its files are in place before its clock starts.

`--boom` plays the demos of corpus-boom whose names hold a text, beside dsda-doom. Most are so short
that starting would be all that is measured, so each side's time for the first tic is taken off.
"""

import argparse
import gc
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpus import Entry, corpus
from fresh_port import FreshPortTarget
from timing import fastest

from ticdiff import open_target
from ticdiff.case import Case, cut_case
from ticdiff.cli.stats import OBJECTS_PER_COLLECTION
from ticdiff.runs.statistics import Wanted, engine_statistics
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


def port_seconds(port: PortTarget, case: Case) -> float:
    launch = plan_launch(port.port, case)
    # A run without tics copies the WADs into the runner.
    idle = plan_launch(port.port, replace(case, demo=replace(case.demo, body=b"")))
    port.run(idle.arguments, files=idle.files)
    start = time.perf_counter()
    outcome = port.run(launch.arguments, files=launch.files, timeout=600)
    seconds = time.perf_counter() - start
    # Chocolate Doom ends a timed demo with an error, and dsda-doom as a program should.
    is_timed = f"timed {case.demo.tics} gametics" in outcome.stderr
    if outcome.timed_out or not (is_timed or outcome.status == 0):
        sys.exit(f"{case.name}: {port.name} did not finish: {outcome.stderr}")
    return seconds


def stats_seconds(entry: Entry, rounds: int = ROUNDS) -> tuple[float, float]:
    """The engine's and Chocolate Doom's."""
    with FreshPortTarget.open("chocolate", "local") as chocolate:
        times = [
            (engine_seconds(entry), port_seconds(chocolate, entry.case())) for _ in range(rounds)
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


def boom_seconds(entries: Sequence[Entry], rounds: int = 1) -> dict[str, list[float]]:
    """The engine's and dsda-doom's, summed for each folder of demos and complevel."""

    def own_seconds(case: Case) -> float:
        start = time.perf_counter()
        engine_statistics(case, Wanted())
        return time.perf_counter() - start

    sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    with FreshPortTarget.open("dsda", "local") as dsda:
        for entry in entries:
            whole, first = (case := entry.case()), cut_case(case, 1)
            name = f"{entry.listing.name.partition('/')[0]} at {case.complevel}"
            sides = own_seconds, partial(port_seconds, dsda)
            times = [[side(it) for side in sides for it in (whole, first)] for _ in range(rounds)]
            ours, our_start, theirs, their_start = map(min, zip(*times, strict=True))
            sums[name][0] += ours - our_start
            sums[name][1] += theirs - their_start
    return {**sums, "all": [*map(sum, zip(*sums.values(), strict=True))]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("demos", nargs="*")
    parser.add_argument("--boom", action="store_true")
    parser.add_argument("--rounds", type=int)
    options = parser.parse_args()
    if options.boom:
        texts = options.demos or [""]
        chosen = [it for it in corpus("corpus-boom") if any(t in it.listing.name for t in texts)]
        port, times = "dsda-doom", boom_seconds(chosen, options.rounds or 1).items()
    else:
        entries, rounds = {it.listing.name: it for it in corpus()}, options.rounds or ROUNDS
        port = "Chocolate Doom"
        times = ((name, stats_seconds(entries[name], rounds)) for name in options.demos or DEMOS)
    for name, (ours, theirs) in times:
        print(f"{name}: {ours:.2f} s, {port} {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
