"""Workers as processes of this machine. None outlives the campaign, however that ends."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from ctypes import Array, c_char
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, cast

from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath
from ticdiff.campaign.worker import Worker
from ticdiff.case import Case
from ticdiff.errors import SetupError, TicdiffError, describe_os_error

_HAND_BYTES = 1 << 20
_SECONDS_TO_CLOSE = 10.0
_TICS_PER_PATIENCE = 700


def all_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Process(NamedTuple):
    process: BaseProcess
    pipe: Connection
    hand: Array[c_char]
    """Shared memory with the case being played: it can still be read when the worker is dead."""


class LocalPool:
    """A fixed number of processes. A dead one is replaced."""

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._plan, self._jobs = plan, jobs
        self._workers: dict[int, _Process] = {}
        self._hired = 0

    def workers(self) -> Sequence[int]:
        while len(self._workers) < self._jobs:
            self._workers[self._hired] = self._start()
            self._hired += 1
        return list(self._workers)

    def _start(self) -> _Process:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        hand = cast("Array[c_char]", context.RawArray(c_char, _HAND_BYTES))
        process = context.Process(target=_serve, args=(self._plan, theirs, hand), daemon=True)
        with theirs, _deaf_to_ctrl_c():
            process.start()
        return _Process(process, ours, hand)

    def give(self, worker: int, task: Task) -> None:
        with contextlib.suppress(OSError):  # The worker is dead, as `collect` will say.
            self._workers[worker].pipe.send(task)

    def collect(self, timeout: float) -> list[tuple[int, TaskResult | WorkerDeath]]:
        ready = wait([worker.pipe for worker in self._workers.values()], timeout)
        numbers = [number for number, worker in self._workers.items() if worker.pipe in ready]
        # One at a time, so that an error in one worker cannot cost another its finding.
        return [(number, self._receive(number)) for number in numbers[:1]]

    def _receive(self, number: int) -> TaskResult | WorkerDeath:
        worker = self._workers.pop(number)
        try:
            result: TaskResult | TicdiffError = worker.pipe.recv()
        except (EOFError, OSError):
            return _post_mortem(worker)
        self._workers[number] = worker
        if isinstance(result, TicdiffError):
            raise result
        return result

    def close(self) -> None:
        workers = list(self._workers.values())
        self._workers.clear()
        for worker in workers:
            worker.pipe.close()
            if sys.platform != "win32":  # There it would leave the worker no time to clean up.
                worker.process.terminate()
        deadline = time.monotonic() + _SECONDS_TO_CLOSE
        for worker in workers:
            worker.process.join(max(0.0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()


def _post_mortem(worker: _Process) -> WorkerDeath:
    worker.pipe.close()
    worker.process.join(_SECONDS_TO_CLOSE)
    worker.process.kill()
    worker.process.join()
    code = worker.process.exitcode or 0
    try:
        playing: PackedCase | None = pickle.loads(worker.hand.raw)
    except (pickle.UnpicklingError, EOFError, ValueError):
        playing = None
    if sys.platform != "win32" and code == -signal.SIGPROF:
        return WorkerDeath("it was stopped in what seemed an endless loop", True, playing)
    how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit status {code}"
    return WorkerDeath(f"it ended with {how}", False, playing)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started now ignores Ctrl-C from its first instruction."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(plan: Plan, pipe: Connection, hand: Array[c_char]) -> None:
    """A worker's life: tasks until the pipe closes or it is told to stop."""
    with contextlib.suppress(KeyboardInterrupt):
        _work(plan, pipe, hand)


def _work(plan: Plan, pipe: Connection, hand: Array[c_char]) -> None:
    if sys.platform != "win32":
        # Out of the terminal's reach, Ctrl-C cannot look like a crash of the target.
        os.setsid()
        signal.signal(signal.SIGTERM, _leave)
        threading.Thread(target=_follow_parent, daemon=True).start()

    def watch(case: Case | None) -> None:
        packed = pickle.dumps(case and PackedCase.of(case))
        hand.raw = packed if len(packed) <= _HAND_BYTES else pickle.dumps(None)
        if sys.platform != "win32":
            # Compiled code runs no Python handler, so the signal is left to kill the process.
            allowed = plan.patience * (1 + case.demo.tics / _TICS_PER_PATIENCE) if case else 0
            signal.setitimer(signal.ITIMER_PROF, allowed)

    with contextlib.closing(Worker(plan, watch)) as worker:
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                result = _perform(pipe.recv(), worker)
                watch(None)
                pipe.send(result)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _perform(task: Task, worker: Worker) -> TaskResult | TicdiffError:
    try:
        return task.run(worker)
    except TicdiffError as error:
        return error
    except OSError as error:
        return SetupError(describe_os_error(error))


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # Hypothesis's shrinker would take SystemExit for a failing example, and go on.
    raise KeyboardInterrupt


def _follow_parent() -> None:
    """Stop the worker in the middle of its task if the campaign is killed."""
    parent, main = multiprocessing.parent_process(), threading.main_thread().ident
    if parent and main and sys.platform != "win32":
        parent.join()
        signal.pthread_kill(main, signal.SIGTERM)
        time.sleep(_SECONDS_TO_CLOSE)
        os._exit(1)
