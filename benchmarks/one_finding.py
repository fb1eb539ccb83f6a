"""Is one bug one finding? Whole campaigns on mutants of Chocolate Doom, through the command line.

PYTHONPATH=benchmarks python benchmarks/one_finding.py BUILD OUT --mutants 30 --seed 1

BUILD is a folder of `python -m mutants build`. Mutants are taken in a seeded order, and one that
its first campaign does not catch is passed over. A run goes on from what OUT holds already.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from mutants import Build

_CHECKS = ("one finding", "passes with the mutant off", "silenced", "another is reported")


def _ticdiff(*words: object, program: Path) -> tuple[int, dict[str, Any]]:
    targets = ["--target", f"build:{program}", "--against", "chocolate"]
    command = [sys.executable, "-m", "ticdiff", *map(str, words), *targets, "--json"]
    done = subprocess.run(command, capture_output=True, check=False)
    if not done.stdout:
        raise RuntimeError(done.stderr.decode())
    return done.returncode, json.loads(done.stdout)


class Trial:
    """One mutant's campaigns. Each result is stored, and not made again."""

    def __init__(self, build: Build, number: int, options: argparse.Namespace) -> None:
        self.number, self._build, self._options = number, build, options
        self._folder = options.out / str(number)
        self._folder.mkdir(parents=True, exist_ok=True)

    def _fuzz(self, name: str, number: int, seed: int, *more: object) -> dict[str, Any]:
        path, options = self._folder / f"{name}.json", self._options
        if not path.exists():
            words = ["fuzz", "--time", options.seconds, "--jobs", options.jobs, "--seed", seed]
            words += ["--out", self._folder / name, "--baseline", self._folder / "known.json"]
            status, result = _ticdiff(*words, *more, program=self._build.program(number))
            path.write_text(json.dumps({**result, "status": status}), encoding="utf-8")
        stored: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        return stored

    def findings(self) -> list[dict[str, Any]]:
        first = self._fuzz("first", self.number, 1, "--update-baseline", "--shrink-time", 30)
        return list(first["findings"])

    def checks(self, other: "Trial") -> list[bool]:
        """The other mutant gets the seed that is known to catch it."""
        findings, clean = self.findings(), self._build.program()
        replays = [_ticdiff("diff", it["path"], program=clean)[1] for it in findings]
        again = self._fuzz("again", self.number, 2, "--shrink-time", 0)
        another = self._fuzz("other", other.number, 1, "--shrink-time", 0, "--stop-after", 1)
        return [
            len(findings) == 1,
            all(replay["verdict"] == "agree" for replay in replays),
            again["status"] == 0,
            another["status"] == 1,
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--mutants", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--among", type=int, nargs="*", help="the mutants that can be caught")
    options = parser.parse_args()
    build = Build(options.build)
    numbers = sorted(options.among or (mutant.number for mutant in build.listed))
    random.Random(options.seed).shuffle(numbers)
    trials: list[Trial] = []
    while numbers and len(trials) < options.mutants:
        trial = Trial(build, numbers.pop(), options)
        trials += [trial] if trial.findings() else []
    results = []
    for trial, other in zip(trials, [*trials[1:], trials[0]], strict=True):
        results.append(trial.checks(other))
        failed = [name for name, held in zip(_CHECKS, results[-1], strict=True) if not held]
        print(build.listed[trial.number - 1], *(f"\n     not: {name}" for name in failed))
    for name, column in zip(_CHECKS, zip(*results, strict=True), strict=True):
        print(f"{sum(column):3} of {len(results)}  {name}")
    print(f"{sum(map(all, results)):3} of {len(results)}  all four")


if __name__ == "__main__":
    main()
