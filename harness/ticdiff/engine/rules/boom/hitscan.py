"""Boom's shots."""

from ticdiff.engine.combat.hitscan import Hitscan
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.level import Line


class BoomHitscan(Hitscan):
    def is_into_sky(self, line: Line, z: Fixed) -> bool:
        """A wall between two skies shows a puff, below the farther one."""
        if not line.front.has_sky:
            return False
        back = line.back
        return z > line.front.ceiling or (back is not None and back.has_sky and z > back.ceiling)
