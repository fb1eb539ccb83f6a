"""Explosions, with a reach of their own and with immunity by flag and by group."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.combat.blast import Blasts
from ticdiff.engine.combat.damage import hurt
from ticdiff.engine.core import flags, flags2, kinds
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import magnitude, quotient, wrap
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_IMMUNE: Final = flags2.NO_BLAST_DAMAGE | flags2.BOSS


@final
class BoomBlasts(Blasts):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._distance: i64 = 0

    def explode(self, centre: Thing, source: Thing | None, damage: i64) -> None:
        self.explode_within(centre, source, damage, damage)

    def explode_within(
        self, centre: Thing, source: Thing | None, damage: i64, distance: i64
    ) -> None:
        """P_RadiusAttack."""
        self._world.log.step("P_RadiusAttack")
        grid = self._world.blockmap
        self._centre, self._source = centre, source
        self._damage, self._distance = damage, distance
        reach = distance << 16
        columns = grid.column(centre.x - reach), grid.column(centre.x + reach)
        last_row = grid.row(centre.y + reach)
        for row in range(grid.row(centre.y - reach), last_row + 1):
            for column in range(columns[0], columns[1] + 1):
                thing = grid.first_thing(column, row)
                while thing is not None:
                    if thing.flags & (flags.SHOOTABLE | flags.BOUNCES):
                        self._shake(thing, self._centre or centre)
                    thing = thing.next_in_cell

    def _is_immune(self, thing: Thing, centre: Thing) -> bool:
        group = thing.info.splash_group
        if group and group == centre.info.splash_group:
            return True
        if not centre.flags & flags.BOUNCES:
            is_forced = centre.boom.flags2 & flags2.FORCES_BLAST_DAMAGE != 0
            return thing.boom.flags2 & _IMMUNE != 0 and not is_forced
        # A grenade hurts bosses too, unless a cyberdemon is hit by its own kind's.
        if thing.kind != kinds.CYBERDEMON:
            return False
        if self._source is None:
            raise VanillaAbortError("null-pointer", "nobody has thrown what hits a cyberdemon")
        return self._source.kind == kinds.CYBERDEMON

    def _shake(self, thing: Thing, centre: Thing) -> None:
        """PIT_RadiusAttack."""
        if self._is_immune(thing, centre):
            return
        world = self._world
        world.log.step("PIT_RadiusAttack", thing)
        apart = max(magnitude(thing.x - centre.x), magnitude(thing.y - centre.y))
        left = self._distance - (max(wrap(apart - thing.radius), 0) >> 16)
        if left > 0 and world.sight.sees(thing, centre):
            is_plain = self._damage == self._distance
            damage = left if is_plain else quotient(wrap(self._damage * left), self._distance) + 1
            hurt(world, thing, centre, self._source, damage)
            world.listener.blasted(thing, centre, self._source)
