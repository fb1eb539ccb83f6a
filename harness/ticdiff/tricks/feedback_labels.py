"""The detectors as feedback for the generators."""

from typing import TypeVar

from ticdiff.targets.base import Target
from ticdiff.targets.python import EngineTarget
from ticdiff.tricks.watching.detections import TRICK_KINDS
from ticdiff.tricks.watching.watcher import Watcher

TRICK_LABELS = frozenset(f"trick:{kind.name}" for kind in TRICK_KINDS)

_Target = TypeVar("_Target", bound=Target)


def label_tricks(target: _Target) -> _Target:
    """The target, which from now on adds TRICK_LABELS to what it reaches, if it is the engine."""
    if isinstance(target, EngineTarget):
        target.listening = Watcher
    return target
