"""Named vanilla bugs that a game can be played without."""

from collections.abc import Collection
from typing import Final, final

REPAIRS: Final = {
    "split-negative": "Fast moves are split in every direction, not only north and east.",
    "wallrun": "A blocked half-move slides with half the momentum, not all of it.",
    "diagonal-thrust": "Forward and sideways input make one thrust, as strong as the larger.",
    "strafe-cap": "Sideways input is capped at 40.",
    "item-bump": "Items are picked up where a move ends, not where it was only tried.",
    "line-skip": "A move triggers every line that it crosses, touched at its end or not.",
    "sight-typo": "The side test for a horizontal line compares y with y.",
    "sight-bbox": "Sight ignores lines outside the box around the line of sight, as in MBF.",
}


@final
class Repairs:
    """One switch for each of REPAIRS, read at the place of the bug."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self.split_negative = "split-negative" in names
        self.wallrun = "wallrun" in names
        self.diagonal_thrust = "diagonal-thrust" in names
        self.strafe_cap = "strafe-cap" in names
        self.item_bump = "item-bump" in names
        self.line_skip = "line-skip" in names
        self.sight_typo = "sight-typo" in names
        self.sight_bbox = "sight-bbox" in names
