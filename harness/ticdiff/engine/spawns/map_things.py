"""Filling a level: the map's things, the players, and the specials that run from the start."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.weapon_states import raise_weapon
from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.angles import ANGLE_45, Angle, turn
from ticdiff.engine.core.definitions import ThingInfo
from ticdiff.engine.core.fixed import Fixed, quotient, wrap
from ticdiff.engine.specials.line_types import SCROLLER
from ticdiff.engine.specials.sector_types import start_sector
from ticdiff.engine.state.player import ALIVE, ALL_KEYS, MAX_PLAYERS, REBORN, VIEW_HEIGHT, Player
from ticdiff.engine.state.thing import NOT_ON_THE_MAP, Thing
from ticdiff.formats.level import NOWHERE, MapThing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

DEATHMATCH_START: Final = 11
MAX_DEATHMATCH_STARTS: Final = 10
_MAX_SCROLLERS: Final = 64
_TITLED_EPISODES: Final = 5
DOOM_II_ONLY: Final = (64, 65, 66, 67, 68, 69, 71, 84, 88, 89)
SKILL_BITS: Final = (1, 1, 2, 4, 4)
_AMBUSH_BIT: Final = 8
NETGAME_BIT: Final = 16


def facing(spot: MapThing) -> Angle:
    """A map thing's angle, cut down to a multiple of 45 degrees."""
    return turn(quotient(spot.angle, 45) * ANGLE_45)


def map_thing(world: World, spawn_point: i64) -> MapThing:
    return NOWHERE if spawn_point == NOT_ON_THE_MAP else world.level.data.things[spawn_point]


def place(world: World, info: ThingInfo, spawn_point: i64) -> Thing:
    """Put a thing where the map says: on the floor, or hanging from the ceiling."""
    spot = map_thing(world, spawn_point)
    return place_at(world, info, spawn_point, spot.x << 16, spot.y << 16)


def place_at(world: World, info: ThingInfo, spawn_point: i64, x: Fixed, y: Fixed) -> Thing:
    spot = map_thing(world, spawn_point)
    thing = world.spawn_on_floor(info.kind, x, y)
    if info.flags & flags.SPAWN_CEILING:
        thing.z = wrap(thing.ceiling_z - info.height)
    thing.spawn_point = spawn_point
    thing.respawns_deaf = spot.flags & _AMBUSH_BIT != 0
    thing.angle = facing(spot)
    return thing


def set_ambush(thing: Thing) -> None:
    if thing.respawns_deaf:
        thing.flags |= flags.AMBUSH


def spawn_player(world: World, player: Player, start: MapThing) -> None:
    """P_SpawnPlayer. If a map has several starts for a player, the earlier are voodoo dolls."""
    if player.state == REBORN:
        player.start_afresh(world.definitions)
    body = world.spawn_on_floor(kinds.PLAYER, start.x << 16, start.y << 16)
    body.flags |= player.number << flags.COLOUR_SHIFT
    body.angle = facing(start)
    body.player = player
    body.health = player.health
    player.thing = body
    world.log.step("P_SpawnPlayer", body)
    player.state = ALIVE
    player.refire = player.damage_count = player.bonus_count = player.extra_light = 0
    player.view_height = VIEW_HEIGHT
    player.bob_x = player.bob_y = 0
    player.flash.state = None
    raise_weapon(world, player)
    if world.options.deathmatch:
        player.keys = ALL_KEYS
    if player.number == world.options.console_player:
        _start_displays(world)


def _start_displays(world: World) -> None:
    """ST_Start and HU_Start, which draw nothing yet."""
    session = world.session
    minus_sign = world.definitions.texts.name("STTMINUS")
    if not session.has_status_bar and session.resources.holder(minus_sign):
        # This picture is loaded late, and stays for good right after the player's first body.
        world.memory.load_static_lump()
    session.has_status_bar = True
    if session.episode > _TITLED_EPISODES and not world.options.commercial:
        world.log.undefined("map-title", f"episode {session.episode} is beyond the table of titles")


def spawn_things(world: World) -> None:
    """P_LoadThings."""
    session = world.session
    types = world.definitions.by_editor_number()
    started = set()
    for number, spot in enumerate(world.level.data.things):
        if spot.type in DOOM_II_ONLY and not world.options.commercial:
            # Vanilla means to skip this thing, and skips all the rest with it.
            world.log.step("skipping the remaining things")
            break
        if spot.type == DEATHMATCH_START:
            if len(world.deathmatch_starts) < MAX_DEATHMATCH_STARTS:
                world.deathmatch_starts.append(spot)
        elif spot.type > MAX_PLAYERS:
            _spawn_map_thing(world, number, spot, types)
        elif spot.type > 0:
            session.starts[spot.type - 1] = spot
            player = session.slots[spot.type - 1]
            if player is not None and not world.options.deathmatch:
                if spot.type in started:
                    world.log.reach("rare:voodoo-doll")
                started.add(spot.type)
                spawn_player(world, player, spot)
    if len(started) < len(world.players) and not world.options.deathmatch:
        raise VanillaAbortError("no-player-start", "the map has no start for one of the players")


def _spawn_map_thing(
    world: World, number: i64, spot: MapThing, types: dict[int, ThingInfo]
) -> None:
    """P_SpawnMapThing."""
    options = world.options
    bits: i64 = spot.flags
    if not bits & SKILL_BITS[options.skill] or (bits & NETGAME_BIT and not options.netgame):
        return
    info = types.get(spot.type)
    if info is None:
        if not world.rules.has_limits:
            return
        raise VanillaAbortError("unknown-thing", f"no thing has the type {spot.type}")
    if options.deathmatch and info.flags & flags.NOT_IN_DEATHMATCH:
        return
    if options.no_monsters and (info.flags & flags.COUNT_KILL or info.kind == kinds.LOST_SOUL):
        return
    count_in(world, place(world, info, number))


def count_in(world: World, thing: Thing) -> None:
    """Start one of the map's things somewhere in its first state, and add it to the totals."""
    world.log.step("P_SpawnMapThing", thing)
    set_ambush(thing)
    if thing.tics > 0:
        thing.tics = world.rng.draw_for(thing, "P_SpawnMapThing") % thing.tics + 1
    if world.rules.is_to_be_killed(thing):
        world.total_kills += 1
    if thing.flags & flags.COUNT_ITEM:
        world.total_items += 1


def start_specials(world: World) -> None:
    """P_SpawnSpecials."""
    for sector in world.level.sectors:
        if sector.special:
            start_sector(world, sector)
    scrollers = len([line for line in world.level.lines if line.special == SCROLLER])
    if scrollers:
        world.log.reach(f"line:{SCROLLER}")
    if scrollers > _MAX_SCROLLERS and world.rules.has_limits:
        raise VanillaAbortError("too-many-scrollers", f"{scrollers} walls scroll; 64 may")
