"""Putting a solution into its demo, and checking the result."""

from dataclasses import replace
from typing import NamedTuple

from ticdiff.case import Case, cut_case
from ticdiff.compare import Finding, judge
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_LEVEL, Game
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots
from ticdiff.formats.demo import Ticcmd, pack_body
from ticdiff.formats.trace import COLUMNS, SYNC_COLUMNS
from ticdiff.runs.solve.goal import SOONEST
from ticdiff.runs.solve.stretch import Problem, Solution
from ticdiff.targets.base import Target
from ticdiff.targets.engine_setup import new_game
from ticdiff.targets.python import EngineTarget


class Spliced(NamedTuple):
    case: Case
    last_tic: int
    """Of the solution's inputs. The rest is the demo's own."""
    tics_saved: int


class RestOfDemo(NamedTuple):
    """How the inputs after a solution play now. Tics are those of the new demo."""

    tics: int
    desync_tic: int | None
    """The first on which a player is not where the same input left them before."""
    desync_map: str | None
    same_rng: bool
    """Whether the random index is as before where the rest begins."""
    losses: dict[str, int]
    """How many fewer kills, items and secrets the player has there."""


def splice(problem: Problem, solution: Solution, own: Solution | None) -> Spliced:
    """A sooner goal takes the tics that it saves out of the demo, for every player."""
    demo = problem.case.demo
    size, seats = demo.tic_size, len(demo.players)
    last = problem.first - 1 + len(solution.ticcmds)
    saved = own.score[1] - solution.score[1] if own and problem.goal.best == SOONEST else 0
    resume = solution.resume or last + saved + 1
    old = replace(demo, body=demo.body[(problem.first - 1) * size : last * size])
    ticcmds = list(old.ticcmds())
    ticcmds += [Ticcmd()] * (len(solution.ticcmds) * seats - len(ticcmds))
    ticcmds[demo.players.index(problem.player) :: seats] = solution.ticcmds
    body = demo.body[: (problem.first - 1) * size] + pack_body(ticcmds, demo.version)
    body += demo.body[(resume - 1) * size :]
    return Spliced(replace(problem.case, demo=replace(demo, body=body)), last, saved)


def follow_rest(problem: Problem, spliced: Spliced) -> RestOfDemo:
    """Play the old and the new demo side by side, from the same input on."""
    tics = spliced.case.demo.tics - spliced.last_tic
    old, new = (_playback(problem, case) for case in (problem.case, spliced.case))
    same_rng, losses = False, {}
    try:
        for playback in old, new:
            playback.run_to(playback.length - tics)
        same_rng = old.game.session.rng.index == new.game.session.rng.index
        before, after = (_counts(it.game, problem.player) for it in (old, new))
        losses = {name: lost for name in before if (lost := before[name] - after[name]) > 0}
        for _ in range(tics):
            old.step()
            new.step()
            if _whereabouts(old.game) != _whereabouts(new.game):
                break
        else:
            return RestOfDemo(tics, None, None, same_rng, losses)
    except VanillaAbortError:
        pass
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


def check_in_port(problem: Problem, spliced: Spliced, tic: int, port: Target) -> Finding:
    """Compare the new demo's play, and the goal's own columns, up to the tic after the goal."""
    demo = spliced.case.demo
    # An exit shows only on the next tic, which the demo may lack.
    longer = replace(spliced.case, demo=replace(demo, body=demo.body + bytes(demo.tic_size)))
    kept = {"tic", "player", "game_state", "level_time", *SYNC_COLUMNS, *problem.goal.columns}
    ignore = [name for name in COLUMNS if name not in kept]
    return judge(cut_case(longer, tic + 1), EngineTarget(), [port], ignore=ignore)
