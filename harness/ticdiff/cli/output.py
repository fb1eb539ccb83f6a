"""What commands print. Results go to stdout; progress, notes and errors go to stderr."""

import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import typer

from ticdiff.formats.atomic import writing

if TYPE_CHECKING:
    from rich.progress import Progress

INTERRUPTED = 130
STDOUT = "standard output"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_VERDICT_COLOURS = {"agree": "green", "mismatch": "red", "crash": "red", "timeout": "red"}


def plain(text: str) -> str:
    """Text from a file name or another program, made unable to steer the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def _echo(text: str) -> None:
    with writing(STDOUT):
        typer.echo(text)


def print_text(text: str) -> None:
    _echo(plain(text))


def print_table(rows: Iterable[Sequence[str]]) -> None:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    print_text("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table))


def print_verdict(verdict: str, rest: str) -> None:
    """A line, or several, that start with a verdict. It is coloured on a terminal."""
    colour = _VERDICT_COLOURS.get(verdict.strip(), "yellow")
    _echo(typer.style(verdict, fg=colour, bold=True) + plain(rest))


def print_json(value: object) -> None:
    _echo(json.dumps(value, indent=2))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    note(f"warning: {text}")


def progress_bar() -> "Progress":
    """Bars on stderr that vanish when done, and are off unless it is a terminal."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


@contextlib.contextmanager
def tic_progress(tics: int, title: str = "") -> Iterator[Callable[[str, int], None] | None]:
    """A callback that keeps one bar for each target's name. None where nobody would see it."""
    if not sys.stderr.isatty():
        yield None
        return
    with progress_bar() as bars:
        tasks = {}

        def advance(name: str, tic: int) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(plain(f"{title} {name[:40]}".strip()), total=tics)
            bars.update(tasks[name], completed=tic)

        yield advance
