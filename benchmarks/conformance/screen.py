"""Campaigns in the probed engine, which keep the smallest cases that meet each goal.

distil.py runs this with the probed copy on the path: screen.py CASES OUT.
"""

import bisect
import importlib
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ticdiff.campaign.case_size import case_size
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading.wad_refs import tiny_iwads
from ticdiff.targets.python import EngineTarget

CAMPAIGNS = (
    ("movement", "movement", 8),
    ("specials", "specials", 16),
    ("weapons", "weapons", 5),
    ("weapons", "specials weapons", 7),
    ("monsters", "monsters", 8),
    ("monsters", "weapons monsters", 12),
    ("monsters", "specials weapons monsters", 14),
    ("exits", "exits", 2),
    ("exits", "specials weapons monsters exits", 9),
    ("multiplayer", "multiplayer", 1),
    ("multiplayer", "specials weapons monsters exits multiplayer", 8),
    ("versions", "specials weapons monsters exits versions", 10),
)
"""The grade, the features, and the percentage of all cases."""

TAIL = 35
"""Tics played after a goal, for a wrong value to reach the trace."""

_LONGEST_PAUSE = 160
"""A door waits 150 tics before it closes."""
_RIVALS = 5


class Candidate(NamedTuple):
    packed: PackedCase
    bulk: int
    goals: dict[str, int]
    """For each goal that it meets, the tics needed."""


class Pool(NamedTuple):
    grade: str
    features: frozenset[str]
    best: dict[str, list[Candidate]]
    """For each goal, the smallest cases first."""


def goals_of(case: Case) -> dict[str, int]:
    """What a case meets before anything undefined happens, and how many tics each takes to show."""
    probes = importlib.import_module("ticdiff.engine.probes")
    playback = EngineTarget().playback(case)
    game, log = playback.game, playback.game.session.log
    met: dict[str, int] = {}
    moves: list[int] = []
    heights, tic = None, 0
    probes.reset()
    try:
        game.start()
        while tic < playback.length:
            playback.step()
            if log.events:
                break
            tic += 1
            for probe in probes.FRESH:
                met[sys.intern(f"{probes.SITES[probe]}#{probe}")] = tic
            for label in log.reached:
                if met.setdefault(label, tic) < tic - TAIL and label.startswith("line:"):
                    met.setdefault(f"{label}:again", tic)
            probes.FRESH.clear()
            log.reached.clear()
            before, heights = heights, [(it.floor, it.ceiling) for it in game.world.level.sectors]
            if before and before != heights:
                moves.append(tic)
    except VanillaAbortError:
        pass
    goals = {goal: when + TAIL for goal, when in met.items()} | dict(_whole_moves(met, moves))
    return {goal: needed for goal, needed in goals.items() if needed <= tic}


def _whole_moves(met: dict[str, int], moves: list[int]) -> Iterator[tuple[str, int]]:
    """A line special is only tested by a case that sees its floor or ceiling move, to the end."""
    for label, when in met.items():
        if label.startswith("line:") and label.count(":") == 1:
            later = [tic for tic in moves if tic >= when - 1]
            if later and when <= later[0] <= when + 2:
                end = later[0]
                for tic in later:
                    end = tic if tic - end <= _LONGEST_PAUSE and tic < when + 300 else end
                yield f"{label}:moves", end + 5


def screen(grade: str, features: frozenset[str], cases: int, seed: int) -> Pool:
    source = CaseSource(tiny_iwads(), seed, features)
    best: defaultdict[str, list[Candidate]] = defaultdict(list)
    worst: dict[str, int] = {}
    for _ in range(cases):
        case = source.draw()
        goals, size = goals_of(case), case_size(case)
        source.learn(case, frozenset(goals))
        bulk = 2 * size.lines + 6 * size.things + 50 * len(case.demo.players)
        candidate = Candidate(PackedCase.of(case), bulk, goals)
        for goal, tics in goals.items():
            if bulk + tics < worst.get(goal, sys.maxsize):
                rivals = best[goal]
                bisect.insort(rivals, candidate, key=lambda it: it.bulk + it.goals[goal])
                del rivals[_RIVALS:]
                if len(rivals) == _RIVALS:
                    worst[goal] = rivals[-1].bulk + rivals[-1].goals[goal]
    return Pool(grade, features, dict(best))


def main(cases: int, out: Path) -> None:
    pools = []
    for seed, (grade, names, share) in enumerate(CAMPAIGNS):
        features = frozenset({"movement", *names.split()})
        pools.append(screen(grade, features, cases * share // 100, seed))
        print(f"{names}: {len(pools[-1].best):,} goals", file=sys.stderr)
    out.write_bytes(pickle.dumps(pools))
