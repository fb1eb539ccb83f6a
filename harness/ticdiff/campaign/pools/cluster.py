"""Workers on a Dask cluster: one for each of its worker processes, as they come and go."""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Sequence
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath
from ticdiff.campaign.worker import Worker
from ticdiff.errors import SetupError, TicdiffError, describe_os_error

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_ROLL_CALLS = 1.0
_IDLE_SECONDS = 20.0


class _WorkerPlugin(WorkerPlugin):
    """Keeps a worker on each Dask worker, on those that join later too."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def setup(self, worker: Any) -> None:
        self._worker = Worker(self._plan)
        self._lock = threading.Lock()
        self._idle = threading.Timer(_IDLE_SECONDS, self._rest)

    def teardown(self, worker: Any) -> None:
        self._idle.cancel()
        # This is the worker's event loop, which must not wait for a running task.
        threading.Thread(target=self._rest).start()

    def perform(self, task: Task) -> TaskResult | TicdiffError:
        with self._lock:
            self._idle.cancel()
            try:
                return task.run(self._worker)
            except TicdiffError as error:
                return error
            except OSError as error:
                return SetupError(describe_os_error(error))
            finally:
                # A killed campaign takes nothing off the cluster, so idle ports close themselves.
                self._idle = threading.Timer(_IDLE_SECONDS, self._rest)
                self._idle.daemon = True
                self._idle.start()

    def _rest(self) -> None:
        with self._lock:
            self._worker.close()


def _perform(plugin: str, task: Task) -> TaskResult | TicdiffError:
    worker: Any = get_worker().plugins[plugin]
    result: TaskResult | TicdiffError = worker.perform(task)
    return result


class ClusterPool:
    """Each task is pinned to its worker, which holds the ports and the cases kept so far."""

    def __init__(self, plan: Plan, address: str, most: int | None = None) -> None:
        self._address, self._most = address, most
        self._name = f"ticdiff-{uuid.uuid4().hex}"
        self._addresses: dict[int, str] = {}
        self._running: dict[int, Any] = {}
        self._ended = threading.Event()
        self._hired = 0
        self._next_roll_call = 0.0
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
        if time.monotonic() >= self._next_roll_call:
            self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
            try:
                present = set(self._client.nthreads())
            except Exception:  # Dask has no one error for a scheduler that has gone.
                raise SetupError(f"{self._address}: the Dask scheduler has gone") from None
            self._addresses = {n: it for n, it in self._addresses.items() if it in present}
            room = len(present) if self._most is None else self._most - len(self._addresses)
            for address in sorted(present - set(self._addresses.values()))[:room]:
                self._addresses[self._hired] = address
                self._hired += 1
        return list(self._addresses)

    def give(self, worker: int, task: Task) -> None:
        where = [self._addresses[worker]]
        future = self._client.submit(_perform, self._name, task, workers=where, pure=False)
        future.add_done_callback(lambda _: self._ended.set())
        self._running[worker] = future

    def collect(self, timeout: float) -> list[tuple[int, TaskResult | WorkerDeath]]:
        if not any(future.done() for future in self._running.values()):
            self._ended.wait(timeout)
        self._ended.clear()
        for worker, future in self._running.items():
            if future.done() or worker not in self._addresses:
                del self._running[worker]
                result = self._result(future)
                if isinstance(result, WorkerDeath):
                    self._addresses.pop(worker, None)
                return [(worker, result)]
        return []

    @staticmethod
    def _result(future: Any) -> TaskResult | WorkerDeath:
        if not future.done():
            return WorkerDeath("it left the cluster")
        try:
            result: TaskResult | TicdiffError = future.result(timeout=_SECONDS_TO_CONNECT)
        except Exception as error:  # Dask re-raises anything from the worker, or its own errors.
            return WorkerDeath(f"it failed with {error!r}")
        if isinstance(result, TicdiffError):
            raise result
        return result

    def close(self) -> None:
        with contextlib.suppress(Exception):  # The scheduler may be gone, and its plugins with it.
            self._client.unregister_worker_plugin(self._name)
        self._client.close(timeout=_SECONDS_TO_CONNECT)
