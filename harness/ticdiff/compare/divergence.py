"""Where, and how, a target's trace first differs from one reference's."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ticdiff.compare.data_frames import (
    PRESENT,
    UnequalRow,
    first_unequal_row,
    shared_columns,
    shared_players,
)
from ticdiff.compare.finding import LENGTH, Difference
from ticdiff.errors import InputError
from ticdiff.formats.tic_rows import distinct_values, row_at
from ticdiff.formats.trace import DIGESTS, GAME_COLUMNS, Ending, Trace


class Divergence(NamedTuple):
    """The first tic on which two runs are not known to be equal."""

    tic: int
    difference: Difference | None
    """None if both have the same rows, and one of them then failed."""
    target_failed: bool = False
    reference_failed: bool = False


def ran(trace: Trace) -> bool:
    """Whether a run can be agreed with."""
    return trace.ending is Ending.FINISHED and len(trace.rows) > 0


def find_divergence(
    traces: Mapping[str, Trace], target: str, reference: str, ignore: Collection[str]
) -> Divergence | None:
    """None if both ran, and are equal on every tic."""
    ours, theirs = traces[target], traces[reference]
    difference = None
    if len(ours.rows) and len(theirs.rows):
        difference = _row_difference(traces, target, reference, ignore)
    in_things = table_difference(traces, target, reference, "thing", ignore)
    if in_things and in_things.tic <= min(_whole_tics(ours), _whole_tics(theirs)):
        difference = min(difference or in_things, in_things, key=_earliest_and_plainest)
    if difference:
        return Divergence(difference.tic, difference)
    if ran(ours) and ran(theirs) and ours.tics == theirs.tics:
        return None
    last = min(ours.tics, theirs.tics)
    if ours.tics != theirs.tics:
        lengths = {name: trace.tics for name, trace in traces.items()}
        difference = Difference(last + 1, "game", None, LENGTH, lengths)
    return Divergence(
        last + 1,
        difference,
        target_failed=ours.ending is not Ending.FINISHED and ours.tics == last,
        reference_failed=not ran(theirs) and theirs.tics == last,
    )


def _whole_tics(trace: Trace) -> int:
    """A run that failed may have been stopped between two rows of its last tic."""
    return trace.tics if trace.ending is Ending.FINISHED else trace.tics - 1


def _earliest_and_plainest(difference: Difference) -> tuple[int, int]:
    return difference.tic, ("player", "thing", "game").index(difference.kind)


def _row_difference(
    traces: Mapping[str, Trace], target: str, reference: str, ignore: Collection[str]
) -> Difference | None:
    """The first difference within the tics that both traces have."""
    ours, theirs = traces[target], traces[reference]
    columns = _require_columns(traces, target, reference, ignore)
    unequal = first_unequal_row(
        ours.rows, theirs.rows, "player", columns, shared_players(ours.rows, theirs.rows)
    )
    if unequal is None:
        return None
    if not unequal.fields and unequal.tic > min(_whole_tics(ours), _whole_tics(theirs)):
        return None
    rows = {name: row_at(t.rows, unequal.tic, "player", unequal.key) for name, t in traces.items()}
    return _difference("player", unequal, rows)


def _require_columns(
    traces: Mapping[str, Trace], target: str, reference: str, ignore: Collection[str]
) -> tuple[str, ...]:
    """The columns to compare. To compare none would be to agree with anything."""
    columns = shared_columns(traces[target].rows, traces[reference].rows, ignore)
    if not columns:
        reason = " that is not ignored" if ignore else ""
        raise InputError(target, f"it shares no column of state with {reference}{reason}")
    return columns


def table_difference(
    traces: Mapping[str, Trace], target: str, reference: str, kind: str, ignore: Collection[str]
) -> Difference | None:
    """The first thing or sector that differs, on the tics for which both list them."""
    tables = {name: t.things if kind == "thing" else t.sectors for name, t in traces.items()}
    ours, theirs = tables[target], tables[reference]
    if ours is None or theirs is None:
        return None
    tics = set(distinct_values(ours, "tic")).intersection(distinct_values(theirs, "tic"))
    columns = shared_columns(ours, theirs, ignore)
    unequal = first_unequal_row(ours, theirs, kind, columns, lambda rows: rows["tic"].isin(tics))
    if unequal is None:
        return None
    listed = {name: table for name, table in tables.items() if table is not None}
    rows = {name: row_at(table, unequal.tic, kind, unequal.key) for name, table in listed.items()}
    return _difference(kind, unequal, rows)


def _difference(
    kind: str, unequal: UnequalRow, rows: Mapping[str, Mapping[str, int]]
) -> Difference:
    # A reference's word on a thing's type is worth more than the target's.
    thing_type = next((row["type"] for row in reversed([*rows.values()]) if "type" in row), None)
    if not unequal.fields:
        present = {name: int(bool(row)) for name, row in rows.items()}
        return Difference(unequal.tic, kind, unequal.key, PRESENT, present, (), thing_type)
    # A moving floor moves things, and seldom the reverse: so the sectors' digest comes first.
    field = unequal.fields[0]
    if DIGESTS.keys() >= set(unequal.fields):
        field = next(name for name in DIGESTS if name in unequal.fields)
    values = {name: row.get(field) for name, row in rows.items()}
    if field in GAME_COLUMNS:
        return Difference(unequal.tic, "game", None, field, values, unequal.fields)
    return Difference(unequal.tic, kind, unequal.key, field, values, unequal.fields, thing_type)
