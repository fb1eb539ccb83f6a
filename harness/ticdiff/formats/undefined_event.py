"""Events: the points from which vanilla's behaviour does not follow from the files."""

from typing import NamedTuple

EVERYTHING = "everything"
"""What a wild overrun or an abort touches."""


class Event(NamedTuple):
    """A point at which vanilla reads uninitialised memory, overruns an array or aborts."""

    tic: int
    name: str
    detail: str
    touched: tuple[str, ...] = (EVERYTHING,)
    """Where a difference can begin: objects such as `sector 3`, `thing 12` and `player 0`."""
    aborts: bool = False
    """Whether vanilla stops on this tic, by an error, a crash or an endless loop."""
