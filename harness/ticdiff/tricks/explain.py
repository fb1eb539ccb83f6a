"""The tricks of a whole demo, or its near misses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from ticdiff.case import Case
from ticdiff.formats.demo import Demo
from ticdiff.models.keyboard import why_impossible
from ticdiff.targets.base import Progress
from ticdiff.tricks.entries import IMPOSSIBLE_INPUT, Entry
from ticdiff.tricks.misses import MissFinder
from ticdiff.tricks.replay import Replay
from ticdiff.tricks.watching.moves import PlayerMove, units

_PROGRESS_TICS = 2048
_INPUT_PAUSE = 35
"""Impossible ticcmds this close together are one entry."""


@dataclass(frozen=True)
class Explanation:
    entries: list[Entry]
    warnings: list[str]
    """Why the entries may stop early, or not hold in a real port."""


def find_tricks(case: Case, progress: Progress | None = None) -> Explanation:
    """Tricks, boosts and impossible input, in order of time."""
    replay = Replay(case)
    inputs = []
    for first, last, player, count, reason in sorted(_impossible_runs(case.demo)):
        if _run_to(replay, first, progress):
            text = reason if count == 1 else f"{reason} ({count} such tics)"
            inputs.append(replace(_input_entry(replay, player, text), last_tic=last))
    _run_to(replay, case.demo.tics, progress)
    entries = sorted([*replay.finish(), *inputs], key=lambda entry: entry.tic)
    return Explanation(entries, _warnings(replay))


def find_misses(case: Case, progress: Progress | None = None) -> Explanation:
    """Tries at a glide, a line skip or an item bump that came close and failed."""
    replay = Replay(case)
    finder = MissFinder()
    while replay.advance():
        for stride in replay.history:
            if isinstance(stride, PlayerMove):
                finder.follow(stride, replay)
        if progress is not None and replay.tic % _PROGRESS_TICS == 0:
            progress(replay.tic)
    return Explanation(finder.finish(replay.finish()), _warnings(replay))


def _run_to(replay: Replay, tic: int, progress: Progress | None) -> bool:
    while replay.tic < tic:
        if not replay.run_to(min(tic, replay.tic + _PROGRESS_TICS)):
            return False
        if progress is not None:
            progress(replay.tic)
    return True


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


def _input_entry(replay: Replay, number: int, text: str) -> Entry:
    player = replay.session.slots[number]
    body = player.thing if player is not None and replay.in_level else None
    raw = (0, 0, 0) if body is None else (body.x, body.y, body.z)
    x, y, z = (round(units(value), 5) for value in raw)
    time = replay.game.world.time
    return Entry(IMPOSSIBLE_INPUT, replay.tic, replay.tic, replay.map, time, number, x, y, z, text)


def _warnings(replay: Replay) -> list[str]:
    warnings = [
        f"from tic {tic} a port may play the demo differently: {detail} ({name})"
        for name, (tic, detail) in replay.session.log.events.items()
    ]
    return [*warnings, replay.abort] if replay.abort else warnings
