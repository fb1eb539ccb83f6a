"""Chocolate Doom and PrBoom+ as targets: unmodified binaries, a preloaded probe, and two runners.

Names are imported on first use, so that asking for the IWAD folder does not load numpy.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ticdiff.targets.ports.choice import choose_runner, iwad_folder
    from ticdiff.targets.ports.differences import KnownDifference, explain_difference
    from ticdiff.targets.ports.runner import Runner
    from ticdiff.targets.ports.target import Outcome, PortTarget

__all__ = [
    "KnownDifference",
    "Outcome",
    "PortTarget",
    "Runner",
    "choose_runner",
    "explain_difference",
    "iwad_folder",
]

_MODULES = {
    "KnownDifference": "differences",
    "explain_difference": "differences",
    "Outcome": "target",
    "PortTarget": "target",
    "Runner": "runner",
    "choose_runner": "choice",
    "iwad_folder": "choice",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
