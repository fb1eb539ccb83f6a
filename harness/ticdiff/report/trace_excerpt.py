"""The part of a finding's traces that its page shows."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

import pandas as pd

from ticdiff.case import Case, case_changes, case_resources, cut_case, first_map
from ticdiff.compare.finding import Finding
from ticdiff.compare.masking import with_masks
from ticdiff.compare.playing import by_label
from ticdiff.errors import InputError, TicdiffError
from ticdiff.formats.level import LevelData
from ticdiff.formats.tic_rows import first_row_of
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.version import map_name
from ticdiff.targets.base import Target
from ticdiff.targets.state_leaks import confirmed

KINDS = ("player", "thing", "sector")
"""What a table's rows are about. Each is also the name of the column that numbers them."""

_PLAYER_TICS = 4200
_DETAIL_TICS = 700
_DETAIL_ROWS = 60_000
_FEWEST_DETAIL_TICS = 12
# Once an overrun has wrecked its memory, a port can report millions of sectors.
_MOST_ROWS = 250_000


def _read_tics(table: Table, tics: range) -> pd.DataFrame:
    """Read only those tics, however long the table is."""
    start, stop = first_row_of(table, tics.start), first_row_of(table, tics.stop)
    return table.frame(start, min(stop, start + _MOST_ROWS))


def window(centre: int, size: int, tics: range) -> range:
    """At most `size` of the tics, most of them leading up to `centre`."""
    start = max(tics.start, min(centre - size * 3 // 4, tics.stop - size))
    return range(start, min(tics.stop, start + size))


class Excerpt:
    """A finding's tables around its first difference, or around its end if it has none."""

    def __init__(self, finding: Finding, replay: Iterable[Target] = ()) -> None:
        self.finding = finding
        self.last_tic = max(1, *(trace.tics for trace in finding.traces.values()))
        self.focus = finding.first.tic if finding.first else self.last_tic
        self.reference = finding.between[1] if finding.between else list(finding.traces)[-1]
        # Tic 0, the level as loaded, has things and sectors but no players.
        self.tics = window(self.focus, _PLAYER_TICS, range(min(self.focus, 1), self.last_tic + 1))
        self.map_names = self._map_names()
        self.level = find_level(finding.case, self.map_name_at(self.focus))
        self._details = {**finding.details, **self._replay(replay)}

    @property
    def detail_tics(self) -> range:
        """The tics whose things and sectors are shown: fewer on a crowded map."""
        objects = len(self.level.things) + len(self.level.sectors) if self.level else 0
        size = max(_FEWEST_DETAIL_TICS, min(_DETAIL_TICS, _DETAIL_ROWS // max(objects, 1)))
        return window(self.focus, size, self.tics)

    def map_name_at(self, tic: int) -> str:
        return self.map_names[max(start for start in self.map_names if start <= tic)]

    def rows(self, name: str, kind: str, tics: range) -> pd.DataFrame | None:
        """What one trace says about players, things or sectors, if it says anything."""
        trace = self.finding.traces[name]
        if kind == "player":
            tables = [trace.rows if len(trace.rows) else None]
        else:
            sources = (trace, self._details.get(name, trace))
            tables = [source.things if kind == "thing" else source.sectors for source in sources]
        found = [_read_tics(table, tics) for table in tables if table is not None]
        rows = max(found, key=len, default=None)
        # A trace with no `player` is player 0's.
        return rows if rows is None or kind in rows else rows.assign(**{kind: 0})

    def _map_names(self) -> dict[int, str]:
        """The lumps of the maps that are played, by the tic on which each starts to be shown."""
        case = self.finding.case
        names, changes = {0: first_map(case)}, case_changes(case)
        traces = self.finding.traces
        for trace in (traces[self.reference], *traces.values()):
            if trace.tics >= self.tics.start and {"episode", "map"} <= set(trace.rows.columns):
                places = _read_tics(trace.rows, self.tics)[["tic", "episode", "map"]]
                entered = places[["episode", "map"]].diff().ne(0).any(axis=1)
                for index, (tic, episode, number) in enumerate(places[entered].to_numpy().tolist()):
                    names[tic if index else 0] = map_name(case.iwad, episode, number, changes)
                break
        return names

    def _replay(self, targets: Iterable[Target]) -> Mapping[str, Trace]:
        tics = self.detail_tics
        case = cut_case(self.finding.case, tics.stop)
        replays = {}
        for name, target in by_label(targets).items():
            trace = self.finding.traces.get(name)
            if trace is None or trace.ending is Ending.TIMEOUT:
                continue
            # The finding stands without its things: losing the page over them would be worse.
            with suppress(TicdiffError):
                play = partial(target.play, case, detail=tics)
                again = confirmed([target], play, lambda it: it.things is not None)
                if again.things or again.sectors:
                    replays[name] = again
        return with_masks(replays, self.finding.left_out)


def find_level(case: Case, name: str) -> LevelData | None:
    """A map as the game would load it, or None if it is missing or unreadable."""
    with suppress(InputError):
        return case_resources(case).level(name)
    return None
