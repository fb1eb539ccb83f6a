"""From a case and the options of `solve` to a problem, and how the demo itself does on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ticdiff.case import Case, cut_case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.game import IN_LEVEL
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots
from ticdiff.errors import InputError
from ticdiff.formats.demo import Ticcmd
from ticdiff.runs.solve.choices import Device
from ticdiff.runs.solve.goal import SOONEST, Goal
from ticdiff.runs.solve.ranges import parse_ranges
from ticdiff.runs.solve.stretch import Passage, Problem, Solution, Stretch
from ticdiff.targets.engine_setup import new_game
from ticdiff.tricks.demo_explanation import glides_tried
from ticdiff.tricks.line_meanings import EXITS

MOST_TICS = 2100

_USUAL_TICS = 105
_TICS_PAST_THE_STRETCH = 2100
"""For which the demo is followed, to see whether it meets the goal later."""


def demo_horizon(problem: Problem) -> int:
    later = _TICS_PAST_THE_STRETCH if problem.goal.best in (None, SOONEST) else 0
    return max(problem.last, min(problem.last + later, problem.case.demo.tics))


def whole_stretch(case: Case, first: int | None, last: int | None) -> tuple[int, int]:
    """By default it ends with the next exit, and begins three seconds before its end."""
    if last is None:
        playback = Playback(new_game(case), case.demo)
        game = playback.game
        with suppress(VanillaAbortError):
            game.start()
            playback.run_to((first or 1) - 1)
            while last is None and game.session.tics < case.demo.tics:
                playback.step()
                last = game.session.tics if game.state == IN_LEVEL and game.world.exited else None
        if last is None:
            raise InputError(case.name, f"it reaches no exit from tic {first or 1} on: give --to")
        first = first or last + 1 - min(_USUAL_TICS, game.world.time - (last > game.world.time))
    return first or max(last + 1 - _USUAL_TICS, 1), last


def pose(
    case: Case,
    first: int,
    last: int,
    goal: Goal,
    *,
    player: int | None = None,
    device: Device = Device.ANY,
    ranges: Sequence[str] = (),
) -> tuple[Problem, Solution | None]:
    """The problem, and the demo's own solution if it has one."""
    played = case.ticcmds(player)
    _check_tics(case, first, last)
    own = {
        tic: played[tic - 1] if tic <= len(played) else Ticcmd() for tic in range(first, last + 1)
    }
    limits = parse_ranges(ranges, own, case.demo.long_tics) if ranges else {}
    player = case.demo.players[0] if player is None else player
    game = new_game(case)
    playback = Playback(game, case.demo)
    try:
        game.start()
        playback.run_to(first - 1)
    except VanillaAbortError as abort:
        cause = f"vanilla Doom {abort.verb} on tic {game.session.log.tic}: {abort.detail}"
        raise InputError(case.name, cause) from None
    if game.state != IN_LEVEL or game.pending:
        raise InputError(
            case.name, f"tic {first} is between two levels, or the first of a later one"
        )
    world = game.world
    for line in sorted(goal.triggered | goal.skipped):
        if line >= len(world.level.lines) or not world.level.lines[line].special:
            raise InputError("--goal", f"{world.level.data.name} has no line {line} with a special")
    has_exit_line = any(line.special in EXITS for line in world.level.lines)
    problem = Problem(case, player, first, last, goal, device, limits, Snapshots(game).save())
    with suppress(VanillaAbortError):
        while game.session.tics < min(demo_horizon(problem), case.demo.tics) and not world.exited:
            playback.step()
    if goal.exit and not (world.exited or has_exit_line):
        raise InputError(
            case.name, f"it reaches no exit soon after tic {last}, and the map has none"
        )
    problem = replace(
        problem,
        passage=_passage(problem) if goal.glide else None,
        secret_exit=world.exit_is_secret if world.exited else None,
        known_events=frozenset(game.session.log.events),
    )
    return problem, _own_solution(problem)


def _check_tics(case: Case, first: int, last: int) -> None:
    if first > case.demo.tics + 1:
        raise InputError(case.name, f"there is no tic {first}: the demo has {case.demo.tics:,}")
    if last < first:
        raise InputError("--to", f"tic {last} comes before tic {first}")
    if last - first >= MOST_TICS:
        raise InputError("--to", f"that is {last - first + 1:,} tics; the limit is {MOST_TICS:,}")


def _passage(problem: Problem) -> Passage:
    """The gap of the try that lasts longest within the stretch."""
    tics, kind = range(problem.first, problem.last + 1), problem.goal.glide
    tries = [
        (min(it.last_tic, tics[-1]) - max(it.tic, tics[0]), it, gap)
        for it, gap in glides_tried(cut_case(problem.case, problem.last))
        if it.player == problem.player and it.trick.endswith(kind) and it.last_tic >= tics[0]
    ]
    if not tries:
        cause = (
            f"no {kind} is tried on tics {tics[0]}-{tics[-1]}; `explain --misses` lists the tries"
        )
        raise InputError(problem.case.name, cause)
    _, attempt, gap = max(tries, key=lambda it: it[0])
    return Passage(gap, complex(*gap.way_in((attempt.x, attempt.y))))


def _own_solution(problem: Problem) -> Solution | None:
    stretch = Stretch(problem)
    stretch.play_demo(demo_horizon(problem))
    # Only a sooner tic can be asked of what happens after the stretch.
    last = demo_horizon(problem) if problem.goal.best == SOONEST else problem.last
    met = [(node.score, node) for node in stretch.course if node.score and node.tic <= last]
    if not met:
        return None
    score, node = min(met, key=lambda it: it[0])
    return Solution(score, node.ticcmds()[: problem.last + 1 - problem.first])
