"""What runs inside a process of the local pool."""

import atexit
import functools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from ctypes import Array, c_char

from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tasks import Task, TaskResult, perform
from ticdiff.campaign.worker import Worker
from ticdiff.case import Case

SECONDS_TO_CLOSE = 10.0
_TICS_PER_PATIENCE = 700

_worker: Worker
_busy, _stopping = threading.Lock(), threading.Event()


def start(plan: Plan, playing: Array[c_char]) -> None:
    global _worker
    _worker = Worker(plan, functools.partial(_watch, plan, playing))
    atexit.register(_worker.close)
    if sys.platform != "win32":
        # Out of the terminal's reach, Ctrl-C cannot look like a crash of the target.
        os.setsid()
        signal.signal(signal.SIGTERM, _end_task)
    threading.Thread(target=_follow_parent, daemon=True).start()


def run_task(task: Task) -> TaskResult:
    with _busy:
        if _stopping.is_set():
            raise KeyboardInterrupt
        try:
            result = perform(task, _worker)
        finally:
            _limit_cpu_time(0)
        _worker.watch(None)
        return result


def _watch(plan: Plan, playing: Array[c_char], case: Case | None) -> None:
    packed = pickle.dumps(case and PackedCase.of(case))
    playing.raw = packed if len(packed) <= len(playing) else pickle.dumps(None)
    _limit_cpu_time(plan.patience * (1 + case.demo.tics / _TICS_PER_PATIENCE) if case else 0)


def _limit_cpu_time(seconds: float) -> None:
    if sys.platform != "win32":
        # Compiled code runs no Python handler, so the signal is left to kill the process.
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _end_task(*_: object) -> None:
    if not _stopping.is_set():
        _stopping.set()
        if _busy.locked():
            # Hypothesis's shrinker would take SystemExit for a failing example, and go on.
            raise KeyboardInterrupt


def _follow_parent() -> None:
    """An executor's process would wait for tasks for ever once the campaign is killed."""
    parent, main = multiprocessing.parent_process(), threading.main_thread().ident
    assert parent is not None
    parent.join()
    if main and _busy.locked() and sys.platform != "win32":
        signal.pthread_kill(main, signal.SIGTERM)
    try:
        if _busy.acquire(timeout=SECONDS_TO_CLOSE):
            _worker.close()
    finally:
        os._exit(1)
