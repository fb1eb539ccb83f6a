"""Traces that other programs wrote, read as people really write them."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from ticdiff.errors import NO_ROOM, InputError, UnreadableTraceError
from ticdiff.formats import limits
from ticdiff.formats.csv_numbers import parse_cell
from ticdiff.formats.trace import UNSIGNED_COLUMNS, Table, Trace, row_columns, thing_columns

_SEPARATORS = ",;\t|: "
_MOST_LINES_ABOVE_HEADER = 100_000
_MOST_ROWS_IN_A_TIC = 1 << 17
_MOST_BYTES_KEPT = 64 * limits.MIB
_VALUES_PER_WRITE = 1 << 16
_PLAIN_ROW = re.compile(r"-?[0-9]{1,9}(?:,-?[0-9]{1,10})*")
_STARTS_AS_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?\.?[0-9]")
_RULE = re.compile(r"[-=+|:\s]*")


@dataclass(frozen=True)
class OutsideTrace(Trace):
    """A trace that neither the engine nor the probe made, so that it may be logged wrongly."""

    source: str = ""
    unknown_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """The files that it was read from, unless they were temporary."""


class _Header(NamedTuple):
    """What the line of column names says."""

    separator: str
    cells: list[str]
    positions: dict[str, int]
    unknown: tuple[str, ...]


def read_trace(
    path: Path, things: Path | None = None, *, name: str = "", cut_short_at: int | None = None
) -> OutsideTrace:
    """Read a trace, and a table of things if there is one.

    `name` is what messages call a trace in a temporary file. An error then holds the files.

    The file of a run that failed may end in half a row, or in anything. Given `cut_short_at`, it
    is read up to that tic or its first flaw.
    """
    paths = [path, things] if things else [path]
    try:
        trace = _read_files(path, things, name, cut_short_at)
    except InputError as error:
        if not name:
            raise
        contents = [_start_of(it) for it in paths if it.is_file()]
        raise UnreadableTraceError(error.source, error.cause, contents) from None
    return trace if name else replace(trace, paths=tuple(map(str, paths)))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MOST_BYTES_KEPT)


def _read_files(
    path: Path, things: Path | None, name: str, cut_short_at: int | None
) -> OutsideTrace:
    source = name or str(path)
    rows = _CsvReader(source, row_columns(boom=True), "player", cut_short_at)
    table = rows.read(path)
    if things is None:
        return OutsideTrace(table, source=source, unknown_columns=rows.unknown, notes=rows.notes)
    things_source = f"{name} (things)" if name else str(things)
    others = _CsvReader(things_source, thing_columns(boom=True), "thing", cut_short_at)
    return OutsideTrace(
        table,
        things=others.read(things),
        source=source,
        unknown_columns=rows.unknown + tuple(f"things.{column}" for column in others.unknown),
        notes=rows.notes + others.notes,
    )


def _split(line: str, separator: str) -> list[str]:
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"))
    else:
        cells = line.split() if separator == " " else line.split(separator)
    return [cell.strip().strip("'") for cell in cells]


def _squeezed(name: str) -> str:
    """`Mom X`, `mom_x` and `momX` are one name; so are `# tic` and `tic`."""
    return re.sub(r"[\W_]", "", name.lower())


class _CsvReader:
    """Reads one file whose rows are keyed by `tic` and one more column."""

    def __init__(
        self, source: str, known: tuple[str, ...], key: str, cut_short_at: int | None
    ) -> None:
        self._source = source
        self._known = {_squeezed(name): name for name in known}
        self._key = key
        self._cut_short_at = cut_short_at
        self._line = 0
        self.unknown: tuple[str, ...] = ()
        self.notes: tuple[str, ...] = ()

    def read(self, path: Path) -> Table:
        try:
            with path.open("rb") as file:
                start = file.peek(8)
                if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
                    raise InputError(self._source, "this is a workbook or an archive, not CSV text")
                with io.TextIOWrapper(file, json.detect_encoding(start), errors="replace") as text:
                    lines = self._lines(text)
                    header = self._find_header(lines)
                    self.unknown = header.unknown
                    table = self._collect(tuple(header.positions), self._rows(lines, header))
        except FileNotFoundError:
            raise InputError(self._source, "no such file") from None
        except OSError as error:
            if error.errno in NO_ROOM:
                raise  # It is the table's temporary file that failed, not this one.
            raise InputError(self._source, f"cannot be read: {error.strerror}") from None
        except (csv.Error, UnicodeError) as error:
            raise self._error(f"this is not CSV text ({error})") from None
        if self.notes and not len(table):
            raise InputError(self._source, "no line below the header is a row with its separator")
        return table

    def _error(self, cause: str) -> InputError:
        return InputError(self._source, f"line {self._line}: {cause}")

    def _lines(self, text: TextIO) -> Iterator[str]:
        while line := text.readline(limits.TRACE_LINE_CHARACTERS + 1):
            self._line += 1
            if len(line) > limits.TRACE_LINE_CHARACTERS:
                raise self._error(f"longer than {limits.TRACE_LINE_CHARACTERS:,} characters")
            if line.endswith("\n") or self._cut_short_at is None:
                yield line.strip("\n\x1a\ufeff")

    def _find_header(self, lines: Iterator[str]) -> _Header:
        """The header is the first line that names `tic` and a column of state, and no number."""
        nearest = ""
        for line in itertools.islice(lines, _MOST_LINES_ABOVE_HEADER):
            if "tic" not in line.lower():
                continue
            # csv.Sniffer would go by punctuation, which comments and other names have too.
            for separator in _SEPARATORS:
                cells = _split(line.lstrip("# ") if separator == " " else line, separator)
                names = [self._known.get(_squeezed(cell)) for cell in cells]
                if "tic" not in names or any(map(_STARTS_AS_NUMBER.match, cells)):
                    continue
                state = set(names) - {None, "tic", self._key}
                # With spaces for separators, any sentence about a tic could pass for a header.
                is_prose = separator in " :" and names.count(None) * 2 >= len(names)
                if state and not is_prose:
                    return self._checked_header(separator, cells, names)
                nearest = nearest or f"; line {self._line} has 'tic' but no column that we know"
        if not self._line:
            raise InputError(self._source, "the trace is empty")
        raise InputError(
            self._source,
            f"no header: no line names 'tic' and a column of state, as in 'tic,x,y'{nearest}",
        )

    def _checked_header(self, separator: str, cells: list[str], names: list[str | None]) -> _Header:
        for name in filter(None, names):
            if names.count(name) > 1:
                raise self._error(f"the header has the column {name} twice")
        if self._key == "thing" and "thing" not in names:
            raise self._error("a table of things needs the column 'thing'")
        if self._key == "player" and "thing" in map(_squeezed, cells):
            raise self._error("this is a table of things; a trace has one row per tic and player")
        positions = {name: names.index(name) for name in self._known.values() if name in names}
        unknown = tuple(cell for cell, name in zip(cells, names, strict=True) if cell and not name)
        return _Header(separator, cells, positions, unknown)

    def _rows(self, lines: Iterator[str], header: _Header) -> Iterator[list[int]]:
        positions = list(header.positions.values())
        width = len(header.cells)
        while not header.cells[width - 1]:
            width -= 1
        skipped = 0
        for line in lines:
            if header.separator == "," and _PLAIN_ROW.fullmatch(line):
                cells = line.split(",")
                if len(cells) == width:
                    yield [int(cells[position]) for position in positions]
                    continue
            cells = _split(line, header.separator)
            if not any(cells) or cells == header.cells or _RULE.fullmatch(line):
                continue
            tic = cells[positions[0]] if positions[0] < len(cells) else ""
            numbers = sum(bool(_STARTS_AS_NUMBER.match(cell)) for cell in cells)
            is_row = _STARTS_AS_NUMBER.match(tic) and (len(cells) > 1 or tic.isdigit())
            if line.startswith("# ") or not (is_row or numbers >= max(2, width - 1)):
                # A row that is lost this way is missed by the comparison, never taken as equal.
                skipped = skipped or self._line
                continue
            if len(cells) < width or any(cells[len(header.cells) :]):
                raise self._error(f"it has {len(cells)} values, and the header {width}")
            try:
                yield [parse_cell(cells[at], name) for name, at in header.positions.items()]
            except ValueError as error:
                raise self._error(str(error)) from None
        if skipped:
            self.notes += (f"{self._source}: skipped text among the rows, from line {skipped}",)

    def _collect(self, columns: tuple[str, ...], rows: Iterator[list[int]]) -> Table:
        table = Table(columns, wide=True)
        values: list[int] = []
        try:
            for row in self._in_order(rows, keyed=self._key in columns):
                if self._cut_short_at is not None and row[0] > self._cut_short_at:
                    break
                values += row
                if len(values) >= _VALUES_PER_WRITE:
                    table.extend(_as_doom_has_them(values, columns))
                    values.clear()
        except InputError:
            if self._cut_short_at is None:
                raise
        table.extend(_as_doom_has_them(values, columns))
        return table

    def _in_order(self, rows: Iterator[list[int]], keyed: bool) -> Iterator[list[int]]:
        """The rows, those of each tic sorted by player or thing."""
        last_tic = None
        for tic, group in itertools.groupby(rows, key=lambda row: row[0]):
            if tic < 0:
                raise self._error(f"tic is {tic}; tics count from 1")
            if last_tic is not None and tic < last_tic:
                raise self._error(
                    f"tic {tic} follows tic {last_tic}: rows must be in order, "
                    "and tics must count on through restarts and new levels"
                )
            last_tic = tic
            by_key: dict[int, list[int]] = {}
            for row in group:
                key = row[1] if keyed else 0
                if key in by_key:
                    whose = f"{self._key} {key}" if keyed else "it, and there is no player column"
                    raise self._error(f"tic {tic} is repeated: there are two rows for {whose}")
                if len(by_key) == _MOST_ROWS_IN_A_TIC:
                    raise self._error(f"tic {tic} has more than {_MOST_ROWS_IN_A_TIC:,} rows")
                by_key[key] = row
            yield from (by_key[key] for key in sorted(by_key))


def _as_doom_has_them(values: list[int], columns: tuple[str, ...]) -> NDArray[np.int64]:
    """A 32-bit value is the same value whether it was printed as signed or as unsigned."""
    matrix = np.array(values, dtype=np.int64).reshape(-1, len(columns))
    unsigned = np.array([name in UNSIGNED_COLUMNS for name in columns])
    wrapped = np.where(unsigned, matrix.astype(np.uint32), matrix.astype(np.int32))
    return np.where((matrix >= -(1 << 31)) & (matrix < 1 << 32), wrapped, matrix)
