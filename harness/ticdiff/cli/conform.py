"""`ticdiff conform`: the graded suite."""

import contextlib
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import note, print_json, print_text, progress_bar
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.studies.conform.scorecard import Scorecard

_BAR_WIDTH = 20

Only = Annotated[
    list[str] | None,
    typer.Option("--case", metavar="NAME", help="A grade, a case or a pattern with *. Repeatable."),
]
Export = Annotated[
    Path | None,
    typer.Option("--export", metavar="DIR", help="Write the cases as WAD, demo and CSV, and stop."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="For index.html and junit.xml.")]
Junit = Annotated[
    Path | None, typer.Option("--junit", metavar="FILE", help="Also write the JUnit XML here.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", metavar="N", min=1, help="Copies of a cmd: to run. Default: one per core."
    ),
]
FailFast = Annotated[bool, typer.Option("--fail-fast", help="Skip the rest after a failure.")]


def conform(
    target: options.TargetName = "python",
    target_args: options.TargetArgs = None,
    target_config: options.TargetConfig = None,
    features: options.Features = None,
    only: Only = None,
    fail_fast: FailFast = False,
    export_to: Export = None,
    ignore: options.Ignore = None,
    allow: options.Allow = None,
    deviations: options.DeviationFiles = None,
    sync_only: options.SyncOnly = False,
    baseline_file: options.BaselineFile = None,
    update_baseline: options.UpdateBaseline = False,
    out: Out = Path("reports/conform"),
    junit: Junit = None,
    jobs: Jobs = None,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Grade a target on small cases recorded from the ports. It needs no port and no game data.

    Exit status: 1 if a case fails, else 3 if the target says that it lacks a feature, else 0.
    """
    from ticdiff.campaign.start import all_cores
    from ticdiff.compare.baseline import finding_key
    from ticdiff.formats.atomic import write_file
    from ticdiff.generate.features import parse_features
    from ticdiff.studies.conform import output
    from ticdiff.studies.conform.grading import Mark, UnreadableCaseError, grade, select
    from ticdiff.studies.conform.scorecard import Scorecard
    from ticdiff.studies.conform.suite import load_suite

    suite = load_suite()
    suite_cases = select(suite, parse_features(features), only or ())
    if export_to:
        output.export(suite_cases, export_to)
        manifest = export_to / "manifest.json"
        if as_json:
            print_json({"cases": len(suite_cases), "manifest": str(manifest)})
        else:
            print_text(f"Wrote {len(suite_cases)} cases, listed in {manifest}")
        return
    if target.startswith("csv:"):
        raise InputError(target, "one stored trace cannot play many cases: give a program as cmd:")

    ignored = options.ignored_columns(ignore)
    acceptance = options.acceptance(allow, deviations, sync_only)
    baseline = options.open_baseline(baseline_file, update_baseline)
    copies = (jobs or all_cores()) if target.startswith("cmd:") else 1
    setup = options.setup(target_args, target_config)
    with options.open_targets([target] * copies, runner, timeout, setup) as targets:
        with progress_bar() as bar:
            results = grade(
                suite_cases,
                targets,
                ignored,
                baseline,
                acceptance=acceptance,
                excuse_all=update_baseline,
                fail_fast=fail_fast,
            )
            try:
                with contextlib.closing(results):
                    graded = list(bar.track(results, len(suite_cases), description=""))
            except UnreadableCaseError as stop:
                raise output.keep_unreadable_case(stop, targets[0], ignored, out) from None
        chosen = {suite_case.name for suite_case in suite_cases}
        unchosen = [suite_case.name for suite_case in suite if suite_case.name not in chosen]
        card = Scorecard(target, graded, ignored, unchosen)
        output.write_report(card, targets[0], out)
    if junit:
        write_file(junit, card.to_junit())
    if baseline and update_baseline:
        for result in card.results:
            if result.mark is not Mark.SKIPPED:
                baseline.forget(result.suite_case.name)
            if result.mark is Mark.KNOWN and result.finding:
                baseline.add(finding_key(result.finding, result.suite_case.name))
        baseline.save()

    if as_json:
        print_json({**card.to_json(), "index": str(out / "index.html")})
    else:
        _print_scorecard(card)
        print_text(f"\nReport: {out / 'index.html'}")
    if card.exit_code == 2:
        note(f"error: no case could be played: {card.results[0].summary}")
    raise typer.Exit(card.exit_code)


def _print_scorecard(card: "Scorecard") -> None:
    from ticdiff.compare.description import describe
    from ticdiff.compare.scope_description import describe_scope
    from ticdiff.report.templating import path_argument, shell_command
    from ticdiff.studies.conform.grading import Mark

    for name, results in {**card.grades, "all": card.results}.items():
        marks = Counter(result.mark for result in results)
        passed = marks.pop(Mark.PASSED, 0)
        bar = ("#" * (_BAR_WIDTH * passed // len(results))).ljust(_BAR_WIDTH, ".")
        others = ", ".join(f"{count} {mark}" for mark, count in marks.items())
        print_text(f"{name:<12}{bar} {passed:>4} of {len(results):<4} {others}".rstrip())
    print_text(describe_scope(card.scope))
    for line in card.notes():
        print_text(line)
    for result in card.failures[:1]:
        assert result.finding
        folder = card.folders[result.suite_case.name]
        print_text(f"\nFix this first: {result.suite_case.name}\n{result.suite_case.about}")
        print_text(describe(result.finding))
        flags = ["--target", card.target, "--against", "python", "--shrink"]
        command = shell_command(["ticdiff", "diff", path_argument(folder), *flags])
        print_text(f"\nTo shrink it: {command}")
