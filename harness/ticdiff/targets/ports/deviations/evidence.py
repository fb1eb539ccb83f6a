"""What can be seen at the tic on which Chocolate Doom and PrBoom+ first part."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ticdiff.case import Case, case_changes
from ticdiff.formats import dehacked
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.event import Event
from ticdiff.formats.step_log import Steps
from ticdiff.formats.trace import DIGESTS, GAME_COLUMNS, Ending, Table, Trace

Replay = Callable[[str, range], Trace]
"""Plays the case again in the port of this name, listing things and sectors for these tics."""

Row = dict[str, int]

PLAYER_TYPE = 0
HELD_BUTTONS = {"attack_down": 0x01, "use_down": 0x02}
"""The columns that remember a button, and its bit."""

_SPECIAL_BUTTON = 0x80
_HEIGHTS = frozenset(("z", "floor_z", "ceiling_z"))


class DifferingObject(NamedTuple):
    """A player, thing or sector that differs. A row is empty if that port does not have it."""

    kind: str
    number: int
    chocolate: Row
    prboom: Row

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def fields(self) -> frozenset[str]:
        if not self.chocolate or not self.prboom:
            return frozenset({"present"})
        shared = (self.chocolate.keys() & self.prboom.keys()).difference(GAME_COLUMNS)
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
    steps_up_to: Callable[[int], Steps]

    def failure(self, trace: Trace) -> str | None:
        """What a port said, if it is its failure on this tic that parts the two."""
        failed = trace.ending is not Ending.FINISHED and trace.tics < self.tic
        return trace.message if failed else None

    @property
    def prboom_segfaults(self) -> bool:
        """Whether it does so on this tic, while Chocolate Doom plays on."""
        said = self.failure(self.prboom) or ""
        return "Segmentation fault" in said and self.failure(self.chocolate) is None

    @property
    def events(self) -> list[Event]:
        """The engine's events up to this tic."""
        return [it for it in (self.engine.events if self.engine else ()) if it.tic <= self.tic]

    @cached_property
    def steps(self) -> Steps:
        """The engine's, which are Chocolate Doom's."""
        return self.steps_up_to(self.tic)

    def happened(self, step: str, change: DifferingObject | None = None) -> bool:
        """Whether an object, or any, took or underwent a step on this tic."""
        return self.steps.last_tic(step, change.name if change else None) == self.tic

    def has_happened(self, step: str, change: DifferingObject | None = None) -> bool:
        """The same, on this tic or before."""
        return self.steps.last_tic(step, change.name if change else None) is not None

    @property
    def is_patched(self) -> bool:
        return self.case.deh is not None or self.case.dehlump

    @cached_property
    def patch(self) -> tuple[dehacked.Change, ...]:
        return case_changes(self.case) if self.is_patched else ()

    def ticcmd(self, player: int, tic: int) -> Ticcmd:
        players = self.case.demo.players
        position = (tic - 1) * len(players) + players.index(player)
        return next(itertools.islice(self.case.demo.ticcmds(), position, None))

    def special_buttons(self, player: int, tic: int) -> int:
        """A player's buttons, if they are the code for pausing or saving."""
        buttons = self.ticcmd(player, tic).buttons if tic > 0 else 0
        return buttons if buttons & _SPECIAL_BUTTON else 0

    def player_rows(self, trace: Trace, tic: int) -> dict[int, Row]:
        """A trace's rows for one tic, by player."""
        count = len(self.case.demo.players)
        rows = trace.rows.rows(max(tic - 1, 0) * count, tic * count).tolist()
        return {row[1]: dict(zip(trace.rows.columns, row, strict=True)) for row in rows}

    @cached_property
    def before(self) -> dict[int, Row]:
        """The players on the tic before, when the ports still agreed."""
        return self.player_rows(self.chocolate, self.tic - 1)

    @property
    def state_before(self) -> int | None:
        return next((row["game_state"] for row in self.before.values()), None)

    @cached_property
    def _now(self) -> tuple[dict[int, Row], dict[int, Row]]:
        return self.player_rows(self.chocolate, self.tic), self.player_rows(self.prboom, self.tic)

    @property
    def is_in_both(self) -> bool:
        """Whether both ports have played this tic."""
        return bool(self._now[0]) and self._now[0].keys() == self._now[1].keys()

    def values(self, column: str) -> tuple[int, ...]:
        """A column of the whole game, in Chocolate Doom and then in PrBoom+."""
        return tuple(rows[min(rows)][column] for rows in self._now)

    @property
    def states(self) -> tuple[int, ...]:
        return self.values("game_state")

    @cached_property
    def game(self) -> frozenset[str]:
        """The columns of the whole game that differ, but for digests that a replay accounts for."""
        ours, theirs = self._now
        differing = {
            column
            for column in GAME_COLUMNS
            if any(ours[player][column] != theirs[player][column] for player in ours)
        }
        if differing & DIGESTS.keys():
            listed = {"thing": self.things, "sector": self.sectors}
            differing -= {digest for digest, kind in DIGESTS.items() if listed[kind]}
        return frozenset(differing)

    @cached_property
    def players(self) -> list[DifferingObject]:
        return list(_changes("player", *self._now))

    @cached_property
    def things(self) -> list[DifferingObject]:
        return self._differing("thing", *(it.things for it in self._details))

    @cached_property
    def sectors(self) -> list[DifferingObject]:
        return self._differing("sector", *(it.sectors for it in self._details))

    @property
    def changes(self) -> list[DifferingObject]:
        return [*self.players, *self.things, *self.sectors]

    def only(self, changes: Sequence[DifferingObject], fields: Collection[str]) -> bool:
        """Whether these objects differ, in no other fields than these, and nothing else does."""
        return (
            bool(changes)
            and all(change.fields <= set(fields) for change in changes)
            and not self.game
            and len(changes) == len(self.changes)
        )

    def only_planes(self, planes: Collection[str]) -> bool:
        """Whether sectors differ in these heights, and else only what they carry or crush."""
        if not self.sectors or any(not sector.fields <= set(planes) for sector in self.sectors):
            return False
        carried = [it for it in (*self.players, *self.things) if it.fields & _HEIGHTS]
        crushed = [it for it in self.things if "ceiling_z" in it.fields and it.fields - _HEIGHTS]
        if crushed:
            return self.follows_from([*self.sectors, *carried])
        others = (*self.players, *self.things)
        return not self.game and all(change.fields <= _HEIGHTS for change in others)

    def follows_from(self, sources: Collection[DifferingObject] | Collection[str]) -> bool:
        """Whether all that differs is one of these objects, or something that they can have moved.

        That is what they touched or spawned on this tic, and after a draw of theirs all who drew.
        """
        names = {source if isinstance(source, str) else source.name for source in sources}
        if not names or not self.game <= {"rng"}:
            return False
        steps = self.steps
        if "rng" in self.game:
            names |= steps.taking("P_Random")
        names |= steps.reaching(names) | steps.reached(names)
        names |= {alias for name in names for alias in steps.names_of(name)}
        new = {thing.name for thing in self.new_things}
        return all(change.name in names or change.name in new for change in self.changes)

    @cached_property
    def new_things(self) -> list[DifferingObject]:
        """Those spawned on this tic in either port, whether or not they differ."""
        ours, theirs = (self._rows(it.things, self.tic) for it in self._details)
        numbers = sorted((ours.keys() | theirs.keys()) - self.things_before.keys())
        return [
            DifferingObject("thing", it, ours.get(it, {}), theirs.get(it, {})) for it in numbers
        ]

    @property
    def things_removed(self) -> list[DifferingObject]:
        """Those that differed as the first level was loaded, and are gone after its first tic."""
        loaded = _changes("thing", *(self._rows(it.things, self.tic - 1) for it in self._details))
        return [it for it in loaded if it.number not in {now.number for now in self.things}]

    @cached_property
    def things_before(self) -> dict[int, Row]:
        return self._rows(self._details[0].things, self.tic - 1)

    @cached_property
    def sectors_now(self) -> dict[int, Row]:
        """Chocolate Doom's."""
        return self._rows(self._details[0].sectors, self.tic)

    @cached_property
    def sectors_before(self) -> dict[int, Row]:
        return self._rows(self._details[0].sectors, self.tic - 1)

    @cached_property
    def _details(self) -> tuple[Trace, Trace]:
        if self.replay is None:
            return self.chocolate, self.prboom
        tics = range(self.tic - 1, self.tic + 1)
        return self.replay("chocolate", tics), self.replay("prboom", tics)

    def _differing(
        self, kind: str, chocolate: Table | None, prboom: Table | None
    ) -> list[DifferingObject]:
        ours, theirs = _values(chocolate, self.tic), _values(prboom, self.tic)
        rows = _by_number(chocolate, ours - theirs), _by_number(prboom, theirs - ours)
        return list(_changes(kind, *rows))

    @staticmethod
    def _rows(table: Table | None, tic: int) -> dict[int, Row]:
        return _by_number(table, _values(table, tic))


Sign = Callable[[Evidence], bool]


def _values(table: Table | None, tic: int) -> set[tuple[int, ...]]:
    chunks = () if table is None else table.chunks()
    return {tuple(row) for chunk in chunks for row in chunk[chunk[:, 0] == tic].tolist()}


def _by_number(table: Table | None, rows: Collection[tuple[int, ...]]) -> dict[int, Row]:
    columns = () if table is None else table.columns
    return {row[1]: dict(zip(columns, row, strict=True)) for row in rows}


def _changes(
    kind: str, chocolate: dict[int, Row], prboom: dict[int, Row]
) -> Iterator[DifferingObject]:
    for number in sorted(chocolate.keys() | prboom.keys()):
        change = DifferingObject(kind, number, chocolate.get(number, {}), prboom.get(number, {}))
        if change.chocolate != change.prboom and change.fields:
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
