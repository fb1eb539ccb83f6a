"""Handing tasks to the idle workers of a pool, and collecting the results."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ticdiff.campaign.pools import Pool
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath
from ticdiff.errors import SetupError, TicdiffError

_POLL_SECONDS = 0.1
_SECONDS_WITHOUT_WORKERS = 60.0
_SECONDS_AFTER_STOP = 2.0


def dispatch(
    pool: Pool,
    next_task: Callable[[int], Task | None],
    stopped: Callable[[], bool],
    on_poll: Callable[[], None],
) -> Iterator[tuple[int, Task, TaskResult | WorkerDeath]]:
    """Give tasks to idle workers and yield the results, until none has or gets a task.

    Once `stopped`, running tasks have a moment to hand in what they found, and are then abandoned.
    """
    running: dict[int, tuple[Task, Future[TaskResult]]] = {}
    workers: Sequence[int] = ()
    had_workers = going = time.monotonic()
    while True:
        now = time.monotonic()
        if stopped():
            if not running or now > going + _SECONDS_AFTER_STOP:
                return
        else:
            going, workers = now, pool.workers()
            for worker in workers:
                if worker not in running and (task := next_task(worker)):
                    running[worker] = task, pool.submit(worker, task)
            if workers:
                had_workers = now
                if not running:
                    return
            elif now > had_workers + _SECONDS_WITHOUT_WORKERS:
                raise SetupError("the cluster has no workers: start some with `dask worker`")
        if running:
            wait([future for _, future in running.values()], _POLL_SECONDS, FIRST_COMPLETED)
        else:
            time.sleep(_POLL_SECONDS)
        yield from _collect(pool, running, workers)
        on_poll()


def _collect(
    pool: Pool, running: dict[int, tuple[Task, Future[TaskResult]]], alive: Sequence[int]
) -> Iterator[tuple[int, Task, TaskResult | WorkerDeath]]:
    """An error of set-up or input is raised last, so that it costs no other worker its finding."""
    errors = []
    for worker, (task, future) in list(running.items()):
        if not (done := future.done()) and worker in alive:
            continue
        del running[worker]
        error = future.exception() if done and not future.cancelled() else None
        if isinstance(error, TicdiffError):
            errors.append(error)
        elif error or not done or future.cancelled():
            future.cancel()
            yield worker, task, pool.remove(worker, error)
        else:
            yield worker, task, future.result()
    if errors:
        raise errors[0]
