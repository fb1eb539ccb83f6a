"""Which mutants the campaign of each level would catch, found out as in `mutants.measuring`.

Some mutants act as their module is imported, so this process never plays: its forks do.
"""

import contextlib
import multiprocessing
import os
import signal
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from mutants import Mutant
from mutants.measuring import Played, Result, digest, run_campaign
from ticdiff.engine.marks import MARKS

from rule_sets import RULE_SETS
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.campaign.worker import Worker
from ticdiff.case import Case
from ticdiff.compare import Finding, NoReferenceError, judge
from ticdiff.loading.wad_refs import WadCache, tiny_iwads
from ticdiff.targets.registry import open_target

_REFERENCE = "dsda"
_SECONDS_TO_CONFIRM_A_HANG = 5
_MISMATCH, _CRASH = 10, 11
_VERDICTS = {0: "", _MISMATCH: "mismatch", _CRASH: "crash", -signal.SIGPROF: "timeout"}
"""By a fork's exit status. Any other is the measurement's own failure."""
_FORKS = multiprocessing.get_context("fork")


class _RecordingWorker(Worker):
    def __init__(self, level: int, count: int, out: Path) -> None:
        game = GameOptions(complevel=level)
        super().__init__(make_plan("python", [_REFERENCE], game, out, runner="local")[0])
        self._numbers = range(1, count + 1)
        self.played: list[Played] = []

    def judge(self, case: Case, *arguments: Any, **options: Any) -> Finding:
        finding = super().judge(case, *arguments, **options)
        reached = frozenset(number for number in self._numbers if MARKS[number])
        for number in reached:
            MARKS[number] = 0
        trace, failed = finding.traces[finding.target], finding.verdict.is_failure
        self.played.append(Played(PackedCase.of(case), digest(trace), reached, failed))
        return finding


def _campaign(level: int, count: int, seed: int, seconds: float) -> list[Played]:
    with (
        tempfile.TemporaryDirectory() as out,
        contextlib.closing(_RecordingWorker(level, count, Path(out))) as worker,
    ):
        return run_campaign(worker, seed, seconds)


def _is_remembered(mutant: Mutant) -> bool:
    """Whether its result is kept, so that it bears on more cases than reach it."""
    once = ("__init__", "generalised", "add_actions", "_noted", "_search_order", "_jump_if")
    return mutant.file.endswith(("patching.py", "line_types.py")) or mutant.function in once


def _try(mutant: Mutant, cases: Sequence[tuple[int, Played]], place: Any) -> int:
    """An exit status for the first case that it fails, which is left in `place`."""
    MARKS[0] = mutant.number
    engine, wad_cache = open_target("python"), WadCache(tiny_iwads(), "local")
    with contextlib.closing(open_target(_REFERENCE, "local")) as reference:
        for place.value, played in cases:
            case = played.case.unpack(wad_cache)
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_TO_CONFIRM_A_HANG)
            try:
                differs = digest(engine.play(case)) != played.digest
            except Exception:  # It would end a campaign's worker, and be reported.
                return _CRASH
            signal.setitimer(signal.ITIMER_PROF, 0)
            with contextlib.suppress(NoReferenceError):
                if differs and judge(case, engine, [reference], explain=False).verdict.is_failure:
                    return _MISMATCH
    return 0


def _first_failure(mutant: Mutant, stream: Sequence[Played]) -> tuple[int, str] | None:
    cases = [
        (index, played)
        for index, played in enumerate(stream, 1)
        if not played.failed and (mutant.number in played.reached or _is_remembered(mutant))
    ]
    place = _FORKS.RawValue("i", 0)
    # In a fork of a pool's thread, an orderly exit would wait for that thread.
    fork = _FORKS.Process(target=lambda: os._exit(_try(mutant, cases, place)))
    fork.start()
    fork.join()
    verdict = _VERDICTS[fork.exitcode]
    return (place.value, verdict) if verdict else None


def measure(mutants: Sequence[Mutant], seed: int, seconds: float, jobs: int) -> Result:
    """Each level's campaign has so many seconds of one core. Their cases are numbered in turn."""
    run = partial(_campaign, count=len(mutants), seed=seed, seconds=seconds)
    with ProcessPoolExecutor(jobs, _FORKS) as pool:
        streams = list(pool.map(run, RULE_SETS))
    places = [(n / len(each), played) for each in streams for n, played in enumerate(each)]
    stream = [played for _, played in sorted(places, key=lambda it: it[0])]
    with ThreadPoolExecutor(jobs) as pool:
        failures = list(pool.map(partial(_first_failure, stream=stream), mutants))
    caught = {it.number: failure for it, failure in zip(mutants, failures, strict=True) if failure}
    reached = Counter(number for played in stream for number in played.reached)
    spoilt = [index for index, played in enumerate(stream, 1) if played.failed]
    return Result(seconds * len(streams), len(stream), caught, dict(reached), spoilt)
