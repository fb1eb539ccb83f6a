"""What can be seen on the tic on which a port first differs from the authority."""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from ticdiff.case import Case, case_changes, case_resources
from ticdiff.formats import dehacked
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.level import LevelData
from ticdiff.formats.masks import Mask, compared_columns, parse_masks
from ticdiff.formats.step_log import Steps
from ticdiff.formats.tic_rows import rows_on
from ticdiff.formats.trace import COLUMNS, DIGESTS, GAME_COLUMNS, Ending, Table, Trace
from ticdiff.formats.undefined_event import Event
from ticdiff.formats.version import map_name

Row = dict[str, int]
Rows = dict[int, Row]
"""By the number of a player, a thing or a sector."""

PLAYER_TYPE, PUFF_TYPE, BLOOD_TYPE = 0, 37, 38
HELD_BUTTONS = {"attack_down": 0x01, "use_down": 0x02}
"""The columns that remember a button, and its bit."""

_SEGFAULT = ("Segmentation fault", "SIGSEGV")
"""As a port's own handler says it, and as ticdiff does."""
_SPECIAL_BUTTON = 0x80
_HEIGHTS = frozenset(("z", "floor_z", "ceiling_z", "drop_off_z"))


class DifferingObject(NamedTuple):
    """A player, thing or sector that differs. A row is empty if that port does not have it."""

    kind: str
    number: int
    authority: Row
    port: Row

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def fields(self) -> frozenset[str]:
        if not self.authority or not self.port:
            return frozenset({"present"})
        shared = (self.authority.keys() & self.port.keys()).difference(GAME_COLUMNS)
        return frozenset(name for name in shared if self.authority[name] != self.port[name])


@dataclass(frozen=True)
class Evidence:
    """Everything that a known deviation may be recognised by. Replays are made only on demand."""

    case: Case
    tic: int
    """The first on which the traces differ, or which only one of them has."""
    authority: Trace
    port: Trace
    steps_up_to: Callable[[int], Steps]
    """Plays the case in the engine, with its step log on."""
    engine: Trace | None = None
    replay: Callable[[range], Sequence[Trace]] | None = None
    """Plays it in the authority and in the port, listing things and sectors for these tics."""
    ignore: tuple[str, ...] = ()
    """What is left out, written as for --ignore. There the port has vanilla's values."""

    def without(self, fields: Sequence[str]) -> "Evidence":
        """The same with more left out, and with the replays that were made."""
        if not fields:
            return self
        details, steps = self._details, cache(self.steps_up_to)
        ignore = (*self.ignore, *fields)
        return replace(self, steps_up_to=steps, replay=lambda _: details, ignore=ignore)

    def swapped(self) -> "Evidence":
        """The same with the port in the authority's place."""
        return replace(
            self, authority=self.port, port=self.authority, replay=lambda _: self._details[::-1]
        )

    def differs_in(self, fields: Sequence[str], among: Collection[Collection[str]] = ()) -> bool:
        """Whether these fields differ, and in an object that is in each of some sets of names."""
        rest = self.without(fields)
        left = {change.name: change.port for change in rest.changes}
        names = {it.name for it in self.changes if left.get(it.name) != it.port}
        if self.game != rest.game:
            return all(among)
        return bool(names.intersection(*among))

    @property
    def lacks_columns(self) -> bool:
        """A `build:` loses the column of a field that it has renamed."""
        return not set(COLUMNS) - {"view_z"} <= set(self.port.rows.columns)

    def failure(self, trace: Trace) -> str | None:
        """What a port said, if the two differ because it failed on this tic."""
        failed = trace.ending is not Ending.FINISHED and trace.tics < self.tic
        return trace.message if failed else None

    @property
    def port_segfaults(self) -> bool:
        """Whether it does so on this tic, while the authority plays on."""
        said = self.failure(self.port) or ""
        return any(it in said for it in _SEGFAULT) and self.failure(self.authority) is None

    @property
    def events(self) -> list[Event]:
        """The engine's events up to this tic."""
        return [it for it in (self.engine.events if self.engine else ()) if it.tic <= self.tic]

    @cached_property
    def steps(self) -> Steps:
        """The engine's, which are the authority's."""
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
        return case_changes(self.case)

    @cached_property
    def level(self) -> LevelData:
        """The map that the authority is on, as it was loaded."""
        episode, number = self.values("episode")[0], self.values("map")[0]
        return case_resources(self.case).level(
            map_name(self.case.iwad, episode, number, self.patch)
        )

    def ticcmd(self, player: int, tic: int) -> Ticcmd:
        players = self.case.demo.players
        position = (tic - 1) * len(players) + players.index(player)
        return next(itertools.islice(self.case.demo.ticcmds(), position, None))

    def special_buttons(self, player: int, tic: int) -> int:
        """A player's buttons, if they are the code for pausing or saving."""
        buttons = self.ticcmd(player, tic).buttons if tic > 0 else 0
        return buttons if buttons & _SPECIAL_BUTTON else 0

    @cached_property
    def before(self) -> Rows:
        """The players on the tic before, when the ports still agreed."""
        return rows_on(self.authority.rows, self.tic - 1, "player")

    @property
    def state_before(self) -> int | None:
        return next((row["game_state"] for row in self.before.values()), None)

    @cached_property
    def _now(self) -> tuple[Rows, Rows]:
        authority, port = (
            rows_on(it.rows, self.tic, "player") for it in (self.authority, self.port)
        )
        return authority, port

    @property
    def is_in_both(self) -> bool:
        """Whether both ports have played this tic."""
        return bool(self._now[0]) and self._now[0].keys() == self._now[1].keys()

    def values(self, column: str) -> tuple[int, ...]:
        """A column of the whole game, in the authority and then in the port."""
        return tuple(rows[min(rows)][column] for rows in self._now)

    @property
    def states(self) -> tuple[int, ...]:
        return self.values("game_state")

    @cached_property
    def game(self) -> frozenset[str]:
        """The columns of the whole game that differ, but for digests that a replay accounts for."""
        ours, theirs = self._now
        shared = compared_columns(self.authority.rows.columns, self.port.rows.columns, self.ignore)
        differing = {
            column
            for column in set(GAME_COLUMNS).intersection(shared)
            if any(ours[player][column] != theirs[player][column] for player in ours)
        }
        for digest in differing & DIGESTS.keys():
            kind = DIGESTS[digest]
            if self._are_listed(kind) and _differing(kind, *self._listed(kind, self.tic)):
                differing.remove(digest)
        return frozenset(differing)

    @cached_property
    def players(self) -> list[DifferingObject]:
        return _differing("player", *self._now, self.ignore)

    @cached_property
    def things(self) -> list[DifferingObject]:
        return self._differing("thing", self.tic)

    @cached_property
    def sectors(self) -> list[DifferingObject]:
        return self._differing("sector", self.tic)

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
        if not names or not self.game <= {"rng", "seeds_v1"}:
            return False
        steps = self.steps
        if self.game:
            names |= steps.taking("P_Random")
        names |= steps.reaching(names) | steps.reached(names)
        names |= {alias for name in names for alias in steps.names_of(name)}
        new = {thing.name for thing in self.new_things}
        return all(change.name in names or change.name in new for change in self.changes)

    @cached_property
    def new_things(self) -> list[DifferingObject]:
        """Those spawned on this tic in either port, whether or not they differ."""
        ours, theirs = self._listed("thing", self.tic)
        numbers = sorted((ours.keys() | theirs.keys()) - self.things_before.keys())
        return [DifferingObject("thing", n, ours.get(n, {}), theirs.get(n, {})) for n in numbers]

    @property
    def things_removed(self) -> list[DifferingObject]:
        """Those that differed as the first level was loaded, and are gone after its first tic."""
        loaded = self._differing("thing", self.tic - 1)
        return [it for it in loaded if it.number not in {now.number for now in self.things}]

    @cached_property
    def things_before(self) -> Rows:
        return self._listed("thing", self.tic - 1)[0]

    @cached_property
    def sectors_now(self) -> Rows:
        """The authority's."""
        return self._listed("sector", self.tic)[0]

    @cached_property
    def sectors_before(self) -> Rows:
        return self._listed("sector", self.tic - 1)[0]

    @cached_property
    def _details(self) -> Sequence[Trace]:
        tics = range(self.tic - 1, self.tic + 1)
        return self.replay(tics) if self.replay else (self.authority, self.port)

    def _tables(self, kind: str) -> list[Table | None]:
        return [it.things if kind == "thing" else it.sectors for it in self._details]

    def _are_listed(self, kind: str) -> bool:
        """A program of the user's may list no things, and lists no sectors."""
        return None not in self._tables(kind)

    def _listed(self, kind: str, tic: int) -> tuple[Rows, Rows]:
        """The things or the sectors of a tic, in the authority and then in the port."""
        authority, port = (rows_on(it, tic, kind) if it else {} for it in self._tables(kind))
        return authority, port

    def _differing(self, kind: str, tic: int) -> list[DifferingObject]:
        if not self._are_listed(kind):
            return []
        return _differing(kind, *self._listed(kind, tic), self.ignore)


def _differing(
    kind: str, authority: Rows, port: Rows, ignore: Sequence[str] = ()
) -> list[DifferingObject]:
    masks = [mask for mask in parse_masks(ignore) if mask.table == f"{kind}s"]
    objects = (
        DifferingObject(kind, number, ours, _with_bits_of(ours, theirs, masks))
        for number in sorted(authority.keys() | port.keys())
        if (ours := authority.get(number, {})) != (theirs := port.get(number, {}))
    )
    return [it for it in objects if it.fields]


def _with_bits_of(authority: Row, port: Row, masks: Sequence[Mask]) -> Row:
    row = dict(port)
    for mask in masks:
        if mask.field in authority and mask.field in row and mask.applies_to(authority):
            row[mask.field] ^= (row[mask.field] ^ authority[mask.field]) & mask.signed_bits
    return row
