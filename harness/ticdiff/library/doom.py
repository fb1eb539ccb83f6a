"""A game of Doom to step, read, save and restore."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.observe.snapshot import GameState, Snapshots, state_hash
from ticdiff.errors import InputError, TicdiffError
from ticdiff.formats.demo import LONG_TICCMD, LONG_TICS_VERSION, Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.version import detect
from ticdiff.library import views
from ticdiff.library.inputs import Recording, in_range, one_for_each, packed
from ticdiff.loading import find_iwad, load_wad, parse_game_version, read_patches
from ticdiff.targets.engine_setup import new_game, repairs_in

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

_SCREENS: tuple[Literal["level", "intermission", "text"], ...] = ("level", "intermission", "text")
_Pickled = tuple[Case, Iterable[str], GameState, Recording, str]


class AbortError(TicdiffError):
    """Vanilla Doom stops here, with an error or a crash. Only `restore` makes the game go on."""


@dataclass(frozen=True)
class Snapshot:
    """A game at one tic. It can be pickled for another process, but is not a file format."""

    tic: int
    _setup: str = field(repr=False)
    _state: GameState = field(repr=False)
    _inputs: Recording = field(repr=False)


class Doom:
    """Vanilla Doom's game logic, without picture or sound.

    The settings are those of the command line, so `skill` runs from 1 to 5. The IWAD is Freedoom
    Phase 2 unless given.
    """

    def __init__(
        self,
        iwad: str | Path | None = None,
        files: Iterable[str | Path] = (),
        *,
        episode: int = 1,
        map: int = 1,
        skill: int = 3,
        players: int = 1,
        deathmatch: int = 0,
        monsters: bool = True,
        fast: bool = False,
        respawn: bool = False,
        deh: str | Path | None = None,
        game_version: str | None = None,
        repairs: Iterable[str] = (),
    ) -> None:
        header = Demo(
            skill=in_range("skill", skill, 1, 5) - 1,
            episode=in_range("episode", episode, 1, 9),
            map=in_range("map", map, 1, 99),
            deathmatch=in_range("deathmatch", deathmatch, 0, 2),
            respawn=int(respawn),
            fast=int(fast),
            no_monsters=int(not monsters),
            in_game=tuple(int(n < in_range("players", players, 1, 4)) for n in range(4)),
        )
        main = find_iwad(iwad)
        paths = [files] if isinstance(files, str | Path) else files
        pwads = tuple(load_wad(path) for path in paths)
        version = detect(main)[1] if game_version is None else parse_game_version(game_version)
        patch = read_patches([] if deh is None else [deh])
        self._begin(Case(main, header, pwads, version, patch), repairs)

    @classmethod
    def from_case(cls, case: Case, *, repairs: Iterable[str] = ()) -> Self:
        """A game at the start of a case's demo. `play` goes on through it."""
        doom = cls.__new__(cls)
        doom._begin(case, repairs)
        return doom

    def _begin(self, case: Case, repairs: Iterable[str]) -> None:
        self._case = case
        self._repairs = repairs_in("+".join(["python", *sorted(repairs)]))
        self._game = new_game(case, self._repairs)
        self._players = len(case.demo.players)
        self._snapshots = Snapshots(self._game)
        self._inputs = Recording()
        self._abort = ""
        try:
            self._game.start()
        except VanillaAbortError as abort:
            raise self._stopped(abort) from None

    def __getstate__(self) -> _Pickled:
        return self._case, self._repairs, self._snapshots.save(), self._inputs, self._abort

    def __setstate__(self, pickled: _Pickled) -> None:
        case, repairs, state, inputs, abort = pickled
        self._begin(case, repairs)
        self._snapshots.restore(state)
        self._inputs, self._abort = inputs, abort

    def _stopped(self, abort: VanillaAbortError) -> AbortError:
        self._abort = f"vanilla Doom {abort.verb} on tic {self.tic + 1}: {abort.detail}"
        return AbortError(self._abort)

    def _check_running(self) -> None:
        if self._abort:
            raise AbortError(self._abort)

    def step(self, *ticcmds: Ticcmd) -> None:
        """Play one tic, with one ticcmd for each player. With none, everyone stands still."""
        if ticcmds:
            self._run(packed("step", one_for_each("step", ticcmds, self._players)))
        else:
            self._run(bytes(LONG_TICCMD.size * self._players))

    def run(self, ticcmds: Iterable[Ticcmd] | Iterable[Sequence[Ticcmd]]) -> None:
        """Play a tic for each ticcmd. With several players, give a sequence of theirs for each tic.

        If any of them is out of range, none is played.
        """
        if self._players > 1:
            ticcmds = [it for tic in ticcmds for it in one_for_each("run", tic, self._players)]
        self._run(packed("run", list(ticcmds)))

    def _run(self, inputs: bytes) -> None:
        self._check_running()
        session = self._game.session
        first = session.tics
        try:
            self._game.run(inputs, True)
        except VanillaAbortError as abort:
            raise self._stopped(abort) from None
        finally:
            # The tic of an abort is recorded too, so that the demo shows it.
            tics = session.tics - first + bool(self._abort)
            self._inputs = self._inputs.followed_by(
                inputs[: tics * LONG_TICCMD.size * self._players]
            )

    def play(self, tics: int | None = None) -> int:
        """Play the case's demo on from the current tic, for some tics or to its end.

        Gives the number of tics played, which is 0 once the demo is over.
        """
        demo = self._case.demo
        start = self.tic
        stop = demo.tics if tics is None else min(demo.tics, start + tics)
        if stop > start:
            body = demo.body[start * demo.tic_size : stop * demo.tic_size]
            self._run(pack_ticcmds(replace(demo, body=body).ticcmds(), long_tics=True))
        return self.tic - start

    @property
    def tic(self) -> int:
        """The number of tics played."""
        return self._game.session.tics

    @property
    def screen(self) -> Literal["level", "intermission", "text"]:
        return _SCREENS[self._game.state]

    @property
    def map_name(self) -> str:
        return self._game.world.level.data.name

    @property
    def level_time(self) -> int:
        """The tics played on the current map, without pauses."""
        return self._game.world.time

    @property
    def players(self) -> list[views.PlayerState]:
        return views.players_of(self._game)

    @property
    def things(self) -> list[views.ThingState]:
        """Every thing on the map, oldest first."""
        return views.things_of(self._game)

    def frame(self) -> "pd.DataFrame":
        """The same things as the rows of a DataFrame, without their names. It is far quicker."""
        return views.frame_of(self._game)

    def array(self) -> "NDArray[np.void]":
        """The same and the tic, as a read-only NumPy array with named fields: the quickest."""
        return views.array_of(self._game)

    @property
    def sectors(self) -> list[views.SectorState]:
        return views.sectors_of(self._game)

    @property
    def events(self) -> dict[str, int]:
        """Each way in which vanilla's behaviour has become undefined, and its first tic."""
        return {name: tic for name, (tic, _) in self._game.session.log.events.items()}

    def demo(self) -> bytes:
        """The tics played so far, as a demo file. Turns finer than 256 make it a long-tics demo."""
        ticcmds = self._inputs.ticcmds()
        long_tics = any(ticcmd.turn % 256 for ticcmd in ticcmds)
        version = LONG_TICS_VERSION if long_tics else Demo.version
        body = pack_ticcmds(ticcmds, long_tics)
        return replace(self._case.demo, version=version, body=body).playable_bytes()

    @cached_property
    def _setup(self) -> str:
        """A digest of all that a snapshot leaves out."""
        case = self._case
        wads = [wad.sha256 for wad in (case.iwad, *case.files)]
        demo = (case.demo.header()[1:], case.demo.port_options)
        settings = (demo, case.game_version, case.deh, case.dehlump)
        return hashlib.sha256(repr((wads, settings, self._repairs)).encode()).hexdigest()

    def snapshot(self) -> Snapshot:
        self._check_running()
        return Snapshot(self.tic, self._setup, self._snapshots.save(), self._inputs)

    def restore(self, saved: Snapshot) -> None:
        """Go to a snapshot of this game, or of another with the same files and settings."""
        if saved._setup != self._setup:
            raise InputError("snapshot", "it is of a game with other WADs or settings")
        self._snapshots.restore(saved._state)
        self._inputs = saved._inputs
        self._abort = ""

    def state_hash(self) -> int:
        """A number of 64 bits. Two states of a game that share it play the same from then on."""
        self._check_running()
        return state_hash(self._snapshots.save())
