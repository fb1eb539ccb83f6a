"""The application: its table of commands, and what becomes of errors."""

import io
import os
import pkgutil
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from ticdiff.cli.output import INTERRUPTED, STDOUT, note, print_json
from ticdiff.errors import InputError, TicdiffError, describe_os_error
from ticdiff.formats.atomic import writing

COMMANDS = {
    "diff": "ticdiff.cli.diff:diff",
    "fuzz": "ticdiff.cli.fuzz:fuzz",
    "conform": "ticdiff.cli.conform:conform",
    "explain": "ticdiff.cli.explain:explain",
    "view": "ticdiff.cli.view:view",
    "solve": "ticdiff.cli.solve:solve",
    "tricks": "ticdiff.cli.tricks:tricks",
    "trace": "ticdiff.cli.trace:trace",
    "stats": "ticdiff.cli.stats:stats",
    "convert": "ticdiff.cli.convert:convert",
    "example": "ticdiff.cli.example:example",
    "wiggle": "ticdiff.cli.wiggle:wiggle",
    "deviations": "ticdiff.cli.deviations:deviations",
    "ports": "ticdiff.cli.ports:app",
}
"""Each command's function, or its `typer.Typer` if it has commands of its own."""

_BAD_INPUT = 2
_END_BISECTION = 128
_BROKEN_PIPE = 141


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"ticdiff {version('ticdiff')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Find where a Doom engine first differs from vanilla, and the smallest case that shows it.

    Exit status: 0 agreement, 1 the target failed, 2 bad input or set-up, 3 nobody is to blame.
    """


def build_app(only: str | None = None) -> typer.Typer:
    """The application. Given a command's name, it loads no other."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        command = pkgutil.resolve_name(COMMANDS[name])
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    status = _run(arguments)
    return _bad_input(arguments) if status == _BAD_INPUT else status


def _bad_input(arguments: Sequence[str]) -> int:
    """git bisect would take 2 for a bad commit."""
    return _END_BISECTION if "--bisect" in arguments else _BAD_INPUT


def _run(arguments: Sequence[str]) -> int:
    try:
        build_app(arguments[0] if arguments else None)(list(arguments), prog_name="ticdiff")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            return _BROKEN_PIPE
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BrokenPipeError:
        raise
    except (TicdiffError, OSError) as error:
        if isinstance(error, InputError) and error.source == STDOUT:
            raise
        message = describe_os_error(error) if isinstance(error, OSError) else str(error)
        note(f"error: {message}")
        if "--json" in arguments:
            print_json({"error": message})
        return _BAD_INPUT
    return 0


def _discard_output() -> None:
    """Python would try to write it again on leaving, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Unwinding, as Ctrl-C does, closes ports and removes scratch files.
    for number in signal.Signals:
        # Under nohup, a hang-up is ignored and must stay so.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        status = run(sys.argv[1:])
        with writing(STDOUT):
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        _discard_output()
        status = _BROKEN_PIPE
    except InputError as error:
        note(f"error: {error}")
        _discard_output()
        status = _bad_input(sys.argv)
    except Exception:
        # Python's own status, 1, would tell a script that the target is to blame.
        traceback.print_exc()
        note("error: this is a bug in ticdiff; please report it, with the command and its files")
        status = _bad_input(sys.argv)
    sys.exit(status)
