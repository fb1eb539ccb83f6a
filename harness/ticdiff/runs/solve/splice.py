"""Putting a solution into its demo, and checking the result."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ticdiff.case import Case, cut_case, with_idle_tic
from ticdiff.compare import Finding, judge
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots
from ticdiff.errors import InputError
from ticdiff.formats.demo import Ticcmd, pack_body
from ticdiff.formats.trace import COLUMNS, SYNC_COLUMNS
from ticdiff.runs.solve.stretch import Problem, Solution
from ticdiff.runs.statistics import Wanted, engine_statistics
from ticdiff.targets.base import Target
from ticdiff.targets.engine_setup import new_game
from ticdiff.targets.python import EngineTarget


class RestOfDemo(NamedTuple):
    """How the inputs after the goal play now. Tics are those of the new demo."""

    tics: int
    desync_tic: int | None
    """The first on which a player is not where the same input left them before."""
    desync_map: str | None
    same_rng: bool
    """Whether the random index is as before where the rest begins."""
    losses: dict[str, int]
    """How many fewer kills, items and secrets the player has there."""


def splice(problem: Problem, solution: Solution, own: Solution | None) -> Case:
    """After a sooner goal comes what followed the demo's own, for every player."""
    demo = problem.case.demo

    def played(first: int, count: int) -> bytes:
        return demo.body[(first - 1) * demo.tic_size :][: count * demo.tic_size]

    seats, changed = len(demo.players), len(solution.ticcmds)
    ticcmds = list(replace(demo, body=played(problem.first, changed)).ticcmds())
    ticcmds += [Ticcmd()] * (changed * seats - len(ticcmds))
    ticcmds[demo.players.index(problem.player) :: seats] = solution.ticcmds
    up_to_goal = played(problem.last + 1, solution.score.tic + 1 - problem.first - changed)
    old_goal = own.score.tic if own and problem.goal.saves_time else solution.score.tic
    body = played(1, problem.first - 1) + pack_body(ticcmds, demo.version) + up_to_goal
    return replace(problem.case, demo=replace(demo, body=body + played(old_goal + 1, demo.tics)))


def follow_rest(problem: Problem, new_case: Case, goal_tic: int) -> RestOfDemo:
    """Play the old and the new demo side by side, from the same input on."""
    tics = new_case.demo.tics - goal_tic
    old, new = (_playback(problem, case) for case in (problem.case, new_case))
    same_rng, losses = False, {}
    with suppress(VanillaAbortError):
        for playback in new, old:
            playback.run_to(playback.length - tics)
        same_rng = old.game.session.rng.index == new.game.session.rng.index
        before, after = (_counts(it.game, problem.player) for it in (old, new))
        losses = {name: lost for name in before if (lost := before[name] - after[name]) > 0}
        for _ in range(tics):
            new.step()
            old.step()
            if _whereabouts(old.game) != _whereabouts(new.game):
                break
        else:
            return RestOfDemo(tics, None, None, same_rng, losses)
    tic, name = new.game.session.log.tic, new.game.world.level.data.name
    return RestOfDemo(tics, tic, name, same_rng, losses)


def _counts(game: Game, number: int) -> dict[str, int]:
    player = next(it for it in game.session.players if it.number == number)
    return {"kills": player.kills, "items": player.items, "secrets": player.secrets}


def _playback(problem: Problem, case: Case) -> Playback:
    game = new_game(case)
    game.start()
    Snapshots(game).restore(problem.start)
    return Playback(game, case.demo)


def _whereabouts(game: Game) -> object:
    bodies = [it.body for it in game.session.players] if game.state == IN_LEVEL else []
    return game.state, game.session.map, [(it.x, it.y, it.z, it.health > 0) for it in bodies]


def category_of(case: Case) -> str | None:
    """None for a demo that finishes no level, or at which vanilla aborts."""
    with suppress(InputError):
        _, levels, analysis = engine_statistics(case, Wanted(analysis=True))
        return str(analysis["category"]) if levels and analysis else None
    return None


def check_in_port(problem: Problem, new_case: Case, goal_tic: int, port: Target) -> Finding:
    """Compare the new demo's play, and the goal's own columns, up to the tic after the goal."""
    kept = {"tic", "player", "game_state", "level_time", *SYNC_COLUMNS, *problem.goal.columns}
    ignore = [name for name in COLUMNS if name not in kept]
    case = cut_case(with_idle_tic(new_case), goal_tic + 1)
    return judge(case, EngineTarget(), [port], ignore=ignore)
