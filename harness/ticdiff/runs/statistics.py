"""What `stats` prints, from the engine or from a port. The engine's path loads nothing heavy."""

from typing import TYPE_CHECKING, NamedTuple

from ticdiff.case import Case, with_idle_tic
from ticdiff.engine.physics.motion import Motion
from ticdiff.errors import InputError
from ticdiff.runs.analysis import Analysis, analyse, analysis_text, parse_analysis
from ticdiff.runs.levels import LevelFigures, levels_in_trace, levelstat, parse_levelstat
from ticdiff.runs.score_keeper import ScoreKeeper
from ticdiff.targets.engine_setup import MotionModel, new_game, play_to_end, repairs_in
from ticdiff.targets.statdump import statdump

if TYPE_CHECKING:
    from ticdiff.targets.base import Target


class Wanted(NamedTuple):
    """With neither of dsda-doom's two texts, the text is that of -statdump."""

    levelstat: bool = False
    analysis: bool = False
    levels: bool = False


class Statistics(NamedTuple):
    text: str
    levels: list[LevelFigures]
    """Their kills are counted as in the text. Empty if they were not wanted."""
    analysis: Analysis | None = None


def engine_statistics(
    case: Case, wanted: Wanted, name: str = "python", motion: MotionModel = Motion
) -> Statistics:
    game = new_game(case, repairs_in(name), motion)
    if not any(wanted):
        play_to_end(game, case)
        return Statistics(statdump(game.results), [])
    score = ScoreKeeper(game, case.demo.boom is not None)
    play_to_end(game, case)
    if not (wanted.levelstat or wanted.analysis):
        return Statistics(statdump(game.results), score.levels)
    levels = score.dsda_levels if wanted.levelstat else score.levels
    analysis = analyse(case.demo, score) if wanted.analysis else None
    text = (levelstat(levels) if wanted.levelstat else "") + analysis_text(analysis or {})
    return Statistics(text, levels, analysis)


def port_statistics(case: Case, wanted: Wanted, target: "Target") -> Statistics:
    """What the port itself writes."""
    from ticdiff.targets.ports.own_statistics import dsda_statistics, own_statdump
    from ticdiff.targets.ports.target import PortTarget

    if not isinstance(target, PortTarget):
        raise InputError(target.name, "it gives no statistics; python, chocolate and dsda do")
    times = analysis = ""
    if wanted.levelstat or wanted.analysis:
        times, analysis = dsda_statistics(target, case)
        text = times * wanted.levelstat + analysis * wanted.analysis
    else:
        text = own_statdump(target, case)
    levels = parse_levelstat(times)
    if wanted.levels and not wanted.levelstat:
        levels = levels_in_trace(case, target.play(with_idle_tic(case)))
    return Statistics(text, levels, parse_analysis(analysis) if wanted.analysis else None)
