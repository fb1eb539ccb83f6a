"""The usual mistakes in logging a trace, which are named and not reported as a mismatch."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ticdiff.case import Case
from ticdiff.compare.data_frames import shared_columns
from ticdiff.errors import InputError
from ticdiff.formats.csv_numbers import FIXED_COLUMNS, FRACUNIT
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.tic_rows import between_tics, distinct_values
from ticdiff.formats.trace import Ending, Table, Trace

Matrix = NDArray[np.int64]

_SAMPLE_ROWS = 4096
_CONVINCING_TICS = 4
"""A real bug can look like a lag for a tic or two. It does not for long."""

_FROM_ZERO = (
    "its tics are counted from 0; the row after the demo's first ticcmd must have tic 1, so add 1"
)
_LOGGED_BEFORE = (
    "its state is logged before the tic: each row holds the previous tic's state; "
    "write row n after running the nth ticcmd"
)


def check_logging(outside: OutsideTrace, other: Trace, ignore: Collection[str]) -> OutsideTrace:
    """Raise an InputError that names a mistake, or return the trace without any row for tic 0."""
    columns = [*shared_columns(outside.rows, other.rows, ignore)]
    if not columns or not len(outside.rows):
        return outside
    starts_at_zero = outside.rows.rows(0, 1)[0, 0] == 0
    player = _first_players(other.rows)[0]
    if _first_players(outside.rows) == [number + 1 for number in _first_players(other.rows)]:
        raise InputError(outside.source, "its players are counted from 1; the first is player 0")
    ours, theirs = _sample(outside.rows, columns, player), _sample(other.rows, columns, player)
    if starts_at_zero:
        as_numbered, shifted = _equal_run(ours[1:], theirs), _equal_run(ours, theirs)
        one_short = outside.ending is Ending.FINISHED and outside.tics == other.tics - 1
        if one_short and as_numbered > shifted:
            raise InputError(outside.source, f"{_LOGGED_BEFORE}, counting from 1")
        if one_short or shifted > as_numbered + 1:
            raise InputError(outside.source, _FROM_ZERO)
        note = f"{outside.source}: its row for tic 0, before the first ticcmd, was not compared"
        rows = between_tics(outside.rows, 1, outside.tics)
        outside, ours = replace(outside, rows=rows, notes=(*outside.notes, note)), ours[1:]
    for mistake in _mistakes(ours, theirs, columns):
        raise InputError(outside.source, mistake)
    return outside


def check_whole(reference: Trace, case: Case) -> None:
    """To equal a trace from outside is agreement only if that has every tic of the demo."""
    if not isinstance(reference, OutsideTrace):
        return
    tics, wanted = distinct_values(reference.rows, "tic"), case.demo.tics
    if len(tics) != wanted or tics[-1] != wanted:
        has = f"tics {tics[0]:,} to {tics[-1]:,}" if len(tics) > 1 else f"tic {tics[0]:,} only"
        gaps = ", with gaps," if len(tics) <= tics[-1] - tics[0] else ""
        advice = f"; --tics {len(tics)} compares those" if len(tics) == tics[-1] < wanted else ""
        raise InputError(
            reference.source, f"it has {has}{gaps} and {case.name} has {wanted:,}{advice}"
        )


def _first_rows(table: Table) -> dict[str, Matrix]:
    """By column. A table without players is player 0's."""
    rows = table.rows(0, _SAMPLE_ROWS)
    return {"player": np.zeros_like(rows[:, 0]), **dict(zip(table.columns, rows.T, strict=True))}


def _first_players(table: Table) -> list[int]:
    """The players who have a row on a table's first tic."""
    rows = _first_rows(table)
    return list(rows["player"][rows["tic"] == rows["tic"][0]])


def _sample(table: Table, columns: list[str], player: int) -> Matrix:
    """The first rows of one player, without their keys."""
    rows = _first_rows(table)
    return np.column_stack([rows[name][rows["player"] == player] for name in columns])


def _equal_run(ours: Matrix, theirs: Matrix) -> int:
    """For how many rows two samples are equal."""
    length = min(len(ours), len(theirs))
    unequal = (ours[:length] != theirs[:length]).any(axis=1)
    return int(unequal.argmax()) if unequal.any() else length


def _mistakes(ours: Matrix, theirs: Matrix, columns: list[str]) -> Iterator[str]:
    length = min(len(ours), len(theirs))
    ours, theirs = ours[:length], theirs[:length]
    unequal = (ours != theirs).any(axis=1)
    if not unequal.any():
        return
    lagging = _equal_run(ours[1:], theirs)
    if unequal[1 : lagging + 1].sum() >= _CONVINCING_TICS:
        yield _LOGGED_BEFORE
    for position, name in enumerate(columns):
        written, true = ours[:, position], theirs[:, position]
        if name in FIXED_COLUMNS and _is_scaled(written, true, FRACUNIT):
            yield f"{name} is in map units, in place of 16.16 fixed point: multiply it by 65536"
        if name == "angle" and _is_scaled(written, true, 2**32 / 360):
            yield "angle is in degrees; a full turn must be 2**32"
        if _is_bare_hexadecimal(written, true):
            yield f"{name} is in hexadecimal: write 0x before every such number"


def _is_scaled(written: Matrix, true: Matrix, scale: float) -> bool:
    """Whether a column follows the true one in coarser units, well clear of zero."""
    close = np.logical_and.accumulate(np.abs(written - true / scale) <= 1)
    return bool((np.abs(written[close]) >= 2).sum() >= min(_CONVINCING_TICS, len(written)))


def _is_bare_hexadecimal(written: Matrix, true: Matrix) -> bool:
    """Hexadecimal numbers that happen to have no letter in them are read as decimal."""
    if len(written) < _CONVINCING_TICS or written.min() < 0 or np.array_equal(written, true):
        return False
    pairs = zip(written.tolist(), true.tolist(), strict=True)
    return true.max() > 0xFF and all(int(str(digits), 16) == value for digits, value in pairs)
