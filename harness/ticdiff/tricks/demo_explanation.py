"""The tricks of a whole demo, or its near misses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.models.keyboard import why_impossible
from ticdiff.targets.base import Progress
from ticdiff.tricks.glide_gaps import GlideGap
from ticdiff.tricks.near_misses import MissFinder
from ticdiff.tricks.occurrences import IMPOSSIBLE_INPUT, Occurrence
from ticdiff.tricks.replay import DetectorReplay
from ticdiff.tricks.watching.moves import PlayerMove, units

_INPUT_PAUSE = 35
"""Impossible ticcmds this close together are one occurrence."""


@dataclass(frozen=True)
class DemoExplanation:
    occurrences: list[Occurrence]
    warnings: list[str]
    """Why the occurrences may stop early, or not hold in a real port."""


def find_tricks(case: Case, progress: Progress | None = None) -> DemoExplanation:
    """Tricks, boosts and impossible input, in order of time."""
    replay = DetectorReplay(case, progress)
    inputs = []
    for first, last, player, count, reason in sorted(_impossible_runs(case.demo)):
        if replay.run_to(first):
            text = reason if count == 1 else f"{reason} ({count} such tics)"
            inputs.append(replace(_input_occurrence(replay, player, text), last_tic=last))
    replay.run_to(case.demo.tics)
    occurrences = sorted([*replay.finish(), *inputs], key=lambda occurrence: occurrence.tic)
    return DemoExplanation(occurrences, replay.warnings())


def find_misses(case: Case, progress: Progress | None = None) -> DemoExplanation:
    """Tries at a glide, a line skip or an item bump that came close and failed."""
    replay = DetectorReplay(case, progress)
    finder = _followed(replay)
    return DemoExplanation(finder.finish(replay.finish()), replay.warnings())


def glides_tried(case: Case) -> list[tuple[Occurrence, GlideGap]]:
    """Each run of failed moves at a gap, whether or not the player got through in the end."""
    return _followed(DetectorReplay(case)).gaps_tried()


def _followed(replay: DetectorReplay) -> MissFinder:
    finder = MissFinder()
    while replay.advance():
        for player_move in replay.history:
            if isinstance(player_move, PlayerMove):
                finder.follow(player_move, replay)
    return finder


def _impossible_runs(demo: Demo) -> Iterator[tuple[int, int, int, int, str]]:
    """The first and last tic, the player, how many such tics there are, and the first's fault."""
    judge = lru_cache(maxsize=4096)(why_impossible)
    players = demo.players
    faults = sorted(
        (players[place % len(players)], place // len(players) + 1, reason)
        for place, reason in enumerate(map(judge, demo.ticcmds()))
        if reason
    )
    for player, own in groupby(faults, key=lambda fault: fault[0]):
        runs: list[list[tuple[int, str]]] = []
        for _, tic, reason in own:
            if not runs or tic - runs[-1][-1][0] > _INPUT_PAUSE:
                runs.append([])
            runs[-1].append((tic, reason))
        yield from ((run[0][0], run[-1][0], player, len(run), run[0][1]) for run in runs)


def _input_occurrence(replay: DetectorReplay, number: int, text: str) -> Occurrence:
    player = replay.session.slots[number]
    body = player.thing if player is not None and replay.in_level else None
    raw = (0, 0, 0) if body is None else (body.x, body.y, body.z)
    x, y, z = (round(units(value), 5) for value in raw)
    time = replay.game.world.time
    return Occurrence(
        IMPOSSIBLE_INPUT, replay.tic, replay.tic, replay.map, time, number, x, y, z, text
    )
