"""The damage that explosions do around them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.fixed import magnitude, wrap
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class Blasts:
    """The blast in progress. One that it sets off at once takes its place for the cells left."""

    def __init__(self, world: World) -> None:
        self._centre: Thing | None = None
        self._source: Thing | None = None
        self._damage: i64 = 0
        self._world = world

    def explode(self, centre: Thing, source: Thing | None, damage: i64) -> None:
        """Hurt all in sight, less with distance. Height is ignored (P_RadiusAttack)."""
        self._world.log.step("P_RadiusAttack")
        grid = self._world.blockmap
        self._centre = centre
        self._source = source
        self._damage = damage
        # Vanilla means to add a thing's radius, but shifts it out of the word.
        reach = damage << 16
        first_column = grid.column(centre.x - reach)
        last_column = grid.column(centre.x + reach)
        for row in range(grid.row(centre.y - reach), grid.row(centre.y + reach) + 1):
            for column in range(first_column, last_column + 1):
                thing = grid.first_thing(column, row)
                while thing is not None:
                    self._reach(thing, self._centre or centre)
                    thing = thing.next_in_cell

    def _reach(self, thing: Thing, centre: Thing) -> None:
        """PIT_RadiusAttack."""
        immune = thing.kind == kinds.CYBERDEMON or thing.kind == kinds.MASTERMIND
        if immune or not thing.flags & flags.SHOOTABLE:
            return
        self._world.log.step("PIT_RadiusAttack", thing)
        apart = max(magnitude(thing.x - centre.x), magnitude(thing.y - centre.y))
        damage = self._damage - max(wrap(apart - thing.radius) >> 16, 0)
        if damage > 0 and self._world.sight.sees(thing, centre):
            hurt(self._world, thing, centre, self._source, damage)
            self._world.listener.blasted(thing, centre, self._source)
