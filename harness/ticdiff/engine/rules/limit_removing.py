"""Vanilla's rules as dsda-doom plays them, for a map that vanilla cannot load."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.players.controls import place_view, place_view_in_air
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class LimitRemovingRules(VanillaRules):
    """It leaves to the rules of a game `version` what those change."""

    def __init__(self, version: VanillaRules) -> None:
        super().__init__()
        self._version: Final = version

    def fill(self, world: World) -> None:
        super().fill(world)
        seen = world.session.slots[world.options.console_player]
        if seen is not None and seen.thing is not None:
            seen.view_z = wrap(seen.body.z + seen.view_height)

    def place_view(self, world: World, player: Player, body: Thing) -> None:
        place_view(world, player, body)
        if not world.session.on_ground:
            place_view_in_air(player, body)

    def shows_on_player(self, player: Player, body: Thing) -> bool:
        return player.thing is body

    def start_sound(self, number: i64) -> None:
        """Without sound, no number is looked at."""

    def end_fall(self, thing: Thing) -> None:
        self._version.end_fall(thing)

    def teleport_height(self, thing: Thing) -> Fixed:
        return self._version.teleport_height(thing)

    def is_episode_boss(self, episode: i64, level: i64, kind: i64) -> bool:
        return self._version.is_episode_boss(episode, level, kind)
