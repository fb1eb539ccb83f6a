"""`ticdiff deviations`: the known deviations, and whether a target still has them."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ticdiff.cli import options
from ticdiff.cli.output import print_json, print_text
from ticdiff.errors import InputError

if TYPE_CHECKING:
    from ticdiff.targets.ports.deviations.deviation import Deviation

_Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME|PORT]...", help="Default: all of them.", show_default=False),
]
_Target = Annotated[
    str | None,
    typer.Option("--target", metavar="T", help="List those of a port or a build, and play each."),
]


def deviations(
    names: _Names = None,
    target: _Target = None,
    files: options.DeviationFiles = None,
    runner: options.Runner = "auto",
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """List the ways in which ports are known to differ from vanilla, or from dsda-doom."""
    from ticdiff.compare.acceptance import Acceptance
    from ticdiff.targets.ports.deviations.known import known_deviations

    acceptance = Acceptance.of(names or (), deviations=files or ())
    chosen = [
        it
        for it in (*known_deviations(), *acceptance.own)
        if not names or it.name in acceptance.allowed
    ]
    standings = {}
    if target:
        from ticdiff.campaign.listed_cases import check_listed

        with options.open_targets([target], runner, timeout) as (player,):
            standings = check_listed(player, acceptance, runner=runner)
        chosen = [it for it in chosen if it.name in standings]
        if names and not chosen:
            raise InputError(target, f"it is not listed as having {' or '.join(names)}")
    if as_json:
        print_json([{**_record(it), "standing": standings.get(it.name)} for it in chosen])
        return
    for it in chosen:
        print_text(f"{it.name}: {standings[it.name]}" if target else it.name)
        levels = " ".join(map(str, it.complevels)) * (it.complevels != ("vanilla",))
        facts = [it.function, f"impact {it.impact}", *it.ports, levels and f"at {levels}", it.link]
        lines = [*textwrap.wrap(it.cause, 96), ", ".join(filter(None, facts)), it.case]
        print_text(textwrap.indent("\n".join(filter(None, lines)), "  "))
    if not chosen:
        print_text("No deviation is listed.")


def _record(it: "Deviation") -> dict[str, Any]:
    keys = ("name", "cause", "function", "ports", "impact", "fields", "link", "case")
    return {key: getattr(it, key) for key in (*keys, "game_version", "complevels")}
