"""What do the shrinker's own passes add to Hypothesis, and how small do the planted bugs get?

    python benchmarks/shrinking.py FOLDER [BUG ...]

FOLDER gets the compiled copy with the planted bugs, as in planted_bugs.py. Each bug's first failing
case is shrunk. The passes start once from Hypothesis's result, and once from the case as it was
found, which is all that they can do for a user's own case. Seconds are this process's time on the
processor, so that other work on the machine changes little. The cases are saved in FOLDER/cases as
they were found, for another version to shrink.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import pandas as pd
import planted

from ticdiff import Case, Finding, judge, load_case, open_target, shrink
from ticdiff.campaign.case_size import Size, case_size
from ticdiff.campaign.finding_folder import save_finding
from ticdiff.compare import NoReferenceError
from ticdiff.generate.backend import Drawn
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading import find_iwad
from ticdiff.shrink.shrinker import Shrinker

EVERY = 5
"""By default every fifth bug is tried."""


def cases(options: argparse.Namespace) -> Iterator[tuple[Case, Drawn | None]]:
    if options.demo:
        yield load_case(options.demo, runner=options.runner), None
        return
    iwads = [find_iwad(name, options.runner) for name in ("freedoom2.wad", "freedoom1.wad")]
    source = CaseSource(iwads, options.seed)
    for _ in range(options.cases):
        yield source.draw(), Drawn(source.strategy, source.choices)


def emit(**row: object) -> None:
    print(json.dumps(row))


def measure(original: Shrinker, drawn: Drawn | None, options: argparse.Namespace) -> None:
    """Print a row for each run of a pass, and for the sizes that are reached."""
    start, after_hypothesis = time.monotonic(), Shrinker.after_hypothesis

    def emit_size(stage: str, finding: Finding) -> None:
        emit(stage=stage, seconds=time.monotonic() - start, **case_size(finding.case)._asdict())

    def timed(step: shrink.Pass) -> shrink.Pass:
        def run(shrinker: Shrinker) -> None:
            before, began = shrinker.cost, time.monotonic()
            try:
                if step.__name__ not in options.without:
                    step(shrinker)
            finally:
                emit(
                    step=step.__name__,
                    start="as found" if shrinker is original else "Hypothesis",
                    bugs=shrinker.cost < before,
                    size=before.size - shrinker.cost.size,
                    details=before.details - shrinker.cost.details,
                    seconds=time.monotonic() - began,
                )

        return run

    def hypothesis_alone(shrinker: Shrinker, drawn: Drawn, seconds: float) -> Shrinker:
        other = after_hypothesis(shrinker, drawn, seconds)
        emit_size("Hypothesis alone", other.result())
        return other

    emit_size("as found", original.finding)
    with (
        mock.patch.object(shrink, "PASSES", tuple(map(timed, shrink.PASSES))),
        mock.patch.object(shrink, "INPUT_PASSES", tuple(map(timed, shrink.INPUT_PASSES))),
        mock.patch.object(Shrinker, "after_hypothesis", hypothesis_alone),
    ):
        emit_size("with the passes", shrink.shrink(original, options.seconds, drawn))


def measure_selected_bug(options: argparse.Namespace) -> None:
    engine = open_target("python")
    with closing(open_target("chocolate", options.runner)) as port:
        for case, drawn in cases(options):
            with suppress(NoReferenceError):
                if (finding := judge(case, engine, [port])).verdict.is_failure:
                    save_finding(finding, options.folder / "cases" / os.environ[planted.VARIABLE])
                    with mock.patch("time.monotonic", time.process_time):
                        measure(Shrinker(finding, engine, [port], ()), drawn, options)
                    return


def report(rows: pd.DataFrame) -> None:
    sizes = rows.dropna(subset="stage").set_index(["bug", "stage"])[[*Size._fields, "seconds"]]
    summary = sizes.groupby("stage", sort=False).agg(["median", "mean"])
    by_bug = rows.groupby(["step", "start", "bug"], sort=False)
    gains = by_bug.agg({"bugs": "any", "size": "sum", "details": "sum", "seconds": "sum"})
    passes = gains.groupby(["step", "start"], sort=False).sum().unstack("start")
    print(*(it.round(1).to_string() for it in (sizes, summary, passes)), sep="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("bugs", nargs="*", help="default: every fifth")
    parser.add_argument("--demo", help="shrink this demo, such as DEMO1, and no generated case")
    parser.add_argument("--without", action="append", default=[], help="a pass to leave out")
    parser.add_argument("--seconds", type=float, default=20, help="for one shrink")
    parser.add_argument("--cases", type=int, default=200, help="in which to find a bug")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runner", default="auto")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        measure_selected_bug(options)
        return
    if not (options.folder / "harness").exists():
        planted.build(options.folder)
    rows = []
    for bug in options.bugs or [it.name for it in planted.load_bugs()[::EVERY]]:
        environment = planted.environment(options.folder, bug)
        output = subprocess.check_output([sys.executable, *sys.argv, "--inside"], env=environment)
        print(bug, "is shrunk" if output else "was not found", file=sys.stderr)
        rows += [{"bug": bug, **json.loads(line)} for line in output.splitlines()]
        pd.DataFrame(rows).to_csv(options.folder / "shrinking.csv", index=False)
    if not rows:
        sys.exit("No bug was found, so nothing was shrunk.")
    report(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
