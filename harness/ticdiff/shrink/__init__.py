"""Shrinking: a smaller map and a shorter demo that show the same bug.

Hypothesis first shrinks the choices of a case that it drew. Passes that know Doom then edit the map
and the demo themselves, coarsely first. benchmarks/shrinking.py measures what each pass adds.
"""

import contextlib
import time
from collections.abc import Callable, Collection, Sequence

from ticdiff.compare import Finding, Verdict
from ticdiff.generate.backend import Drawn
from ticdiff.shrink import boom_passes, demo_passes, late_start, map_passes, room_passes
from ticdiff.shrink.held_inputs import shrink_inputs
from ticdiff.shrink.shrinker import OutOfTimeError, Shrinker
from ticdiff.targets.base import Target

__all__ = ["Shrinker", "shrink", "shrink_finding"]

Pass = Callable[[Shrinker], None]

PASSES: tuple[Pass, ...] = (
    demo_passes.cut_end,
    demo_passes.start_on_last_level,
    map_passes.drop_other_files,
    demo_passes.drop_patch_sections,
    demo_passes.drop_players,
    map_passes.drop_things,
    late_start.start_later,
    room_passes.replace_with_room,
    room_passes.rebuild_around_line,
    map_passes.drop_sectors,
    demo_passes.drop_tics,
    map_passes.merge_sectors,
    map_passes.drop_loose_lines,
    map_passes.drop_vertices,
    demo_passes.plain_settings,
    boom_passes.plain_options,
    map_passes.plain_map,
    boom_passes.drop_map_info,
    boom_passes.plain_generalised,
    map_passes.plain_things,
    boom_passes.drop_patch_lines,
)
INPUT_PASSES: tuple[Pass, ...] = (demo_passes.plain_inputs, shrink_inputs)
"""Slow, and they seldom make a case smaller, so they come last."""

_HYPOTHESIS_SHARE = 0.05
"""Its large cuts come first. After those, the passes gain more from a second."""
_SMALL = 200
"""The size of a plain room with two things and a second of play. It needs no second start."""


def shrink_finding(
    finding: Finding,
    target: Target,
    references: Sequence[Target],
    *,
    seconds: float = 60.0,
    ignore: Collection[str] = (),
    drawn: Drawn | None = None,
) -> Finding:
    """The smallest case with the same bug that can be found in about this time.

    A map cut from a user's WAD or an IWAD is marked as derived from it.
    """
    if finding.verdict is Verdict.AGREE:
        return finding
    return shrink(Shrinker(finding, target, references, ignore), seconds, drawn)


def shrink(shrinker: Shrinker, seconds: float, drawn: Drawn | None = None) -> Finding:
    end, shrinkers = time.monotonic() + seconds, [shrinker]
    if drawn:
        # The passes can get stuck sooner on Hypothesis's result, so the original has a turn too.
        shrinkers.insert(0, shrinker.after_hypothesis(drawn, seconds * _HYPOTHESIS_SHARE))
    for each in shrinkers:
        each.deadline = end if each is shrinker else (time.monotonic() + end) / 2
        each.open_map()
        for each.thorough in False, True:
            _repeat(PASSES, each)
        if each.best.names and each.cost.size <= _SMALL:
            break
    # The cost of a map that could not be opened is not known.
    best = min(shrinkers, key=lambda it: (not it.best.names, it.cost))
    best.deadline = end
    _repeat(PASSES + INPUT_PASSES, best)
    if best.goes_back():
        if not best.best.names:
            best.open_map()
        _repeat(PASSES + INPUT_PASSES, best)
    return best.result()


def _repeat(passes: Sequence[Pass], shrinker: Shrinker) -> None:
    """Until none of them gains anything, or the time is up."""
    before = None
    with contextlib.suppress(OutOfTimeError):
        while shrinker.cost != before:
            before = shrinker.cost
            for shrink_pass in passes:
                shrink_pass(shrinker)
