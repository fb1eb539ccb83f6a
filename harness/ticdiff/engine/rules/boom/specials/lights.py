"""The changes of light that Boom adds or repairs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed, wrap, wrap_short
from ticdiff.engine.specials.lights import Strobe, set_level
from ticdiff.engine.state.level import Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _brightest_around(sector: Sector) -> i64:
    return max([0] + [other.light for other in sector.neighbours()])


def light_up(world: World, tag: i64) -> bool:
    """EV_LightTurnOn with no level. Each sector looks at its own neighbours."""
    if world.boom.comp.comp_model:
        return set_level(world, tag, 0)
    world.log.step("EV_LightTurnOn")
    for sector in world.level.tagged(tag):
        sector.light = _brightest_around(sector)
    return True


def light_partly(world: World, tag: i64, share: Fixed) -> None:
    """EV_LightTurnOnPartway."""
    for sector in world.level.tagged(tag):
        dimmest = min([sector.light] + [other.light for other in sector.neighbours()])
        mixed = share * _brightest_around(sector) + (UNIT - share) * dimmest
        sector.light = wrap_short(wrap(mixed) >> 16)


def strobe_all(world: World, tag: i64) -> bool:
    """EV_StartLightStrobing. No mover, and no other light, keeps one from starting."""
    for sector in world.level.tagged(tag):
        Strobe(sector).start(world)
    return True
