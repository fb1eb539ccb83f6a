"""How the later executables differ from Doom 1.9."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ticdiff.engine.core import kinds
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.physics.motion import absorb_fall, bounce_soul
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.version import GameVersion

_ULTIMATE_BOSSES: Final = (
    (1, 8, kinds.BARON),
    (2, 8, kinds.CYBERDEMON),
    (3, 8, kinds.MASTERMIND),
    (4, 6, kinds.CYBERDEMON),
    (4, 8, kinds.MASTERMIND),
)


@mypyc_attr(allow_interpreted_subclasses=True)
class UltimateRules(VanillaRules):
    """The Ultimate Doom's lost souls do bounce, and each of its bosses has a level."""

    def end_fall(self, thing: Thing) -> None:
        bounce_soul(thing)
        absorb_fall(thing)

    def is_episode_boss(self, episode: i64, level: i64, kind: i64) -> bool:
        return (episode, level, kind) in _ULTIMATE_BOSSES or (episode > 4 and level == 8)


@mypyc_attr(allow_interpreted_subclasses=True)
class FinalRules(UltimateRules):
    """The first Final Doom executable leaves a teleported thing at its old height."""

    def teleport_height(self, thing: Thing) -> Fixed:
        return thing.z


@mypyc_attr(allow_interpreted_subclasses=True)
class Final2Rules(UltimateRules):
    """The second teleports as the others do, and changes the sky."""

    def picks_sky_for_each_level(self) -> bool:
        return True


VERSIONS: Final[dict[GameVersion, type[VanillaRules]]] = {
    GameVersion.DOOM_1_9: VanillaRules,
    GameVersion.ULTIMATE: UltimateRules,
    GameVersion.FINAL: FinalRules,
    GameVersion.FINAL2: Final2Rules,
}
