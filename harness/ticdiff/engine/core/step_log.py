"""What each thing and sector has done, and had done to it, in the names of vanilla's functions."""

from collections import defaultdict
from typing import final

from mypy_extensions import i64


@final
class StepRecord:
    """One object's part. Its size does not grow with the length of the game."""

    def __init__(self) -> None:
        self.last_tic: dict[str, int] = {}
        """By step."""
        self.reached_by: dict[object, int] = {}
        """The last tic on which each other object took a step on this one."""


@final
class StepLog:
    """The record of every object: a thing, a sector, or None for the game itself."""

    def __init__(self) -> None:
        self.actor: object = None
        """Whose turn it is. A player acts as their body, and a mover or a light as its sector."""
        self.records: dict[object, StepRecord] = defaultdict(StepRecord)

    def add(self, step: str, subject: object, tic: i64) -> None:
        self.records[self.actor].last_tic[step] = tic
        if subject is not None and subject is not self.actor:
            record = self.records[subject]
            record.last_tic[step] = tic
            record.reached_by[self.actor] = tic
