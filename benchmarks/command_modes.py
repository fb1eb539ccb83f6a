"""Cases a second of a `cmd:` with a process for each case, and with one process for all.

    python benchmarks/command_modes.py [--cases 50] [--rounds 5]

The engine is examples/toy.py, and the cases are generated for the feature `movement`. A round is
timed from opening the target to closing it, and plays without comparing. The two modes take
turns, and each figure is the median over the rounds.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ticdiff import Case, open_target
from ticdiff.formats.trace import Ending
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad

TOY = f'cmd:"{sys.executable}" "{Path(__file__).parents[1] / "examples" / "toy.py"}"'
WORDS = "{demo} {trace} {iwad} {files}"
MODES = (f"{TOY} {WORDS}", f"{TOY} --many {{stdin}} {WORDS}")
CASES, ROUNDS = 50, 5


def cases_a_second(name: str, cases: Sequence[Case]) -> float:
    start = time.perf_counter()
    with closing(open_target(name)) as target:
        for case in cases:
            trace = target.play(case)
            if trace.ending in (Ending.CRASH, Ending.TIMEOUT):
                sys.exit(f"{name}: {trace.message}")
    return len(cases) / (time.perf_counter() - start)


def rates(count: int, rounds: int) -> tuple[float, float]:
    """With a process for each case, and with one for all."""
    source = CaseSource([tiny_iwad()], 0, ["movement"])
    cases = [source.draw() for _ in range(count)]
    measured = [[cases_a_second(name, cases) for name in MODES] for _ in range(rounds)]
    each, one = map(statistics.median, zip(*measured, strict=True))
    return each, one


def ratio() -> float:
    """How many times as fast one process for all cases is."""
    each, one = rates(CASES, ROUNDS)
    return one / each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cases", type=int, default=CASES)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    each, one = rates(options.cases, options.rounds)
    print(f"{'':16}{'a process each':>16}{'one process':>14}{'ratio':>8}")
    print(f"{'cases a second':16}{each:16.1f}{one:14.1f}{one / each:8.1f}")


if __name__ == "__main__":
    main()
