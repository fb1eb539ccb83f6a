"""Wind, currents, and things that push or pull."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.angles import ANGLE_180, angle_to, cosine, sine
from ticdiff.engine.core.fixed import Fixed, mul, rough_distance, wrap
from ticdiff.engine.rules.boom.compatibility import MBF
from ticdiff.engine.rules.boom.contacts import bodies_in
from ticdiff.engine.rules.boom.specials.conveyors import carry
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.boom_fields import HAS_PUSHERS, is_sentient
from ticdiff.engine.state.level import Line, Sector, SectorThinker
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


WIND: Final = 224
CURRENT: Final = 225
POINT_PUSHER: Final = 226

_PUSH_SHIFT: Final = 9
"""Turns a line's length in units into momentum."""


@final
class Pusher(SectorThinker):
    """pusher_t."""

    def __init__(self, sector: Sector) -> None:
        super().__init__(sector)
        self.kind: i64 = WIND
        self.dx: i64 = 0
        self.dy: i64 = 0
        self.source: Thing | None = None
        self.x: Fixed = 0
        self.y: Fixed = 0
        """Where the source began."""

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.kind, self.dx, self.dy = archive.three(self.kind, self.dx, self.dy)
        self.x, self.y = archive.number(self.x), archive.number(self.y)
        self.source = archive.thing(self.source)

    def think(self, world: World) -> None:
        """T_Pusher."""
        if not (world.boom.comp.allow_pushers and self.sector.boom.traits & HAS_PUSHERS):
            return
        world.log.step("T_Pusher")
        if self.source is not None:
            strength = rough_distance(self.dx, self.dy)
            for thing in world.blockmap.things_near(self.x, self.y, (strength << 17) + MAX_RADIUS):
                self._push_from_point(world, thing, self.source, strength)
            return
        for body in bodies_in(self.sector):
            halves = self._wind_on(body) if self.kind == WIND else self._current_on(body)
            dx, dy = self.dx * halves >> 1, self.dy * halves >> 1
            carry(world, body, dx << _PUSH_SHIFT, dy << _PUSH_SHIFT)

    def _wind_on(self, body: Thing) -> i64:
        """In halves: all of it in the air, half on the ground, and none under water."""
        water = self.sector.boom.water
        if body.z > (body.floor_z if water is None else water.floor):
            return 2
        is_under = (
            water is not None and body.player is not None and body.player.view_z < water.floor
        )
        return 0 if is_under else 1

    def _current_on(self, body: Thing) -> i64:
        return 0 if body.z > (self.sector.boom.water or self.sector).floor else 2

    def _push_from_point(self, world: World, thing: Thing, source: Thing, strength: i64) -> None:
        """PIT_PushThing. In Boom it fades with distance, and in MBF with its square."""
        is_mbf = world.boom.comp.level >= MBF
        if is_mbf:
            is_moved = is_sentient(thing) or thing.flags & flags.SHOOTABLE != 0
        else:
            is_moved = thing.player is not None and not thing.flags & flags.NO_GRAVITY
        if not is_moved or thing.flags & flags.NO_CLIP:
            return
        dx, dy = wrap(thing.x - self.x), wrap(thing.y - self.y)
        speed = wrap(strength - (rough_distance(dx, dy) >> 17) << _PUSH_SHIFT - 1)
        if speed > 0 and is_mbf:
            speed = wrap(
                (strength << 23) // ((dx >> 16) * (dx >> 16) + (dy >> 16) * (dy >> 16) + 1)
            )
        if speed > 0 and world.sight.sees(thing, source):
            angle = angle_to(-dx, -dy) + ANGLE_180 * i64(source.kind == kinds.PUSHER)
            world.log.step("PIT_PushThing", thing)
            carry(world, thing, mul(speed, cosine(angle)), mul(speed, sine(angle)))


def start_pushers(world: World, line: Line) -> None:
    """P_SpawnPushers. A point's source is the last that was spawned in the sector."""
    for sector in world.level.tagged(line.tag):
        pusher = Pusher(sector)
        pusher.kind, pusher.dx, pusher.dy = line.special, line.dx >> 16, line.dy >> 16
        if line.special == POINT_PUSHER:
            for thing in world.things():
                is_source = thing.kind == kinds.PUSHER or thing.kind == kinds.PULLER
                if is_source and thing.sector is sector and not thing.flags & flags.NO_SECTOR:
                    pusher.source, pusher.x, pusher.y = thing, thing.x, thing.y
            if pusher.source is None:
                continue
        world.add(pusher)
