"""MBF's aim, which takes a friend only if there is no enemy."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from ticdiff.engine.combat.hitscan import AIM_ASIDE, AIM_RANGE
from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import Angle
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.rules.boom.hitscan import BoomHitscan
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@final
class MbfHitscan(BoomHitscan):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._spares_friends = False

    def can_aim_at(self, shooter: Thing, thing: Thing) -> bool:
        is_friend = thing.flags & shooter.flags & flags.FRIEND != 0 and thing.player is None
        return not (is_friend and self._spares_friends) and super().can_aim_at(shooter, thing)

    def aim_at_enemy(self, shooter: Thing, angle: Angle, reach: Fixed) -> Fixed:
        self._spares_friends = True
        slope = self.aim(shooter, angle, reach)
        self._spares_friends = False
        return self.aim(shooter, angle, reach) if self.target is None else slope

    def _autoaim_at_enemy(self, shooter: Thing) -> tuple[Angle, Fixed]:
        self._spares_friends = True
        aim = super().autoaim(shooter)
        self._spares_friends = False
        return aim

    def autoaim(self, shooter: Thing) -> tuple[Angle, Fixed]:
        aim = self._autoaim_at_enemy(shooter)
        return super().autoaim(shooter) if self.target is None else aim

    def aim_bullets(self, shooter: Thing) -> None:
        """The second round of tries is centred where the first one ended, to the right."""
        _, self.bullet_slope = self._autoaim_at_enemy(shooter)
        for aside in (-AIM_ASIDE, 0, -2 * AIM_ASIDE):
            if self.target is None:
                self.bullet_slope = self.aim(shooter, shooter.angle + aside, AIM_RANGE)
