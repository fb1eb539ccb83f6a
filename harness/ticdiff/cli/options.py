"""The arguments and options that several commands share."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticdiff.cli.output import warn
from ticdiff.errors import InputError
from ticdiff.targets.ports.runners import RUNNERS
from ticdiff.targets.registry import TARGET_NAMES

if TYPE_CHECKING:
    from ticdiff.campaign.variation import Vary
    from ticdiff.case import Case
    from ticdiff.compare.acceptance import Acceptance
    from ticdiff.compare.baseline import Baseline
    from ticdiff.targets.base import Target
    from ticdiff.targets.ports.under_test import TargetSetup


_MAP = re.compile(r"(?:MAP)?(\d\d?)|E\dM\d", re.ASCII)


def _known_runner(name: str) -> str:
    if name not in RUNNERS:
        raise typer.BadParameter(f"{name!r} is none of {', '.join(RUNNERS)}")
    return name


Demo = Annotated[
    str,
    typer.Argument(
        metavar="DEMO",
        help="A demo file, a zip, a lump such as DEMO1, or a case's folder.",
        show_default=False,
    ),
]
Iwad = Annotated[
    str | None,
    typer.Option("--iwad", metavar="WAD", help="A path, or a name to look up. Default: Freedoom."),
]
Files = Annotated[
    list[str] | None,
    typer.Option("--file", metavar="WAD", help="A PWAD, or x.zip/Y.WAD. Repeat it, in load order."),
]
Deh = Annotated[
    list[str] | None,
    typer.Option(
        "--deh",
        metavar="FILE",
        help="A DeHackEd patch. Several apply in order. Default: the footer's.",
    ),
]
Dehlump = Annotated[bool, typer.Option("--dehlump", help="Apply the PWADs' DEHACKED lumps.")]
GameVersionOption = Annotated[
    str | None,
    typer.Option(
        "--gameversion",
        metavar="V",
        help="1.9, ultimate, final or final2. Default: the footer's, or the IWAD's.",
    ),
]
Complevel = Annotated[
    str | None,
    typer.Option(
        "--complevel",
        metavar="N",
        help="The rules: 9 (Boom), 11 (MBF), 13 to 17, 21 (MBF21), or 2 to 4 (vanilla). "
        "Default: the demo's.",
    ),
]
TargetName = Annotated[
    str,
    typer.Option(
        "--target",
        metavar="T",
        help=f"{TARGET_NAMES}.",
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(
        "--against",
        metavar="T",
        help="A reference: any target. Repeatable. Default: chocolate and prboom; "
        "from Boom on, dsda and woof, or at 13 to 17 dsda and prboom.",
    ),
]
TargetArgs = Annotated[
    list[str] | None,
    typer.Option(
        "--target-arg", metavar="WORD", help="An argument for the port under test. Repeatable."
    ),
]
TargetConfig = Annotated[
    Path | None,
    typer.Option("--target-config", metavar="FILE", help="A configuration for that port."),
]
VaryWhat = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="WHAT",
        help="settings or drawing: compare a port with itself as it comes. Repeatable.",
    ),
]
Runner = Annotated[
    str,
    typer.Option(
        "--runner",
        metavar="R",
        help="What runs the ports: auto, docker or local.",
        envvar="TICDIFF_RUNNER",
        callback=_known_runner,
    ),
]
Tics = Annotated[
    int | None, typer.Option("--tics", metavar="N", min=1, help="Play only the first N tics.")
]
OnlyMap = Annotated[
    str | None, typer.Option("--map", metavar="M", help="Only this map: 7, MAP07 or E1M7.")
]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        min=0.01,
        help="How long a command may take for a demo, or a port for a tic.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="FIELD",
        help="Leave out a field, or with FIELD:MASK some of its bits. Repeatable.",
    ),
]
Allow = Annotated[
    list[str] | None,
    typer.Option(
        "--allow", metavar="NAME", help="Accept a known deviation, or all of a port's. Repeatable."
    ),
]
DeviationFiles = Annotated[
    list[Path] | None,
    typer.Option("--deviations", metavar="FILE", help="Your project's own, to name and accept."),
]
SyncOnly = Annotated[
    bool, typer.Option("--sync-only", help="Accept a mismatch that does not desync.")
]
Features = Annotated[
    str | None,
    typer.Option(
        "--features",
        metavar="F,G",
        help="Some of movement, specials, weapons, monsters, exits, multiplayer, versions.",
    ),
]
BaselineFile = Annotated[
    Path | None,
    typer.Option("--baseline", metavar="FILE", help="Fail only on what this file does not list."),
]
UpdateBaseline = Annotated[
    bool, typer.Option("--update-baseline", help="Write this run's differences to --baseline.")
]


def open_case(
    demo: str,
    iwad: str | None,
    files: list[str] | None,
    deh: Sequence[str] | None,
    game_version: str | None,
    dehlump: bool,
    runner: str | None = None,
    *,
    complevel: str | None,
    needs_tics: bool = True,
) -> "tuple[Case, list[str]]":
    """The case that the options name, and the warnings about it, which are printed too."""
    from ticdiff.loading import case_warnings, load_case

    if os.path.isdir(demo):  # noqa: PTH112 (a name that is too long is no error here)
        from ticdiff.demo_diff.find_cases import case_of_folder
        from ticdiff.demo_diff.one_case import load_listing
        from ticdiff.loading.manifest import Listing

        given = Listing("", demo, iwad, files or (), deh or (), game_version, dehlump, complevel)
        case, warnings = load_listing(case_of_folder(given), runner)
    else:
        case = load_case(
            demo,
            iwad,
            files or (),
            deh,
            game_version,
            dehlump,
            complevel=complevel,
            runner=runner,
            needs_tics=needs_tics,
        )
        warnings = case_warnings(case, default_iwad=iwad is None)
    for warning in warnings:
        warn(warning)
    return case, warnings


@contextlib.contextmanager
def open_targets(
    names: Iterable[str],
    runner: str,
    timeout: float | None = None,
    setup: "TargetSetup | None" = None,
) -> "Iterator[list[Target]]":
    """Open targets by name, and close them whatever happens. `setup` is for the first."""
    from ticdiff.targets.ports.under_test import put_under_test
    from ticdiff.targets.registry import open_target

    with contextlib.ExitStack() as stack:
        targets = [
            stack.enter_context(contextlib.closing(open_target(name, runner, timeout=timeout)))
            for name in names
        ]
        if setup:
            put_under_test(targets[0], setup)
        yield targets


def map_name(text: str | None, case: "Case") -> str | None:
    """The map that --map names. A bare number is in the episode where the demo starts."""
    from ticdiff.case import starting_level
    from ticdiff.formats import version

    if text is None:
        return None
    match = _MAP.fullmatch(text.strip().upper())
    if match is None:
        raise InputError("--map", f"{text!r} is not a map such as 7, MAP07 or E1M7")
    if match[1] is None:
        return match[0]
    episode, _ = starting_level(case)
    return version.map_name(case.iwad, episode, int(match[1]))


def refuse_overwriting(case: "Case", others: Iterable[str], outputs: Iterable[Path]) -> None:
    """`others` are the files that a command reads besides the case's demo and WADs."""
    inputs = (case.name, *others, *(wad.path for wad in (case.iwad, *case.files)))
    taken = [Path(name).resolve() for name in inputs if name]
    for path in outputs:
        if path.resolve() in taken and (path.is_file() or not path.exists()):
            raise InputError(str(path), "this command already reads or writes that file")
        taken.append(path.resolve())


def setup(arguments: list[str] | None, config: Path | None) -> "TargetSetup":
    from ticdiff.targets.ports.under_test import TargetSetup

    return TargetSetup.of(arguments or (), config)


def vary(words: list[str] | None, target: str) -> "Vary":
    from ticdiff.campaign.variation import Vary

    return Vary.of(_words(words), target)


def ignored_columns(ignore: list[str] | None) -> tuple[str, ...]:
    """The checked names from --ignore, which also takes a list with commas."""
    from ticdiff.formats.masks import parse_masks

    columns = _words(ignore)
    parse_masks(columns)
    return columns


def acceptance(allow: list[str] | None, files: list[Path] | None, sync_only: bool) -> "Acceptance":
    from ticdiff.compare.acceptance import Acceptance

    return Acceptance.of(_words(allow), sync_only=sync_only, deviations=files or ())


def _words(lists: list[str] | None) -> tuple[str, ...]:
    names = (name.strip().lower() for given in lists or () for name in given.split(","))
    return tuple(filter(None, names))


def open_baseline(path: Path | None, update: bool) -> "Baseline | None":
    from ticdiff.compare.baseline import Baseline

    if path is None and update:
        raise InputError("--update-baseline", "it needs --baseline FILE")
    return None if path is None else Baseline.load(path, create=update)
