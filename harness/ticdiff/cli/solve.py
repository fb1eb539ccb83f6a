"""`ticdiff solve`."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import INTERRUPTED, note, print_json, print_text, progress_bar
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.runs.solve.result import SolveResult
    from ticdiff.runs.solve.search import SearchOutcome

_SECONDS_PER_LINE = 10


def solve(
    demo: options.Demo,
    goals: Annotated[
        list[str],
        typer.Option(
            "--goal",
            metavar="GOAL",
            help="exit, glide, 'at X Y', conditions such as 'x >= 100.5, health > 50', "
            "'trigger LINE', 'skip LINE', 'have red-card', and one of 'max COLUMN', "
            "'min COLUMN' and 'COLUMN near VALUE'. Repeatable.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="The new demo. .txt for text.")
    ],
    first: Annotated[
        int | None,
        typer.Option(
            "--from",
            metavar="TIC",
            min=1,
            help="The first tic that may change. Default: 3 seconds before --to.",
        ),
    ] = None,
    last: Annotated[
        int | None,
        typer.Option(
            "--to",
            metavar="TIC",
            min=1,
            help="The last, even past the demo's end. Default: the tic of the next exit.",
        ),
    ] = None,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    seconds: Annotated[
        float, typer.Option("--time", metavar="SECONDS", min=0.1, max=1e7, help="For the search.")
    ] = 45,
    ranges: Annotated[
        list[str] | None,
        typer.Option(
            "--range",
            metavar="RANGE",
            help="Change only this: '40-42: forward=40..50 turn=-2..2'. Repeatable.",
        ),
    ] = None,
    keyboard: Annotated[
        bool, typer.Option("--keyboard", help="Only inputs that keys can make.")
    ] = False,
    mouse: Annotated[
        bool, typer.Option("--mouse", help="Only inputs that keys and a mouse can make.")
    ] = False,
    player: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=3, help="Whose inputs change, from 0.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Default: one per core.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="Check the result in this. Repeatable. Default: chocolate."),
    ] = None,
    runner: options.Runner = "auto",
    as_json: options.Json = False,
) -> None:
    """Change a stretch of a demo until a goal is met.

    Exit status: 0 if it is met and the port agrees, else 1.
    """
    from ticdiff.campaign.start import all_cores
    from ticdiff.formats.atomic import check_writable
    from ticdiff.runs.solve.choices import Device
    from ticdiff.runs.solve.goal import parse_goal
    from ticdiff.runs.solve.problem import pose, whole_stretch
    from ticdiff.runs.solve.result import SolveResult
    from ticdiff.runs.solve.search import SearchOutcome, search
    from ticdiff.targets.references import authority_of

    started = time.monotonic()
    if not seconds >= 0:
        raise InputError("--time", "it must be a number of seconds")
    goal = parse_goal(goals)
    case, warnings = options.open_case(
        demo, iwad, files, deh, game_version, dehlump, runner, complevel=complevel, needs_tics=False
    )
    options.refuse_overwriting(case, deh or (), [output])
    check_writable(output)
    device = Device.MOUSE if mouse else Device.KEYBOARD if keyboard else Device.ANY
    first, last = whole_stretch(case, first, last)
    problem, own = pose(case, first, last, goal, player=player, device=device, ranges=ranges or ())
    with options.open_targets(against or [authority_of(case)], runner) as ports:
        result = SolveResult(problem, own, SearchOutcome(own, 0))
        if goal.best or not own:
            with _progress(result, seconds) as report:
                result.outcome = search(problem, own, seconds, jobs or all_cores(), seed, report)
        if solution := result.solution:
            new_case = result.write(solution, output)
            note(f"wrote {output}; checking it")
            result.check(new_case, output, solution.score.tic, ports)
    if as_json:
        took = round(time.monotonic() - started, 1)
        print_json({**result.to_json(), "seconds": took, "warnings": warnings})
    else:
        print_text(result.text())
    is_good = solution and all(result.confirmed.values())
    raise typer.Exit(INTERRUPTED if result.outcome.is_interrupted else 0 if is_good else 1)


@contextlib.contextmanager
def _progress(result: "SolveResult", seconds: float) -> Iterator[Callable[["SearchOutcome"], None]]:
    """A bar on a terminal. Elsewhere, a line for each better result and every few seconds."""
    started = time.monotonic()
    told, told_at = result.standing(), started

    def report(outcome: "SearchOutcome") -> None:
        nonlocal told, told_at
        result.outcome = outcome
        now, standing = time.monotonic(), result.standing()
        text = f"{outcome.tried:,} tried: {standing}"
        bar.update(task, completed=now - started, description=text)
        if not sys.stderr.isatty() and (standing != told or now - told_at > _SECONDS_PER_LINE):
            note(f"{now - started:.0f} s, {text}")
            told, told_at = standing, now

    with progress_bar() as bar:
        task = bar.add_task("", total=seconds)
        yield report
