"""Keeping a pool busy."""

import time
from collections.abc import Callable, Iterator

from ticdiff.campaign.pools import Pool
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath
from ticdiff.errors import SetupError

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
    running: dict[int, Task] = {}
    staffed = going = time.monotonic()
    while True:
        now = time.monotonic()
        if stopped():
            if not running or now > going + _SECONDS_AFTER_STOP:
                return
        else:
            going, workers = now, pool.workers()
            for worker in workers:
                if worker not in running and (task := next_task(worker)):
                    pool.give(worker, task)
                    running[worker] = task
            if workers:
                staffed = now
                if not running:
                    return
            elif now > staffed + _SECONDS_WITHOUT_WORKERS:
                raise SetupError("the cluster has no workers: start some with `dask worker`")
        for worker, result in pool.collect(_POLL_SECONDS):
            if worker in running:
                yield worker, running.pop(worker), result
        on_poll()
