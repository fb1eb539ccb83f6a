"""Boom's sight, which does not pass the surface of deep water."""

from ticdiff.engine.core.fixed import wrap
from ticdiff.engine.physics.sight import Sight
from ticdiff.engine.state.thing import Thing


def _is_hidden_by_water(thing: Thing, other: Thing) -> bool:
    """The test above the false ceiling takes the wrong thing's height."""
    water = thing.sector.boom.water
    if water is None:
        return False
    if wrap(thing.z + thing.height) <= water.floor <= other.z:
        return True
    return thing.z >= water.ceiling >= wrap(other.z + thing.height)


class BoomSight(Sight):
    def rejects(self, looker: Thing, other: Thing) -> bool:
        if super().rejects(looker, other):
            return True
        is_hidden = _is_hidden_by_water(looker, other) or _is_hidden_by_water(other, looker)
        if is_hidden:
            self._log.reach("rare:hidden-by-water")
        return is_hidden
