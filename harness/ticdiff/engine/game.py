"""A whole game: levels, deaths, pauses, intermissions and text screens, one tic at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine import requirements
from ticdiff.engine.core import recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import wrap_short
from ticdiff.engine.core.options import NIGHTMARE
from ticdiff.engine.listener import Listener
from ticdiff.engine.map.geometry import Geometry
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.rules.choice import rules_for
from ticdiff.engine.screens.choice import screens_for
from ticdiff.engine.screens.level_result import LevelResult
from ticdiff.engine.session import Session
from ticdiff.engine.spawns.player_starts import respawn_player
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.player import DEAD, MAX_PLAYERS, REBORN, SPECIAL_BUTTON
from ticdiff.engine.world import World
from ticdiff.formats.dehacked import Change
from ticdiff.formats.demo import Demo
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameVersion, map_name

IN_LEVEL: Final = 0
IN_INTERMISSION: Final = 1
IN_TEXT: Final = 2

# What is to happen at the start of the next tic (gameaction).
_NOTHING: Final = 0
_LOAD_LEVEL: Final = 1
_FINISH_LEVEL: Final = 2
_NEXT_LEVEL: Final = 3
_VICTORY: Final = 4

_PAUSE: Final = SPECIAL_BUTTON | 1


def _signed(byte: i64) -> i64:
    return (byte ^ 0x80) - 0x80


@final
class Game:
    """g_game.c. Call `start`, then for each tic set the players' inputs and call `tick`."""

    def __init__(
        self,
        resources: Resources,
        header: Demo,
        version: GameVersion,
        changes: tuple[Change, ...] = (),
        repairs: Collection[str] = (),
        motion: Callable[[World], Motion] = Motion,
        patches: tuple[bytes, ...] = (),
    ) -> None:
        """Vanilla takes what its patches change. Boom reads `patches` in a way of its own."""
        self.state: i64 = IN_LEVEL
        self.pending: i64 = _NOTHING
        self.paused = False
        self.results: list[LevelResult] = []
        self.screens = screens_for(header, resources.boom)
        self._changes = changes
        is_fast = header.fast != 0 or header.skill >= NIGHTMARE
        rules = rules_for(header, version, frozenset(repairs), resources.boom)
        definitions = rules.definitions(changes, patches, is_fast)
        self.session = Session(
            resources.patched(definitions.texts), definitions, header, version, rules
        )
        self.motion = motion
        self._geometry = Geometry(self.session.resources.level(self._map_lump()))
        self.world = self.empty_world()

    def archive(self, archive: Archive) -> None:
        """All but the thinkers' own fields, and the records of the past."""
        self.world.archive(archive)
        self.session.archive(archive)
        self.screens.archive(archive)
        self.state = archive.number(self.state)
        self.pending = archive.number(self.pending)
        self.paused = archive.flag(self.paused)

    def listen(self, listener: Listener) -> None:
        """Report to a listener from now on, in place of any other."""
        self.session.listener = self.world.listener = listener

    def _map_lump(self) -> str:
        session = self.session
        return map_name(session.resources.iwad, session.episode, session.map, self._changes)

    def empty_world(self) -> World:
        """The current map, with nothing in it."""
        if (name := self._map_lump()) != self._geometry.data.name:
            self._geometry = Geometry(self.session.resources.level(name))
        return World(self.session, self._geometry, self.motion)

    def start(self) -> None:
        """Begin the game on its first map."""
        requirements.check_start_up(self.session)
        requirements.check_level(self.session)
        self._fill_level()
        requirements.check_console_player(self.session)
        self.world.numbering.finish_tic()

    def _fill_level(self) -> None:
        """Fill the current map (G_DoLoadLevel, P_SetupLevel)."""
        self.session.log.step("P_SetupLevel")
        self.session.log.record(recorder.LOAD, None, None)
        world = self.world
        session = self.session
        if lacking := session.resources.lacks(world.level.data):
            raise VanillaAbortError("missing-texture", f"the WADs lack the {lacking}")
        session.log.known.clear()
        self.state = IN_LEVEL
        self.paused = session.starts_are_garbage = False
        for player in session.players:
            if player.state == DEAD:
                player.state = REBORN
            player.thing = player.attacker = None
            player.kills = player.items = player.secrets = 0
            player.frags = [0] * MAX_PLAYERS
            if player.number == session.options.console_player:
                player.view_z = 1
        session.rules.fill(world)

    def read_inputs(self, body: bytes, position: i64, long_tics: bool) -> i64:
        """Take each player's ticcmd from a demo, and give the position after (G_ReadDemoTiccmd)."""
        for player in self.session.players:
            player.forward = _signed(body[position])
            player.side = _signed(body[position + 1])
            fine: i64 = 0
            if long_tics:
                fine = body[position + 2]
                position += 1
            player.turn = wrap_short(i64(body[position + 2]) << 8 | fine)
            player.buttons = body[position + 3]
            position += 4
        return position

    def run(self, body: bytes) -> None:
        """Play tics that are packed as in a long-tics demo."""
        position: i64 = 0
        while position < len(body):
            position = self.read_inputs(body, position, True)
            self.tick()

    def tick(self) -> None:
        """G_Ticker."""
        session = self.session
        session.log.tic = session.tics + 1
        self._revive_players()
        self._change_scene()
        for player in session.players:
            if player.buttons & (SPECIAL_BUTTON | 3) == _PAUSE:
                session.log.reach("rare:pause")
                self.paused = not self.paused
            if player.buttons & SPECIAL_BUTTON:
                session.rules.drop_buttons(player)
        if self.state == IN_INTERMISSION:
            session.log.step("WI_Ticker")
            if self.screens.intermission.tick(session):
                self._leave_intermission()
        elif self.state == IN_TEXT:
            session.log.step("F_Ticker")
            if self.screens.finale.tick(session):
                self.pending = _NEXT_LEVEL
        elif not self.paused:
            self.world.tick()
            if self.world.exited:
                self.pending = _FINISH_LEVEL
        self.world.numbering.finish_tic()
        session.tics += 1

    def end_demo(self) -> None:
        """A port reads the end marker only after this, so an exit on the last tic counts."""
        self.session.log.tic = self.session.tics + 1
        self._revive_players()
        if self.pending == _FINISH_LEVEL:
            self._change_scene()

    def _revive_players(self) -> None:
        if self.session.tics == 0:
            return  # A port loads its first level after this, within the first tic.
        for player in self.session.players:
            if player.state != REBORN:
                continue
            self.session.log.record(recorder.RESPAWN, None, player)
            if self.session.options.netgame:
                respawn_player(self.world, player)
            else:
                # This cancels an exit made in the same tic. The random index is not reset.
                self.session.log.reach("rare:restart")
                self.pending = _LOAD_LEVEL

    def _change_scene(self) -> None:
        pending = self.pending
        self.pending = _NOTHING
        if pending == _FINISH_LEVEL:
            self._finish_level()
        elif pending == _VICTORY:
            self._start_text()
        elif pending != _NOTHING:
            session = self.session
            if pending == _NEXT_LEVEL:
                session.log.reach("rare:next-level")
                session.episode, session.map = self.screens.next_episode, self.screens.next_map
            else:
                session.rules.restart(session)
            requirements.check_level(session)
            name = self._map_lump()
            if session.resources.holder(name) is None:
                raise VanillaAbortError("missing-map", f"the WADs lack the next map, {name}")
            self.world = self.empty_world()
            self._fill_level()

    def _finish_level(self) -> None:
        """G_DoCompleted."""
        self.session.log.step("G_DoCompleted")
        session = self.session
        session.log.reach("rare:secret-exit" if self.world.exit_is_secret else "rare:exit")
        session.log.record(recorder.FINISH, None, None, self.world.time)
        for player in session.players:
            player.finish_level()
        if self.screens.skips_intermission(self.world):
            self._start_text()
            return
        requirements.check_intermission(session)
        self.screens.start_intermission(self.world, self.results)
        self.state = IN_INTERMISSION

    def _leave_intermission(self) -> None:
        """G_WorldDone."""
        self.session.log.step("G_WorldDone")
        if self.screens.has_text(self.world):
            self._start_text()
        else:
            self.pending = _VICTORY if self.screens.is_victory(self.world) else _NEXT_LEVEL

    def _start_text(self) -> None:
        self.screens.finale.start(self.world)
        self.state = IN_TEXT
