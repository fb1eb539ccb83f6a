"""A game of Doom to step, read, save and restore."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from ticdiff.case import Case, starting_level
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.observe.snapshot import GameState, Snapshots, state_hash
from ticdiff.errors import InputError, TicdiffError
from ticdiff.formats.demo import LONG_TICCMD, LONG_TICS_VERSION, Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.version import VANILLA_COMPLEVELS, detect, is_commercial
from ticdiff.library import views
from ticdiff.library.inputs import Recording, in_range, one_for_each, packed
from ticdiff.library.picture import Picture, picture_of
from ticdiff.loading import find_iwad, load_wad, parse_game_version, read_patches
from ticdiff.loading.complevels import at_complevel, parse_complevel
from ticdiff.loading.wads import DEFAULT_EPISODIC_IWAD
from ticdiff.targets.engine_setup import new_game, repairs_in
from ticdiff.targets.registry import require_rules

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from ticdiff.library.log_keeper import LogKeeper

_SCREENS: tuple[Literal["level", "intermission", "text"], ...] = ("level", "intermission", "text")
_MAP_NAME = re.compile(r"(?:MAP|E(?P<episode>\d)M)?(?P<map>\d\d?)", re.ASCII)
_Subject = views.ThingState | views.PlayerState | int
_Pickled = tuple[Case, Iterable[str], GameState, Recording, str]


def _starts_on(case: Case, is_episodic: bool) -> bool:
    episode, level = starting_level(case)
    is_same = level == case.demo.map and (episode == case.demo.episode or not is_episodic)
    return is_same and is_episodic != is_commercial(case.iwad)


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
    """Doom's game logic, without picture or sound.

    The settings are those of the command line, so `skill` runs from 1 to 5. The IWAD is Freedoom
    Phase 2 unless given, or Phase 1 for a `map` such as "E1M1". The rules are vanilla's unless
    `complevel` names others, which then have their usual options.
    """

    def __init__(
        self,
        iwad: str | Path | None = None,
        files: Iterable[str | Path] = (),
        *,
        episode: int = 1,
        map: int | str = 1,
        skill: int = 3,
        players: int = 1,
        deathmatch: int = 0,
        monsters: bool = True,
        fast: bool = False,
        respawn: bool = False,
        deh: str | Path | None = None,
        game_version: str | None = None,
        complevel: int | str | None = None,
        repairs: Iterable[str] = (),
    ) -> None:
        name = map.strip().upper() if isinstance(map, str) else ""
        named = _MAP_NAME.fullmatch(name)
        if isinstance(map, str) and not named:
            raise InputError("map", f"{map!r} is not a map such as 7, MAP07 or E1M7")
        is_episodic = bool(named and named["episode"])
        header = Demo(
            skill=in_range("skill", skill, 1, 5) - 1,
            episode=in_range("episode", int((named and named["episode"]) or episode), 1, 9),
            map=in_range("map", int(named["map"] if named else map), 1, 99),
            deathmatch=in_range("deathmatch", deathmatch, 0, 2),
            respawn=int(respawn),
            fast=int(fast),
            no_monsters=int(not monsters),
            in_game=tuple(int(n < in_range("players", players, 1, 4)) for n in range(4)),
        )
        main = find_iwad(iwad or (DEFAULT_EPISODIC_IWAD if is_episodic else None))
        paths = [files] if isinstance(files, str | Path) else files
        pwads = tuple(load_wad(path) for path in paths)
        version = None if game_version is None else parse_game_version(game_version)
        if complevel is not None:
            level = parse_complevel(complevel)
            header = at_complevel(header, level, lambda _: None)
            version = None if header.boom else version or VANILLA_COMPLEVELS[level]
        version = version or detect(main)[1]
        patch = read_patches([] if deh is None else [deh], boom=header.boom is not None)
        case = Case(main, header, pwads, version, patch)
        # Vanilla takes a map that it lacks for the nearest that it has.
        if name.startswith(("E", "M")) and not _starts_on(case, is_episodic):
            raise InputError("map", f"a game with {main.name} cannot start on {name}")
        self._begin(case, repairs)

    @classmethod
    def from_case(cls, case: Case, *, repairs: Iterable[str] = ()) -> Self:
        """A game at the start of a case's demo. `play` goes on through it."""
        doom = cls.__new__(cls)
        doom._begin(case, repairs)
        return doom

    def _begin(self, case: Case, repairs: Iterable[str]) -> None:
        self._case = case
        engine = "+".join(["python", *sorted(repairs)])
        self._repairs = repairs_in(engine)
        require_rules(engine, case.demo.boom)
        self._game = new_game(case, self._repairs)
        self._players = len(case.demo.players)
        self._snapshots = Snapshots(self._game)
        self._inputs = Recording()
        self._abort = ""
        self._log_keeper: LogKeeper | None = None
        self._restored: Snapshot | None = None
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
            self._game.run(inputs)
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
    def complevel(self) -> int | None:
        """None for vanilla's rules."""
        return self._case.complevel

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
    def lines(self) -> list[views.LineState]:
        return views.lines_of(self._game)

    @property
    def totals(self) -> views.LevelTotals:
        """The monsters, items and secrets of the current map. A player has the counts so far."""
        world = self._game.world
        return views.LevelTotals(world.total_kills, world.total_items, world.total_secrets)

    def sector_at(self, x: int, y: int) -> views.SectorState:
        """By a place in fixed point. As in Doom, even one outside the map is in some sector."""
        place = (in_range(name, it, -(2**31), 2**31 - 1) for name, it in (("x", x), ("y", y)))
        return views.sector_state(self._game.world.level.sector_at(*map(int, place)))

    def sees(self, looker: _Subject, other: _Subject) -> bool:
        """Whether one has a line of sight to the other, whichever way it faces (P_CheckSight)."""
        one, two = (views.thing_behind(self._game, "sees", it) for it in (looker, other))
        return self._game.world.sight.sees(one, two)

    def target_of(self, thing: _Subject) -> views.ThingState | None:
        """Whom a monster is after, or who fired a missile. None if that one has been removed."""
        target = views.thing_behind(self._game, "target_of", thing).target
        if target is None or target.removed:
            return None
        return next((it for it in self.things if it.thing == target.number), None)

    def picture(self, radius: float | None = None, width: int = 800, height: int = 600) -> Picture:
        """The whole map from above, or `radius` map units round the players."""
        size = in_range("width", width, 100, 10_000), in_range("height", height, 100, 10_000)
        return picture_of(self._game, radius, *size)

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def log(self, since: int = 0) -> "pd.DataFrame":
        """What has happened from a tic on, a row for each event. Those tics are played again."""
        from ticdiff.library.log_keeper import LogKeeper, LogStart

        # One that is interrupted on the way is in no known state.
        keeper, self._log_keeper = self._log_keeper, None
        keeper, saved = keeper or LogKeeper(new_game(self._case, self._repairs)), self._restored
        origin = LogStart(saved.tic, saved._state, saved._inputs.joined()) if saved else None
        frame = keeper.frame(self._inputs.joined(), since, origin)
        self._log_keeper = keeper
        return frame

    @property
    def events(self) -> dict[str, int]:
        """Each way in which vanilla's behaviour has become undefined, and its first tic."""
        return {name: tic for name, (tic, _) in self._game.session.log.events.items()}

    def demo(self) -> bytes:
        """The tics played so far, as a demo file. Turns finer than 256 make it a long-tics demo."""
        ticcmds = self._inputs.ticcmds()
        long_tics = any(ticcmd.turn % 256 for ticcmd in ticcmds)
        if (demo := self._case.demo).boom:
            if long_tics and not demo.long_tics:
                cause = "its demos hold only turns that are multiples of 256; 17 and 21 hold any"
                raise InputError(f"complevel {demo.complevel}", cause)
            return replace(demo, body=pack_ticcmds(ticcmds, demo.long_tics)).playable_bytes()
        version = LONG_TICS_VERSION if long_tics else Demo.version
        body = pack_ticcmds(ticcmds, long_tics)
        return replace(demo, version=version, body=body).playable_bytes()

    @cached_property
    def _setup(self) -> str:
        """A digest of all that a snapshot leaves out."""
        case = self._case
        wads = [wad.sha256 for wad in (case.iwad, *case.files)]
        demo = (case.demo.header()[1:], case.demo.port_options, case.complevel)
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
        self._inputs, self._restored = saved._inputs, saved
        self._abort = ""

    def state_hash(self) -> int:
        """A number of 64 bits. Two states of a game that share it play the same from then on."""
        self._check_running()
        return state_hash(self._snapshots.save())
