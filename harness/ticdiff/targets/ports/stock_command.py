"""How a port is told to play a case by hand, and what it is called in a bug report."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ticdiff.case import Case, case_patches
from ticdiff.errors import InputError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.command_line import DEMO_FILE, iwad_file, plan_launch, pwad_file
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.families import FAMILIES
from ticdiff.targets.ports.source_tree import SourceTree
from ticdiff.targets.ports.under_test import TargetSetup

DEMO = "case.lmp"


class StockCommand(NamedTuple):
    words: list[str]
    files: dict[str, bytes]
    """Those that it names, but for the demo and the case's WADs."""


def stock_command(
    port: Port,
    case: Case,
    setup: TargetSetup,
    pwads: Sequence[str],
    role: str,
    *,
    draws: bool = True,
) -> StockCommand:
    """As ticdiff ran the port, but to be watched. `role` begins its configuration's name."""
    launch = plan_launch(port, replace(case, drawing=True), setup=setup)
    names = {iwad_file(case): case.iwad.name, DEMO_FILE: DEMO}
    names |= {pwad_file(number): name for number, name in enumerate(pwads)}
    names |= {it: f"{role}-{it}" for it in FAMILIES[port.family].files}
    if case.deh:
        names[f"patch{len(case_patches(case)) - 1 if case.demo.boom else 0}.deh"] = "case.deh"
    own = {
        names.get(name, name): data
        for name, data in launch.files.items()
        if name != DEMO_FILE and not isinstance(data, Wad)
    }
    words = [names.get(it, it) for it in launch.arguments if it != "-nosound"]
    if draws:
        words[words.index(DEMO) - 1] = "-playdemo"
    return StockCommand([PurePosixPath(port.program).name, *words, *["-nodraw"] * (not draws)], own)


def port_version(port: Port) -> str:
    """Such as `Woof 16.0.0, commit 5aa6408b12ef`. There is no commit if the source has changed."""
    title = f"{FAMILIES[port.family].title} {port.release}".strip()
    if port.package:
        return f"{title}, Debian's package {port.package} {port.version}"
    with contextlib.suppress(InputError):
        tree = SourceTree(port)
        if not tree.edited_since_build():
            return f"{title}, commit {tree.commit()}"
    return f"{title}, build ID {port.build_id[:12]}" if port.build_id else title
