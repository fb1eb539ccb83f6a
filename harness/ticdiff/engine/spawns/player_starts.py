"""Where players come back in a netgame, and where they start a deathmatch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core import kinds
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import Fixed, quotient
from ticdiff.engine.spawns.map_things import spawn_player
from ticdiff.engine.state.player import Player
from ticdiff.formats.level import MapThing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_MAX_BODIES: Final = 32
_MIN_DEATHMATCH_STARTS: Final = 4
_DEATHMATCH_TRIES: Final = 20


def respawn_player(world: World, player: Player) -> None:
    """Leave the corpse behind and start again at a free spot (G_DoReborn)."""
    world.log.step("G_DoReborn", player.thing)
    world.log.reach("rare:player-respawn")
    world.write_to(player.body).player = None
    if world.options.deathmatch:
        spawn_for_deathmatch(world, player)
        return
    own = _own_start(world, player)
    for start in [own, *world.session.starts]:
        if _take_start(world, player, start):
            world.rules.respawn_at(world, player, start)
            return
    world.rules.respawn_at(world, player, own)


def start_deathmatch(world: World) -> None:
    if world.options.deathmatch:
        for player in world.players:
            spawn_for_deathmatch(world, player)


def spawn_for_deathmatch(world: World, player: Player) -> None:
    """G_DeathMatchSpawnPlayer."""
    world.log.step("G_DeathMatchSpawnPlayer")
    starts = world.deathmatch_starts
    if len(starts) < _MIN_DEATHMATCH_STARTS:
        raise VanillaAbortError("too-few-starts", f"{len(starts)} deathmatch starts; 4 are needed")
    for _ in range(_DEATHMATCH_TRIES):
        start = starts[world.rng.draw("G_DeathMatchSpawnPlayer") % len(starts)]
        if _take_start(world, player, start):
            spawn_player(world, player, start)
            return
    own = _own_start(world, player)
    if own.type:
        spawn_player(world, player, own)


def _own_start(world: World, player: Player) -> MapThing:
    if world.session.starts_are_garbage:
        detail = "an overrun left pointers for the players' starts"
        world.numbering.undefined("garbage-starts", detail, [player.body], spawns=True)
    return world.session.starts[player.number]


def _take_start(world: World, player: Player, start: MapThing) -> bool:
    """Whether a start is free. If so, queue the old body and flash (G_CheckSpot)."""
    world.log.step("G_CheckSpot")
    x: Fixed = start.x << 16
    y: Fixed = start.y << 16
    corpse = player.thing
    if corpse is None:
        for earlier in world.session.slots[: player.number]:
            if earlier is None:
                raise VanillaAbortError("null-pointer", "a deathmatch lacks an earlier player")
            if earlier.body.x == x and earlier.body.y == y:
                return False
        return True
    if not world.rules.can_respawn_at(world, corpse, x, y):
        return False
    if len(world.bodies) == _MAX_BODIES:
        world.remove(world.write_to(world.bodies.pop(0)))
    world.bodies.append(corpse)
    dx, dy = world.rules.fog_direction(world, start)
    world.spawn(kinds.TELEPORT_FOG, x + 20 * dx, y + 20 * dy, world.level.sector_at(x, y).floor)
    return True


def fog_direction(world: World, start: MapThing) -> tuple[Fixed, Fixed]:
    """From 180 degrees on, DOS's index into the sines is negative."""
    eighths = quotient(start.angle, 45)
    if not 0 <= eighths < 8:
        raise VanillaAbortError("start-angle", f"a start faces {start.angle} degrees")
    index = (eighths if eighths < 4 else eighths - 8) * 1024
    return world.memory.fine_sine(index + 2048), world.memory.fine_sine(index)
