"""Floors of ice and of mud."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, quotient, rough_distance
from ticdiff.engine.rules.boom.contacts import bodies_in
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.boom_fields import HAS_FRICTION, NORMAL_FRICTION
from ticdiff.engine.state.level import Line, Sector, SectorThinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World


SETS_FRICTION: Final = 223

_LEAST_THRUST: Final = 32


def friction_of(line: Line, is_bounded: bool) -> tuple[Fixed, i64]:
    """The friction and the thrust that a line's length stands for. At 100 it is about normal."""
    friction = quotient(0x1EB8 * (rough_distance(line.dx, line.dy) >> 16), 0x80) + 0xD000
    if friction > NORMAL_FRICTION:
        thrust = quotient((0x10092 - friction) * 0x70, 0x158)
    else:
        thrust = quotient((friction - 0xDB34) * 0xA, 0x80)
    if is_bounded:
        return clamp(friction, 0, UNIT), max(thrust, _LEAST_THRUST)
    return friction, thrust


@final
class FrictionThinker(SectorThinker):
    """Boom hands a floor's friction to the players on it. MBF has no such thinker (friction_t)."""

    def __init__(self, sector: Sector, friction: Fixed = 0, thrust: i64 = 0) -> None:
        super().__init__(sector)
        self.friction = friction
        self.thrust = thrust

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.friction, self.thrust = archive.number(self.friction), archive.number(self.thrust)

    def think(self, world: World) -> None:
        """T_Friction. Of two floors, the stickier counts."""
        if not (world.boom.comp.variable_friction and self.sector.boom.traits & HAS_FRICTION):
            return
        for thing in bodies_in(self.sector):
            fields = thing.boom
            is_stickier = fields.friction == NORMAL_FRICTION or self.friction < fields.friction
            if thing.z <= self.sector.floor and is_stickier:
                world.log.step("T_Friction", thing)
                fields.friction, fields.thrust = self.friction, self.thrust
