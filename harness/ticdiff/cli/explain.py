"""`ticdiff explain`."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json, print_table, print_text, tic_progress, warn
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.tricks.occurrences import Occurrence
    from ticdiff.tricks.tic_explanation import TicAccount


def explain(
    demo: options.Demo,
    iwad: options.Iwad = None,
    files: options.Files = None,
    deh: options.Deh = None,
    game_version: options.GameVersionOption = None,
    complevel: options.Complevel = None,
    dehlump: options.Dehlump = False,
    misses: Annotated[
        bool, typer.Option("--misses", help="List the tries that failed, and why.")
    ] = False,
    tic: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tell one tic step by step.")
    ] = None,
    level: options.OnlyMap = None,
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
    thing: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Centre the tic on this thing.")
    ] = None,
    sector: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Centre the tic on this sector.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every trick, in order of time.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Say which tricks in a demo mattered, list its near misses, or tell one tic step by step."""
    from ticdiff.tricks.demo_explanation import find_misses, find_tricks
    from ticdiff.tricks.phrases import parse_game_time
    from ticdiff.tricks.tic_explanation import account_of, tic_at

    if tic is not None and (at is not None or level is not None):
        raise InputError("--tic", "it names a tic by itself: leave out --map and --at")
    if (tic is not None or at is not None) and (misses or only):
        raise InputError("--misses" if misses else "--trick", "it is for lists, not for one tic")
    focus = _focus(thing, sector, is_one_tic=tic is not None or at is not None)
    kinds = _kinds(only)
    time = None if at is None else parse_game_time(at)
    case, _ = options.open_case(demo, iwad, files, deh, game_version, dehlump, complevel=complevel)
    case.place_of(player)
    map_name = options.map_name(level, case)
    if time is not None:
        tic = tic_at(case, map_name, time)
    if tic is not None:
        account = account_of(case, tic, focus or (None if player is None else ("player", player)))
        if focus and not account.has_focus:
            raise InputError(case.name, f"there is no {focus[0]} {focus[1]} on tic {tic}")
        _print_tic(account, player, json)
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
    elif not occurrences:
        print_text(f"No {'near misses' if misses else 'tricks'} in {case.demo.tics:,} tics.")
    else:
        if misses or only or everything:
            _print_table(occurrences, with_gains=not misses)
        else:
            _print_ranked(occurrences)
        counts = Counter(occurrence.trick for occurrence in occurrences).most_common()
        print_text("\n" + ", ".join(f"{count:,} {name}" for name, count in counts))


def _focus(thing: int | None, sector: int | None, is_one_tic: bool) -> tuple[str, int] | None:
    given = [(kind, n) for kind, n in (("thing", thing), ("sector", sector)) if n is not None]
    if len(given) > 1:
        raise InputError("--sector", "a tic is centred on a thing or on a sector, not on both")
    if given and not is_one_tic:
        raise InputError(f"--{given[0][0]}", "it is for one tic: give --tic or --at")
    return given[0] if given else None


def _kinds(only: list[str] | None) -> list[str]:
    from ticdiff.tricks.occurrences import KINDS

    kinds = [name.strip().lower() for given in only or KINDS for name in given.split(",")]
    for name in kinds:
        if name not in KINDS:
            raise InputError("--trick", f"{name!r} is none of {', '.join(KINDS)}")
    return kinds


def _print_ranked(occurrences: list["Occurrence"]) -> None:
    from ticdiff.tricks.ranking import rank

    listed, rest = rank(occurrences)
    if listed:
        _print_table(listed, with_gains=True)
    if rest:
        opening = "\nThe rest" if listed else "No single trick stands out. In sum"
        print_text(f"{opening} (--all lists each):")
        print_table(
            (f"{count:7,}", trick, "" if gained is None else f"{gained:+,.0f} tics")
            for trick, count, gained in rest
        )


def _print_table(occurrences: list["Occurrence"], with_gains: bool) -> None:
    from ticdiff.tricks.ranking import gain_phrase

    rows = [("tics", "map", "time", "player", "place", "trick", "", "gain")] + [
        (
            str(it.tic) if it.tic == it.last_tic else f"{it.tic}-{it.last_tic}",
            it.map,
            it.time,
            "" if it.player is None else str(it.player),
            f"{round(it.x)}, {round(it.y)}",
            it.trick,
            it.text,
            gain_phrase(it),
        )
        for it in occurrences
    ]
    print_table((*row[:5], *row[7:] * with_gains, *row[5:7]) for row in rows)


def _print_tic(account: "TicAccount", player: int | None, json: bool) -> None:
    from ticdiff.tricks.phrases import game_time

    explanations = [it for it in account.players if player in (None, it.player)]
    if json:
        log = {"events": account.log_sentences, "log": [it._asdict() for it in account.log]}
        print_json([explanation.as_json() | log for explanation in explanations])
        return
    first = explanations[0]
    when = f"Tic {first.tic}, {first.map} at {game_time(first.level_time)}"
    parts = {f"{when}, player {it.player}": it.sentences() for it in explanations}
    if account.has_focus and not account.is_body:
        parts = {when: account.log_sentences}
    elif account.log_sentences:
        parts["What happens on this tic"] = account.log_sentences
    for title, sentences in parts.items():
        print_text(title)
        for number, sentence in enumerate(sentences, 1):
            print_text(f"{number:4}. {sentence}")
