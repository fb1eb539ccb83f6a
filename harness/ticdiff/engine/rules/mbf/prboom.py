"""What PrBoom changed in MBF's rules, from complevel 13 to 17, besides its options."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.weapon_states import lower_weapon
from ticdiff.engine.core.fixed import Fixed, quotient, wrap
from ticdiff.engine.rules.boom.compatibility import PRBOOM_2_3
from ticdiff.engine.rules.mbf.rule_set import MbfRules
from ticdiff.engine.state.player import Player, Psprite
from ticdiff.formats.boom_options import BoomOptions

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _exact_fraction(
    x: Fixed, y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
) -> Fixed:
    """P_InterceptVector in 64 bits."""
    across = dy * path_dx - dx * path_dy >> 16
    return wrap(quotient(wrap(x) * dy - wrap(y) * dx, across)) if across else i64(0)


def _check_reload(world: World, player: Player, psprite: Psprite) -> None:
    """An empty super shotgun is lowered at once."""
    if not world.rules.check_ammo(world, player):
        lower_weapon(world, player)


class PrBoomRules(MbfRules):
    def __init__(self, options: BoomOptions) -> None:
        super().__init__(options)
        self._is_exact: Final = options.complevel >= PRBOOM_2_3
        if self._is_exact:
            self.weapon_actions["A_CheckReload"] = _check_reload

    def intercept(
        self, x: Fixed, y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
    ) -> Fixed:
        if self._is_exact:
            return _exact_fraction(x, y, path_dx, path_dy, dx, dy)
        return super().intercept(x, y, path_dx, path_dy, dx, dy)

    def sight_intercept(
        self, x: Fixed, y: Fixed, path_dx: Fixed, path_dy: Fixed, dx: Fixed, dy: Fixed
    ) -> Fixed:
        """Only PrBoom 2.3 is exact here too."""
        if self.comp.level == PRBOOM_2_3:
            return _exact_fraction(x, y, path_dx, path_dy, dx, dy)
        return super().sight_intercept(x, y, path_dx, path_dy, dx, dy)

    def is_on_horizontal(self, x: Fixed, y: Fixed, line_y: Fixed) -> bool:
        return (y if self._is_exact else x) == line_y
