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

SECONDS, ROUNDS = 10.0, 3
FRESH = "Both ports afresh, one core"
ONE = "Campaign, local runner, one core"
TWO = "Campaign, local runner, two cores"
DOCKER = "Campaign, Docker runner, two cores"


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


def rates(seconds: float, rounds: int, docker: bool) -> dict[str, list[Rate]]:
    runs = {FRESH: fresh_ports, ONE: campaign("local", 1)}
    if len(os.sched_getaffinity(0)) > 1:
        runs[TWO] = campaign("local", 2)
        if docker:
            # Containers are the daemon's children and are not pinned: use a two-core machine.
            runs[DOCKER] = campaign("docker", 2)
    measured: dict[str, list[Rate]] = {name: [] for name in runs}
    for seed in range(rounds):
        for name, run in runs.items():
            measured[name].append(run(seed, seconds))
    return measured


def costs(measured: dict[str, list[Rate]]) -> dict[str, float]:
    return {name: statistics.median(it.milliseconds for it in measured[name]) for name in measured}


def ratios() -> tuple[float, float]:
    """A case's cost over that of fresh ports, and what a second core gains."""
    cost = costs(rates(SECONDS, ROUNDS, docker=False))
    return cost[ONE] / cost[FRESH], cost[ONE] / cost.get(TWO, cost[ONE])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each run")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--no-docker", action="store_true")
    arguments = parser.parse_args()
    measured = rates(arguments.seconds, arguments.rounds, not arguments.no_docker)
    print("| Run | ms a case | Cases a second | Mean tics |\n|---|--:|--:|--:|")
    for name, cost in costs(measured).items():
        tics = sum(it.tics for it in measured[name]) / sum(it.cases for it in measured[name])
        print(f"| {name} | {cost:.1f} | {1000 / cost:.0f} | {tics:.0f} |")


if __name__ == "__main__":
    main()
