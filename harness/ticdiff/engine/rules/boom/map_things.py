"""Spawning a map's things by Boom's flags, and bringing monsters and players back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import (
    ANGLE_45,
    FINE_ANGLES,
    FINE_SHIFT,
    FINE_SINE,
    FINE_TANGENT,
    TANGENT_TO_ANGLE,
)
from ticdiff.engine.core.definitions import ThingInfo
from ticdiff.engine.core.fixed import Fixed, quotient, wrap, wrap_short
from ticdiff.engine.rules.boom.compatibility import BOOM_AS_VANILLA, MBF, PRBOOM_2_3
from ticdiff.engine.spawns.map_things import (
    DEATHMATCH_START,
    DOOM_II_ONLY,
    MAX_DEATHMATCH_STARTS,
    NETGAME_BIT,
    SKILL_BITS,
    count_in,
    place,
    spawn_player,
)
from ticdiff.engine.spawns.respawning import Respawner
from ticdiff.engine.state.player import MAX_PLAYERS
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.level import NOWHERE, MapThing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_NOT_IN_DEATHMATCH: Final = 0x20
_NOT_IN_COOP: Final = 0x40
_FRIENDLY: Final = 0x80
_RESERVED: Final = 0x100
"""Editors that set this bit set all the high ones, so MBF then takes none of them as meant."""
_VANILLA_BITS: Final = 0x1F
_NOTHING: Final = (0, 4001, 4002, 4003, 4004)
_NUMBERED: Final = dict.fromkeys(range(14001, 14066), 14064) | dict.fromkeys(
    range(14100, 14165), 14164
)
"""Sources of sound and of music, whose editor numbers also say which to play."""
_BEFORE_THE_SINES: Final = {
    -4096: 6,
    -3072: 0,
    -2048: TANGENT_TO_ANGLE[8],
    -1024: TANGENT_TO_ANGLE[1032],
}
"""What the linker put there in Debian 13's dsda-doom. Another build has other numbers."""


def spawn_map(world: World) -> None:
    """P_LoadThings. A type that is unknown, or only Doom II's, is passed over."""
    types = world.definitions.by_editor_number()
    world.session.starts = [NOWHERE] * MAX_PLAYERS
    dogs: set[int] = set()
    for number, spot in enumerate(world.level.data.things):
        if spot.type in _NOTHING or (spot.type in DOOM_II_ONLY and not world.options.commercial):
            continue
        is_dog = 1 < spot.type <= min(world.boom.comp.dogs + 1, MAX_PLAYERS)
        if spot.type == DEATHMATCH_START:
            is_limited = world.boom.comp.level == BOOM_AS_VANILLA
            if not (is_limited and len(world.deathmatch_starts) == MAX_DEATHMATCH_STARTS):
                world.deathmatch_starts.append(spot)
        elif is_dog and not world.options.netgame and spot.type not in dogs:
            dogs.add(spot.type)
            _spawn_dog(world, number, spot)
        elif 0 < spot.type <= MAX_PLAYERS:
            _take_note_of_start(world, spot)
        elif (info := types.get(_NUMBERED.get(spot.type, spot.type))) is not None:
            _spawn_if_wanted(world, number, spot, info)
    if not world.options.deathmatch and any(player.thing is None for player in world.players):
        raise VanillaAbortError("no-player-start", "the map has no start for one of the players")


def _take_note_of_start(world: World, spot: MapThing) -> None:
    world.session.starts[spot.type - 1] = spot
    player = world.session.slots[spot.type - 1]
    if player is not None and not world.options.deathmatch:
        if player.thing is not None:
            world.log.reach("rare:voodoo-doll")
        spawn_player(world, player, spot)


def _spawn_dog(world: World, number: i64, spot: MapThing) -> None:
    """A helper takes another player's start, which is marked as used in that player's secrets."""
    world.log.reach("rare:helper")
    things, helper = world.definitions.things, world.definitions.helper
    if (player := world.session.slots[spot.type - 1]) is not None:
        player.secrets = 1
    _spawn(world, number, things[helper if 0 <= helper < len(things) else kinds.DOG], True)


def _spawn_if_wanted(world: World, number: i64, spot: MapThing, info: ThingInfo) -> None:
    options, is_mbf = world.options, world.boom.comp.level >= MBF
    bits: i64 = spot.flags & _VANILLA_BITS if is_mbf and spot.flags & _RESERVED else spot.flags
    barred: i64 = NETGAME_BIT
    if options.netgame:
        barred = _NOT_IN_DEATHMATCH if options.deathmatch else _NOT_IN_COOP
    # dsda-doom keeps its own bits for the skills above the highest flag, which is read as a sign.
    if bits & barred or not (bits & SKILL_BITS[options.skill] or spot.flags < 0):
        return
    if options.deathmatch and info.flags & flags.NOT_IN_DEATHMATCH:
        return
    if not (
        options.no_monsters and (info.flags & flags.COUNT_KILL or info.kind == kinds.LOST_SOUL)
    ):
        _spawn(world, number, info, is_mbf and bits & _FRIENDLY != 0)


def _spawn(world: World, number: i64, info: ThingInfo, is_friend: bool) -> None:
    thing = place(world, info, number)
    if is_friend and not thing.flags & flags.FRIEND:
        thing.flags |= flags.FRIEND
        world.boom.sides.update(thing)
    count_in(world, thing)


def has_room_to_respawn(world: World, corpse: Thing, x: Fixed, y: Fixed) -> bool:
    """The corpse is made solid for the check, or it would pass through others."""
    corpse.flags |= flags.SOLID
    has_room = world.collision.check_position(corpse, x, y)
    corpse.flags &= ~flags.SOLID
    return has_room


def fog_ahead_of(world: World, start: MapThing) -> tuple[Fixed, Fixed]:
    """From 180 degrees on the index is negative. Only complevel 15 emulates what DOS read there."""
    index = wrap(quotient(start.angle, 45) * ANGLE_45) >> FINE_SHIFT
    if index < 0 and world.boom.comp.level != PRBOOM_2_3:
        detail = f"a start faces {start.angle} degrees, so its fog is placed from outside the sines"
        world.numbering.undefined("fog-angle", detail, [], spawns=True)
    return _sine_or_before(world, index + FINE_ANGLES // 4), _sine_or_before(world, index)


def _sine_or_before(world: World, index: i64) -> Fixed:
    if index >= 0:
        return FINE_SINE[index]
    if world.boom.comp.level == PRBOOM_2_3:
        return FINE_TANGENT[len(FINE_TANGENT) + index]
    return _BEFORE_THE_SINES[index]


@final
class BoomRespawner(Respawner):
    def count_tic(self, corpse: Thing) -> None:
        """After a quarter of an hour the count wraps, and the corpse must wait as long again."""
        corpse.move_count = wrap_short(corpse.move_count + 1)

    def place_of_return(self, corpse: Thing) -> tuple[Fixed, Fixed]:
        x, y = super().place_of_return(corpse)
        if x or y or self._world.boom.comp.comp_respawn:
            return x, y
        return corpse.x, corpse.y

    def bring_back(self, corpse: Thing, x: Fixed, y: Fixed) -> Thing:
        """A friend stays one, but is left among the enemies in `Sides`."""
        monster = super().bring_back(corpse, x, y)
        self._world.boom.sides.take_side(monster, corpse)
        return monster
