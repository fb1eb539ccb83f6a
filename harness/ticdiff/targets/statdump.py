"""The engine's level statistics, in the words of statdump.exe and Chocolate Doom's -statdump."""

from collections.abc import Iterator, Sequence

from ticdiff.case import Case
from ticdiff.engine.core.fixed import quotient, wrap_short
from ticdiff.engine.screens.level_result import LevelResult
from ticdiff.targets.engine_setup import new_game, play_to_end

_MAX_LEVELS = 32
_COLOURS = ("Green", "Indigo", "Brown", "Red")
_BANNER = "=" * 43
# The format holds no game's name, so the first nine par times serve to tell the games apart.
_DOOM_PARS = (30, 75, 120, 90, 165, 180, 180, 30, 165)
_DOOM_II_PARS = (30, 90, 120, 120, 90, 150, 120, 120, 270)


def _title_format(results: Sequence[LevelResult]) -> str:
    doom, doom_ii = "E{0}M{1}", "MAP{1:02}"
    for result in results:
        if result.episode > 1:
            return doom
        if result.map > 9:
            return doom_ii
        is_doom = result.par == _DOOM_PARS[result.map - 1] * 35
        if is_doom != (result.par == _DOOM_II_PARS[result.map - 1] * 35):
            return doom if is_doom else doom_ii
    return f"{doom} / {doom_ii}"


def _clock(tics: int) -> str:
    seconds = wrap_short(quotient(tics, 35))
    minutes = quotient(seconds, 60)
    return f"{minutes}:{seconds - 60 * minutes:02}"


def _share(amount: int, total: int) -> str:
    """statdump.exe is a 16-bit program, so its percentage overflows from 328 kills."""
    return f"{amount} / {total} ({quotient(wrap_short(amount * 100), total)}%)" if total else "0"


def _lines(result: LevelResult, title: str) -> Iterator[str]:
    yield from (_BANNER, title.format(result.episode, result.map), _BANNER, "")
    yield from (f"Time: {_clock(result.time)} (par: {_clock(result.par)})", "")
    for score in result.scores:
        yield f"Player {score.player + 1} ({_COLOURS[score.player]}):"
        yield f"\tKills: {_share(score.kills, result.kills)}"
        yield f"\tItems: {_share(score.items, result.items)}"
        yield f"\tSecrets: {_share(score.secrets, result.secrets)}"
    if len(result.scores) > 1:
        players = [score.player for score in result.scores]
        yield from ("Frags:", "\t\t" + "".join(f"{_COLOURS[n]}\t" for n in players))
        yield "\t\t" + "-" * 32 + " VICTIMS"
        for score in result.scores:
            yield f"\t{_COLOURS[score.player]}\t|" + "".join(f"{score.frags[n]}\t" for n in players)
        yield from ("\t\t|", "\t     KILLERS")
    yield ""


def statdump(results: Sequence[LevelResult]) -> str:
    """A block of text for each level that a game has finished."""
    results = results[:_MAX_LEVELS]
    title = _title_format(results)
    return "".join(f"{line}\n" for result in results for line in _lines(result, title))


def level_statistics(case: Case) -> str:
    game = new_game(case)
    play_to_end(game, case)
    return statdump(game.results)
