"""The intercepts overrun: a path that crosses too much writes over what DOS kept after the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed

if TYPE_CHECKING:
    from ticdiff.engine.world import World

VANILLA_INTERCEPTS: Final = 128
_CHOCOLATE_INTERCEPTS: Final = 189


def overrun_intercepts(world: World, index: i64, share: Fixed, is_line: bool) -> None:
    """Write one intercept past the end, as Chocolate Doom does (InterceptsOverrun).

    An intercept is three words: its share, whether it is a line, and a pointer. Where the pointer
    lands the value is unknowable, so that is marked for whoever reads it. Once the blockmap's
    header is hit, nothing collides any more: the "all ghosts" effect.
    """
    world.log.reach("rare:intercepts-overrun")
    kind: i64 = 1 if is_line else 0
    beyond = index - VANILLA_INTERCEPTS
    if beyond == 2:
        world.opening.low_floor = share
        world.opening.bottom = kind
        world.opening.top_is_garbage = True
    elif beyond == 3:
        world.opening.size = share
    elif beyond == 14:
        world.hitscan.bullet_slope = kind
    elif 15 <= beyond <= 18:
        world.session.starts_are_garbage = True
    elif beyond == 19:
        world.log.reach("rare:all-ghosts")
        world.blockmap.width = kind
    elif beyond == 20:
        world.blockmap.origin_x = share
        world.blockmap.origin_y = kind
    elif beyond == 21:
        world.blockmap.height = share
    elif index >= _CHOCOLATE_INTERCEPTS:
        world.log.undefined("intercepts-overflow", "a path crosses over 189 lines and things")
