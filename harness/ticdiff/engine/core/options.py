"""The settings that a game is started with."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameMode

BABY: Final = 0
EASY: Final = 1
NIGHTMARE: Final = 4

ALT_DEATHMATCH: Final = 2
"""The kind of deathmatch in which items come back (-altdeath)."""
SECOND: Final = 35
"""In tics (TICRATE)."""


@final
class Options:
    """How a game was started: a demo's header, and the kind of IWAD."""

    def __init__(self, header: Demo, mode: GameMode) -> None:
        self.mode = mode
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
