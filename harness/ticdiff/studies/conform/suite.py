"""The suite and its file: a zip of an index, the cases' bytes and the recorded rows."""

import io
import json
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import numpy as np

from ticdiff.case import Case
from ticdiff.errors import InputError, SetupError
from ticdiff.formats.boom_options import BOOM, MBF, MBF21, PRBOOM
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.trace import Table, Trace, row_columns
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import parse_wad
from ticdiff.studies.conform.ladder import GRADES

FORMAT_VERSION = 2
SUITE_FILE = "suite.zip"
LATER_LEVELS = (BOOM, MBF, PRBOOM, MBF21)
"""The complevels that have a suite of their own."""


@dataclass(frozen=True)
class SuiteCase:
    """A case, and what the authority did with it. For vanilla's, PrBoom+ did the same."""

    name: str
    """Its rung, a slash and a short name."""
    features: frozenset[str]
    """The parts of the game that it needs."""
    about: str
    case: Case = field(repr=False)
    rows: bytes = field(repr=False)
    """All of `columns`, packed as a `Table` holds them."""
    alias: str = ""
    """Its name in releases without the ladder, which --case and baselines still take."""
    goal: str = ""
    """What it was chosen or written for. Only the making of the suite reads this."""
    read: tuple[str, ...] = ()
    """The functions of vanilla's that it is about."""
    needs: Mapping[str, int] = field(default_factory=dict)
    """The rungs that it depends on, in order, each with the tic from which it does."""
    shown_by: tuple[tuple[str, ...], ...] = ()
    """For each way of lacking its subject, the columns that would differ, the plainest first."""

    @property
    def rung(self) -> str:
        return self.name.partition("/")[0]

    @property
    def grade(self) -> str:
        last_feature = [grade for grade in GRADES if grade in self.features][-1]
        return self.alias.partition("/")[0] or last_feature

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.alias) if self.alias else (self.name,)

    @property
    def columns(self) -> tuple[str, ...]:
        return row_columns(self.case.demo.boom is not None)

    def column_lacking(self, columns: Collection[str]) -> str | None:
        """One that a trace needs besides these, for the case to show its subject."""
        return next((each[0] for each in self.shown_by if not set(each) & set(columns)), None)

    def trace(self) -> Trace:
        table = Table(self.columns)
        table.write(self.rows)
        return Trace(table)


def suite_file(complevel: int | None) -> str:
    if complevel is not None and complevel not in LATER_LEVELS:
        levels = ", ".join(map(str, LATER_LEVELS))
        raise InputError(f"complevel {complevel}", f"it has no suite; vanilla and {levels} have")
    return f"suite-{complevel}.zip" if complevel else SUITE_FILE


def load_suite(complevel: int | None = None) -> list[SuiteCase]:
    """A suite that ships with ticdiff, in order: by default, vanilla's."""
    path = resources.files(__package__).joinpath(suite_file(complevel))
    try:
        return unpack_suite(path.read_bytes(), complevel is not None)
    except (OSError, zipfile.BadZipFile) as error:
        raise SetupError(f"the suite is missing or damaged ({error}): reinstall ticdiff") from None


def unpack_suite(data: bytes, boom: bool = False) -> list[SuiteCase]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        index = json.loads(archive.read("index.json"))
        if index["version"] != FORMAT_VERSION:
            raise SetupError(f"the suite's format is {index['version']}, not {FORMAT_VERSION}")
        files = io.BytesIO(archive.read("files.bin"))
        rows = io.BytesIO(_expand(archive.read("rows.bin"), len(row_columns(boom))))
    blobs = [files.read(size) for size in index["sizes"]]
    names = dict(record["iwad"] for record in index["exercises"])
    iwads = {name: parse_wad(blobs[number], name) for name, number in names.items()}

    def suite_case(record: dict[str, Any]) -> SuiteCase:
        case = Case(
            iwads[record["iwad"][0]],
            parse_demo(blobs[record["demo"]], record["name"]),
            (parse_wad(blobs[record["wad"]], "case.wad"),),
            GameVersion(record["game_version"]),
            None if record["deh"] is None else blobs[record["deh"]],
            name=record["name"],
        )
        return SuiteCase(
            case.name,
            frozenset(record["features"]),
            record["about"],
            case,
            rows.read(record["row_bytes"]),
            record["alias"],
            record["goal"],
            tuple(record["read"]),
            record["needs"],
            tuple(map(tuple, record["shown_by"])),
        )

    return [suite_case(record) for record in index["exercises"]]


def _expand(changes: bytes, columns: int) -> bytes:
    """The file holds each column's changes from row to row, one column after another."""
    matrix = np.frombuffer(changes, "<u4").reshape(columns, -1)
    return matrix.cumsum(axis=1, dtype=np.dtype("<u4")).T.tobytes()
