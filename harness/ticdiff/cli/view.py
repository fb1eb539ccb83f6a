"""`ticdiff view`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json, print_table, print_text, tic_progress, warn

if TYPE_CHECKING:
    from ticdiff.runs.view.page import RunPage

_DEFAULT_FOLDER = Path("reports")


def view(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    versus: Annotated[
        str | None, typer.Option(metavar="DEMO", help="Another run, on the same WADs.")
    ] = None,
    level: options.OnlyMap = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Default: a page in reports, which is opened."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a page on which to explore a run, or two runs with their splits."""
    from ticdiff.formats.atomic import check_writable, write_file
    from ticdiff.loading import load_case
    from ticdiff.runs.view.page import RunPage
    from ticdiff.runs.view.run import play_run

    case, warnings = options.open_case(
        demo, iwad, files, deh, game_version, dehlump, complevel=complevel
    )
    cases = [case]
    if versus is not None:
        other = load_case(
            versus, case.iwad, case.files, deh, game_version, dehlump, complevel=complevel
        )
        cases.append(replace(case, demo=other.demo, name=other.name))
    map_name = options.map_name(level, case)
    stems = (PurePath(name).stem or "run" for name in (demo, versus) if name)
    path = output or _DEFAULT_FOLDER / f"{'-versus-'.join(stems)}.html"
    options.refuse_overwriting(case, [*(deh or ()), cases[-1].name], [path])
    check_writable(path)
    with tic_progress(max(it.demo.tics for it in cases)) as advance:
        runs = [play_run(it, advance and partial(advance, it.name)) for it in cases]
    for warning in (f"{run.case.name}: {it}" for run in runs for it in run.warnings):
        warn(warning)
        warnings.append(warning)
    page = RunPage(runs[0], runs[1] if versus is not None else None, map_name)
    write_file(path, page.html().encode())
    if as_json:
        levels = [stage.as_json() for stage in page.stages]
        print_json({"path": str(path), "lead": page.lead, "levels": levels, "warnings": warnings})
        return
    _print_levels(page)
    if len(page.stages) == 1 and page.stages[0].splits:
        _print_splits(page)
    print_text(f"\nPage: {path}")
    if output is None and sys.stdout.isatty():
        typer.launch(str(path))


def _print_levels(page: "RunPage") -> None:
    from ticdiff.tricks.phrases import game_time

    rows = [("map", "tics", *page.names, "lead in tics", "largest gain or loss")]
    for stage in page.stages:
        visits = (stage.visit, stage.other)[: len(page.names)]
        times = (
            "" if not it else "no exit" if it.time is None else game_time(it.time) for it in visits
        )
        gain = max(stage.gains, key=lambda it: abs(it.tics), default=None)
        rows.append(
            (
                stage.visit.map,
                f"{stage.visit.tics.start}-{stage.visit.last_in_level}",
                *times,
                "" if stage.lead is None else f"{stage.lead:+}",
                f"{gain.tics:+} on tics {gain.first_tic}-{gain.last_tic}" if gain else "",
            )
        )
    print_table(row if len(page.names) > 1 else row[:3] for row in rows)


def _print_splits(page: "RunPage") -> None:
    from ticdiff.tricks.phrases import game_time

    (stage,) = page.stages
    rows = [("split", "tic", *page.names, "lead in tics")]
    for split in stage.splits:
        times = (game_time(it) for it in (split.time, split.other_time) if it is not None)
        rows.append((split.what, str(split.tic), *times, f"{split.lead or 0:+}"))
    print_text("")
    print_table(row if stage.other else row[:3] for row in rows)
