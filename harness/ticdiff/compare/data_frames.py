"""Comparing two traces' tables with pandas. A search takes memory that does not grow with them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ticdiff.compare.equal_bytes import equal_rows
from ticdiff.formats.csv_numbers import FRACUNIT
from ticdiff.formats.masks import compared_columns
from ticdiff.formats.trace import GAME_COLUMNS, Table

if TYPE_CHECKING:
    import pandas as pd

PRESENT = "present"
"""The field of a difference in which a player or thing has no row. Its values are 1 and 0."""

RowFilter = Callable[["pd.DataFrame"], "pd.Series[bool]"]

_CHUNK_ROWS = 4096


class UnequalRow(NamedTuple):
    """Where two tables first differ. Without fields, one of them has no row for the tic and key."""

    tic: int
    key: int
    fields: tuple[str, ...]


def shared_columns(left: Table, right: Table, ignore: Collection[str]) -> tuple[str, ...]:
    """The columns of state on which two tables are compared."""
    return compared_columns(left.columns, right.columns, tuple(ignore))


def shared_players(left: Table, right: Table) -> RowFilter | None:
    """A trace without a player column is player 0's."""
    if "player" in left.columns and "player" in right.columns:
        return None
    return lambda rows: rows["player"] == 0


def first_unequal_row(
    left: Table, right: Table, key: str, columns: Sequence[str], keep: RowFilter | None = None
) -> UnequalRow | None:
    """Compare two tables that are sorted by tic and `key`, on `columns`."""
    names = ["tic", key, *columns]
    for ours, theirs in _side_by_side(left, right, names, keep, equal_rows(left, right, columns)):
        if ours.empty or theirs.empty:
            tic, number = (theirs if ours.empty else ours).iloc[0, :2]
            return UnequalRow(int(tic), int(number), ())
        if not ours.equals(theirs):
            unequal = ours.ne(theirs)
            row = int(unequal.any(axis="columns").argmax())
            place, other_place = ours.iloc[row].tolist()[:2], theirs.iloc[row].tolist()[:2]
            fields = unequal.columns[unequal.iloc[row]] if place == other_place else ()
            tic, number = min(place, other_place)
            return UnequalRow(tic, number, tuple(fields))
    return None


def first_drift(left: Table, right: Table, ignore: Collection[str]) -> int | None:
    """The first tic on which a player is more than one map unit off, along any axis."""
    keys = ["tic", "player"]
    axes = [name for name in shared_columns(left, right, ignore) if name in ("x", "y", "z")]
    for ours, theirs in _side_by_side(left, right, keys + axes, shared_players(left, right)):
        if len(ours) != len(theirs):
            break
        distance = (ours - theirs).abs()
        unmatched = distance[keys].any(axis="columns")
        off = unmatched | distance[axes].gt(FRACUNIT).any(axis="columns")
        if off.any():
            row = int(off.argmax())
            return None if unmatched.iloc[row] else int(ours["tic"].iloc[row])
    return None


def unequal_values(left: Table, right: Table, key: str, ignore: Collection[str]) -> "pd.DataFrame":
    """A row for each value that differs, on the tics that both tables have."""
    keys, columns = ["tic", key], shared_columns(left, right, ignore)
    keep = shared_players(left, right) if key == "player" else None
    ours, theirs = (_select(table.frame(), [*keys, *columns], keep) for table in (left, right))
    ours, theirs = ours[ours["tic"].isin(theirs["tic"])], theirs[theirs["tic"].isin(ours["tic"])]
    ours, theirs = (it.set_index(keys).assign(**{PRESENT: 1}) for it in (ours, theirs))
    ours, theirs = ours.astype("Int64").align(theirs.astype("Int64"))
    ours, theirs = ours.fillna({PRESENT: 0}), theirs.fillna({PRESENT: 0})
    rows = ours.ne(theirs).any(axis="columns")
    values = ours[rows].melt(var_name="field", value_name="target", ignore_index=False)
    values["reference"] = theirs[rows].melt()["value"].array
    values = values[values["target"].ne(values["reference"]).fillna(False)].reset_index()
    values["object"] = f"{key} " + values[key].astype(str)
    values.loc[values["field"].isin(GAME_COLUMNS), "object"] = "game"
    values = values.sort_values(keys, kind="stable").drop_duplicates(["tic", "object", "field"])
    values = values.astype({"target": "int64", "reference": "int64"})
    return values[["tic", "object", "field", "target", "reference"]]


def _chunks(
    table: Table, names: Sequence[str], keep: RowFilter | None, start: int
) -> Iterator["pd.DataFrame"]:
    """Some columns of a table, a bounded number of rows at a time."""
    for first in range(start, len(table), _CHUNK_ROWS):
        if len(chunk := _select(table.frame(first, first + _CHUNK_ROWS), names, keep)):
            yield chunk


def _select(frame: "pd.DataFrame", names: Sequence[str], keep: RowFilter | None) -> "pd.DataFrame":
    """Only `player` may be absent, and is then 0."""
    frame = frame.reindex(columns=list(names), fill_value=0)
    return frame[keep(frame)].reset_index(drop=True) if keep else frame


def _side_by_side(
    left: Table, right: Table, names: Sequence[str], keep: RowFilter | None, start: int = 0
) -> Iterator[tuple["pd.DataFrame", "pd.DataFrame"]]:
    """Chunks of equal length. If one table ends first, its side of the last pair is empty."""
    if start == len(left) == len(right):
        return
    sides = [_chunks(table, names, keep, start) for table in (left, right)]
    nothing = left.frame(0, 0)
    pair = [next(side, nothing) for side in sides]
    while length := min(map(len, pair)):
        yield pair[0][:length], pair[1][:length]
        pair = [
            chunk[length:].reset_index(drop=True) if length < len(chunk) else next(side, nothing)
            for chunk, side in zip(pair, sides, strict=True)
        ]
    if any(map(len, pair)):
        yield pair[0], pair[1]
