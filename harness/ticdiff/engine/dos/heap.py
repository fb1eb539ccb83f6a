"""Where Chocolate Doom keeps thinkers, because what stale pointers find depends on it.

Vanilla never clears a pointer to a removed thing. The thing stays readable until its memory is
handed out again. With memory to spare the heap acts as a stack (Z_Malloc): a thinker goes right
after the last one still in the list. So a stale pointer can come to mean a brand-new thing.

Such a thing is the old one's very object here, so that every reference to it follows, whether it
is a monster's target, a player's body or a local variable.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.state.thing import THING_SIZE, Thing, Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_BLOCK_HEADER: Final = 40
_WORD: Final = 8


def end_of(thinker: Thinker) -> i64:
    return thinker.address + _BLOCK_HEADER + thinker.size()


def _words_between(start: i64, end: i64) -> i64:
    """A bit for each of a thing's words from one offset up to another."""
    one: i64 = 1
    return (one << min(end, THING_SIZE) // _WORD) - (one << max(start, 0) // _WORD)


def _attracts_pointers(thing: Thing) -> bool:
    """Without a patch, nothing points to things of the other types."""
    return thing.info.flags & flags.SHOOTABLE != 0 or thing.kind == kinds.VILE_FIRE


@final
class Heap:
    """The places that a stale pointer may lead to."""

    def __init__(self, world: World) -> None:
        self.kept: list[Thing] = []
        """By address. Each has been freed once, and may be in use again."""
        self.bottom: i64 = 0
        """No new thinker goes below this, because a lump that is never freed lies there."""
        self._world = world

    def _first_from(self, address: i64) -> i64:
        """The place in `kept` of the first thing at or above an address."""
        low: i64 = 0
        high: i64 = len(self.kept)
        while low < high:
            middle = (low + high) >> 1
            if self.kept[middle].address < address:
                low = middle + 1
            else:
                high = middle
        return low

    def _pointing_at(self, old: Thing) -> list[Thing]:
        """A player's pointers count as their body's."""
        world = self._world
        bodies = [it.thing for it in world.players if it.attacker is old or it.thing is old]
        things = [thing for thing in world.things() if thing.target is old or thing.tracer is old]
        return [body for body in bodies if body is not None] + things

    def free(self, thinker: Thinker) -> None:
        if not isinstance(thinker, Thing):
            return
        if _attracts_pointers(thinker) or self._world.definitions.patched:
            place = self._first_from(thinker.address)
            if place == len(self.kept) or self.kept[place] is not thinker:
                self.kept.insert(place, thinker)

    def allocate(self, thinker: Thinker) -> Thinker:
        """Put a new thinker, whose address is set, over the freed things there. Give its object."""
        start = thinker.address
        end = end_of(thinker)
        result = thinker
        for place in range(
            self._first_from(start - _BLOCK_HEADER - THING_SIZE + 1), len(self.kept)
        ):
            old = self.kept[place]
            if old.address >= end:
                break
            if old.address == start and isinstance(thinker, Thing):
                if _attracts_pointers(old):
                    for holder in self._pointing_at(old):
                        self._world.log.reach("rare:reused-thing", holder)
                old.become(thinker)
                result = old
            else:
                # The header of the free space that follows is written too.
                old.garbage |= _words_between(
                    start - _BLOCK_HEADER - old.address, end - old.address
                )
        return result
