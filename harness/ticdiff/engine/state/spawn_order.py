"""The numbers that things have in traces, and the events that name things by them."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class Numbering:
    """A thing gets its number at the end of its first tic, if it lasts that long."""

    def __init__(self, world: World) -> None:
        self.has_new_things = False
        self._waiting: list[tuple[str, str, list[str]]] = []
        """This tic's events that touch things which have no number yet."""
        self._world = world

    def undefined(self, name: str, detail: str, things: list[Thing], spawns: bool = False) -> None:
        """An event that touches some things and, with `spawns`, whatever is new on this tic."""
        touched = [f"thing {thing.number}" for thing in things if thing.number >= 0]
        for player in self._world.players:
            if any(thing.player is player or thing is player.thing for thing in things):
                touched.append(f"player {player.number}")
        if spawns or any(thing.number < 0 for thing in things):
            self._waiting.append((name, detail, touched))
        else:
            self._world.log.undefined(name, detail, tuple(dict.fromkeys(touched)))

    def forget_tic(self) -> None:
        """Drop what a tic that was cut short has left."""
        self.has_new_things = False
        self._waiting.clear()

    def finish_tic(self) -> None:
        world = self._world
        first = world.things_numbered
        if self.has_new_things:
            self.has_new_things = False
            self._number_new_things()
            if world.log.recorder is not None:
                world.log.recorder.numbered()
        if self._waiting:
            # One more, because vanilla may spawn a thing where the engine does not.
            new = [f"thing {number}" for number in range(first, world.things_numbered + 1)]
            for name, detail, touched in self._waiting:
                world.log.undefined(name, detail, tuple(dict.fromkeys(touched + new)))
            self._waiting.clear()

    def _number_new_things(self) -> None:
        world = self._world
        start: i64 = len(world.thinkers.all)
        while start:
            item = world.thinkers.all[start - 1]
            if isinstance(item, Thing) and item.number >= 0:
                break
            start -= 1
        for index in range(start, len(world.thinkers.all)):
            item = world.thinkers.all[index]
            if isinstance(item, Thing) and not item.removed:
                item.number = world.things_numbered
                world.things_numbered += 1
