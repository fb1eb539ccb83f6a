"""What lasts from one level to the next."""

from __future__ import annotations

from collections.abc import Collection
from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.fixed import Fixed
from ticdiff.engine.level import SKY_FLAT, Opening
from ticdiff.engine.listener import Listener
from ticdiff.engine.log import Log
from ticdiff.engine.player import MAX_PLAYERS, Player
from ticdiff.engine.repairs import Repairs
from ticdiff.engine.rng import Rng
from ticdiff.engine.rules import Rules
from ticdiff.engine.thing import NOWHERE
from ticdiff.formats.demo import Demo
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameMode, GameVersion, first_level, game_mode

BABY: Final = 0
EASY: Final = 1
NIGHTMARE: Final = 4


@final
class Options:
    """How a game was started: a demo's header, and the executable that plays it."""

    def __init__(self, header: Demo, mode: GameMode, version: GameVersion) -> None:
        self.mode = mode
        self.version = version
        self.commercial = mode is GameMode.COMMERCIAL
        self.shareware = mode is GameMode.SHAREWARE
        self.skill: i64 = min(header.skill, NIGHTMARE)
        self.deathmatch: i64 = header.deathmatch
        self.no_monsters = header.no_monsters != 0
        self.fast = header.fast != 0 or header.skill >= NIGHTMARE
        self.respawn = header.respawn != 0 or header.skill >= NIGHTMARE
        self.console_player: i64 = header.console_player
        # Players 1 and 3 alone play by single-player rules.
        self.netgame = header.in_game[1] != 0 or header.solo_net
        self.spechit_base: i64 = header.spechit_base


@final
class Session:
    """The players and the settings, and those of vanilla's globals that no level resets."""

    def __init__(
        self,
        resources: Resources,
        rules: Rules,
        header: Demo,
        version: GameVersion,
        repairs: Collection[str],
    ) -> None:
        mode = game_mode(resources.iwad, version)
        episode, level = first_level(mode, version, header.episode, header.map)
        self.resources = resources
        self.rules = rules
        self.options = Options(header, mode, version)
        self.sky_flat = rules.texts.name(SKY_FLAT)
        self.repairs = Repairs(repairs)
        self.log = Log()
        self.listener = Listener()
        self.rng = Rng(self.log)
        self.tics: i64 = 0
        """Tics played so far, in levels or not (gametic)."""
        self.episode: i64 = episode
        self.map: i64 = level
        self.slots = [Player(n) if header.in_game[n] else None for n in range(MAX_PLAYERS)]
        self.players = [player for player in self.slots if player is not None]
        self.starts = [NOWHERE] * MAX_PLAYERS
        """Each player's start, from the last map that had one (playerstarts)."""
        self.starts_are_garbage = False
        self.opening = Opening()
        self.on_ground = False
        """Of the last player who could move. One frozen by a teleport bobs by it (onground)."""
        self.attack_range: Fixed = 0
        """Of the last hitscan. It picks a revenant missile's smoke, too (attackrange)."""
        self.has_status_bar = False
        self.had_boss_targets = False
        """The last icon of sin to wake, on this level or an earlier one, found targets."""
        self.spits_this_time = False
        """On easy skills the icon of sin spits only every other time."""
