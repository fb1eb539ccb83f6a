"""The statistics that a port writes by itself. No probe is loaded."""

import re
from collections.abc import Sequence

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import END_MARKER
from ticdiff.formats.demo_footer import pack_footer, signature_lump
from ticdiff.targets.ports.command_line import DEMO_FILE
from ticdiff.targets.ports.crash_log import complaint
from ticdiff.targets.ports.descriptors import AUTHORITY
from ticdiff.targets.ports.families import FAMILIES
from ticdiff.targets.ports.target import PortTarget

_SLOWEST_TICS_PER_SECOND = 100
_START_UP_SECONDS = 30


def own_statdump(port: PortTarget, case: Case) -> str:
    if not FAMILIES[port.port.family].has_statdump:
        cause = f"this port has no -statdump: use {AUTHORITY} or python"
        raise InputError(port.name, cause + ", or --levelstat" * (port.port.family == "dsda"))
    demo = case.demo.playable_bytes()
    return _written(port, case, demo, ["-statdump", "statistics.txt"], ["statistics.txt"])[0]


def dsda_statistics(port: PortTarget, case: Case) -> tuple[str, str]:
    """levelstat.txt and analysis.txt."""
    if port.port.family != "dsda":
        raise InputError(port.name, "--levelstat and --analysis need python, dsda or prboom")
    demo = case.demo
    footer = pack_footer(demo.port_options, signature_lump(demo.trailer))
    signed = demo.up_to_ending() + END_MARKER + footer
    names = ["levelstat.txt", "analysis.txt"]
    times, analysis = _written(port, case, signed, ["-levelstat", "-analysis"], names)
    return times.replace("\r\n", "\n"), analysis


def _written(
    port: PortTarget, case: Case, demo: bytes, options: Sequence[str], names: Sequence[str]
) -> list[str]:
    if lacking := port.cannot_play(case.demo.boom):
        raise InputError(case.name, f"{port.name} cannot play {lacking}")
    launch = port.launch(case)
    outcome = port.run(
        [*launch.arguments, *options],
        files={**launch.files, DEMO_FILE: demo},
        collect=names,
        timeout=_START_UP_SECONDS + case.demo.tics / _SLOWEST_TICS_PER_SECOND,
    )
    # Chocolate Doom ends a timed demo through I_Error, so its status tells nothing.
    is_timed = re.search(r"^timed \d+ gametics.*\n\s*\Z", outcome.stderr, re.MULTILINE)
    if not (is_timed or (port.port.family == "dsda" and outcome.status == 0)):
        cause = "it hung" if outcome.timed_out else complaint(outcome.stderr) or "it crashed"
        raise InputError(case.name, f"{port.name} did not play it to the end: {cause}")
    return [outcome.files.get(name, b"").decode("latin-1") for name in names]
