"""Differential testing for Doom engines, and a bit-exact Doom in Python.

The names here and the strategies in `ticdiff.generate` are the public API. The rest is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ticdiff.case import Case as Case
    from ticdiff.compare import Finding as Finding
    from ticdiff.compare import Verdict as Verdict
    from ticdiff.compare import judge as judge
    from ticdiff.errors import InputError as InputError
    from ticdiff.errors import SetupError as SetupError
    from ticdiff.errors import TicdiffError as TicdiffError
    from ticdiff.formats.demo import Ticcmd as Ticcmd
    from ticdiff.library.doom import AbortError as AbortError
    from ticdiff.library.doom import Doom as Doom
    from ticdiff.library.doom import Snapshot as Snapshot
    from ticdiff.library.views import PlayerState as PlayerState
    from ticdiff.library.views import SectorState as SectorState
    from ticdiff.library.views import ThingState as ThingState
    from ticdiff.loading import load_case as load_case
    from ticdiff.targets.registry import open_target as open_target

_MODULES = {
    "AbortError": "library.doom",
    "Case": "case",
    "Doom": "library.doom",
    "Finding": "compare",
    "InputError": "errors",
    "PlayerState": "library.views",
    "SectorState": "library.views",
    "SetupError": "errors",
    "Snapshot": "library.doom",
    "ThingState": "library.views",
    "Ticcmd": "formats.demo",
    "TicdiffError": "errors",
    "Verdict": "compare",
    "judge": "compare",
    "load_case": "loading",
    "open_target": "targets.registry",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
