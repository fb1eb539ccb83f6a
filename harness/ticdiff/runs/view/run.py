"""A run as its page tells it: its visits to maps, their milestones, and its tricks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.engine.core import recorder
from ticdiff.engine.observe.game_log import PLAYER, Entry, GameLog
from ticdiff.errors import InputError
from ticdiff.targets.base import Progress
from ticdiff.tricks.line_meanings import EXITS, effect_of
from ticdiff.tricks.occurrences import Occurrence
from ticdiff.tricks.phrases import KEY_NAMES, WEAPON_NAMES
from ticdiff.tricks.replay import DetectorReplay

_WANTED = (recorder.LOAD | recorder.FINISH | recorder.EXIT | recorder.USE | recorder.TELEPORT) | (
    recorder.PICKUP | recorder.KILL | recorder.ITEM | recorder.SECRET
)
_PRIZES = (*KEY_NAMES, *WEAPON_NAMES)


@dataclass(frozen=True)
class Visit:
    """From the loading of a map to that of the next, so with its intermission."""

    map: str
    tics: range
    time: int | None
    """On the level's clock, if it was finished."""
    exit_tic: int | None
    counts: Counter[str]
    """Of each event in the game log."""
    milestones: dict[str, int]
    """The tic on which each was first reached."""
    clock: Sequence[int]
    """The level's time after each tic of the run. It stands still in a pause."""

    @property
    def last_in_level(self) -> int:
        return self.exit_tic or self.tics[-1]


class Run(NamedTuple):
    case: Case
    visits: list[Visit]
    tricks: list[Occurrence]
    warnings: list[str]


def play_run(case: Case, progress: Progress | None = None) -> Run:
    replay = DetectorReplay(case, progress)
    log = GameLog(replay.game, _WANTED)
    clock = [0]
    while replay.advance():
        clock.append(replay.game.world.time)
    if not replay.tic:
        raise InputError(case.name, replay.abort or "the demo has no tics")
    entries = log.take()
    if not replay.abort and replay.in_level and replay.game.world.exited:
        time = replay.game.world.time
        entries.append(entries[-1]._replace(tic=replay.tic + 1, event="finish", amount=time))
    loads = [at for at, it in enumerate(entries) if it.event == "load" and it.tic <= replay.tic]
    visits = [
        _visit(entries[start:stop], entries[stop].tic if stop in loads else replay.tic + 1, clock)
        for start, stop in pairwise([*loads, len(entries)])
    ]
    return Run(case, visits, replay.finish(), replay.warnings())


def _visit(entries: list[Entry], end: int, clock: Sequence[int]) -> Visit:
    finish = next((it for it in entries if it.event == "finish"), None)
    return Visit(
        entries[0].map,
        range(max(entries[0].tic, 1), end),
        finish.amount if finish else None,
        finish.tic - 1 if finish else None,
        Counter(entry.event for entry in entries),
        dict(reversed(list(_milestones(entries)))),
        clock,
    )


def _milestones(entries: Iterable[Entry]) -> Iterator[tuple[str, int]]:
    for it in entries:
        if it.actor != PLAYER:
            continue
        if it.event == "pickup" and it.subject in _PRIZES:
            yield f"takes the {it.subject.replace('-', ' ')}", it.tic
        elif it.event == "secret":
            yield f"finds the secret in sector {it.subject_number}", it.tic
        elif it.event == "teleport":
            yield f"teleports to sector {it.subject_number}", it.tic
        elif it.event == "use" and it.amount not in EXITS:
            yield f"{effect_of(it.amount)} by line {it.subject_number}", it.tic
