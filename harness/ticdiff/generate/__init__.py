"""Generated inputs, maps and cases. The Hypothesis strategies named here are public."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from ticdiff.generate.inputs.human import human_ticcmds as human_ticcmds
    from ticdiff.generate.strategies import cases as cases
    from ticdiff.generate.strategies import demos as demos
    from ticdiff.generate.strategies import maps as maps
    from ticdiff.generate.strategies import ticcmds as ticcmds

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "inputs.human": ["human_ticcmds"],
        "strategies": ["cases", "demos", "maps", "ticcmds"],
    },
)
