"""`ticdiff solve`."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ticdiff.cli import options
from ticdiff.cli.output import INTERRUPTED, note, print_json, print_text, progress_bar
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.runs.solve.search import SearchOutcome
    from ticdiff.runs.solve.splice import RestOfDemo
    from ticdiff.runs.solve.stretch import Problem, Solution
    from ticdiff.targets.base import Target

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
    from ticdiff.runs.solve.search import SearchOutcome, search
    from ticdiff.targets.ports.descriptors import AUTHORITY

    started = time.monotonic()
    if not seconds >= 0:
        raise InputError("--time", "it must be a number of seconds")
    goal = parse_goal(goals)
    case, warnings = options.open_case(
        demo, iwad, files, deh, game_version, dehlump, runner, needs_tics=False
    )
    options.refuse_overwriting(case, deh or (), [output])
    check_writable(output)
    device = Device.MOUSE if mouse else Device.KEYBOARD if keyboard else Device.ANY
    first, last = whole_stretch(case, first, last)
    problem, own = pose(case, first, last, goal, player=player, device=device, ranges=ranges or ())
    with options.open_targets(against or [AUTHORITY], runner) as ports:
        outcome = SearchOutcome(own, 0)
        if goal.best or not own:
            with _progress(problem, own, seconds) as report:
                outcome = search(problem, own, seconds, jobs or all_cores(), seed, report)
        result: dict[str, Any] = {
            "found": outcome.best is not None and (outcome.best != own or not goal.best),
            "tics_saved": 0,
            "tried": outcome.tried,
            "exhausted": outcome.is_exhausted,
            "interrupted": outcome.is_interrupted,
            "from": first,
            "to": last,
            "tic_before": own and own.score[1],
            **dict.fromkeys(("tic", "value", "path", "rest", "confirmed")),
        }
        if outcome.best and result["found"]:
            lines = _deliver(problem, outcome.best, own, output, ports, result)
        else:
            lines = [_failure(problem, outcome, own)]
    if as_json:
        print_json(
            {**result, "seconds": round(time.monotonic() - started, 1), "warnings": warnings}
        )
    else:
        print_text("\n".join(lines))
    is_good = result["found"] and all(result["confirmed"].values())
    raise typer.Exit(INTERRUPTED if outcome.is_interrupted else 0 if is_good else 1)


def _achievement(problem: "Problem", best: "Solution", own: "Solution | None") -> str:
    from ticdiff.compare.wording import counted
    from ticdiff.runs.solve.goal import SOONEST, value_phrase

    value, tic = best.score
    wanted = problem.goal.best
    met = f"{'the exit is reached' if problem.goal.exit else 'the goal is met'} on tic {tic}"
    if wanted and wanted != SOONEST:
        return f"{met}, with {value_phrase(wanted, value)}"
    return f"{met}, {counted(own.score[1] - tic, 'tic')} sooner" if own and own != best else met


@contextlib.contextmanager
def _progress(
    problem: "Problem", own: "Solution | None", seconds: float
) -> Iterator[Callable[["SearchOutcome"], None]]:
    """A bar on a terminal. Elsewhere, a line for each better result and every few seconds."""
    started = time.monotonic()
    told, told_at = own, started

    def report(outcome: "SearchOutcome") -> None:
        nonlocal told, told_at
        now, best = time.monotonic(), outcome.best
        state = _achievement(problem, best, own) if best and best != own else "nothing yet"
        text = f"{outcome.tried:,} tried: {state}"
        bar.update(task, completed=now - started, description=text)
        if not sys.stderr.isatty() and (best != told or now - told_at > _SECONDS_PER_LINE):
            note(f"{now - started:.0f} s, {text}")
            told, told_at = best, now

    with progress_bar() as bar:
        task = bar.add_task("", total=seconds)
        yield report


def _deliver(
    problem: "Problem",
    best: "Solution",
    own: "Solution | None",
    output: Path,
    ports: "list[Target]",
    result: dict[str, Any],
) -> list[str]:
    """Write the new demo, and then check it. The figures go into `result`."""
    from ticdiff.compare import Verdict
    from ticdiff.compare.description import headline
    from ticdiff.formats.atomic import write_file
    from ticdiff.formats.demo_text import format_demo_text
    from ticdiff.runs.solve.splice import check_in_port, follow_rest, splice

    spliced = splice(problem, best, own)
    text = "".join(f"{line}\n" for line in format_demo_text(spliced.case.demo))
    write_file(
        output, text.encode() if output.suffix.lower() == ".txt" else spliced.case.demo.to_bytes()
    )
    note(f"wrote {output}; checking it")
    rest = follow_rest(problem, spliced)
    findings = {it.name: check_in_port(problem, spliced, best.score[1], it) for it in ports}
    wanted = problem.goal.best
    result |= {
        "tics_saved": spliced.tics_saved,
        "tic": best.score[1],
        "value": wanted and best.score[0] * (-1 if wanted.sense == "max" else 1),
        "path": str(output),
        "rest": {"syncs": rest.desync_tic is None, **rest._asdict()},
        "confirmed": {name: it.verdict is Verdict.AGREE for name, it in findings.items()},
    }
    opening = f"found: {_achievement(problem, best, own)}, after {result['tried']:,} tries"
    if best == own:
        opening = f"found: the demo meets the goal already, on tic {best.score[1]}"
        opening += "; 'min tic' asks for sooner"
    checks = (
        f"{name} plays it the same"
        if result["confirmed"][name]
        else f"NOT confirmed: {headline(it)}"
        for name, it in findings.items()
    )
    rows = [
        ("demo", str(output)),
        ("the rest", _rest_phrase(rest)),
        *([("beware", _losses_phrase(rest.losses))] if rest.losses else []),
        *(("check", it) for it in checks),
    ]
    return [opening, *(f"  {label:<10} {text}" for label, text in rows)]


def _rest_phrase(rest: "RestOfDemo") -> str:
    from ticdiff.compare.wording import counted

    if not rest.tics:
        return "there is none: the demo ends there"
    if rest.desync_tic is None:
        return f"still syncs, for all {counted(rest.tics, 'tic')}"
    cause = "" if rest.same_rng else "; the random index is not what it was"
    return f"desyncs on tic {rest.desync_tic}, on {rest.desync_map}{cause}"


def _losses_phrase(losses: dict[str, int]) -> str:
    fewer = " and ".join(f"{count} fewer {name}" for name, count in losses.items())
    return f"the player has {fewer} than before; a condition on the column prevents that"


def _failure(problem: "Problem", outcome: "SearchOutcome", own: "Solution | None") -> str:
    standing = f". In the demo, {_achievement(problem, own, own)}" if own else ""
    nothing = "nothing better" if own else "nothing that meets the goal"
    if outcome.is_exhausted:
        return f"not found: the ranges hold {nothing}, after {outcome.tried:,} tries{standing}"
    return f"not found: {nothing} in {outcome.tried:,} tries{standing}"
