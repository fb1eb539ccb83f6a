"""Crews: the workers of a campaign, on this machine or on a Dask cluster."""

from collections.abc import Sequence
from typing import Protocol

from ticdiff.campaign.tasks import Task, TaskResult, WorkerDeath


class Pool(Protocol):
    """Numbered workers that do one task at a time. A dead worker's number is not used again."""

    def workers(self) -> Sequence[int]:
        """The workers that are alive, busy or not."""

    def give(self, worker: int, task: Task) -> None:
        """Start a task on an idle worker."""

    def collect(self, timeout: float) -> list[tuple[int, TaskResult | WorkerDeath]]:
        """Wait for some tasks to end. An error of set-up or input in one is raised here."""

    def close(self) -> None:
        """Abandon running tasks, and release every target."""
