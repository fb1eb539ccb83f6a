"""What a three-way case costs in a campaign, beside starting both ports afresh for it.

    python benchmarks/throughput.py [--seconds 10] [--rounds 3] [--no-docker]

Each figure is the median over the rounds, and the rounds take turns, so that a busy spell on the
machine falls on all of them. Campaigns are real `ticdiff fuzz` runs in an empty folder.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fresh_port import FreshPortTarget

from ticdiff.generate.feedback import CaseSource
from ticdiff.loading import find_iwad


class Rate(NamedTuple):
    cases: int
    tics: int
    seconds: float

    @property
    def milliseconds(self) -> float:
        return 1000 * self.seconds / self.cases


@contextlib.contextmanager
def pinned(cores: int) -> Iterator[None]:
    """Keep this process, and all that it starts, on some of its cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def fresh_ports(seed: int, seconds: float) -> Rate:
    """Both ports as new processes. Generating the cases is not counted here."""
    source = CaseSource([find_iwad(f"freedoom{n}.wad", "local") for n in (2, 1)], seed)
    cases = tics = 0
    spent = 0.0
    with (
        pinned(1),
        FreshPortTarget.open("chocolate", "local") as chocolate,
        FreshPortTarget.open("prboom", "local") as prboom,
    ):
        for port in chocolate, prboom:
            port.play(source.draw())
        while spent < seconds:
            case = source.draw()
            start = time.perf_counter()
            tics += chocolate.play(case).tics
            prboom.play(case)
            spent += time.perf_counter() - start
            cases += 1
    return Rate(cases, tics, spent)


def campaign(runner: str, cores: int) -> Callable[[int, float], Rate]:
    def measure(seed: int, seconds: float) -> Rate:
        with pinned(cores), tempfile.TemporaryDirectory() as out:
            command = [sys.executable, "-m", "ticdiff", "fuzz", "--json", "--shrink-time", "0"]
            command += ["--runner", runner, "--time", str(seconds), "--seed", str(seed)]
            done = subprocess.run([*command, "--out", out], capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        result = json.loads(done.stdout)
        return Rate(result["cases"], result["tics"], result["seconds"])

    return measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=10.0, help="for each run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-docker", action="store_true")
    arguments = parser.parse_args()

    fresh, one, two, docker = (
        "Both ports afresh, one core",
        "Campaign, local runner, one core",
        "Campaign, local runner, two cores",
        "Campaign, Docker runner, two cores",
    )
    runs = {fresh: fresh_ports, one: campaign("local", 1)}
    if len(os.sched_getaffinity(0)) > 1:
        runs[two] = campaign("local", 2)
        if not arguments.no_docker:
            # Containers are the daemon's children and are not pinned: use a two-core machine.
            runs[docker] = campaign("docker", 2)
    rates: dict[str, list[Rate]] = {name: [] for name in runs}
    for seed in range(arguments.rounds):
        for name, run in runs.items():
            rates[name].append(run(seed, arguments.seconds))

    print("| Run | ms a case | Cases a second | Mean tics |\n|---|--:|--:|--:|")
    cost = {name: statistics.median(it.milliseconds for it in rates[name]) for name in runs}
    for name in runs:
        tics = sum(it.tics for it in rates[name]) / sum(it.cases for it in rates[name])
        print(f"| {name} | {cost[name]:.1f} | {1000 / cost[name]:.0f} | {tics:.0f} |")
    print(f"\nA whole case costs {cost[one] / cost[fresh]:.2f} of running both ports afresh.")
    if two in cost:
        print(f"Two cores give {cost[one] / cost[two]:.2f} times the rate of one.")
    if docker in cost:
        print(f"The Docker runner has {cost[two] / cost[docker]:.2f} of the local runner's rate.")


if __name__ == "__main__":
    main()
