"""What Boom's rules add to a level."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.rules.boom.blast import BoomBlasts
from ticdiff.engine.rules.boom.chase import BoomChase
from ticdiff.engine.rules.boom.collision import BoomCollision
from ticdiff.engine.rules.boom.compatibility import MBF
from ticdiff.engine.rules.boom.contacts import Contacts
from ticdiff.engine.rules.boom.motion import BoomMotion
from ticdiff.engine.rules.boom.sides import Sides
from ticdiff.engine.rules.boom.specials.ceilings import BoomCeiling
from ticdiff.engine.rules.boom.specials.conveyors import SCROLLERS, start_conveyors
from ticdiff.engine.rules.boom.specials.floors import next_sector
from ticdiff.engine.rules.boom.specials.friction import SETS_FRICTION, FrictionThinker, friction_of
from ticdiff.engine.rules.boom.specials.lifts import BoomLift
from ticdiff.engine.rules.boom.specials.pushers import CURRENT, POINT_PUSHER, WIND, start_pushers
from ticdiff.engine.rules.boom.specials.sector_types import start_boom_sector
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.boom_fields import BoomSector
from ticdiff.engine.state.level import Line

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_DEEP_WATER: Final = 242
_PUSHERS: Final = (WIND, CURRENT, POINT_PUSHER)
STANDING_SPECIALS: Final = frozenset([*SCROLLERS, *_PUSHERS, SETS_FRICTION, _DEEP_WATER])
"""The line types that work from the start, and that nothing sets off."""


@final
class BoomLevel:
    """`world.boom`. It has the level's subsystems too, under their Boom types."""

    def __init__(self, world: World, chase: BoomChase) -> None:
        self.comp: Final = chase.comp
        self.chase: Final = chase
        self.targeting: Final = chase.targeting
        self.collision: Final = cast(BoomCollision, world.collision)
        self.motion: Final = cast(BoomMotion, world.motion)
        self.blasts: Final = cast(BoomBlasts, world.blasts)
        self.contacts: Final = Contacts(world)
        self.sides: Final = Sides()
        self.ceilings: list[BoomCeiling] = []
        self.lifts: list[BoomLift] = []
        self.special_bits: i64 = 0
        """All that any sector's special had as the map was loaded. Play only copies them."""
        self._world: Final = world
        self._lines_by_tag: Final[dict[int, list[Line]]] = {}

    def load(self, line_flags: Callable[[Line], i64]) -> None:
        """Set up all that play does not change."""
        level = self._world.level
        for sector, data in zip(level.sectors, level.data.sectors, strict=True):
            sector.boom = BoomSector(data)
            self.special_bits |= sector.special
            if not self.comp.comp_model:
                beyond = [next_sector(line, sector, False) for line in sector.lines]
                sector.adjacent = [other for other in beyond if other is not None]
        for line in level.lines:
            line.flags = line_flags(line) & ~TWO_SIDED if line.back is None else line_flags(line)
            self._lines_by_tag.setdefault(line.tag, []).append(line)
            if line.special == _DEEP_WATER:
                for sector in level.tagged(line.tag):
                    sector.boom.water = line.front
            elif line.special == SETS_FRICTION:
                for sector in level.tagged(line.tag):
                    sector.boom.friction, sector.boom.thrust = friction_of(line, True)

    def start_specials(self) -> None:
        """P_SpawnSpecials. Their thinkers take their turns in this order."""
        world = self._world
        for sector in world.level.sectors:
            if sector.special:
                start_boom_sector(world, sector)
        lines = [line for line in world.level.lines if line.special in STANDING_SPECIALS]
        for line in lines:
            world.log.reach(f"line:{line.special}")
            start_conveyors(world, line)
        for line in lines:
            if line.special == SETS_FRICTION and self.comp.level < MBF:
                friction, thrust = friction_of(line, False)
                for sector in world.level.tagged(line.tag):
                    world.add(FrictionThinker(sector, friction, thrust))
        for line in lines:
            if line.special in _PUSHERS:
                start_pushers(world, line)

    def archive(self, archive: Archive) -> None:
        self.ceilings, self.lifts = archive.links(self.ceilings), archive.links(self.lifts)
        self.sides.archive(archive)
        self.contacts.archive(archive)
        self.collision.archive(archive)
        for sector in self._world.level.sectors:
            sector.boom.archive(archive)
            sector.has_sky = sector.boom.ceiling_flat == self._world.session.sky_flat

    def lines_tagged(self, tag: i64) -> list[Line]:
        return self._lines_by_tag.get(tag, [])
