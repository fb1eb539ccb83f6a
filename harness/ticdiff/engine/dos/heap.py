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
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.specials import ceilings, doors, floors, lifts, lights
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_BLOCK_HEADER: Final = 40
_WORD: Final = 8
# The bytes of each structure in 64-bit Chocolate Doom.
_THING_SIZE: Final = 224
_SIZES: Final[dict[type, int]] = {
    lights.FireFlicker: 48, lights.Glow: 48, lights.Blink: 56, lights.Strobe: 56,
    doors.Door: 64, floors.Floor: 64, lifts.Lift: 72, ceilings.Ceiling: 72,
}  # fmt: skip
_MAX_THINKERS: Final = 950_000
"""So many things leave some 16 MB of the heap that Chocolate Doom is given, for all the rest."""


def _end_of(thinker: Thinker) -> i64:
    size = _THING_SIZE if isinstance(thinker, Thing) else _SIZES[type(thinker)]
    return thinker.address + _BLOCK_HEADER + size


def _words_between(start: i64, end: i64) -> i64:
    """A bit for each of a thing's words from one offset up to another."""
    one: i64 = 1
    return (one << min(end, _THING_SIZE) // _WORD) - (one << max(start, 0) // _WORD)


def _attracts_pointers(thing: Thing) -> bool:
    """Without a patch, nothing points to things of the other types."""
    can_be_a_target = thing.info.flags & (flags.SHOOTABLE | flags.CHARGING) != 0
    return can_be_a_target or thing.kind == kinds.VILE_FIRE


@final
class Heap:
    """The places that a stale pointer may lead to."""

    def __init__(self, world: World) -> None:
        self.kept: list[Thing] = []
        """By address. Each has been freed once, and may be in use again."""
        self.bottom: i64 = 0
        """No new thinker goes below this, because a lump that is never freed lies there."""
        self._world = world

    def archive(self, archive: Archive) -> None:
        self.kept = archive.links(self.kept)
        self.bottom = archive.number(self.bottom)

    def _first_from(self, address: i64) -> i64:
        """The place in `kept` of the first thing at or above an address."""
        # The standard library's search would call back into Python for each key.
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

    def unlink_again(self, thing: Thinker) -> None:
        """It writes to its old neighbours, over which other things may lie by now.

        The engine keeps no sector's list, so any freed thing may have been a neighbour.
        """
        world, size = self._world, _BLOCK_HEADER + _THING_SIZE
        if thing in world.thinkers.all:
            return
        freed = [it.address for it in self.kept if it.garbage]
        over = [it for it in world.things() if any(abs(it.address - at) < size for at in freed)]
        if over:
            world.numbering.undefined("overwritten-thing", "a freed thing is removed again", over)

    def top(self) -> i64:
        """Where the next thinker will be put."""
        thinkers = self._world.thinkers.all
        return max(_end_of(thinkers[-1]), self.bottom) if thinkers else self.bottom

    def allocate(self, thinker: Thinker) -> Thinker:
        """Put a new thinker on top, over any freed things there, and give its object."""
        if self._world.thinkers.count() == _MAX_THINKERS:
            raise WildMemoryError("out-of-memory", f"{_MAX_THINKERS:,} things fill the heap")
        start = thinker.address = self.top()
        end = _end_of(thinker)
        result = thinker
        first = self._first_from(start - _BLOCK_HEADER - _THING_SIZE + 1)
        for place in range(first, len(self.kept)):
            old = self.kept[place]
            if old.address >= end:
                break
            if old.address == start and isinstance(thinker, Thing):
                # The search is slow, so a patch's other targets are sought only for a step log.
                if _attracts_pointers(old) or self._world.log.steps is not None:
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
