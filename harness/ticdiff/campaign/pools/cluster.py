"""Workers on a Dask cluster: one for each of its worker processes, as they come and go."""

import contextlib
import itertools
import logging
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath, perform
from ticdiff.campaign.worker import Worker
from ticdiff.errors import SetupError

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LISTINGS = 1.0
_IDLE_SECONDS = 20.0


class _WorkerPlugin(WorkerPlugin):
    """Keeps one of our workers in each of Dask's, on those that join later too."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def setup(self, worker: Any) -> None:
        self._worker = Worker(self._plan)
        self._lock = threading.Lock()
        self._idle = threading.Timer(_IDLE_SECONDS, self._close_targets)

    def teardown(self, worker: Any) -> None:
        self._idle.cancel()
        # This is the worker's event loop, which must not wait for a running task.
        threading.Thread(target=self._close_targets).start()

    def perform(self, task: Task) -> TaskResult:
        with self._lock:
            self._idle.cancel()
            try:
                return perform(task, self._worker)
            finally:
                # A killed campaign takes nothing off the cluster, so idle ports close themselves.
                self._idle = threading.Timer(_IDLE_SECONDS, self._close_targets)
                self._idle.daemon = True
                self._idle.start()

    def _close_targets(self) -> None:
        with self._lock:
            self._worker.close()


def _perform(name: str, task: Task) -> TaskResult:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _WorkerPlugin)
    return plugin.perform(task)


class ClusterPool:
    """Each task is pinned to its worker, which holds the ports and the cases kept so far."""

    def __init__(self, plan: Plan, address: str, most: int | None = None) -> None:
        self._address, self._most = address, most
        self._name = f"ticdiff-{uuid.uuid4().hex}"
        self._addresses: dict[int, str] = {}
        self._numbers = itertools.count()
        self._next_listing = 0.0
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        connect: Any = Client  # Dask has no annotations.
        try:
            self._client = connect(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise SetupError(f"{address}: no Dask scheduler answers there ({error})") from None
        try:
            self._client.register_plugin(_WorkerPlugin(plan), name=self._name)
        except Exception as error:  # Whatever unpickling raised on the scheduler or on a worker.
            self.close()
            advice = "install the same ticdiff on the scheduler and on every worker"
            raise SetupError(
                f"{address}: the cluster refused the plan ({error}): {advice}"
            ) from None

    def workers(self) -> Sequence[int]:
        if time.monotonic() >= self._next_listing:
            self._next_listing = time.monotonic() + _SECONDS_BETWEEN_LISTINGS
            try:
                present = set(self._client.nthreads())
            except Exception:  # Dask has no one error for a scheduler that has gone.
                raise SetupError(f"{self._address}: the Dask scheduler has gone") from None
            self._addresses = {n: it for n, it in self._addresses.items() if it in present}
            room = len(present) if self._most is None else self._most - len(self._addresses)
            for address in sorted(present - set(self._addresses.values()))[:room]:
                self._addresses[next(self._numbers)] = address
        return list(self._addresses)

    def submit(self, worker: int, task: Task) -> Future[TaskResult]:
        executor: Executor = self._client.get_executor(
            workers=[self._addresses[worker]], pure=False
        )
        return executor.submit(_perform, self._name, task)

    def remove(self, worker: int, error: BaseException | None) -> WorkerDeath:
        self._addresses.pop(worker, None)
        return WorkerDeath(f"it failed with {error!r}" if error else "it left the cluster")

    def close(self) -> None:
        with contextlib.suppress(Exception):  # The scheduler may be gone, and its plugins with it.
            self._client.unregister_worker_plugin(self._name)
        self._client.close(timeout=_SECONDS_TO_CONNECT)
