"""`ticdiff fuzz`: a campaign of generated cases."""

import math
import secrets
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import (
    INTERRUPTED,
    note,
    print_json,
    print_text,
    print_verdict,
    progress_bar,
)

if TYPE_CHECKING:
    from rich.progress import Progress

    from ticdiff.campaign.campaign_outcome import Outcome
    from ticdiff.compare.baseline import Baseline

_DEFAULT_SECONDS = 60.0
_SECONDS_BETWEEN_LOG_LINES = 30.0


def _a_number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("it is not a number")
    return value


Seconds = Annotated[
    float | None,
    typer.Option(
        "--time",
        metavar="SECONDS",
        min=0,
        callback=_a_number,
        help="How long to search. Default: 60, or no limit with --cases.",
    ),
]
Cases = Annotated[
    int | None, typer.Option("--cases", metavar="N", min=0, help="Stop after N cases.")
]
StopAfter = Annotated[
    int | None,
    typer.Option("--stop-after", metavar="N", min=1, help="Stop at the Nth new bug. Default: 100."),
]
ShrinkSeconds = Annotated[
    float,
    typer.Option(
        "--shrink-time",
        metavar="SECONDS",
        min=0,
        callback=_a_number,
        help="How long to shrink, for all findings together.",
    ),
]
Base = Annotated[
    str | None,
    typer.Option(
        "--base",
        metavar="COMMIT",
        help="Report which lines changed since this were run. It needs a build with --coverage.",
    ),
]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", help="Default: a random one.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, help="Workers. Default: one per core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler."),
]
OwnMaps = Annotated[
    bool,
    typer.Option("--own-maps", help="Generate only inputs, on the IWAD's maps. --file implies it."),
]
Out = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="The campaign's folder. An old one is resumed.")
]
SummaryFile = Annotated[
    typer.FileTextWrite | None,
    typer.Option(
        "--summary",
        metavar="FILE",
        mode="a",
        encoding="utf-8",
        lazy=False,
        help="Append a summary in Markdown.",
    ),
]


def fuzz(
    target: options.TargetName = "python",
    against: options.Against = None,
    target_args: options.TargetArgs = None,
    target_config: options.TargetConfig = None,
    vary_what: options.VaryWhat = None,
    base: Base = None,
    seconds: Seconds = None,
    cases: Cases = None,
    stop_after: StopAfter = None,
    shrink_seconds: ShrinkSeconds = 60.0,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    features: options.Features = None,
    iwad: options.Iwad = None,
    files: options.Files = None,
    own_maps: OwnMaps = False,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    ignore: options.Ignore = None,
    allow: options.Allow = None,
    deviations: options.DeviationFiles = None,
    sync_only: options.SyncOnly = False,
    baseline_file: options.BaselineFile = None,
    update_baseline: options.UpdateBaseline = False,
    out: Out = Path("reports"),
    summary: SummaryFile = None,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Play generated maps and demos in a target and its references; shrink what differs.

    Exit status: 1 on a mismatch, crash or timeout, else 2 if no case agreed or an old finding
    could not be checked, else 0.
    """
    from ticdiff.campaign.markdown import markdown_summary
    from ticdiff.campaign.plan import Limits
    from ticdiff.campaign.planning import GameOptions, make_plan
    from ticdiff.campaign.start import open_pool, run_campaign
    from ticdiff.formats.atomic import writing

    baseline = options.open_baseline(baseline_file, update_baseline)
    vary = options.vary(vary_what, target)
    game = GameOptions(
        features, iwad, files or (), own_maps, deh or (), dehlump, game_version, complevel
    )
    plan, wads = make_plan(
        target,
        list(dict.fromkeys(against or ([target] if vary else game.default_references()))),
        game,
        out,
        runner=runner,
        ignore=options.ignored_columns(ignore),
        acceptance=options.acceptance(allow, deviations, sync_only),
        timeout=timeout,
        setup=options.setup(target_args, target_config),
        vary=vary,
        base=base or "",
        on_cluster=scheduler is not None,
        note=note,
    )
    if seconds is None and cases is None:
        seconds = _DEFAULT_SECONDS
    command = ["ticdiff", *sys.argv[1:]] if sys.argv[1:2] == ["fuzz"] else []
    if seed is None:
        seed = secrets.randbelow(10**9)
        command += ["--seed", str(seed)] if command else []
    rules = f" at complevel {plan.complevel}" if plan.complevel else ""
    note(f"Fuzzing {target} against {' and '.join(plan.references)}{rules}, seed {seed}")
    baseline = baseline and baseline.at(plan.complevel)
    too_wide = baseline.too_wide if baseline else []
    if baseline and update_baseline:
        baseline.keys.difference_update(too_wide)
    elif baseline and too_wide:
        note(f"warning: {baseline.warning()}")
    with progress_bar() as bar:
        outcome = run_campaign(
            plan,
            Limits(seconds, cases, stop_after, shrink_seconds),
            seed,
            open_pool(plan, jobs, scheduler),
            _Display(bar),
            wads=wads,
            baseline=baseline,
            command=command,
        )
    if baseline and update_baseline:
        _update_baseline(baseline, too_wide, outcome)

    if summary:
        with writing(summary.name):
            summary.write(markdown_summary(outcome))
            summary.flush()
    if as_json:
        print_json(outcome.to_json())
    else:
        _print_summary(outcome)
    if outcome.interrupted:
        note("Interrupted. The same command resumes the campaign.")
        raise typer.Exit(INTERRUPTED)
    if outcome.error or outcome.exit_code == 2:
        note(f"error: {outcome.reason_not_to_pass}")
    raise typer.Exit(outcome.exit_code)


def _update_baseline(baseline: "Baseline", too_wide: list[str], outcome: "Outcome") -> None:
    """List this run's bugs. They replace the entries that were too wide, if it was a whole run."""
    for item in *outcome.failures, *outcome.unchecked:
        if item.record.verdict.is_failure and not (item.record.fixed or item.accepted):
            baseline.add(item.record.signature)
            item.excused = True
    if outcome.interrupted or outcome.error or outcome.stopped_early or not outcome.tally.cases:
        baseline.keys.update(too_wide)
    elif too_wide:
        note(f"Replaced in {baseline.path} by the bugs of this run: {', '.join(too_wide)}")
    baseline.save()


class _Display:
    """A bar on a terminal; in a log, a line now and then."""

    def __init__(self, bar: "Progress") -> None:
        self._bar, self._task = bar, bar.add_task("", total=1.0)
        self._next_line = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES

    def progress(self, phase: str, share: float, outcome: "Outcome") -> None:
        text = f"{phase}: {outcome.tally.cases:,} cases, {len(outcome.bugs)} findings"
        self._bar.update(self._task, description=text, completed=share)
        if self._bar.disable and time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            note(text)

    def note(self, text: str) -> None:
        note(text)


def _print_summary(outcome: "Outcome") -> None:
    from ticdiff.campaign.tables import verdict_table
    from ticdiff.compare.scope_description import describe_scope

    tally = outcome.tally
    print_text(f"{tally.cases:,} cases and {tally.tics:,} tics in {outcome.seconds:.1f} s")
    for verdict, count, named in verdict_table(tally).itertuples():
        causes = ", ".join(f"{name} {n:,}" for name, n in named.items())
        if count:
            print_verdict(f"  {verdict:<20}", f"{count:>9,}" + (f"  ({causes})" if causes else ""))
    print_text(describe_scope(outcome.scope))
    for bug in outcome.bugs:
        item, record, size = bug.item, bug.item.record, bug.item.record.size
        doing = f"\n  doing: {', '.join(record.doing)}" if record.doing else ""
        print_text(
            f"\n{record.summary}{doing}\n  cases: {bug.cases:,}; tics: {size.tics:,}, "
            f"lines: {size.lines:,}, things: {size.things:,}; {', '.join(item.tags)}"
            f"\n  {outcome.folder_of(item)}"
        )
        for duplicate in bug.duplicates:
            print_text(f"  an earlier case of the same look: {outcome.folder_of(duplicate)}")
    print_text("\n".join(["", *outcome.notes(), f"Report: {outcome.index}"]))
