"""The screen between levels. Nothing is drawn, but a demo must spend the same tics on it."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import quotient
from ticdiff.engine.core.options import SECOND, Options
from ticdiff.engine.screens.level_result import LevelResult, Score
from ticdiff.engine.session import Session
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.player import ATTACK_BUTTON, USE_BUTTON, Player

_MAP_TICS: Final = 4 * SECOND
_LEAVING_TICS: Final = 10
_FOREVER: Final = 1 << 30

_COUNTING: Final = 0
_SHOWING_TOTALS: Final = 1
_SHOWING_MAP: Final = 2
_LEAVING: Final = 3


def _tics_to_count(distance: int, step: int) -> int:
    return max(-(-distance // step), 1)


def _net_frags(score: Score) -> int:
    """WI_fragSum."""
    return sum(score.frags) - 2 * score.frags[score.player]


class Intermission:
    """wi_stuff.c. Its counters only matter for how long they run, which is worked out at once."""

    def __init__(self) -> None:
        self.stage: i64 = _COUNTING
        self.countdown: i64 = 0
        self.most_frags_shown: i64 = 99
        self.shows_map = True
        """In Doom, whether the episode's map follows the totals. If not, they are the end."""
        self.par_is_garbage = False
        self.counts_frags = False
        """Once a co-op game has had frags, vanilla carries that over to the next level's sum."""

    def archive(self, archive: Archive) -> None:
        self.stage = archive.number(self.stage)
        self.countdown = archive.number(self.countdown)
        self.shows_map = archive.flag(self.shows_map)
        self.par_is_garbage = archive.flag(self.par_is_garbage)
        self.counts_frags = archive.flag(self.counts_frags)

    def percentages(self, result: LevelResult, score: Score) -> list[int]:
        return [
            score.kills * 100 // max(result.kills, 1),
            score.items * 100 // max(result.items, 1),
            score.secrets * 100 // max(result.secrets, 1),
        ]

    def longest_time(self, results: list[LevelResult]) -> int:
        """Of those that are counted up side by side, in seconds."""
        return max(results[-1].time // SECOND, quotient(results[-1].par, SECOND))

    def start(self, results: list[LevelResult], options: Options) -> None:
        """Show the last of the game's results."""
        result = results[-1]
        if options.deathmatch:
            most = max([max(score.frags) for score in result.scores])
            counts = [most + 1 if most <= self.most_frags_shown else _FOREVER]
        elif options.netgame:
            counts = self._cooperative_counts(result)
        else:
            counts = self._solo_counts(results, options)
        self.stage = _COUNTING
        # There is a second's pause before each count, and after the last.
        self.countdown = sum(counts) + SECOND * (len(counts) + 1)

    def _solo_counts(self, results: list[LevelResult], options: Options) -> list[int]:
        """WI_updateStats. Each figure starts from -1."""
        result = results[-1]
        shown = [score for score in result.scores if score.player == options.console_player]
        percentages = self.percentages(result, shown[0]) if shown else [0, 0, 0]
        counts = [_tics_to_count(percent + 1, 2) for percent in percentages]
        return [*counts, _tics_to_count(self.longest_time(results) + 1, 3)]

    def _cooperative_counts(self, result: LevelResult) -> list[int]:
        """WI_updateNetgameStats."""
        rows = [self.percentages(result, score) for score in result.scores]
        counts = [_tics_to_count(max([row[column] for row in rows]), 2) for column in range(3)]
        frags = [_net_frags(score) for score in result.scores]
        self.counts_frags = sum(frags) + int(self.counts_frags) != 0
        return [*counts, _tics_to_count(max(frags), 1)] if self.counts_frags else counts

    def tick(self, session: Session) -> bool:
        """WI_Ticker. True when it is over."""
        options = session.options
        pressed = anyone_presses(session.players)
        self.countdown -= 1
        if self.stage == _COUNTING:
            if pressed or self.countdown == 0:
                self.stage = _SHOWING_TOTALS
                solo = not options.netgame and not options.deathmatch
                if self.par_is_garbage and solo and not pressed:
                    # The count ends here with no par time, and later with a long one.
                    detail = f"map {session.map} is beyond the table of par times"
                    players = [f"player {player.number}" for player in session.players]
                    session.log.undefined("par-time", detail, tuple(players))
        elif self.stage == _SHOWING_TOTALS:
            if pressed:
                self.stage = _LEAVING if options.commercial else _SHOWING_MAP
                self.countdown = _LEAVING_TICS if options.commercial else _MAP_TICS
                return not (options.commercial or self.shows_map)
        elif self.stage == _SHOWING_MAP:
            if pressed or self.countdown == 0:
                self.stage = _LEAVING
                self.countdown = _LEAVING_TICS
        else:
            return self.countdown == 0
        return False


def anyone_presses(players: list[Player]) -> bool:
    """Whether attack or use has just gone down (WI_checkForAccelerate)."""
    pressed = False
    for player in players:
        attack = player.buttons & ATTACK_BUTTON != 0
        use = player.buttons & USE_BUTTON != 0
        pressed |= (attack and not player.attack_down) or (use and not player.use_down)
        player.attack_down = int(attack)
        player.use_down = int(use)
    return pressed
