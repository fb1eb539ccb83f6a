"""Things: the bodies of players, monsters, items, missiles and scenery."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import Angle, angle_to, turn
from ticdiff.engine.core.definitions import State, ThingInfo
from ticdiff.engine.core.fixed import Fixed, magnitude, rough_distance
from ticdiff.engine.map.bsp import Node
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thinker import Thinker

if TYPE_CHECKING:
    from ticdiff.engine.state.boom_fields import BoomThing
    from ticdiff.engine.world import World

FOREVER: Final = -1
"""The tics of a state that never ends."""
NOT_ON_THE_MAP: Final = -1

# Parts of a thing, with a bit for each eight-byte word of mobj_t that holds them.
POSITION: Final = 0b11 << 3
ANGLE: Final = 1 << 7
SECTOR: Final = 1 << 11
SIZE: Final = 1 << 13
TYPE: Final = 0b11 << 16
VITALS: Final = 1 << 20
"""The flags and the health."""
PLAYER: Final = 1 << 24
OUTLINE: Final = POSITION | SECTOR | SIZE
"""What a sight check reads."""


@final
class Occluder:
    """A wall that hid something from a place, and is likely to hide it the next time too.

    The walk through the tree reaches the wall whenever the line of sight crosses these partitions.
    So testing those few and the wall gives the walk's own answer, rounding and all.
    """

    def __init__(self, x: Fixed, y: Fixed, wall: Line, partitions: list[Node]) -> None:
        self.x = x
        self.y = y
        self.wall = wall
        self.partitions = partitions


@final
class Thing(Thinker):
    """A player's body, a monster, an item, a missile or a puff of smoke (mobj_t)."""

    boom: BoomThing
    """Only from Boom on."""

    def __init__(self, sector: Sector, info: ThingInfo, state: State) -> None:
        super().__init__()
        # The fields that are read most come first, to lie together in memory.
        self.x: Fixed = 0
        self.y: Fixed = 0
        self.radius = info.radius
        self.next_in_cell: Thing | None = None
        self.rests = False
        self.tics = state.tics
        """What is left of its state. While it rests, only `ThinkerList` knows."""
        self.flags = info.flags
        self.momx: Fixed = 0
        self.momy: Fixed = 0
        self.momz: Fixed = 0
        self.floor_z = sector.floor
        self.z: Fixed = 0
        self.sector = sector
        self.ceiling_z = sector.ceiling
        self.state = state
        self.height = info.height
        self.previous_in_cell: Thing | None = None
        self.info = info
        self.kind = info.kind
        self.angle: Angle = 0
        self.health = info.health
        self.move_dir: i64 = 0
        self.move_count: i64 = 0
        """Steps until a monster turns; for a corpse, the tics since it died."""
        self.reaction_time: i64 = 0
        self.threshold: i64 = 0
        """While above 0, a monster keeps its target whoever hurts it."""
        self.last_look: i64 = 0
        self.target: Thing | None = None
        """Whom a monster is after, or who fired a missile."""
        self.tracer: Thing | None = None
        self.player: Player | None = None
        self.spawn_point: i64 = NOT_ON_THE_MAP
        """Its place among the map's things."""
        self.respawns_deaf = False
        self.occluder: Occluder | None = None
        self.garbage: i64 = 0
        """The parts of a removed thing that something of another shape has been written over."""
        self.number: i64 = -1
        """Its number in traces, once it has one."""

    def become(self, new: Thing) -> None:
        """Take on all that another thing is, but for its address."""
        self.sector = new.sector
        self.removed = new.removed
        self.x = new.x
        self.y = new.y
        self.z = new.z
        self.momx = new.momx
        self.momy = new.momy
        self.momz = new.momz
        self.floor_z = new.floor_z
        self.ceiling_z = new.ceiling_z
        self.flags = new.flags
        self.tics = new.tics
        self.state = new.state
        self.radius = new.radius
        self.height = new.height
        self.next_in_cell = new.next_in_cell
        self.previous_in_cell = new.previous_in_cell
        self.info = new.info
        self.kind = new.kind
        self.angle = new.angle
        self.health = new.health
        self.move_dir = new.move_dir
        self.move_count = new.move_count
        self.reaction_time = new.reaction_time
        self.threshold = new.threshold
        self.last_look = new.last_look
        self.target = new.target
        self.tracer = new.tracer
        self.player = new.player
        self.spawn_point = new.spawn_point
        self.respawns_deaf = new.respawns_deaf
        self.occluder = new.occluder
        self.garbage = new.garbage
        self.number = new.number

    def archive(self, archive: Archive, world: World) -> None:
        """Any occluder can stay, because it is checked before it is believed."""
        super().archive(archive, world)
        self.x, self.y, self.z = archive.three(self.x, self.y, self.z)
        self.momx, self.momy, self.momz = archive.three(self.momx, self.momy, self.momz)
        tics = self.tics if archive.restoring else world.thinkers.tics_of(self)
        self.flags, tics, self.health = archive.three(self.flags, tics, self.health)
        self.radius, self.height, self.kind = archive.three(self.radius, self.height, self.kind)
        self.angle = turn(archive.number(self.angle))
        self.floor_z = archive.number(self.floor_z)
        self.ceiling_z = archive.number(self.ceiling_z)
        self.move_dir = archive.number(self.move_dir)
        self.move_count = archive.number(self.move_count)
        self.reaction_time = archive.number(self.reaction_time)
        self.threshold = archive.number(self.threshold)
        self.last_look = archive.number(self.last_look)
        self.spawn_point = archive.number(self.spawn_point)
        self.garbage = archive.number(self.garbage)
        self.number = archive.number(self.number)
        self.respawns_deaf = archive.flag(self.respawns_deaf)
        self.target, self.tracer = archive.thing(self.target), archive.thing(self.tracer)
        self.next_in_cell = archive.thing(self.next_in_cell)
        self.previous_in_cell = archive.thing(self.previous_in_cell)
        player = archive.number(i64(-1) if self.player is None else self.player.number)
        sector, state, info = archive.three(self.sector.number, self.state.number, self.info.kind)
        if archive.restoring:
            self.tics, self.rests = tics, False
            self.sector = world.level.sectors[sector]
            self.state = world.definitions.states[state]
            self.info = world.definitions.things[info]
            self.player = None if player < 0 else world.session.slots[player]
        world.rules.archive_thing(archive, self)

    def copy(self) -> Thing:
        """A copy to keep for later, when this object may have become another thing."""
        copy = Thing(self.sector, self.info, self.state)
        copy.become(self)
        return copy

    def angle_to(self, other: Thing) -> Angle:
        return angle_to(other.x - self.x, other.y - self.y)

    def distance_to(self, other: Thing) -> Fixed:
        return rough_distance(other.x - self.x, other.y - self.y)

    def overlaps(self, x: Fixed, y: Fixed, radius: Fixed) -> bool:
        """Whether its square meets another. Touching edges do not count, and nor does height."""
        return max(magnitude(self.x - x), magnitude(self.y - y)) < self.radius + radius

    def stop(self) -> None:
        self.momx = 0
        self.momy = 0
        self.momz = 0

    def hasten(self, tics: i64) -> None:
        """Cut the current state short, so that things which start together drift apart."""
        self.tics = max(self.tics - tics, 1)

    def think(self, world: World) -> None:
        """Move, then count down the state (P_MobjThinker)."""
        if self.momx or self.momy or self.flags & flags.CHARGING:
            world.motion.move_horizontally(self)
            if self.removed:
                return
        if self.z != self.floor_z or self.momz:
            world.motion.move_vertically(self)
            if self.removed:
                return
        self.count_down(world)

    def count_down(self, world: World) -> None:
        if self.tics != FOREVER:
            self.tics -= 1
            if self.tics == 0:
                world.set_state(self, self.state.next)
        elif self.flags & flags.COUNT_KILL and world.monsters_respawn:
            world.respawner.wait_to_respawn(self)


def blank_thing(world: World) -> Thing:
    """A thing that is no part of the world, with no size, health or flags, at the origin."""
    blank = Thing(world.level.sectors[0], world.definitions.things[0], world.definitions.states[0])
    world.rules.add_fields(blank)
    blank.flags = blank.height = blank.health = 0
    return blank


def or_blank(world: World, thing: Thing | None) -> Thing:
    """The thing behind a pointer that vanilla does not check.

    For a null one Chocolate Doom supplies a blank thing at the origin (P_SubstNullMobj).
    """
    if thing is not None:
        return thing
    world.log.reach("rare:null-target")
    return blank_thing(world)
