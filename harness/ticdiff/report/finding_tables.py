"""The tables of a finding's page: the values around the difference, and the inputs before it."""

from itertools import groupby
from typing import Any, NamedTuple

from ticdiff.formats.demo import Ticcmd
from ticdiff.report.explorer_data import ticcmds_of
from ticdiff.report.readable_values import DIGEST_FIELDS, Unit, readable, unit_of
from ticdiff.report.trace_excerpt import KINDS, Excerpt

_TICS_BEFORE, _TICS_AFTER = 4, 3
_MOST_FIELDS = 8
_MOST_HOLDS = 60


class Value(NamedTuple):
    raw: int
    readable: str


class ValueRow(NamedTuple):
    """One tic of one field: a value per trace, and how far the two that were compared are apart."""

    tic: int
    values: list[Value | None]
    gap: Value | None


class Hold(NamedTuple):
    """Tics on which one player's input stays the same."""

    player: int
    first: int
    last: int
    ticcmd: Ticcmd


def value_of(field: str, raw: int | None) -> Value | None:
    return None if raw is None else Value(raw, readable(field, raw))


def subject(excerpt: Excerpt) -> tuple[str, int]:
    """What the page is mainly about. The game's own fields are in each player's rows."""
    finding, first = excerpt.finding, excerpt.finding.first
    if first and first.kind in KINDS and first.number is not None:
        return first.kind, first.number
    return "player", finding.case.demo.players[0]


def histories(excerpt: Excerpt, kind: str, number: int) -> dict[str, dict[int, dict[str, int]]]:
    """One object's fields on the tics around the focus, by trace and tic."""
    tics = range(excerpt.focus - _TICS_BEFORE, excerpt.focus + _TICS_AFTER + 1)
    tables = {name: excerpt.rows(name, kind, tics) for name in excerpt.finding.traces}
    records: dict[str, list[Any]] = {
        name: [] if rows is None else rows[rows[kind] == number].to_dict("records")
        for name, rows in tables.items()
    }
    return {name: {record["tic"]: record for record in own} for name, own in records.items()}


def values_around(excerpt: Excerpt) -> dict[str, list[ValueRow]]:
    """A table for each field that differs on the first differing tic, else for the position."""
    finding = excerpt.finding
    records = histories(excerpt, *subject(excerpt))
    pair = finding.between or (finding.target, excerpt.reference)
    ours, theirs = (records[name].get(excerpt.focus, {}) for name in pair)
    hidden = {*DIGEST_FIELDS, *finding.ignored}
    differing = [f for f in ours if ours[f] != theirs.get(f, ours[f]) and f not in hidden]
    named = [finding.first.field] if finding.first and finding.first.field in ours else []
    fields = list(dict.fromkeys([*named, *differing])) or ["x", "y"]
    tics = sorted({tic for history in records.values() for tic in history})
    tables = {}
    for field in fields[:_MOST_FIELDS]:
        rows = []
        for tic in tics:
            raws = {name: history.get(tic, {}).get(field) for name, history in records.items()}
            values = [value_of(field, raw) for raw in raws.values()]
            rows.append(ValueRow(tic, values, _gap(field, raws[pair[0]], raws[pair[1]])))
        if any(any(row.values) for row in rows):
            tables[field] = rows
    return tables


def _gap(field: str, ours: int | None, theirs: int | None) -> Value | None:
    if ours is None or theirs is None or ours == theirs:
        return None
    match unit_of(field):
        case Unit.BITS:
            return value_of(field, ours ^ theirs)
        case Unit.ANGLE:
            return value_of(field, (ours - theirs + 2**31) % 2**32 - 2**31)
        case _:
            return value_of(field, ours - theirs)


def inputs_before(excerpt: Excerpt) -> list[Hold]:
    """The last inputs up to the focus, equal ones merged."""
    tics = range(max(excerpt.tics.start, 1), excerpt.focus + 1)
    holds = []
    for player, ticcmds in ticcmds_of(excerpt.finding.case.demo, tics).items():
        tic = tics.start
        for ticcmd, run in groupby(ticcmds):
            length = len(list(run))
            holds.append(Hold(player, tic, tic + length - 1, ticcmd))
            tic += length
    return sorted(holds, key=lambda hold: (hold.last, hold.player))[-_MOST_HOLDS:]
