"""`ticdiff trace`."""

import contextlib
import functools
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from ticdiff.cli import options
from ticdiff.cli.output import STDOUT, note, print_json, tic_progress
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.case import Case
    from ticdiff.formats.trace import Trace

_STATUS = {"finished": 0, "crash": 1, "timeout": 1, "unsupported": 3}


def trace(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    dehlump: options.Dehlump = False,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    target: options.TargetName = "python",
    target_args: options.TargetArgs = None,
    target_config: options.TargetConfig = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Default: stdout.")
    ] = None,
    things: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every thing on every tic.")
    ] = None,
    sectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every sector on every tic.")
    ] = None,
    rng: Annotated[
        bool, typer.Option("--rng", help="Write the engine's random draws in place of the trace.")
    ] = False,
    tics: options.Tics = None,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Play a demo, and write the state after each tic as CSV."""
    from ticdiff.case import cut_case
    from ticdiff.formats.atomic import replacing
    from ticdiff.formats.csv_writer import write_csv

    case, warnings = options.open_case(
        demo, iwad, files, deh, game_version, dehlump, runner, complevel=complevel
    )
    case = cut_case(case, tics or case.demo.tics)
    output = None if str(output) == "-" else output
    options.refuse_overwriting(case, deh or (), filter(None, (output, things, sectors)))
    detail = range(case.demo.tics + 1) if things or sectors else None
    setup = options.setup(target_args, target_config)
    with options.open_targets([target], runner, timeout, setup) as (player,):
        if rng and not hasattr(player, "random_calls"):
            raise InputError(target, "only the engine knows its random draws: use --target python")
        with tic_progress(case.demo.tics) as progress:
            report = functools.partial(progress, target) if progress else None
            played = player.play(case, detail=detail, progress=report)
        calls = None
        if rng and hasattr(player, "random_calls"):
            calls = player.random_calls(case, range(case.demo.tics + 1))

    for path, table, noun in (
        (things, played.things, "things"),
        (sectors, played.sectors, "sectors"),
    ):
        if path and table is not None:
            with replacing(path) as file:
                write_csv(table, file)
        elif path and not _STATUS[played.ending]:
            raise InputError(target, f"it does not list its {noun}")

    result = {**_summary(case, target, played), "warnings": warnings}
    if as_json and output is None:
        result["columns"] = played.rows.columns if calls is None else ("tic", "caller", "index")
        chunks = (rows.tolist() for rows in played.rows.chunks()) if calls is None else [calls]
        _print_with_rows(result, chunks)
        raise typer.Exit(_STATUS[played.ending])
    with _opened(output) as file:
        if calls is None:
            write_csv(played.rows, file)
        else:
            file.write(b"tic,caller,index\n")
            file.writelines(f"{c.tic},{c.caller},{c.index}\n".encode() for c in calls)
    if as_json:
        print_json(result)
    else:
        _print_summary(result)
    raise typer.Exit(_STATUS[played.ending])


@contextlib.contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    from ticdiff.formats.atomic import replacing, writing

    if output:
        with replacing(output) as file:
            yield file
    else:
        with writing(STDOUT):
            yield sys.stdout.buffer
            sys.stdout.flush()


def _print_with_rows(result: dict[str, Any], chunks: Iterable[Iterable[Sequence[object]]]) -> None:
    """A result and its `rows` as one JSON value, in memory that does not grow with them."""
    opening = json.dumps({**result, "rows": []}, indent=2).removesuffix("]\n}")
    with _opened(None) as file:
        file.write(opening.encode())
        for number, row in enumerate(row for chunk in chunks for row in chunk):
            file.write(f"{',' if number else ''}\n    {json.dumps(row)}".encode())
        file.write(b"\n  ]\n}\n")


def _summary(case: "Case", target: str, played: "Trace") -> dict[str, Any]:
    from ticdiff.compare.description import trace_reached_exit, wad_records

    return {
        "demo": case.name,
        "target": target,
        "tics": played.tics,
        "ending": played.ending.value,
        "message": played.message,
        "reached_exit": trace_reached_exit(played),
        "events": [event._asdict() for event in played.events],
        "wads": wad_records(case),
        "game_version": case.game_version.value,
        "complevel": case.complevel,
    }


def _print_summary(result: dict[str, Any]) -> None:
    from ticdiff.tricks.phrases import EXIT_PHRASES

    note(f"{result['demo']}: {result['tics']:,} tics{EXIT_PHRASES[result['reached_exit']]}")
    for wad in result["wads"]:
        note(f"  {wad['role']} {wad['name']}  sha256 {wad['sha256']}")
    for event in result["events"]:
        note(f"  undefined from tic {event['tic']}: {event['name']}: {event['detail']}")
    if _STATUS[result["ending"]]:
        note(f"{result['ending']}: {result['message']}")
