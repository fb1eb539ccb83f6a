"""The order of levels in dsda-doom, which UMAPINFO can change."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.core.options import SECOND
from ticdiff.engine.screens.between_levels import BetweenLevels
from ticdiff.engine.screens.boom.finale import BoomFinale, own_text
from ticdiff.engine.screens.boom.intermission import BoomIntermission
from ticdiff.engine.screens.level_result import DOOM_II_PARS, DOOM_PARS, LevelResult, level_result
from ticdiff.engine.world import World
from ticdiff.formats.umapinfo import CLEARED

# By episode, where Doom II's is 0.
_PARS: Final = (
    [*DOOM_II_PARS, 30, 30],
    *[list(episode) for episode in DOOM_PARS],
    [165, 255, 135, 150, 180, 390, 135, 360, 180],
)
_UNKNOWN_PAR_TICS: Final = 180


def _usual_par(world: World) -> int | None:
    episode, level = 0 if world.options.commercial else world.session.episode, world.session.map
    if episode >= len(_PARS) or not 1 <= level <= len(_PARS[episode]):
        return None
    return world.definitions.pars.get((episode, level), _PARS[episode][level - 1])


def _named_next(world: World) -> tuple[int, int] | None:
    if (entry := world.boom.map_info) is None:
        return None
    return entry.next_secret if world.exit_is_secret and entry.next_secret else entry.next


@final
class BoomBetweenLevels(BetweenLevels):
    """The last level of an episode has an intermission too."""

    def __init__(self, complevel: i64) -> None:
        super().__init__(BoomIntermission(complevel), BoomFinale())

    def skips_intermission(self, world: World) -> bool:
        entry = world.boom.map_info
        return entry is not None and entry.ends_game and entry.no_intermission

    def start_intermission(self, world: World, results: list[LevelResult]) -> None:
        entry = world.boom.map_info
        par = _UNKNOWN_PAR_TICS if entry is None else entry.par_time * SECOND
        if (named := _named_next(world)) is not None:
            self.next_episode, self.next_map = named
        else:
            self.choose_level(world)
            par = par if (usual := _usual_par(world)) is None else usual * SECOND
        results.append(level_result(world, wrap(par)))
        self.intermission.start(results, world.options)
        self.intermission.shows_map = world.session.map != 8 if entry is None else not entry.ending

    def has_text(self, world: World) -> bool:
        if (text := own_text(world)) is not None:
            return not text.startswith(CLEARED)
        return not self._takes_last_exit(world) and super().has_text(world)

    def is_victory(self, world: World) -> bool:
        if own_text(world) is not None:
            return False
        ends_episode = world.session.map == 8 and not world.options.commercial
        return ends_episode or self._takes_last_exit(world)

    def _takes_last_exit(self, world: World) -> bool:
        entry = world.boom.map_info
        return entry is not None and entry.ends_game and not world.exit_is_secret
