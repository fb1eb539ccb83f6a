"""Every label that a run can reach. A campaign lists those that it never did."""

from functools import cache
from typing import Final

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.specials.line_types import SCROLLER, SPECIALS
from ticdiff.engine.specials.sector_types import SECTOR_SPECIALS

_RARE: Final = """
all-ghosts boss-action ceiling-as-door corpse-crushed crushed cube-hatches
doll-stops-player donut-overrun donut-without-ring exit falls-forward floor-as-door
freed-attacker ghost-monster infighting intercepts-overrun item-crushed item-respawn lift-as-door
missile-into-sky missing-back-side monster-respawn mover-blocked next-level null-target
pause player-respawn restart resurrection reused-thing save-while-dead second-mover secret-exit
slam-stops-victim soul-hits-floor soul-limit spechit-overrun telefrag text-screen
unlisted-ceiling voodoo-doll zombie-player
"""


def _labels() -> frozenset[str]:
    definitions = Definitions()
    things = definitions.things
    monsters = [info for info in things if info.see_state and info.kind != kinds.PLAYER]
    return frozenset(
        [f"line:{number}" for number in [*SPECIALS, SCROLLER]]
        + [f"sector:{number}" for number in SECTOR_SPECIALS]
        + [f"monster:{info.name}" for info in monsters]
        + [f"killed:{info.name}" for info in things if info.flags & flags.SHOOTABLE]
        + [f"item:{info.name}" for info in things if info.flags & flags.ITEM]
        + [f"weapon:{weapon.name}" for weapon in definitions.weapons]
        + [f"rare:{name}" for name in _RARE.split()]
    )


REACHABLE: Final = _labels()


@cache
def reachable(complevel: int | None) -> frozenset[str]:
    """Those of a level's rules, or of vanilla's."""
    if complevel is None:
        return REACHABLE
    from ticdiff.engine.observe.boom_labels import boom_labels

    return boom_labels(complevel, REACHABLE)
