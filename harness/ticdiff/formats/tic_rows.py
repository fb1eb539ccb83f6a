"""Looking up the rows of some tics in a trace's table."""

import bisect

import numpy as np

from ticdiff.formats.trace import Table

_CHUNK_ROWS = 4096


def first_row_of(table: Table, tic: int) -> int:
    """The position of the first row of this tic or a later one."""
    return bisect.bisect_left(range(len(table)), tic, key=table.tic_at)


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


def distinct_values(table: Table, column: str) -> list[int]:
    """The tics or the players that a table lists, in order."""
    position = table.columns.index(column)
    return sorted({it for rows in table.chunks() for it in np.unique(rows[:, position]).tolist()})
