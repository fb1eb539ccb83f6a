"""What Boom and its descendants add to a thing and to a sector. A vanilla game has none of it."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker
from ticdiff.formats.level import MapSector

NORMAL_FRICTION: Final = 0xE800
NORMAL_THRUST: Final = 2048
"""The momentum that a step of input gives on a normal floor (ORIG_FRICTION_FACTOR)."""
UNKNOWN_SUBSECTOR: Final[i64] = -1

# A sector's traits are bits of its special as the map has it. They last when the special changes.
IS_SECRET: Final = 0x80
HAS_FRICTION: Final = 0x100
HAS_PUSHERS: Final = 0x200


@final
class SectorContact:
    """That a thing lies partly in a sector (msecnode_t). A sector's are a chain, newest first."""

    def __init__(self, sector: Sector, thing: Thing) -> None:
        self.sector: Final = sector
        self.thing = thing
        self.older: SectorContact | None = None
        self.newer: SectorContact | None = None
        # Scratch for finding a thing's sectors anew, and for moving a floor or a ceiling.
        self.is_stale = False
        self.is_visited = False


@final
class BoomThing:
    """The rest of mobj_t."""

    def __init__(self, thing: Thing) -> None:
        self.flags2 = thing.info.flags2
        self.drop_off_z: Fixed = thing.floor_z
        """The lowest floor under it."""
        self.contacts: list[SectorContact] = []
        """Oldest first."""
        self.only_sector: Sector | None = None
        """That of its contact, if it is known to have just one."""
        self.cell: i64 = -1
        """Where it was linked into the blockmap. It may have moved since."""
        self.is_in_cell = False
        self.linked_x: Fixed = 0
        self.linked_y: Fixed = 0
        self.subsector = UNKNOWN_SUBSECTOR
        """That of the place where it was linked, once it has been asked for."""
        self.last_enemy: Thing | None = None
        self.friction: Fixed = NORMAL_FRICTION
        self.thrust: i64 = 0
        """Boom alone keeps these two with a player's body. MBF asks the floors."""
        self.strafe_count: i64 = 0
        """Steps for which a monster backs away, facing its target."""
        self.pursue_count: i64 = 0
        """Steps until it looks for a better target."""
        self.gear: i64 = 0
        """How long it has been tipping over a ledge. The longer, the weaker the push."""
        self.is_falling = False
        self.is_armed = False
        """It has come to rest, so that a touch can set it off."""
        self.is_carried = False
        """A conveyor or a pusher has added to the momentum since it last moved."""

    def archive(self, archive: Archive) -> None:
        """The level keeps the contacts."""
        self.flags2, self.cell, self.gear = archive.three(self.flags2, self.cell, self.gear)
        self.drop_off_z = archive.number(self.drop_off_z)
        self.linked_x, self.linked_y = archive.number(self.linked_x), archive.number(self.linked_y)
        self.friction, self.thrust = archive.number(self.friction), archive.number(self.thrust)
        self.strafe_count = archive.number(self.strafe_count)
        self.pursue_count = archive.number(self.pursue_count)
        self.last_enemy = archive.thing(self.last_enemy)
        self.is_falling = archive.flag(self.is_falling)
        self.is_armed = archive.flag(self.is_armed)
        self.is_carried = archive.flag(self.is_carried)
        self.is_in_cell = archive.flag(self.is_in_cell)
        self.subsector, self.only_sector = UNKNOWN_SUBSECTOR, None


def is_sentient(thing: Thing) -> bool:
    """MBF's word for what is alive and can run: a monster or a player, and no barrel."""
    return thing.health > 0 and thing.info.see_state != 0


def is_primed(thing: Thing) -> bool:
    """Whether it dies at a touch."""
    return thing.flags & flags.TOUCHY != 0 and (thing.boom.is_armed or is_sentient(thing))


@final
class BoomSector:
    """The rest of sector_t. The sector's own `mover` is that of its floor."""

    def __init__(self, data: MapSector) -> None:
        self.ceiling_mover: Thinker | None = None
        self.ceiling_flat = data.ceiling_flat
        self.traits: i64 = data.special & (IS_SECRET | HAS_FRICTION | HAS_PUSHERS)
        self.newest_contact: SectorContact | None = None
        self.contact_changes: i64 = 0
        self.flight: i64 = -1
        """While generalised stairs are being built, the number of their first step."""
        self.is_step_moving = False
        # These are set as the level is loaded.
        self.friction: Fixed = NORMAL_FRICTION
        self.thrust: i64 = NORMAL_THRUST
        self.water: Sector | None = None
        """The sector whose heights are this one's false floor and ceiling (heightsec)."""

    def archive(self, archive: Archive) -> None:
        self.ceiling_mover = cast("Thinker | None", archive.link(self.ceiling_mover))
        self.ceiling_flat = archive.value(self.ceiling_flat)
        self.traits, self.flight = archive.number(self.traits), archive.number(self.flight)
        self.is_step_moving = archive.flag(self.is_step_moving)
