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
_MOST_CAUSES = 8

Only = Annotated[
    list[str] | None,
    typer.Option("--case", metavar="NAME", help="A rung, a case or a pattern with *. Repeatable."),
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
Complevel = Annotated[
    str | None,
    typer.Option(
        "--complevel", metavar="N", help="The suite of 9, 11, 17 or 21. Default: vanilla's."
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
    complevel: Complevel = None,
) -> None:
    """Take a target up a ladder of small recorded cases. It needs no port and no game data.

    Exit status: 1 if a case fails, else 3 if the target says that it lacks a feature, else 0.
    It is 2 if the target's columns allow no case to be checked.
    """
    from ticdiff.campaign.start import all_cores
    from ticdiff.compare.baseline import finding_key
    from ticdiff.formats.atomic import write_file
    from ticdiff.formats.version import VANILLA_COMPLEVELS
    from ticdiff.generate.features import parse_features
    from ticdiff.loading import parse_complevel
    from ticdiff.studies.conform import output
    from ticdiff.studies.conform.grading import Mark, UnreadableCaseError, grade, select
    from ticdiff.studies.conform.scorecard import Scorecard
    from ticdiff.studies.conform.suite import load_suite
    from ticdiff.targets.registry import require_rules

    level = None if complevel is None else parse_complevel(complevel)
    level = None if level in VANILLA_COMPLEVELS else level
    suite = load_suite(level)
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

    require_rules(target, suite[0].case.demo.boom)

    ignored = options.ignored_columns(ignore)
    acceptance = options.acceptance(allow, deviations, sync_only)
    baseline = options.open_baseline(baseline_file, update_baseline)
    baseline = baseline and baseline.at(level)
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
                for name in result.suite_case.names:
                    baseline.forget(name)
            if result.mark is Mark.KNOWN and result.finding:
                baseline.add(finding_key(result.finding, result.suite_case.name))
        baseline.save()

    if as_json:
        print_json({**card.to_json(), "index": str(out / "index.html")})
    else:
        _print_scorecard(card)
        print_text(f"\nReport: {out / 'index.html'}")
    if card.exit_code == 2:
        note(f"error: {card.why_nothing_was_checked()}")
    raise typer.Exit(card.exit_code)


def _print_scorecard(card: "Scorecard") -> None:
    from ticdiff.compare.description import describe
    from ticdiff.compare.scope_description import describe_scope
    from ticdiff.report.templating import path_argument, shell_command
    from ticdiff.studies.conform.grading import Mark

    wanted, width = card.columns_wanted, max(12, *map(len, card.rungs)) + 1
    for name, results in {**card.rungs, "all": card.results}.items():
        marks = Counter(result.mark for result in results)
        passed = marks.pop(Mark.PASSED, 0)
        bar = ("#" * (_BAR_WIDTH * passed // len(results))).ljust(_BAR_WIDTH, ".")
        others = ", ".join(f"{count} {mark}" for mark, count in marks.items())
        if name in wanted:
            others += f" (add {', '.join(column for column, _ in wanted[name].most_common(3))})"
        print_text(f"{name:<{width}}{bar} {passed:>4} of {len(results):<4} {others}".rstrip())
    print_text(describe_scope(card.scope))
    for line in card.notes():
        print_text(line)
    if not card.causes:
        return
    print_text("\nFailures by cause")
    for cause in card.causes[:_MOST_CAUSES]:
        print_text(f"{len(cause.results):6}  {cause.text}")
    if others_causes := card.causes[_MOST_CAUSES:]:
        count = sum(len(cause.results) for cause in others_causes)
        print_text(f"{count:6}  of {len(others_causes)} more causes, which the report lists")
    rung, result = card.causes[0].rung, card.causes[0].results[0]
    assert result.finding
    suite_case, folder = result.suite_case, card.folders[result.suite_case.name]
    print_text(f"\nFix this first: {rung.name}. {rung.about}.")
    print_text(f"{suite_case.name}: {suite_case.about}")
    print_text(f"Read {', '.join(dict.fromkeys((*rung.read, *suite_case.read)))}.")
    print_text(describe(result.finding))
    tic = result.finding.first.tic if result.finding.first else result.finding.tics + 1
    commands = {
        f"To hear what {'dsda-doom' if card.complevel else 'vanilla'} does": [
            "explain",
            "--tic",
            str(min(max(tic, 1), suite_case.case.demo.tics)),
        ],
        "To shrink it": ["diff", "--target", card.target, "--against", "python", "--shrink"],
    }
    print_text("")
    for purpose, (verb, *flags) in commands.items():
        print_text(f"{purpose}: {shell_command(['ticdiff', verb, path_argument(folder), *flags])}")
