"""What lasts from one level to the next."""

from typing import final

from mypy_extensions import i64

from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.core.log import Log
from ticdiff.engine.core.options import Options
from ticdiff.engine.listener import Listener
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import SKY_FLAT, Opening
from ticdiff.engine.state.player import MAX_PLAYERS, Player
from ticdiff.formats.demo import Demo
from ticdiff.formats.level import NOWHERE
from ticdiff.formats.resources import Resources
from ticdiff.formats.version import GameVersion, game_mode


@final
class Session:
    """The players and the settings, and those of vanilla's globals that no level resets."""

    def __init__(
        self,
        resources: Resources,
        definitions: Definitions,
        header: Demo,
        version: GameVersion,
        rules: VanillaRules,
    ) -> None:
        mode = game_mode(resources.iwad, version)
        episode, level = rules.first_level(resources, version, header)
        self.resources = resources
        self.definitions = definitions
        self.options = Options(header, mode)
        self.sky_flat = definitions.texts.name(SKY_FLAT)
        self.rules = rules
        self.actions = [self.rules.thing_actions.get(state.action) for state in definitions.states]
        """By the state's number, which is quicker to look up than the action's name."""
        self.log = Log()
        self.listener = Listener()
        self.tics: i64 = 0
        """Tics played so far, in levels or not (gametic)."""
        self.base_tic: i64 = 0
        """Where the clock starts that homing missiles go by. Only Boom moves it (basetic)."""
        self.rng = rules.new_rng(self, header)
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
        self.lists_start_with_zeros = False
        """Of the last blockmap that was not rebuilt, for MBF21 (skipblstart)."""
        self.spent_line_effects: dict[int, int] = {}
        """By state, the special that MBF's A_LineEffect has left there, if it has changed it."""

    def archive(self, archive: Archive) -> None:
        self.tics = archive.number(self.tics)
        self.episode = archive.number(self.episode)
        self.map = archive.number(self.map)
        self.attack_range = archive.number(self.attack_range)
        self.rng.index = archive.number(self.rng.index)
        self.starts = list(archive.value(tuple(self.starts)))
        self.starts_are_garbage = archive.flag(self.starts_are_garbage)
        self.on_ground = archive.flag(self.on_ground)
        self.has_status_bar = archive.flag(self.has_status_bar)
        self.had_boss_targets = archive.flag(self.had_boss_targets)
        self.spits_this_time = archive.flag(self.spits_this_time)
        self.opening.archive(archive)
        self.rules.archive_game(archive, self)
        for player in self.players:
            player.archive(archive, self.definitions)
