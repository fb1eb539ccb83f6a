"""Named vanilla bugs that a game can be played without."""

from collections.abc import Collection
from typing import Final, final

REPAIRS: Final = {
    "split-negative": "Fast moves are split in every direction, not only north and east.",
}


@final
class Repairs:
    """One switch for each of REPAIRS, read at the place of the bug."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self.split_negative = "split-negative" in names
