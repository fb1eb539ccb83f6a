"""The intermission, as dsda-doom times it."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.options import SECOND
from ticdiff.engine.rules.boom.compatibility import LXDOOM
from ticdiff.engine.screens.intermission import Intermission
from ticdiff.engine.screens.level_result import LevelResult, Score


@final
class BoomIntermission(Intermission):
    def __init__(self, complevel: i64) -> None:
        super().__init__()
        self.most_frags_shown = 999
        self._counts_more: Final = complevel >= LXDOOM

    def percentages(self, result: LevelResult, score: Score) -> list[int]:
        """From LxDoom on, a level without secrets has had them all found."""
        kills, items, secrets = super().percentages(result, score)
        return [kills, items, secrets if result.secrets else 100 * self._counts_more]

    def longest_time(self, results: list[LevelResult]) -> int:
        """From LxDoom on, the game's total is counted up too."""
        total = sum([result.time // SECOND for result in results])
        return max(super().longest_time(results), total * self._counts_more)
