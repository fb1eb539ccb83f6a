"""Shrinking: a smaller map and a shorter demo that show the same bug.

Passes that know Doom do the large cuts, coarsely first. Hypothesis's shrinker then simplifies the
inputs that are left.
"""

import contextlib
import time
from collections.abc import Callable, Collection, Sequence

from ticdiff.campaign.shrink import demos, maps, rooms, shortcuts
from ticdiff.campaign.shrink.search import OutOfTimeError, Search
from ticdiff.campaign.shrink.values import shrink_inputs
from ticdiff.compare import Finding, Verdict
from ticdiff.targets.base import Target

__all__ = ["Search", "shrink", "shrink_finding"]

_PASSES: tuple[Callable[[Search], None], ...] = (
    demos.cut_end,
    demos.start_on_last_level,
    maps.drop_other_files,
    demos.drop_players,
    maps.drop_things,
    shortcuts.skip_ahead,
    rooms.replace_with_box,
    rooms.rebuild_around_line,
    maps.drop_sectors,
    demos.drop_tics,
    shortcuts.gather_things,
    maps.merge_sectors,
    maps.drop_islands,
    maps.drop_vertices,
    demos.plain_settings,
    maps.plain_map,
    maps.plain_things,
    demos.plain_inputs,
)

_STRUCTURAL_SHARE = 0.85


def shrink_finding(
    finding: Finding,
    target: Target,
    references: Sequence[Target],
    *,
    seconds: float = 60.0,
    ignore: Collection[str] = (),
) -> Finding:
    """The smallest case with the same bug that can be found in about this time.

    A map cut from a user's WAD or an IWAD is marked as derived from it.
    """
    if finding.verdict is Verdict.AGREE:
        return finding
    return shrink(Search(finding, target, references, ignore), seconds)


def shrink(search: Search, seconds: float) -> Finding:
    start = time.monotonic()
    search.deadline = start + seconds * _STRUCTURAL_SHARE
    with contextlib.suppress(OutOfTimeError):
        search.adopt_map()
        for search.thorough in False, True:
            _repeat_passes(search)
    search.deadline = start + seconds
    with contextlib.suppress(OutOfTimeError):
        before = search.cost
        shrink_inputs(search)
        if search.cost < before:
            _repeat_passes(search)
    return search.result()


def _repeat_passes(search: Search) -> None:
    before = None
    while search.cost != before:
        before = search.cost
        for shrink_pass in _PASSES:
            shrink_pass(search)
