"""Workers as processes of this machine. None outlives the campaign, however that ends."""

import contextlib
import itertools
import multiprocessing
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from ctypes import Array, c_char
from multiprocessing.connection import wait
from typing import cast

from ticdiff.campaign.plan import Plan
from ticdiff.campaign.pools import child_process
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath

_CASE_BYTES = 1 << 20


class _WorkerProcess:
    """An executor of one process, since a death breaks the whole executor."""

    def __init__(self, plan: Plan) -> None:
        context = multiprocessing.get_context("spawn")
        self.playing = cast("Array[c_char]", context.RawArray(c_char, _CASE_BYTES))
        """Shared memory with the case being played, which can be read when the worker is dead."""
        self.executor = ProcessPoolExecutor(1, context, child_process.start, (plan, self.playing))
        others = set(multiprocessing.active_children())
        with _ignoring_ctrl_c():
            self.executor.submit(int)  # The first task starts the process.
        (self.process,) = set(multiprocessing.active_children()) - others
        # While this process can write to the pipe, half a result never ends in a broken executor.
        self.executor._result_queue._writer.close()  # type: ignore[attr-defined]

    def stop(self) -> None:
        self.executor.shutdown(wait=False, cancel_futures=True)
        if sys.platform != "win32":  # There it would leave the worker no time to clean up.
            self.process.terminate()

    def join(self, deadline: float) -> None:
        if not wait([self.process.sentinel], max(0.0, deadline - time.monotonic())):
            self.process.kill()
        self.process.join()


class LocalPool:
    """A fixed number of processes. A dead one is replaced."""

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._plan, self._jobs = plan, jobs
        self._workers: dict[int, _WorkerProcess] = {}
        self._numbers = itertools.count()

    def workers(self) -> Sequence[int]:
        while len(self._workers) < self._jobs:
            self._workers[next(self._numbers)] = _WorkerProcess(self._plan)
        return list(self._workers)

    def submit(self, worker: int, task: Task) -> Future[TaskResult]:
        try:
            return self._workers[worker].executor.submit(child_process.run_task, task)
        except BrokenExecutor as error:
            failed: Future[TaskResult] = Future()
            failed.set_exception(error)
            return failed

    def remove(self, worker: int, error: BaseException | None) -> WorkerDeath:
        dead = self._workers.pop(worker)
        dead.executor.shutdown()
        playing, code = None, dead.process.exitcode or 0
        with contextlib.suppress(pickle.UnpicklingError, EOFError, ValueError):
            playing = pickle.loads(dead.playing.raw)
        if sys.platform != "win32" and code == -signal.SIGPROF:
            return WorkerDeath("it was stopped in what seemed an endless loop", True, playing)
        if not isinstance(error, BrokenExecutor):
            if isinstance(error, Exception):
                traceback.print_exception(error)
            return WorkerDeath(f"it failed with {error!r}", False, playing)
        how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit status {code}"
        return WorkerDeath(f"it ended with {how}", False, playing)

    def close(self) -> None:
        workers, self._workers = self._workers.values(), {}
        for worker in workers:
            worker.stop()
        deadline = time.monotonic() + child_process.SECONDS_TO_CLOSE
        for worker in workers:
            worker.join(deadline)


@contextlib.contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process started now ignores Ctrl-C from its first instruction."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, handler)
        yield
