"""The cheap test that settles nearly every case of a campaign: are the stored bytes equal?"""

import functools
from collections.abc import Sequence

from ticdiff.formats.trace import KEYS, Table

_CHUNK_ROWS = 4096


def equal_rows(left: Table, right: Table, columns: Sequence[str]) -> int:
    """How many rows at the start are known, as stored, to be equal in their keys and `columns`."""
    if left.columns[:2] != right.columns[:2]:
        return 0
    runs = _shared_runs(left.columns, right.columns, (*KEYS, *columns))
    length = min(len(left), len(right))
    for start in range(0, length, _CHUNK_ROWS):
        stop = min(start + _CHUNK_ROWS, length)
        ours, theirs = left.stored(start, stop), right.stored(start, stop)
        if ours.dtype != theirs.dtype:
            return 0
        if any(ours[:, here].tobytes() != theirs[:, there].tobytes() for here, there in runs):
            return start
    return length


@functools.lru_cache(maxsize=64)
def _shared_runs(
    left: tuple[str, ...], right: tuple[str, ...], wanted: tuple[str, ...]
) -> list[tuple[slice, slice]]:
    """The shared columns, as few slices, which copy faster than single columns."""
    runs: list[tuple[slice, slice]] = []
    for here, name in enumerate(left):
        if name not in right or name not in wanted:
            continue
        there = right.index(name)
        starts = here, there
        if runs and (runs[-1][0].stop, runs[-1][1].stop) == starts:
            previous = runs.pop()
            starts = previous[0].start, previous[1].start
        runs.append((slice(starts[0], here + 1), slice(starts[1], there + 1)))
    return runs
