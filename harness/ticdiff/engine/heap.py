"""Where Chocolate Doom keeps thinkers, because what stale pointers find depends on it.

Vanilla never clears a pointer to a removed thing. The thing stays readable until its memory is
handed out again. With memory to spare the heap acts as a stack (Z_Malloc): a thinker goes right
after the last one still in the list. So a stale pointer can come to mean a brand-new thing.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine import flags, kinds
from ticdiff.engine.thing import Thing, Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_BLOCK_HEADER: Final = 40


def end_of(thinker: Thinker) -> i64:
    return thinker.address + _BLOCK_HEADER + thinker.size()


@final
class Heap:
    """The freed things that something may still point to."""

    def __init__(self, world: World) -> None:
        self.freed: list[Thing] = []
        """By address."""
        self.adopted: list[Thing] = []
        """Live things that have inherited stale pointers."""
        self._world = world

    def free(self, thinker: Thinker) -> None:
        if not isinstance(thinker, Thing):
            return
        if thinker in self.adopted:
            self.adopted.remove(thinker)
        elif not thinker.info.flags & flags.SHOOTABLE and thinker.kind != kinds.VILE_FIRE:
            return
        place: i64 = len(self.freed)
        while place and self.freed[place - 1].address > thinker.address:
            place -= 1
        self.freed.insert(place, thinker)

    def allocate(self, thinker: Thinker) -> None:
        """Let a new thinker, whose address is set, displace the freed things under it."""
        place: i64 = len(self.freed)
        while place and end_of(self.freed[place - 1]) > thinker.address:
            place -= 1
            old = self.freed[place]
            if old.address >= end_of(thinker):
                continue
            self.freed.pop(place)
            if isinstance(thinker, Thing) and old.address == thinker.address:
                self._repoint(old, thinker)
            else:
                old.overwritten = True

    def _repoint(self, old: Thing, new: Thing) -> None:
        inherited = False
        for thing in self._world.things():
            if thing.target is old:
                thing.target = new
                inherited = True
            if thing.tracer is old:
                thing.tracer = new
                inherited = True
        for player in self._world.players:
            if player.attacker is old:
                player.attacker = new
                inherited = True
        if inherited:
            self.adopted.append(new)
            self._world.log.reach("rare:reused-thing")
