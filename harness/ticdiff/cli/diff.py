"""`ticdiff diff`."""

import contextlib
import sys
from collections.abc import Iterator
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
    tic_progress,
    warn,
)
from ticdiff.errors import InputError, TicdiffError
from ticdiff.targets.registry import is_port, open_target

if TYPE_CHECKING:
    from ticdiff.demo_diff.one_case import DiffResult

_DEFAULT_OUT = Path("reports")


def diff(
    demo: Annotated[
        str,
        typer.Argument(
            metavar="DEMO",
            help="A demo file, a zip or a lump such as DEMO1; a finding's folder; "
            "or a folder or a manifest of demos.",
            show_default=False,
        ),
    ],
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    target: options.TargetName = "python",
    against: options.Against = None,
    target_args: options.TargetArgs = None,
    target_config: options.TargetConfig = None,
    vary_what: options.VaryWhat = None,
    draws: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many sets of settings --vary tries.")
    ] = 16,
    seed: Annotated[int, typer.Option(metavar="N", help="For the settings that --vary draws.")] = 0,
    tics: options.Tics = None,
    ignore: options.Ignore = None,
    allow: options.Allow = None,
    deviations: options.DeviationFiles = None,
    sync_only: options.SyncOnly = False,
    shrink: Annotated[
        bool, typer.Option("--shrink", help="Cut the map and the demo down to the difference.")
    ] = False,
    shrink_time: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, help="How long to shrink each difference.")
    ] = 60,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the report here. Default with --shrink: reports."),
    ] = None,
    baseline: options.BaselineFile = None,
    update_baseline: options.UpdateBaseline = False,
    bisect: Annotated[
        bool, typer.Option("--bisect", help="Exit as git bisect run wants: 0, 1, or 125 to skip.")
    ] = False,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Compare a target with its references on every tic of a demo."""
    from ticdiff.campaign.finding_folder import is_finding
    from ticdiff.campaign.variation import Variations
    from ticdiff.demo_diff.bisecting import bisect_status, worst
    from ticdiff.demo_diff.one_case import (
        Comparison,
        load_listing,
        other_target_notes,
        passed_deviations,
        was_varied,
    )
    from ticdiff.loading import parse_complevel
    from ticdiff.loading.manifest import Listing
    from ticdiff.targets.references import opening_defaults

    path = Path(demo)
    given = Listing(path.name, demo, iwad, files or (), deh or (), game_version, dehlump, complevel)
    vary, setup = options.vary(vary_what, target), options.setup(target_args, target_config)
    named = (target, *(against or ()))
    if shrink and (stored := next((name for name in named if name.startswith("csv:")), None)):
        raise InputError(stored, "--shrink must play smaller cases, and a stored trace cannot")
    if out and out.exists() and not out.is_dir():
        raise InputError(str(out), "--out needs a folder, and this is a file")
    if complevel is not None:
        parse_complevel(complevel)
    ignored = options.ignored_columns(ignore)
    acceptance = options.acceptance(allow, deviations, sync_only)
    known = options.open_baseline(baseline, update_baseline)

    # Input is checked before any port is set up, which may take minutes.
    cases = None
    if is_finding(path):
        if deh or dehlump or game_version:
            raise InputError(demo, "a finding brings its own patch and game version")
    elif path.is_dir() or path.suffix.lower() == ".json":
        from ticdiff.demo_diff.find_cases import list_cases
        from ticdiff.demo_diff.many_cases import Batch

        cases = list_cases(path, given)
    listings = cases.listings if cases else [given]
    is_own_reference = vary or (is_port(target) and all(map(was_varied, listings)))
    names = [target, *(against or ([target] if is_own_reference else []))]
    notes = other_target_notes(listings, target, setup)
    for text in notes:
        note(f"note: {text}")
    if cases is None:
        case, warnings = load_listing(given, runner)
        for warning in warnings:
            warn(warning)

    with (
        _skipping_if_broken(names) if bisect else contextlib.nullcontext(),
        options.open_targets(names, runner, timeout, setup) as (player, *references),
        opening_defaults(lambda name: open_target(name, runner, timeout=timeout)) as defaults,
    ):
        comparison = Comparison(
            player,
            references or defaults,
            ignored,
            tics,
            known,
            update_baseline,
            shrink_time if shrink else None,
            out or (_DEFAULT_OUT if shrink else None),
            note,
            tic_progress,
            acceptance,
            Variations(vary, player, seed),
            draws if vary.settings else 1,
        )
        if cases is None:
            result = comparison.having_met(passed_deviations(given)).run(case, given.name)
            _print_result(result, [*warnings, *notes], as_json)
            status = bisect_status(result, given) if bisect else result.exit_code
            status = INTERRUPTED if result.interrupted else status
        else:
            batch = Batch(comparison, cases, notes, runner, None if as_json else _print_briefly)
            batch.run()
            page = comparison.out and batch.write_index(comparison.out, ["ticdiff", *sys.argv[1:]])
            if as_json:
                print_json(batch.to_json())
            else:
                report = [f"report: {page}"] if page else []
                print_text("\n".join(["", *batch.summary_lines(), *report]))
            status = worst(batch.bisect_statuses) if bisect else batch.worst["status"]
            status = INTERRUPTED if batch.interrupted else status
    if known is not None and update_baseline:
        known.save()
    raise typer.Exit(status)


@contextlib.contextmanager
def _skipping_if_broken(names: list[str]) -> Iterator[None]:
    """A commit whose build is missing or cannot be traced is neither good nor bad."""
    from ticdiff.demo_diff.bisecting import Bisect, is_targets_fault

    try:
        yield
    except TicdiffError as error:
        if not is_targets_fault(error, names[0], names[1:]):
            raise
        note(f"error: {error}")
        raise typer.Exit(Bisect.SKIP) from None


def _print_result(result: "DiffResult", warnings: list[str], as_json: bool) -> None:
    from ticdiff.compare.description import describe
    from ticdiff.compare.wording import labelled

    if as_json:
        print_json({**result.to_json(), "warnings": warnings})
        return
    verdict = result.finding.verdict
    print_verdict(verdict, describe(result.finding, result.scope).removeprefix(verdict))
    for label, text in result.remarks():
        print_text(labelled(label, text))


def _print_briefly(result: "DiffResult") -> None:
    from ticdiff.compare import Verdict
    from ticdiff.compare.description import headline
    from ticdiff.compare.wording import counted

    finding, width = result.finding, max(map(len, Verdict))
    what = counted(finding.tics, "tic") if finding.verdict is Verdict.AGREE else headline(finding)
    marks = [finding.impact or "", "accepted" * finding.accepted]
    marked = f" [{', '.join(filter(None, marks))}]" if any(marks) else ""
    print_verdict(f"{finding.verdict:{width}}", f" {result.name}: {what}{marked}")
    for label, text in result.remarks():
        print_text(f"{label:>{width}} {text}")
