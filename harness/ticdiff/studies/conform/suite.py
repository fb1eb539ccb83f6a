"""The suite and its file: a zip of an index, the cases' bytes and the recorded rows."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import numpy as np

from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.formats.demo import parse_demo
from ticdiff.formats.trace import COLUMNS, Table, Trace
from ticdiff.formats.version import GameVersion
from ticdiff.formats.wad import parse_wad

FORMAT_VERSION = 1
SUITE_FILE = "suite.zip"

GRADES = {
    "walking": "Thrust, friction and turning, with nothing in the way",
    "movement": "Walls, steps, falls, solid things, pickups and lights",
    "tricks": "The quirks of movement that speedrunners use",
    "specials": "Doors, lifts, crushers, stairs, teleporters and damaging floors",
    "weapons": "Weapons, hitscans, projectiles and blasts",
    "monsters": "Sight, sound, chasing, attacks and infighting",
    "exits": "Exits, bosses, pauses, intermissions and text screens",
    "multiplayer": "Co-op and deathmatch",
    "versions": "Episodes, Final Doom and DeHackEd patches",
}
"""In the order in which one would build an engine. A case needs only its grade and earlier ones."""


@dataclass(frozen=True)
class SuiteCase:
    """A case, and what Chocolate Doom did with it. PrBoom+ did the same."""

    name: str
    """Its grade, a slash and a short name."""
    features: frozenset[str]
    """The parts of the game that it needs."""
    about: str
    case: Case = field(repr=False)
    rows: bytes = field(repr=False)
    """All of `COLUMNS`, packed as a `Table` holds them."""

    @property
    def grade(self) -> str:
        return self.name.partition("/")[0]

    def trace(self) -> Trace:
        table = Table(COLUMNS)
        table.write(self.rows)
        return Trace(table)


def load_suite() -> list[SuiteCase]:
    """The suite that ships with ticdiff, in order."""
    try:
        return unpack_suite(resources.files(__package__).joinpath(SUITE_FILE).read_bytes())
    except (OSError, zipfile.BadZipFile) as error:
        raise SetupError(f"the suite is missing or damaged ({error}): reinstall ticdiff") from None


def unpack_suite(data: bytes) -> list[SuiteCase]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        index = json.loads(archive.read("index.json"))
        if index["version"] != FORMAT_VERSION:
            raise SetupError(f"the suite's format is {index['version']}, not {FORMAT_VERSION}")
        files = io.BytesIO(archive.read("files.bin"))
        rows = io.BytesIO(_expand(archive.read("rows.bin")))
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
        features = frozenset(record["features"])
        return SuiteCase(case.name, features, record["about"], case, rows.read(record["row_bytes"]))

    return [suite_case(record) for record in index["exercises"]]


def _expand(changes: bytes) -> bytes:
    """The file holds each column's changes from row to row, one column after another."""
    matrix = np.frombuffer(changes, "<u4").reshape(len(COLUMNS), -1)
    return matrix.cumsum(axis=1, dtype=np.dtype("<u4")).T.tobytes()
