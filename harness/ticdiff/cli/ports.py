"""`ticdiff ports`: set the ports up, and show what is ready."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ticdiff.cli.options import Json, Runner
from ticdiff.cli.output import print_json, print_text
from ticdiff.errors import InputError, SetupError
from ticdiff.targets.ports.descriptors import DEFAULT_REFERENCES, PORT_NAMES, pinned_port
from ticdiff.targets.ports.runners import RUNNER_NAMES

if TYPE_CHECKING:
    from ticdiff.targets.ports.runners import base

app = typer.Typer(no_args_is_help=True, help="Set up the ports, or list them.")

_ALL = "all"
_Ports = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PORT]...",
        help=f"{', '.join(PORT_NAMES)} or {_ALL}. Default: {' and '.join(DEFAULT_REFERENCES)}.",
        show_default=False,
    ),
]


class _Status(NamedTuple):
    port: str
    runner: str
    ready: bool
    package: str
    version: str
    problem: str | None


@app.command("setup")
def set_up(ports: _Ports = None, runner: Runner = "auto", json: Json = False) -> None:
    """Build or unpack ports, and check each on a known demo."""
    from ticdiff.targets.ports.runners.choice import choose_runner

    names = list(dict.fromkeys(ports or DEFAULT_REFERENCES))
    for name in names:
        if name not in (*PORT_NAMES, _ALL):
            raise InputError(name, f"no such port: choose {', '.join(PORT_NAMES)} or {_ALL}")
    chosen = PORT_NAMES if _ALL in names else names
    _show(_statuses(choose_runner(runner, chosen), chosen), json)


@app.command("list")
def list_ports(runner: Runner = "auto", json: Json = False) -> None:
    """Show which ports are ready in which runner. Sets nothing up."""
    from ticdiff.targets.ports.runners.choice import make_runner

    names = RUNNER_NAMES if runner == "auto" else (runner,)
    _show([status for name in names for status in _statuses(make_runner(name), PORT_NAMES)], json)


def _statuses(runner: "base.Runner", ports: Iterable[str]) -> list[_Status]:
    from ticdiff.targets.ports.runners.choice import is_ready

    statuses = []
    for port in map(pinned_port, ports):
        try:
            runner.check_host()
            ready, problem = is_ready(runner, port), None
        except SetupError as error:
            ready, problem = False, str(error)
        statuses.append(_Status(port.name, runner.name, ready, port.package, port.version, problem))
    return statuses


def _show(statuses: list[_Status], json: bool) -> None:
    if json:
        print_json([status._asdict() for status in statuses])
        return
    for status in statuses:
        state = "ready" if status.ready else "unavailable" if status.problem else "not set up"
        detail = status.problem or f"{status.package} {status.version}"
        print_text(f"{status.runner:<8}{status.port:<15}{state:<13}{detail}")
