"""The first row in which two tables differ, found in memory that does not grow with them."""

import bisect
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ticdiff.formats.trace import Table

Matrix = NDArray[np.int64]
RowFilter = Callable[[Matrix], NDArray[np.bool_]]
"""Chooses rows from a matrix whose first two columns are the tic and the key."""

_CHUNK_ROWS = 4096


class UnequalRow(NamedTuple):
    """Where two tables part. Without fields, one of them has no row for this tic and key."""

    tic: int
    key: int
    fields: tuple[str, ...]


def same_rows(left: Table, right: Table) -> bool:
    """The cheap test that settles nearly every case of a campaign. False says nothing."""
    return len(left) == len(right) and _equal_rows(left, right) == len(left)


def _equal_rows(left: Table, right: Table) -> int:
    """How many rows at the start are known, as stored, to be equal in all shared columns."""
    if left.columns[:2] != right.columns[:2]:
        return 0
    runs = _shared_runs(left.columns, right.columns)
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
def _shared_runs(left: tuple[str, ...], right: tuple[str, ...]) -> list[tuple[slice, slice]]:
    """The shared columns, as few slices, which copy faster than single columns."""
    runs: list[tuple[slice, slice]] = []
    for here, name in enumerate(left):
        if name not in right:
            continue
        there = right.index(name)
        starts = here, there
        if runs and (runs[-1][0].stop, runs[-1][1].stop) == starts:
            previous = runs.pop()
            starts = previous[0].start, previous[1].start
        runs.append((slice(starts[0], here + 1), slice(starts[1], there + 1)))
    return runs


def first_unequal_row(
    left: Table, right: Table, key: str, columns: Sequence[str], keep: RowFilter | None = None
) -> UnequalRow | None:
    """Compare two tables that are sorted by tic and `key`, on `columns`."""
    names = ["tic", key, *columns]
    start = _equal_rows(left, right)
    for ours, theirs in aligned(
        select(left, names, keep, start), select(right, names, keep, start)
    ):
        if not len(ours) or not len(theirs):
            tic, number = (ours if len(ours) else theirs)[0, :2].tolist()
            return UnequalRow(tic, number, ())
        if not np.array_equal(ours, theirs):
            return _first_in_chunk(ours, theirs, names)
    return None


def _first_in_chunk(ours: Matrix, theirs: Matrix, names: list[str]) -> UnequalRow:
    # Importing pandas takes longer than a thousand cases that agree.
    import pandas as pd

    unequal = pd.DataFrame(ours, columns=names).ne(pd.DataFrame(theirs, columns=names))
    row = int(unequal.any(axis="columns").argmax())
    place, other_place = ours[row, :2].tolist(), theirs[row, :2].tolist()
    if place != other_place:
        tic, number = min(place, other_place)
        return UnequalRow(tic, number, ())
    return UnequalRow(place[0], place[1], tuple(unequal.columns[unequal.iloc[row].to_numpy()]))


def select(
    table: Table, names: Sequence[str], keep: RowFilter | None = None, start: int = 0
) -> Iterator[Matrix]:
    """Some columns of a table, in chunks. Only the key may be absent, and is then 0."""
    positions = [table.columns.index(name) if name in table.columns else 0 for name in names]
    for first in range(start, len(table), _CHUNK_ROWS):
        chunk = table.rows(first, first + _CHUNK_ROWS)[:, positions]
        if names[1] not in table.columns:
            chunk[:, 1] = 0
        if keep is not None:
            chunk = chunk[keep(chunk)]
        if len(chunk):
            yield chunk


def aligned(left: Iterator[Matrix], right: Iterator[Matrix]) -> Iterator[tuple[Matrix, Matrix]]:
    """Chunks of equal length. If one side ends first, its part of the last pair is empty."""
    nothing = np.empty((0, 0), np.int64)
    ours, theirs = next(left, nothing), next(right, nothing)
    while length := min(len(ours), len(theirs)):
        yield ours[:length], theirs[:length]
        ours = ours[length:] if length < len(ours) else next(left, nothing)
        theirs = theirs[length:] if length < len(theirs) else next(right, nothing)
    if len(ours) or len(theirs):
        yield ours, theirs


def first_row_of(table: Table, tic: int) -> int:
    """The position of the first row of this tic or a later one."""
    column = table.columns.index("tic")
    return bisect.bisect_left(range(len(table)), tic, key=lambda n: table.rows(n, n + 1)[0, column])


def row_at(table: Table | None, tic: int, key: str, number: int) -> dict[str, int]:
    """One player's, thing's or sector's row on a tic. Empty if there is none."""
    return {} if table is None else rows_on(table, tic, key).get(number, {})


def rows_on(table: Table, tic: int, key: str) -> dict[int, dict[str, int]]:
    """The rows of one tic, by the number of their player, thing or sector."""
    values = table.rows(first_row_of(table, tic), first_row_of(table, tic + 1)).tolist()
    rows = (dict(zip(table.columns, row, strict=True)) for row in values)
    return {row.get(key, 0): row for row in rows}


def between_tics(table: Table, first: int, last: int) -> Table:
    """A copy of the rows from one tic to another."""
    copy = Table(table.columns, wide=True)
    stop = first_row_of(table, last + 1)
    for start in range(first_row_of(table, first), stop, _CHUNK_ROWS):
        copy.extend(table.rows(start, min(start + _CHUNK_ROWS, stop)))
    return copy
