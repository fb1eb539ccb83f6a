"""What Boom's rules add to a level."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.map.lines import TWO_SIDED, ends_of
from ticdiff.engine.rules.boom.blast import BoomBlasts
from ticdiff.engine.rules.boom.chase import BoomChase
from ticdiff.engine.rules.boom.collision import BoomCollision
from ticdiff.engine.rules.boom.compatibility import LXDOOM, MBF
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
from ticdiff.engine.state.level import Level, Line

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_DEEP_WATER: Final = 242
_PUSHERS: Final = (WIND, CURRENT, POINT_PUSHER)
STANDING_SPECIALS: Final = frozenset([*SCROLLERS, *_PUSHERS, SETS_FRICTION, _DEEP_WATER])
"""The line types that work from the start, and that nothing sets off."""


def _straighten_splits(level: Level) -> None:
    """P_RemoveSlimeTrails moves a vertex that splits a line onto it, even if it ends another line.

    That other line's direction and bounds stay as they were, and sight keeps its old ends.
    """
    moved, records = level.data.moved_vertices, level.geometry.records
    unmoved: dict[Line, Line] = {}
    for line in level.lines if moved else []:
        start, end = records.line_vertices(line.number)
        if start in moved or end in moved:
            unmoved[line] = Line(line.number, records, ends_of(records, line.number), level.sectors)
            unmoved[line].flags = line.flags
            line.x1, line.y1 = moved.get(start, (line.x1, line.y1))
            line.x2, line.y2 = moved.get(end, (line.x2, line.y2))
    for lines in level.subsectors if unmoved else []:
        lines[:] = [unmoved.get(line, line) for line in lines]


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
        self.map_info: Final = world.session.resources.umapinfo().get(world.level.data.name)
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
        if self.comp.level >= LXDOOM:
            _straighten_splits(level)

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
