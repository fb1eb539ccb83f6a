"""Sharing a search between processes, until it succeeds, runs out of time or is interrupted."""

import contextlib
import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from ctypes import c_bool, c_longlong
from itertools import count
from typing import NamedTuple

from ticdiff.runs.solve import worker
from ticdiff.runs.solve.brute_force import volume
from ticdiff.runs.solve.stretch import Problem, Solution
from ticdiff.runs.solve.worker import Result, Task

_FEW_SEQUENCES = 20_000
_TOO_MANY_SEQUENCES = 10**10
_BEAM_SHARE = 0.2
"""Of the time, if there are more than a few sequences and not too many to try them all."""
_SECONDS_PER_REPORT = 0.1


class SearchOutcome(NamedTuple):
    best: Solution | None
    tried: int
    """The tics that were played, each the end of another sequence of inputs."""
    is_exhausted: bool = False
    is_interrupted: bool = False


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """New processes inherit this, so a terminal's Ctrl-C reaches only the one that saves."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def search(
    problem: Problem,
    best: Solution | None,
    seconds: float,
    jobs: int,
    seed: int = 0,
    report: Callable[[SearchOutcome], None] = lambda _: None,
) -> SearchOutcome:
    """Improve on `best`. A goal with no best value ends with its first solution."""
    context, deadline = multiprocessing.get_context("spawn"), time.monotonic() + seconds
    stop, counts = context.RawValue(c_bool), [context.RawValue(c_longlong) for _ in range(jobs)]
    sequences, passes = volume(problem), count()
    can_exhaust = sequences < _TOO_MANY_SEQUENCES
    beam_until = deadline - seconds * (1 - _BEAM_SHARE) if can_exhaust else deadline
    running: dict[Future[Result], int] = {}
    exhausted, is_interrupted = 0, False

    def begin(job: int) -> None:
        now = time.monotonic()
        if not can_exhaust or (sequences > _FEW_SEQUENCES and now < beam_until):
            task = Task(next(passes), best, beam_until - now)
        else:
            task = Task(job, best, deadline - now, shares=jobs)
        running[pools[job].submit(worker.perform, task)] = job

    with contextlib.ExitStack() as stack:
        pools = [
            stack.enter_context(
                ProcessPoolExecutor(1, context, worker.start, (problem, seed, stop, it))
            )
            for it in counts
        ]
        stack.callback(setattr, stop, "value", True)
        with _deaf_to_ctrl_c():
            for job in range(jobs):
                begin(job)
        while running:
            try:
                for future in wait(running, _SECONDS_PER_REPORT, FIRST_COMPLETED).done:
                    found, is_exhausted = future.result()
                    best = min(filter(None, (best, found)), key=lambda it: it.score, default=None)
                    job = running.pop(future)
                    exhausted += is_exhausted
                    stop.value |= best is not None and problem.goal.best is None
                    if not (is_exhausted or stop.value):
                        begin(job)
                stop.value |= time.monotonic() >= deadline
                report(SearchOutcome(best, sum(it.value for it in counts)))
            except KeyboardInterrupt:
                stop.value = is_interrupted = True
    return SearchOutcome(best, sum(it.value for it in counts), exhausted == jobs, is_interrupted)
