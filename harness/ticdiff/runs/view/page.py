"""A run's page. Each visit to a map has its own explorer, and the page shows one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from ticdiff.engine.core.fixed import UNIT
from ticdiff.errors import InputError
from ticdiff.report import explorer_data
from ticdiff.report.map_svg import Drawing
from ticdiff.report.templating import render
from ticdiff.report.trace_excerpt import find_level
from ticdiff.runs.view.run import Run, Visit
from ticdiff.runs.view.splits import Gain, Split, largest_gains, leads, splits_of
from ticdiff.runs.view.tables import VisitTables, visit_tables
from ticdiff.tricks.occurrences import Occurrence
from ticdiff.tricks.ranking import gain_phrase, rank


@dataclass
class Stage:
    """A visit of the first run, and the other run's to the same map."""

    visit: Visit
    other: Visit | None
    splits: list[Split]
    tricks: list[Occurrence]
    gains: list[Gain] = field(default_factory=list)
    data: str = ""

    @property
    def lead(self) -> int | None:
        """How many tics sooner the first run finishes."""
        if self.other is None or self.other.time is None or self.visit.time is None:
            return None
        return self.other.time - self.visit.time

    def as_json(self) -> dict[str, Any]:
        return {
            "map": self.visit.map,
            "first_tic": self.visit.tics.start,
            "exit_tic": self.visit.exit_tic,
            "tics": self.visit.time,
            "other_tics": self.other and self.other.time,
            "lead": self.lead,
            "splits": [split._asdict() for split in self.splits],
            "gains": [gain._asdict() for gain in self.gains],
        }


class RunPage:
    def __init__(self, run: Run, other: Run | None, map_name: str | None = None) -> None:
        self.runs = [run, other] if other else [run]
        self.names = [PurePath(it.case.name).name for it in self.runs]
        if len(set(self.names)) < len(self.runs):
            self.names = [f"{self.names[0]} (first)", f"{self.names[0]} (second)"]
        self.stages = list(_stages(run, other, map_name))
        maps = ", ".join(dict.fromkeys(visit.map for visit in run.visits))
        if not self.stages:
            raise InputError(run.case.name, f"the demo does not play {map_name}, but {maps}")
        paired = sorted((it.other for it in self.stages if it.other), key=lambda it: it.tics.start)
        if other and not paired:
            raise InputError(other.case.name, f"it does not play {map_name or maps}")
        theirs = visit_tables(other.case, paired, False) if other else ()
        by_start = {visit.tics.start: tables for visit, tables in zip(paired, theirs, strict=True)}
        ours = visit_tables(run.case, [stage.visit for stage in self.stages], True)
        self._still: Markup | None = None
        for stage, tables in zip(self.stages, ours, strict=True):
            self._fill(stage, tables, by_start[stage.other.tics.start] if stage.other else None)

    @property
    def lead(self) -> int | None:
        """Over the levels that both finish."""
        known = [stage.lead for stage in self.stages if stage.lead is not None]
        return sum(known) if known else None

    @property
    def widest_split(self) -> Split | None:
        splits = (split for stage in self.stages for split in stage.splits if split.lead)
        return max(splits, key=lambda it: abs(it.lead or 0), default=None)

    def html(self) -> str:
        return render("run.html", page=self, still=self._still, gain_phrase=gain_phrase)

    def _fill(self, stage: Stage, ours: VisitTables, theirs: VisitTables | None) -> None:
        visit, case = stage.visit, self.runs[0].case
        paths = [_path(self.runs[0], visit, ours)]
        tracks = [self._track(0, visit, ours, 0)]
        last = visit.tics[-1]
        if stage.other and theirs:
            paths.append(_path(self.runs[1], stage.other, theirs))
            # Past the last split that they share, the two may be going to different places.
            ends = stage.splits[-1][2:] if stage.splits else (None, None)
            lead = leads(paths[0][: ends[0]], paths[1][: ends[1]], same_end=bool(stage.splits))
            tics = ours.players.drop_duplicates("level_time")["tic"].tolist()
            stage.gains = largest_gains(lead, tics)
            at = (ours.players["level_time"] - 1).clip(0, len(lead) - 1)
            ours.players.insert(2, "lead", lead[at])
            shift = visit.tics.start - stage.other.tics.start
            tracks = [self._track(0, visit, ours, 0), self._track(1, stage.other, theirs, shift)]
            last = max(last, stage.other.tics[-1] + shift)
        level = find_level(case, visit.map)
        if self._still is None:
            drawing = Drawing(level, f"The route through {visit.map}")
            for series, path in enumerate(paths):
                drawing.path(zip(path.real, path.imag, strict=True), series)
            self._still = drawing.svg(width=1000, height=520)
        stage.data = explorer_data.pack(
            {
                **explorer_data.vocabulary(),
                "start": visit.tics.start,
                "end": last,
                "lastTic": case.demo.tics,
                "focus": visit.last_in_level,
                "first": None,
                "reference": 0,
                "ignored": [],
                "isRun": True,
                "mapStarts": [(0, visit.map)],
                "levels": {visit.map: explorer_data.level_data(level)} if level else {},
                "tracks": tracks,
            }
        )

    def _track(self, number: int, visit: Visit, tables: VisitTables, shift: int) -> dict[str, Any]:
        players = tables.players.assign(tic=tables.players["tic"] + shift)
        return {
            "name": self.names[number],
            "inputs": explorer_data.inputs_data(self.runs[number].case.demo, visit.tics),
            "tables": {
                "player": explorer_data.table_data(players, "player"),
                "thing": explorer_data.table_data(tables.things, "thing", tables.step),
                "sector": explorer_data.table_data(tables.sectors, "sector", tables.step),
            },
        }


def _stages(run: Run, other: Run | None, map_name: str | None) -> Iterator[Stage]:
    """Of several visits to one map, the one that counts is the last that finishes, or the first."""

    def deciding(visits: Sequence[Visit]) -> dict[str, Visit]:
        finished = [it for it in visits if it.time is not None]
        return {it.map: it for it in (*reversed(visits), *finished)}

    ours, theirs = deciding(run.visits), deciding(other.visits if other else ())
    for visit in run.visits:
        if map_name in (None, visit.map):
            rival = theirs.get(visit.map) if ours[visit.map] is visit else None
            tricks, _ = rank([it for it in run.tricks if it.tic in visit.tics])
            yield Stage(visit, rival, splits_of(visit, rival), tricks)


def _path(run: Run, visit: Visit, tables: VisitTables) -> NDArray[np.complex128]:
    """That of the player who recorded the demo, without its pauses."""
    demo, rows = run.case.demo, tables.players
    player = demo.console_player if demo.console_player in demo.players else demo.players[0]
    own = rows[(rows["player"] == player) & (rows["tic"] <= visit.last_in_level)]
    own = own.drop_duplicates("level_time")
    return np.asarray((own["x"] + 1j * own["y"]) / UNIT, np.complex128)
