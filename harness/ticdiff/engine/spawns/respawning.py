"""Monsters that come back on Nightmare, and items that come back in deathmatch 2."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ticdiff.engine.core import flags, kinds, recorder
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.core.options import ALT_DEATHMATCH, SECOND
from ticdiff.engine.spawns.map_things import map_thing, place, place_at, set_ambush
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

_CORPSE_TICS: Final = 12 * SECOND
_ITEM_TICS: Final = 30 * SECOND
_MAX_WAITING_ITEMS: Final = 127


class Respawner:
    """The items that wait to return, and when each was taken (itemrespawnque)."""

    def __init__(self, world: World) -> None:
        self.waiting: list[tuple[int, int]] = []
        self._world = world

    def archive(self, archive: Archive) -> None:
        self.waiting = list(archive.value(tuple(self.waiting)))

    def wait_to_respawn(self, corpse: Thing) -> None:
        """Count a corpse's tics, and now and then bring it back (P_NightmareRespawn)."""
        self._world.log.step("P_NightmareRespawn")
        world = self._world
        self.count_tic(corpse)
        if corpse.move_count < _CORPSE_TICS or world.time & 31:
            return
        x, y = self.place_of_return(corpse)
        if world.rng.draw("P_MobjThinker") > 4 or not world.collision.check_position(corpse, x, y):
            return
        world.log.reach("rare:monster-respawn")
        world.spawn(kinds.TELEPORT_FOG, corpse.x, corpse.y, corpse.sector.floor)
        world.spawn_on_floor(kinds.TELEPORT_FOG, x, y)
        monster = self.bring_back(corpse, x, y)
        world.log.record(recorder.RESPAWN, corpse, monster)
        monster.respawns_deaf = corpse.respawns_deaf
        set_ambush(monster)
        monster.reaction_time = 18
        world.remove(corpse)

    def count_tic(self, corpse: Thing) -> None:
        corpse.move_count += 1

    def place_of_return(self, corpse: Thing) -> tuple[Fixed, Fixed]:
        """A monster that was not on the map has no start, and comes back at the origin."""
        spot = map_thing(self._world, corpse.spawn_point)
        return spot.x << 16, spot.y << 16

    def bring_back(self, corpse: Thing, x: Fixed, y: Fixed) -> Thing:
        return place_at(self._world, corpse.info, corpse.spawn_point, x, y)

    def remember_item(self, item: Thing) -> None:
        too_good = item.kind == kinds.INVULNERABILITY or item.kind == kinds.INVISIBILITY
        returns = not too_good and not item.flags & flags.DROPPED
        if returns and self._world.options.deathmatch == ALT_DEATHMATCH:
            self.waiting.append((item.spawn_point, self._world.time))
            del self.waiting[:-_MAX_WAITING_ITEMS]

    def return_item(self) -> None:
        """P_RespawnSpecials. One item a tic at most."""
        world = self._world
        if not self.waiting or world.time - self.waiting[0][1] < _ITEM_TICS:
            return
        spawn_point, _ = self.waiting.pop(0)
        spot = map_thing(world, spawn_point)
        world.log.reach("rare:item-respawn")
        world.spawn_on_floor(kinds.ITEM_FOG, spot.x << 16, spot.y << 16)
        info = world.definitions.by_editor_number().get(spot.type)
        if info is None:
            raise VanillaAbortError("unknown-thing", "an item that was not on the map returns")
        place(world, info, spawn_point)
