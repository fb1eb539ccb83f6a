"""The screens that a game shows. A vanilla game does not pay for loading Boom's."""

from ticdiff.engine.screens.between_levels import BetweenLevels, LimitRemovingBetweenLevels
from ticdiff.engine.screens.finale import Finale
from ticdiff.engine.screens.intermission import Intermission
from ticdiff.formats.demo import Demo


def screens_for(header: Demo, removes_limits: bool = False) -> BetweenLevels:
    if header.boom is None:
        return (LimitRemovingBetweenLevels if removes_limits else BetweenLevels)(
            Intermission(), Finale()
        )
    from ticdiff.engine.screens.boom.between_levels import BoomBetweenLevels

    return BoomBetweenLevels(header.boom.complevel)
