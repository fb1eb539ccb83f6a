"""Which of a run's tricks mattered, by the tics that each gained."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.physics.collision import MAX_STEP
from ticdiff.tricks.occurrences import Occurrence

_MOST_LISTED = 12
_SHORTCUTS = (
    "void-glide",
    "skip-glide",
    "squeeze-glide",
    "arch-vile-jump",
    "air-control",
    "line-skip",
    "monster-door",
    "item-bump",
)
_TRIFLES = ("health-bonus", "armor-bonus", "stimpack", "medikit", "clip", "shells", "rocket-ammo")
_EVERYDAY = ("sr40", "sr50")


class Rest(NamedTuple):
    """The occurrences of one kind that are not listed."""

    trick: str
    occurrences: int
    tics_gained: float | None


def is_shortcut(occurrence: Occurrence) -> bool:
    """Whether it opens a way or takes a thing. What that saves depends on the route it spares."""
    if occurrence.trick == "item-bump":
        return occurrence.thing_type not in _TRIFLES
    if occurrence.trick == "arch-vile-jump":
        return float(occurrence.details["climb"]) > MAX_STEP / UNIT
    return occurrence.trick in _SHORTCUTS


def gain_phrase(occurrence: Occurrence) -> str:
    if occurrence.tics_gained is not None:
        return f"{occurrence.tics_gained:+.1f} tics"
    return "shortcut" if is_shortcut(occurrence) else ""


def rank(occurrences: Sequence[Occurrence]) -> tuple[list[Occurrence], list[Rest]]:
    """Shortcuts, then the largest gains; and the rest by kind. A short list stays whole."""

    def order(it: Occurrence) -> tuple[int, float]:
        if is_shortcut(it):
            return _SHORTCUTS.index(it.trick), 0
        return len(_SHORTCUTS), -(it.tics_gained or 0)

    ranked = sorted(occurrences, key=order)
    if len(ranked) <= _MOST_LISTED:
        return ranked, []
    notable = (
        it
        for it in ranked
        if is_shortcut(it) or (it.trick not in _EVERYDAY and (it.tics_gained or 0) >= 1)
    )
    listed = [it for place, it in enumerate(notable) if place < _MOST_LISTED or "glide" in it.trick]
    gains: dict[str, list[float | None]] = defaultdict(list)
    for it in ranked:
        if it not in listed:
            gains[it.trick].append(it.tics_gained)
    rest = [
        Rest(trick, len(own), None if own[0] is None else sum(filter(None, own)))
        for trick, own in gains.items()
    ]
    return listed, sorted(rest, key=lambda it: (-(it.tics_gained or 0), -it.occurrences))
