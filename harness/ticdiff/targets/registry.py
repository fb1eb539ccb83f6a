"""From a name given to --target or --against, to the target. Each kind loads only when named."""

from ticdiff.errors import InputError
from ticdiff.targets.base import Target

PORTS = ("chocolate", "prboom")
RUNNERS = ("auto", "docker", "local")

_NAMES = "python, python+FIX, swept, chocolate, prboom, build:PATH, cmd:COMMAND or csv:PATH"


def open_target(name: str, runner: str = "auto", *, timeout: float | None = None) -> Target:
    """The target of this name, set up if need be. The caller closes it.

    `runner` applies to the two ports, and `timeout`, in seconds, to any target that is a program.
    """
    if name.partition("+")[0] == "python":
        from ticdiff.targets.python import EngineTarget

        return EngineTarget(name)
    if name == "swept":
        from ticdiff.targets.swept import SweptTarget

        return SweptTarget()
    if name in PORTS:
        from ticdiff.targets.ports.target import PortTarget

        return PortTarget.open(name, runner, timeout=timeout)
    if name.startswith("build:"):
        from ticdiff.targets.ports.user_build import open_build

        return open_build(name, timeout)
    if name.startswith("cmd:"):
        from ticdiff.targets.command import CommandTarget

        return CommandTarget(name, timeout=timeout)
    if name.startswith("csv:"):
        from ticdiff.targets.csv_file import CsvTarget

        return CsvTarget(name)
    raise InputError(name, f"no such target: choose {_NAMES}")
