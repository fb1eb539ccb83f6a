"""From a name given to --target or --against, to the target. Each kind loads only when named."""

from typing import TYPE_CHECKING

from ticdiff.errors import InputError
from ticdiff.targets.ports.descriptors import PORT_NAMES, pinned_port

if TYPE_CHECKING:
    from ticdiff.formats.boom_options import BoomOptions
    from ticdiff.targets.base import Target

TARGET_NAMES = (
    f"python, python+FIX, swept, {', '.join(PORT_NAMES)}, build:PATH, cmd:COMMAND or csv:PATH"
)


def is_port(name: str) -> bool:
    return name in PORT_NAMES or name.startswith("build:")


def rules_lacking(name: str, options: "BoomOptions | None") -> str:
    """What the target of this name lacks of a demo's rules, as far as its name tells."""
    if options is None:
        return ""
    if name in PORT_NAMES:
        from ticdiff.targets.ports.families import FAMILIES

        return FAMILIES[pinned_port(name).family].cannot_play(options)
    if name == "swept" or name.startswith("python+"):
        what = "swept collision is" if name == "swept" else "repairs are"
        return f"complevel {options.complevel} ({what} only for vanilla's rules)"
    return ""


def require_rules(name: str, options: "BoomOptions | None") -> None:
    if lacking := rules_lacking(name, options):
        raise InputError(name, f"it cannot play {lacking}")


def open_target(name: str, runner: str | None = None, *, timeout: float | None = None) -> "Target":
    """The target of this name, set up if need be. The caller closes it.

    `runner` applies to the pinned ports, and defaults to TICDIFF_RUNNER or else `auto`. `timeout`,
    in seconds, applies to any program.
    """
    if name.partition("+")[0] == "python":
        from ticdiff.targets.python import EngineTarget

        return EngineTarget(name)
    if name == "swept":
        from ticdiff.models.swept.motion import SweptMotion
        from ticdiff.targets.python import EngineTarget

        return EngineTarget(name, SweptMotion)
    if name in PORT_NAMES:
        from ticdiff.targets.ports.target import PortTarget

        return PortTarget.open(name, runner, timeout=timeout)
    if name.startswith("build:"):
        from ticdiff.targets.ports.user_build import open_build

        return open_build(name, timeout)
    if name.startswith("cmd:"):
        from ticdiff.targets.command import STDIN, CommandTarget
        from ticdiff.targets.long_lived_target import LongLivedTarget

        return (LongLivedTarget if STDIN in name else CommandTarget)(name, timeout=timeout)
    if name.startswith("csv:"):
        from ticdiff.targets.csv_file import CsvTarget

        return CsvTarget(name)
    raise InputError(name, f"no such target: choose {TARGET_NAMES}")
