"""Where a game goes after a level, and which screens it shows on the way."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.screens.finale import LAST_MAP, Finale
from ticdiff.engine.screens.intermission import Intermission
from ticdiff.engine.screens.level_result import LevelResult, level_result, par_is_garbage, par_of
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.world import World

_AFTER_SECRET_LEVEL: Final = {1: 4, 2: 6, 3: 7, 4: 3}
_SECRET_MAPS: Final = {15: 31, 31: 32}
_TEXT_AFTER: Final = (6, 11, 20, LAST_MAP)


class BetweenLevels:
    """The decisions of G_DoCompleted and G_WorldDone. `world` is the level that was left."""

    def __init__(self, intermission: Intermission, finale: Finale) -> None:
        self.intermission: Final = intermission
        self.finale: Final = finale
        self.next_episode: i64 = 1
        self.next_map: i64 = 1

    def archive(self, archive: Archive) -> None:
        self.intermission.archive(archive)
        self.finale.archive(archive)
        self.next_episode = archive.number(self.next_episode)
        self.next_map = archive.number(self.next_map)

    def skips_intermission(self, world: World) -> bool:
        """Whether the game's last text follows the level at once."""
        return world.session.map == 8 and not world.options.commercial

    def start_intermission(self, world: World, results: list[LevelResult]) -> None:
        """Choose the next level, and add this one's result to the game's."""
        self.choose_level(world)
        results.append(level_result(world, par_of(world)))
        self.intermission.start(results, world.options)
        self.intermission.par_is_garbage = par_is_garbage(world.session)

    def choose_level(self, world: World) -> None:
        self.next_episode, self.next_map = world.session.episode, self._following_map(world)

    def _following_map(self, world: World) -> i64:
        """Where vanilla names no map, the one that it named last stands."""
        level = world.session.map
        if world.options.commercial:
            if world.exit_is_secret:
                return _SECRET_MAPS.get(level, self.next_map)
            return 16 if level == 31 or level == 32 else level + 1
        if world.exit_is_secret:
            return 9
        if level == 9:
            return _AFTER_SECRET_LEVEL.get(world.session.episode, self.next_map)
        return level + 1

    def has_text(self, world: World) -> bool:
        """Whether a text starts in the tic that ends the intermission."""
        level = world.session.map
        has_one = level in _TEXT_AFTER or (level in _SECRET_MAPS and world.exit_is_secret)
        return has_one and world.options.commercial

    def is_victory(self, world: World) -> bool:
        """Whether a text starts in the tic after that, in place of the next level."""
        return False


@final
class LimitRemovingBetweenLevels(BetweenLevels):
    """In dsda-doom, the last level of an episode has an intermission too."""

    def skips_intermission(self, world: World) -> bool:
        return False

    def start_intermission(self, world: World, results: list[LevelResult]) -> None:
        super().start_intermission(world, results)
        self.intermission.shows_map = world.session.map != 8

    def is_victory(self, world: World) -> bool:
        return super().skips_intermission(world)
