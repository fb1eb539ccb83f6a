"""What a level keeps about its moving parts as a whole."""

from typing import NamedTuple, final

from ticdiff.engine.specials.ceilings import Ceiling
from ticdiff.engine.specials.lifts import Lift
from ticdiff.engine.state.archive import Archive


class Button(NamedTuple):
    """A switch that is pressed, and the texture that it will get back (button_t)."""

    line: int
    side: int
    place: int
    texture: str
    release_time: int


@final
class ActiveSpecials:
    """Vanilla's fixed lists of lifts, ceilings and buttons, and the state of the current move."""

    def __init__(self) -> None:
        self.lifts: list[Lift] = []
        self.ceilings: list[Ceiling] = []
        self.buttons: list[Button] = []
        self.textures: dict[tuple[int, int], str] = {}
        """The textures that switches have changed, by side and by place on it."""
        self.crushing = False
        """crushchange."""
        self.obstructed = False
        """nofit."""

    def archive(self, archive: Archive) -> None:
        self.lifts, self.ceilings = archive.links(self.lifts), archive.links(self.ceilings)
        self.buttons = list(archive.value(tuple(self.buttons)))
        self.textures = dict(archive.value(tuple(sorted(self.textures.items()))))
        self.crushing = archive.flag(self.crushing)
        self.obstructed = archive.flag(self.obstructed)
