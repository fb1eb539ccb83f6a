"""`ticdiff explain`."""

import re
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json, print_text, tic_progress, warn
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.case import Case
    from ticdiff.tricks.occurrences import Occurrence
    from ticdiff.tricks.tic_explanation import TicExplanation

_MAP = re.compile(r"(?:MAP)?(\d\d?)|E\dM\d", re.ASCII)


def explain(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    game_version: options.GameVersionOption = None,
    dehlump: options.Dehlump = False,
    misses: Annotated[
        bool, typer.Option("--misses", help="List the tries that failed, and why.")
    ] = False,
    tic: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tell one tic step by step.")
    ] = None,
    level: Annotated[
        str | None, typer.Option("--map", metavar="M", help="Only this map: 7, MAP07 or E1M7.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Tell the tic at this time, such as 0:23.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option("--trick", metavar="NAME", help="List only this kind. Repeatable."),
    ] = None,
    player: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=3, help="Only this player, from 0.")
    ] = None,
    json: options.Json = False,
) -> None:
    """List the tricks in a demo, or its near misses, or tell one tic step by step."""
    from ticdiff.tricks.demo_explanation import find_misses, find_tricks
    from ticdiff.tricks.phrases import parse_game_time
    from ticdiff.tricks.tic_explanation import explain_tic, tic_at

    if tic is not None and (at is not None or level is not None):
        raise InputError("--tic", "it names a tic by itself: leave out --map and --at")
    if (tic is not None or at is not None) and (misses or only):
        raise InputError("--misses" if misses else "--trick", "it is for lists, not for one tic")
    kinds = _kinds(only)
    time = None if at is None else parse_game_time(at)
    case, _ = options.open_case(demo, iwad, files, deh, game_version, dehlump)
    if player is not None and player not in case.demo.players:
        present = ", ".join(map(str, case.demo.players))
        raise InputError(case.name, f"the demo has no player {player}, only {present}")
    map_name = None if level is None else _map_name(level, case)
    if time is not None:
        tic = tic_at(case, map_name, time)
    if tic is not None:
        _print_tic([it for it in explain_tic(case, tic) if player in (None, it.player)], json)
        return

    if map_name is not None:
        tic_at(case, map_name, 0)
    with tic_progress(case.demo.tics) as advance:
        progress = None if advance is None else partial(advance, case.name)
        found = (find_misses if misses else find_tricks)(case, progress)
    for warning in found.warnings:
        warn(warning)
    occurrences = [
        occurrence
        for occurrence in found.occurrences
        if occurrence.trick in kinds
        and map_name in (None, occurrence.map)
        and player in (None, occurrence.player)
    ]
    if json:
        print_json([occurrence.as_json() for occurrence in occurrences])
    else:
        _print_occurrences(occurrences, "near misses" if misses else "tricks", case)


def _kinds(only: list[str] | None) -> list[str]:
    from ticdiff.tricks.occurrences import KINDS

    kinds = [name.strip().lower() for given in only or KINDS for name in given.split(",")]
    for name in kinds:
        if name not in KINDS:
            raise InputError("--trick", f"{name!r} is none of {', '.join(KINDS)}")
    return kinds


def _map_name(text: str, case: "Case") -> str:
    from ticdiff.case import starting_level
    from ticdiff.formats.version import map_name

    match = _MAP.fullmatch(text.strip().upper())
    if match is None:
        raise InputError("--map", f"{text!r} is not a map such as 7, MAP07 or E1M7")
    if match[1] is None:
        return match[0]
    episode, _ = starting_level(case)
    return map_name(case.iwad, episode, int(match[1]))


def _print_occurrences(occurrences: list["Occurrence"], noun: str, case: "Case") -> None:
    if not occurrences:
        print_text(f"No {noun} in {case.demo.tics:,} tics.")
        return
    rows = [("tics", "map", "time", "player", "place", "trick", "")] + [
        (
            str(it.tic) if it.tic == it.last_tic else f"{it.tic}-{it.last_tic}",
            it.map,
            it.time,
            "" if it.player is None else str(it.player),
            f"{round(it.x)}, {round(it.y)}",
            it.trick,
            it.text,
        )
        for it in occurrences
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print_text("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    counts = Counter(occurrence.trick for occurrence in occurrences).most_common()
    print_text("\n" + ", ".join(f"{count:,} {name}" for name, count in counts))


def _print_tic(explanations: list["TicExplanation"], json: bool) -> None:
    from ticdiff.tricks.phrases import game_time

    if json:
        print_json([explanation.as_json() for explanation in explanations])
        return
    for it in explanations:
        print_text(f"Tic {it.tic}, {it.map} at {game_time(it.level_time)}, player {it.player}")
        for number, sentence in enumerate(it.sentences(), 1):
            print_text(f"{number:4}. {sentence}")
