"""Shrinking: a smaller map and a shorter demo that show the same bug.

Hypothesis first shrinks the choices of a case that it drew. Passes that know Doom then edit the map
and the demo themselves, coarsely first.
"""

import contextlib
import time
from collections.abc import Callable, Collection, Sequence

from ticdiff.compare import Finding, Verdict
from ticdiff.generate.backend import Drawn
from ticdiff.shrink import demo_passes, map_passes, placement_passes, room_passes
from ticdiff.shrink.held_inputs import shrink_inputs
from ticdiff.shrink.shrinker import OutOfTimeError, Shrinker
from ticdiff.targets.base import Target

__all__ = ["Shrinker", "shrink", "shrink_finding"]

_PASSES: tuple[Callable[[Shrinker], None], ...] = (
    demo_passes.cut_end,
    demo_passes.start_on_last_level,
    map_passes.drop_other_files,
    demo_passes.drop_players,
    map_passes.drop_things,
    placement_passes.skip_ahead,
    room_passes.replace_with_box,
    room_passes.rebuild_around_line,
    map_passes.drop_sectors,
    demo_passes.drop_tics,
    placement_passes.gather_things,
    map_passes.merge_sectors,
    map_passes.drop_islands,
    map_passes.drop_vertices,
    demo_passes.plain_settings,
    map_passes.plain_map,
    map_passes.plain_things,
    demo_passes.plain_inputs,
)

_HYPOTHESIS_SHARE = 0.25
_STRUCTURAL_SHARE = 0.85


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
    start = time.monotonic()
    if drawn:
        shrinker.shrink_drawn(drawn, seconds * _HYPOTHESIS_SHARE)
    shrinker.deadline = start + seconds * _STRUCTURAL_SHARE
    with contextlib.suppress(OutOfTimeError):
        shrinker.adopt_map()
        for shrinker.thorough in False, True:
            _repeat_passes(shrinker)
    shrinker.deadline = start + seconds
    with contextlib.suppress(OutOfTimeError):
        before = shrinker.cost
        shrink_inputs(shrinker)
        if shrinker.cost < before:
            _repeat_passes(shrinker)
    return shrinker.result()


def _repeat_passes(shrinker: Shrinker) -> None:
    before = None
    while shrinker.cost != before:
        before = shrinker.cost
        for shrink_pass in _PASSES:
            shrink_pass(shrinker)
