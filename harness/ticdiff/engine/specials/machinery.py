"""What a level keeps about its moving parts as a whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

if TYPE_CHECKING:
    from ticdiff.engine.specials.ceilings import Ceiling
    from ticdiff.engine.specials.lifts import Lift


@final
class Machinery:
    """Vanilla's fixed lists of lifts, ceilings and buttons, and the state of the current move."""

    def __init__(self) -> None:
        self.lifts: list[Lift] = []
        self.ceilings: list[Ceiling] = []
        self.buttons: list[tuple[int, int]] = []
        """The line of each pressed button, and the level time at which it is out again."""
        self.crushing = False
        """crushchange."""
        self.obstructed = False
        """nofit."""
