"""Differential testing for Doom engines, and a bit-exact Doom in Python.

The names here and the strategies in `ticdiff.generate` are the public API. The rest is private.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from ticdiff.case import Case as Case
    from ticdiff.compare import Acceptance as Acceptance
    from ticdiff.compare import Finding as Finding
    from ticdiff.compare import Verdict as Verdict
    from ticdiff.compare import judge as judge
    from ticdiff.errors import InputError as InputError
    from ticdiff.errors import SetupError as SetupError
    from ticdiff.errors import TicdiffError as TicdiffError
    from ticdiff.formats.demo import Ticcmd as Ticcmd
    from ticdiff.formats.trace import Trace as Trace
    from ticdiff.library.doom import AbortError as AbortError
    from ticdiff.library.doom import Doom as Doom
    from ticdiff.library.doom import Snapshot as Snapshot
    from ticdiff.library.picture import Picture as Picture
    from ticdiff.library.views import LevelTotals as LevelTotals
    from ticdiff.library.views import LineState as LineState
    from ticdiff.library.views import PlayerState as PlayerState
    from ticdiff.library.views import SectorState as SectorState
    from ticdiff.library.views import ThingState as ThingState
    from ticdiff.loading import load_case as load_case
    from ticdiff.targets.registry import open_target as open_target

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "case": ["Case"],
        "compare": ["Acceptance", "Finding", "Verdict", "judge"],
        "errors": ["InputError", "SetupError", "TicdiffError"],
        "formats.demo": ["Ticcmd"],
        "formats.trace": ["Trace"],
        "library.doom": ["AbortError", "Doom", "Snapshot"],
        "library.picture": ["Picture"],
        "library.views": ["LevelTotals", "LineState", "PlayerState", "SectorState", "ThingState"],
        "loading": ["load_case"],
        "targets.registry": ["open_target"],
    },
)
