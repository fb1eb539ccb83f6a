"""Generated inputs, maps and cases. The Hypothesis strategies named here are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ticdiff.generate.inputs.human import human_ticcmds
    from ticdiff.generate.strategies import cases, demos, maps, ticcmds

__all__ = ["cases", "demos", "human_ticcmds", "maps", "ticcmds"]


def __getattr__(name: str) -> object:
    # Campaigns use this package without Hypothesis, which is slow to import.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "human" if name == "human_ticcmds" else "strategies"
    return getattr(import_module(f"{__name__}.{module}"), name)
