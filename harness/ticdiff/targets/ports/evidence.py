"""What can be seen at the tic on which Chocolate Doom and PrBoom+ first part."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ticdiff.case import Case
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.trace import Ending, Table, Trace

Replay = Callable[[str, range], Trace]
"""Plays the case again in the port of this name, listing things and sectors for these tics."""

Row = dict[str, int]


class Change(NamedTuple):
    """A player, thing or sector that differs. A row is empty if that port does not have it."""

    chocolate: Row
    prboom: Row

    @property
    def fields(self) -> frozenset[str]:
        if not self.chocolate or not self.prboom:
            return frozenset({"present"})
        shared = self.chocolate.keys() & self.prboom.keys()
        return frozenset(name for name in shared if self.chocolate[name] != self.prboom[name])


@dataclass(frozen=True)
class Evidence:
    """Everything that a known difference may be recognised by. Replays are made only on demand."""

    case: Case
    tic: int
    chocolate: Trace
    prboom: Trace
    engine: Trace | None
    replay: Replay | None

    def failure(self, trace: Trace) -> str | None:
        """What a port said, if it is its failure on this tic that parts the two."""
        failed = trace.ending is not Ending.FINISHED and trace.tics < self.tic
        return trace.message if failed else None

    @cached_property
    def events(self) -> frozenset[str]:
        """The engine's events up to this tic."""
        events = self.engine.events if self.engine else ()
        return frozenset(event.name for event in events if event.tic <= self.tic)

    @property
    def reached(self) -> frozenset[str]:
        """The engine's labels, for the whole case."""
        return self.engine.reached if self.engine else frozenset()

    @property
    def is_patched(self) -> bool:
        return self.case.deh is not None or self.case.dehlump

    def ticcmd(self, player: int, tic: int) -> Ticcmd:
        players = self.case.demo.players
        position = (tic - 1) * len(players) + players.index(player)
        return next(itertools.islice(self.case.demo.ticcmds(), position, None))

    def player_rows(self, trace: Trace, tic: int) -> dict[int, Row]:
        """A trace's rows for one tic, by player."""
        count = len(self.case.demo.players)
        rows = trace.rows.rows(max(tic - 1, 0) * count, tic * count).tolist()
        return {row[1]: dict(zip(trace.rows.columns, row, strict=True)) for row in rows}

    @cached_property
    def players(self) -> list[Change]:
        """The players who differ in more than the digests."""
        both = (self.player_rows(trace, self.tic) for trace in (self.chocolate, self.prboom))
        digests = {"things_v1", "sectors_v1", "flats_v1"}
        return [change for change in _changes(*both) if change.fields - digests]

    @cached_property
    def things(self) -> list[Change]:
        return list(_changes(*(self._rows(trace.things, self.tic) for trace in self._details)))

    @cached_property
    def sectors(self) -> list[Change]:
        return list(_changes(*(self._rows(trace.sectors, self.tic) for trace in self._details)))

    @cached_property
    def things_before(self) -> dict[int, Row]:
        """Every thing on the tic before, when the ports still agreed."""
        return self._rows(self._details[0].things, self.tic - 1)

    @cached_property
    def sectors_before(self) -> dict[int, Row]:
        return self._rows(self._details[0].sectors, self.tic - 1)

    @cached_property
    def _details(self) -> tuple[Trace, Trace]:
        if self.replay is None:
            return self.chocolate, self.prboom
        tics = range(self.tic - 1, self.tic + 1)
        return self.replay("chocolate", tics), self.replay("prboom", tics)

    @staticmethod
    def _rows(table: Table | None, tic: int) -> dict[int, Row]:
        if table is None:
            return {}
        rows = (row for chunk in table.chunks() for row in chunk[chunk[:, 0] == tic].tolist())
        return {row[1]: dict(zip(table.columns, row, strict=True)) for row in rows}


def _changes(chocolate: dict[int, Row], prboom: dict[int, Row]) -> Iterator[Change]:
    for number in sorted(chocolate.keys() | prboom.keys()):
        change = Change(chocolate.get(number, {}), prboom.get(number, {}))
        if change.fields:
            yield change


def parting_tic(chocolate: Trace, prboom: Trace) -> int | None:
    """The first tic on which the traces differ, or which only one has. None if they are equal."""
    shared = [name for name in chocolate.rows.columns if name in prboom.rows.columns]
    picks = [[trace.rows.columns.index(name) for name in shared] for trace in (chocolate, prboom)]
    for ours, theirs in zip(chocolate.rows.chunks(), prboom.rows.chunks(), strict=False):
        length = min(len(ours), len(theirs))
        unequal = np.flatnonzero((ours[:length, picks[0]] != theirs[:length, picks[1]]).any(axis=1))
        if len(unequal):
            return int(ours[unequal[0], 0])
    if chocolate.ending is prboom.ending is Ending.FINISHED:
        return None
    return min(chocolate.tics, prboom.tics) + 1
