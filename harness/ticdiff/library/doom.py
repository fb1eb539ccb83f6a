"""A game of Doom to step, read, save and restore."""

import hashlib
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.observe import snapshot
from ticdiff.errors import InputError, TicdiffError
from ticdiff.formats.demo import LONG_TICS_VERSION, Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.version import detect
from ticdiff.library import views
from ticdiff.loading import find_iwad, load_wad, parse_game_version, read_patches
from ticdiff.targets.engine_setup import new_game, repairs_in

_SCREENS: tuple[Literal["level", "intermission", "text"], ...] = ("level", "intermission", "text")


class AbortError(TicdiffError):
    """Vanilla Doom stops here, with an error or a crash. Only `restore` makes the game go on."""


@dataclass(frozen=True)
class Snapshot:
    """A game at one tic. It can be pickled for another process, but is not a file format."""

    tic: int
    _setup: str = field(repr=False)
    _state: snapshot.GameState = field(repr=False)
    _inputs: bytes = field(repr=False)


def _in_range(name: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise InputError(name, f"{value} is not from {low} to {high}")
    return value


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
            skill=_in_range("skill", skill, 1, 5) - 1,
            episode=_in_range("episode", episode, 1, 9),
            map=_in_range("map", map, 1, 99),
            deathmatch=_in_range("deathmatch", deathmatch, 0, 2),
            respawn=int(respawn),
            fast=int(fast),
            no_monsters=int(not monsters),
            in_game=tuple(int(n < _in_range("players", players, 1, 4)) for n in range(4)),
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
        self._inputs = bytearray()
        self._abort = ""
        with self._running():
            self._game.start()

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._check_running()
        try:
            yield
        except VanillaAbortError as abort:
            self._abort = f"vanilla Doom {abort.verb} on tic {self.tic + 1}: {abort.detail}"
            raise AbortError(self._abort) from None

    def _check_running(self) -> None:
        if self._abort:
            raise AbortError(self._abort)

    def step(self, *ticcmds: Ticcmd) -> None:
        """Play one tic, with one ticcmd for each player. With none, everyone stands still."""
        players = len(self._game.session.players)
        if ticcmds and len(ticcmds) != players:
            raise InputError("step", f"{len(ticcmds)} ticcmds were given for {players} player(s)")
        for ticcmd in ticcmds:
            # A forward of -128 is the byte that ends a demo.
            _in_range("forward", ticcmd.forward, -127, 127)
            _in_range("side", ticcmd.side, -128, 127)
            _in_range("turn", ticcmd.turn, -32768, 32767)
            _in_range("buttons", ticcmd.buttons, 0, 255)
        self._tick(pack_ticcmds(ticcmds or [Ticcmd()] * players, long_tics=True))

    def _tick(self, inputs: bytes) -> None:
        with self._running():
            self._inputs += inputs
            self._game.read_inputs(inputs, 0, True)
            self._game.tick()

    def play(self, tics: int | None = None) -> int:
        """Play the case's demo on from the current tic, for some tics or to its end.

        Gives the number of tics played, which is 0 once the demo is over.
        """
        demo = self._case.demo
        start = self.tic
        stop = demo.tics if tics is None else min(demo.tics, start + tics)
        for tic in range(start, stop):
            body = demo.body[tic * demo.tic_size : (tic + 1) * demo.tic_size]
            self._tick(pack_ticcmds(replace(demo, body=body).ticcmds(), long_tics=True))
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

    @property
    def sectors(self) -> list[views.SectorState]:
        return views.sectors_of(self._game)

    @property
    def events(self) -> dict[str, int]:
        """Each way in which vanilla's behaviour has become undefined, and its first tic."""
        return {name: tic for name, (tic, _) in self._game.session.log.events.items()}

    def demo(self) -> bytes:
        """The tics played so far, as a demo file. Turns finer than 256 make it a long-tics demo."""
        ticcmds = [Ticcmd(*values) for values in struct.iter_unpack("<bbhB", self._inputs)]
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
        return Snapshot(self.tic, self._setup, snapshot.save(self._game), bytes(self._inputs))

    def restore(self, saved: Snapshot) -> None:
        """Go to a snapshot of this game, or of another with the same files and settings."""
        if saved._setup != self._setup:
            raise InputError("snapshot", "it is of a game with other WADs or settings")
        snapshot.restore(self._game, saved._state)
        self._inputs = bytearray(saved._inputs)
        self._abort = ""
