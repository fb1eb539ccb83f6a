"""The known case that a port must reproduce before any of its traces is trusted."""

import hashlib

from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.trace import Ending, Trace
from ticdiff.formats.wad import parse_wad
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.runners.base import Runner
from ticdiff.targets.ports.target import PortTarget

KNOWN_TRACE = "71b34c7fd427924a849ecf509efeb0720793a3ad1c01c10ba16012454e0274af"
"""The SHA-256 of the rows of Freedoom Phase 2's DEMO1, and of its things and sectors as loaded.
A pinned port gives it, whatever its layout, unless its descriptor has a `known_trace`."""


def trace_hash(trace: Trace) -> str:
    """Of the columns that every port reports."""
    shared = [number for number, name in enumerate(trace.rows.columns) if name != "view_z"]
    digest = hashlib.sha256(trace.rows.rows()[:, shared].astype("<i8").tobytes())
    for table in filter(None, (trace.things, trace.sectors)):
        digest.update(table.packed(0, len(table)))
    return digest.hexdigest()


def check_known_case(runner: Runner, port: Port) -> None:
    """Raise a SetupError unless the port, as the runner has it, gives the known trace."""
    path = runner.iwad_folder() / "freedoom2.wad"
    iwad = parse_wad(path.read_bytes(), path.name, path)
    case = Case(iwad, parse_demo(iwad.read(iwad.index["DEMO1"]), "DEMO1"))
    with PortTarget(port, runner) as target:
        trace = target.play(case, detail=range(1))
    if trace.ending is not Ending.FINISHED:
        raise SetupError(f"{port.name} fails its self-check: {trace.message}")
    if (found := trace_hash(trace)) != (port.known_trace or KNOWN_TRACE):
        raise SetupError(
            f"{port.name} fails its self-check: its trace of a known demo is wrong, so "
            f"{port.package} or its layout is not the pinned one (the hash is {found})"
        )
