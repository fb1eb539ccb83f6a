"""Is a wrong value ever excused? One column of a correct trace is corrupted from a random tic on.

python benchmarks/corruption.py --cases 2000 --seed 1

The correct trace is Chocolate Doom's, and the references are both ports. It exits 1 if fewer than
99% are a mismatch on that very tic, or if an exception names no event that touched the object.
"""

import argparse
import contextlib
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.campaign.worker import Worker
from ticdiff.case import Case
from ticdiff.compare import Finding, NoReferenceError, Verdict, judge
from ticdiff.formats.trace import COLUMNS, DIGESTS, Table, Trace
from ticdiff.formats.undefined_event import EVERYTHING
from ticdiff.targets.base import Progress, Target

_GOAL = 0.99


class Corrupted:
    """A port with the lowest bit of one column wrong, for every player, from a tic on."""

    name = "corrupted"

    def __init__(self, port: Target, column: str, tic: int) -> None:
        self._port, self.column, self.tic = port, column, tic

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        trace = self._port.play(case, detail=detail)
        rows, table = trace.rows.rows().copy(), Table(COLUMNS)
        rows[rows[:, 0] >= self.tic, COLUMNS.index(self.column)] ^= 1
        table.extend(rows)
        return replace(trace, rows=table)

    def close(self) -> None:
        """The port is not its own."""


def _excuse(finding: Finding, target: Corrupted) -> str | None:
    """The event that the verdict names, if it touched the corrupted object by that tic."""
    kind = DIGESTS.get(target.column, "player")
    for event in finding.events:
        touched = any(it == EVERYTHING or it.startswith(kind) for it in event.touched)
        draws = target.column == "rng" and event.tic == target.tic
        if event.name == finding.cause and event.tic <= target.tic and (touched or draws):
            return event.name
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice, results = random.Random(options.seed), Counter[str]()
    plan, _ = make_plan("python", ["chocolate", "prboom"], GameOptions(), Path())
    with contextlib.closing(Worker(plan)) as worker:
        source, chocolate = worker.source(options.seed), worker.open("chocolate")
        while results.total() < options.cases:
            case = source.draw()
            source.learn(case, source.describe(case, worker.target.play(case).reached))
            if not (tics := chocolate.play(case).tics):
                continue
            target = Corrupted(chocolate, dice.choice(COLUMNS[2:]), dice.randint(1, tics))
            try:
                finding = judge(case, target, worker.references, explain=False)
            except NoReferenceError:
                results["unexplained: no reference"] += 1
                continue
            tic = finding.first.tic if finding.first else None
            if finding.verdict is Verdict.MISMATCH and tic == target.tic:
                results["mismatch"] += 1
            elif event := _excuse(finding, target):
                results[f"{finding.verdict}: {event}"] += 1
            else:
                results[f"unexplained: {finding.verdict} {finding.cause}"] += 1
                print(f"{target.column} from tic {target.tic}: {finding.verdict} on tic {tic}")
    for result, count in results.most_common():
        print(f"{count:6} {count / options.cases:7.2%}  {result}")
    unexplained = any(result.startswith("unexplained") for result in results)
    return int(unexplained or results["mismatch"] < _GOAL * options.cases)


if __name__ == "__main__":
    sys.exit(main())
