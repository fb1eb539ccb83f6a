"""The data behind an explorer, of a finding or a run. assets/explorer_data.js reads it."""

import base64
import gzip
import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ticdiff.compare.description import thing_types
from ticdiff.formats.demo import Demo, Ticcmd
from ticdiff.formats.level import LevelData
from ticdiff.formats.trace import SECTOR_COLUMNS, row_columns, thing_columns
from ticdiff.report.map_geometry import geometry_of
from ticdiff.report.readable_values import Unit, button_names, unit_of
from ticdiff.report.trace_excerpt import KINDS, Excerpt, find_level, window

MOST_BYTES = 1_600_000
"""Of the page's 5 MB. Data that is larger shows fewer tics."""

_FEWEST_TICS = 12
_MOST_OBJECTS = 5000


def pack(data: dict[str, Any]) -> str:
    """As gzipped JSON in base 64, in which no text of a user's can be markup."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def vocabulary() -> dict[str, Any]:
    columns = (*row_columns(boom=True), *thing_columns(boom=True), *SECTOR_COLUMNS)
    units = {field: unit_of(field) for field in columns}
    return {"units": {**units, "speed": Unit.FIXED}, "thingTypes": thing_types()}


def inputs_data(demo: Demo, tics: range) -> dict[int, list[tuple[object, ...]]]:
    return {
        player: [(*ticcmd[:3], button_names(ticcmd.buttons)) for ticcmd in ticcmds]
        for player, ticcmds in ticcmds_of(demo, tics).items()
    }


def packed_explorer_data(excerpt: Excerpt) -> str:
    tics, detail = excerpt.tics, excerpt.detail_tics
    while True:
        packed = pack(_explorer_data(excerpt, tics, detail))
        if len(packed) <= MOST_BYTES or len(tics) <= _FEWEST_TICS:
            return packed
        tics = window(excerpt.focus, max(_FEWEST_TICS, len(tics) // 2), tics)
        detail = window(excerpt.focus, max(_FEWEST_TICS, len(detail) // 2), detail)


def ticcmds_of(demo: Demo, tics: range) -> dict[int, list[Ticcmd]]:
    """Each player's input on some tics, which count from 1."""
    start, stop = (max(tic - 1, 0) * demo.tic_size for tic in (tics.start, tics.stop))
    ticcmds = list(replace(demo, body=demo.body[start:stop]).ticcmds())
    return {player: ticcmds[turn :: len(demo.players)] for turn, player in enumerate(demo.players)}


def _explorer_data(excerpt: Excerpt, tics: range, detail: range) -> dict[str, Any]:
    finding, first = excerpt.finding, excerpt.finding.first
    shown = {excerpt.map_name_at(tic) for tic in tics}
    levels = {name: find_level(finding.case, name) for name in sorted(shown)}
    return {
        "start": tics.start,
        "end": tics.stop - 1,
        "focus": excerpt.focus,
        "lastTic": excerpt.last_tic,
        "first": first and {"kind": first.kind, "number": first.number, "field": first.field},
        "reference": list(finding.traces).index(excerpt.reference),
        "ignored": finding.ignored,
        **vocabulary(),
        "mapStarts": sorted(excerpt.map_names.items()),
        "levels": {name: level_data(level) for name, level in levels.items() if level},
        "tracks": [
            {
                "name": name,
                "inputs": None if place else inputs_data(finding.case.demo, tics),
                "tables": {
                    kind: table_data(
                        excerpt.rows(name, kind, tics if kind == "player" else detail), kind
                    )
                    for kind in KINDS
                },
            }
            for place, name in enumerate(finding.traces)
        ],
    }


def level_data(level: LevelData) -> dict[str, Any]:
    geometry = geometry_of(level)
    return {
        "lines": [(s.number, *s.start, *s.end, s.kind, s.special, s.tag) for s in geometry.strokes],
        "floors": geometry.floors,
        "grid": geometry.grid,
        "spots": [(thing.x, thing.y) for thing in level.things],
    }


def table_data(rows: pd.DataFrame | None, kind: str, step: int = 1) -> dict[str, Any] | None:
    """`step` is the distance between the tics that have rows."""
    if rows is None or rows.empty:
        return None
    values, tics = rows.drop(columns=["tic", kind]), rows["tic"].to_numpy()
    start, end = int(tics.min()), int(tics.max()) + step - 1
    tics = start + (tics - start) // step
    matrix = values.to_numpy(np.int64)
    positions: dict[Any, Any] = rows.groupby(kind).indices
    return {
        "fields": list(values),
        "start": start,
        "end": end,
        "step": step,
        "objects": [
            {
                "number": int(number),
                "count": len(own),
                # Less the row's position, an unbroken run of tics is a constant.
                "tics": _steps((tics[own] - np.arange(len(own)))[:, None])[0],
                "values": _steps(matrix[own]),
            }
            for number, own in sorted(positions.items())[:_MOST_OBJECTS]
        ],
    }


def _steps(matrix: NDArray[np.int64]) -> list[list[int]]:
    """Each column as its changes from row to row, up to the last change.

    Most things never move, and so cost one number per field.
    """
    steps = np.diff(matrix, axis=0, prepend=0)
    lengths = ((steps != 0) * np.arange(1, len(steps) + 1)[:, None]).max(axis=0)
    return [column[:length].tolist() for column, length in zip(steps.T, lengths, strict=True)]
