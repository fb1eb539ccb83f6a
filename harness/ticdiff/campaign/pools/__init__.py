"""Pools: the workers of a campaign, on this machine or on a Dask cluster."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Protocol

from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath


class Pool(Protocol):
    """Numbered workers. Each task goes to a chosen one, which keeps its targets and its seed."""

    def workers(self) -> Sequence[int]:
        """The workers that are alive, busy or not. A dead one's number is not used again."""

    def submit(self, worker: int, task: Task) -> Future[TaskResult]:
        """Start a task on an idle worker."""

    def remove(self, worker: int, error: BaseException | None) -> WorkerDeath:
        """Drop a worker whose task has raised an error that is not ours, or who has left."""

    def close(self) -> None:
        """Abandon running tasks, and release every target."""
