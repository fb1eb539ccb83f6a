"""What runs in each process of a search."""

import multiprocessing
import os
import random
import signal
import threading
import time
from ctypes import c_bool, c_longlong
from typing import NamedTuple

from ticdiff.runs.solve.beam import TRIES_PER_NODE, Beam, Manner
from ticdiff.runs.solve.brute_force import BruteForce
from ticdiff.runs.solve.problem import demo_horizon
from ticdiff.runs.solve.route_planning import Planner
from ticdiff.runs.solve.stretch import Problem, Solution, Stretch

_LAST_TICS = (12, 24, 48, None, 18, 36, 72, None)
"""Passes take turns at changing only the last few tics before the goal, or all."""
_FIRST_WIDTH = 4
_WIDEST = 400
_SHARE_OF_TIME_LEFT = 0.4


class Task(NamedTuple):
    """A pass of the beam search, or with `shares` a part of the brute force."""

    number: int
    best: Solution | None
    seconds: float
    """That are left of the whole search."""
    shares: int = 0


class Result(NamedTuple):
    best: Solution | None
    is_exhausted: bool = False


class _Worker:
    def __init__(self, problem: Problem, seed: int, stop: c_bool, tried: c_longlong) -> None:
        self._stretch = Stretch(problem)
        self._stretch.play_demo(demo_horizon(problem))
        self._planner = Planner(self._stretch, self._is_over)
        self._seed, self._stop, self._tried = seed, stop, tried
        self._stretch.tried, self._seconds = 0, 0.0

    def _is_over(self) -> bool:
        self._tried.value = self._stretch.tried
        return self._stop.value

    def perform(self, task: Task) -> Result:
        if task.shares:
            search = BruteForce(self._stretch, task.number, task.shares, task.best)
            is_exhausted = search.run(self._is_over)
            self._is_over()
            return Result(search.best, is_exhausted)
        dice = random.Random(f"{self._seed} {task.number}")
        route = self._planner.route(task.number + task.number // len(_LAST_TICS))
        beam = Beam(
            self._stretch, route, self._planner.box, self._manner(task, dice), dice, task.best
        )
        started = time.perf_counter()
        beam.run(self._is_over)
        self._is_over()
        self._seconds += time.perf_counter() - started
        return Result(beam.best)

    def _manner(self, task: Task, dice: random.Random) -> Manner:
        """Passes grow wider, as far as the time that is left allows."""
        problem = self._stretch.problem
        end = min(problem.last, task.best.score.tic) if task.best else problem.last
        tics = _LAST_TICS[task.number % len(_LAST_TICS)] if task.best or problem.passage else None
        begin = max(problem.first, end + 1 - tics) if tics else problem.first
        width = _FIRST_WIDTH * 2 ** min(task.number / len(_LAST_TICS), 10)
        if self._seconds:
            affordable = self._stretch.tried / self._seconds * task.seconds * _SHARE_OF_TIME_LEFT
            width = min(width, affordable / (end + 1 - begin) / TRIES_PER_NODE)
        return Manner.draw(dice, round(min(max(width, 2), _WIDEST)), begin)


_worker: _Worker


def start(problem: Problem, seed: int, stop: c_bool, tried: c_longlong) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    _worker = _Worker(problem, seed, stop, tried)


def perform(task: Task) -> Result:
    return _worker.perform(task)


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
