"""Named vanilla bugs that a game can be played without. Each overrides a method of the rules.

This module is not compiled, because `rule_set` combines its classes at run time.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final, cast

from mypy_extensions import i64

from ticdiff.engine.core import flags
from ticdiff.engine.core.angles import angle_to
from ticdiff.engine.core.fixed import UNIT, Fixed, clamp, halve
from ticdiff.engine.physics.non_vanilla_queries import lines_jumped
from ticdiff.engine.players.controls import thrust
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.rules.versions import VERSIONS
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.formats.version import GameVersion

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class SplitNegativeRepair(VanillaRules):
    """Fast moves are split in every direction, not only north and east."""

    def needs_two_steps(self, dx: Fixed, dy: Fixed) -> bool:
        return super().needs_two_steps(abs(dx), abs(dy))


class WallrunRepair(VanillaRules):
    """A blocked half-move slides with half the momentum, not all of it."""

    def slide_half(self, world: World, body: Thing) -> None:
        body.momx, body.momy = halve(body.momx), halve(body.momy)
        super().slide_half(world, body)
        body.momx, body.momy = 2 * body.momx, 2 * body.momy


class DiagonalThrustRepair(VanillaRules):
    """Forward and sideways input make one thrust, as strong as the larger."""

    def accelerate(self, body: Thing, forward: i64, side: i64) -> None:
        if forward and side:
            heading = body.angle + angle_to(forward * UNIT, -side * UNIT)
            thrust(body, heading, max(abs(forward), abs(side)))
        else:
            super().accelerate(body, forward, side)


class StrafeCapRepair(VanillaRules):
    """Sideways input is capped at 40."""

    def side_move(self, side: i64) -> i64:
        return clamp(side, -40, 40)


class ItemBumpRepair(VanillaRules):
    """Items are picked up where a move ends, not where it was only tried."""

    def touch_item(self, world: World, item: Thing, toucher: Thing) -> None:
        if item.overlaps(toucher.x, toucher.y, toucher.radius):
            super().touch_item(world, item, toucher)

    def arrive(self, world: World, thing: Thing, old_x: Fixed, old_y: Fixed) -> None:
        if thing.flags & flags.PICKS_UP:
            world.collision.clear_of_things(thing, thing.x, thing.y)
        super().arrive(world, thing, old_x, old_y)


class LineSkipRepair(VanillaRules):
    """A move triggers every line that it crosses, touched at its end or not."""

    def arrive(self, world: World, thing: Thing, old_x: Fixed, old_y: Fixed) -> None:
        collision = world.collision
        if collision.special_count >= 0 and not thing.flags & (flags.TELEPORT | flags.NO_CLIP):
            jumped = lines_jumped(world.blockmap, old_x, old_y, thing.x, thing.y, thing.radius)
            collision.special_lines[collision.special_count :] = jumped
            collision.special_count += len(jumped)
        super().arrive(world, thing, old_x, old_y)


class SightTypoRepair(VanillaRules):
    """The side test for a horizontal line compares y with y."""

    def is_on_horizontal(self, x: Fixed, y: Fixed, line_y: Fixed) -> bool:
        return y == line_y


class SightBoxRepair(VanillaRules):
    """Sight ignores lines outside the box around the line of sight, as in MBF."""

    def may_block_sight(self, line: Line, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        return line.is_near(x1, y1, x2, y2)


REPAIRS: Final[dict[str, type[VanillaRules]]] = {
    "split-negative": SplitNegativeRepair,
    "wallrun": WallrunRepair,
    "diagonal-thrust": DiagonalThrustRepair,
    "strafe-cap": StrafeCapRepair,
    "item-bump": ItemBumpRepair,
    "line-skip": LineSkipRepair,
    "sight-typo": SightTypoRepair,
    "sight-bbox": SightBoxRepair,
}
"""By the name that follows `python+`. Of two that override one method, the earlier runs first."""


def new_rule_set(version: GameVersion, repairs: frozenset[str]) -> VanillaRules:
    """A version's rules, under some repairs."""
    bases = [repair for name, repair in REPAIRS.items() if name in repairs]
    if not bases:
        return VERSIONS[version]()
    return cast(VanillaRules, type("RepairedRules", (*bases, VERSIONS[version]), {})())


rule_set = cache(new_rule_set)
