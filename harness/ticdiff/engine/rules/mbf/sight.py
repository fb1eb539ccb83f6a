"""MBF's sight."""

from typing import final

from mypy_extensions import i64

from ticdiff.engine.rules.boom.sight import BoomSight
from ticdiff.engine.state.boom_fields import UNKNOWN_SUBSECTOR
from ticdiff.engine.state.thing import Thing


@final
class MbfSight(BoomSight):
    """Two things in one leaf of the tree see each other, whatever lies between."""

    def sees(self, looker: Thing, other: Thing) -> bool:
        return self._share_a_leaf(looker, other) or super().sees(looker, other)

    def sees_from_rest(self, looker: Thing, other: Thing) -> bool:
        return self._share_a_leaf(looker, other) or super().sees_from_rest(looker, other)

    def _share_a_leaf(self, looker: Thing, other: Thing) -> bool:
        is_same = looker.sector is other.sector and self._leaf(looker) == self._leaf(other)
        return is_same and not self.rejects(looker, other)

    def _leaf(self, thing: Thing) -> i64:
        fields = thing.boom
        if fields.subsector == UNKNOWN_SUBSECTOR:
            node = self._level.tree.root
            while node.front is not None and node.back is not None:
                node = (
                    node.back if node.side_of(fields.linked_x, fields.linked_y, 0) else node.front
                )
            fields.subsector = node.subsector
        return fields.subsector
