"""The base of everything that acts once a tic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.state.archive import Archive, Linked

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class Thinker(Linked):
    """A thing, a moving floor or ceiling, or a light (thinker_t)."""

    def __init__(self) -> None:
        super().__init__()
        self.removed = False
        self.place: i64 = 0
        """In the list of thinkers, while it is there."""
        self.address: i64 = 0
        """Where Chocolate Doom's heap would hold it, counted from the level's first thinker."""

    def think(self, world: World) -> None:
        raise NotImplementedError

    def archive(self, archive: Archive, world: World) -> None:
        self.removed = archive.flag(self.removed)
        self.address = archive.number(self.address)
