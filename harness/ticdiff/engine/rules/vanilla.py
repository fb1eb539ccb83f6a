"""Doom 1.9's rules: each decision that another version, a repair or a later game makes otherwise.

The engine asks `world.rules` at each of these points, and never which version or repair is played.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64, mypyc_attr

from ticdiff.engine.core import kinds
from ticdiff.engine.core.angles import ANGLE_90
from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.dos.emulation import DosMemory
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.physics.motion import HALF_MAX_MOVE, absorb_fall, bounce_soul
from ticdiff.engine.physics.sliding import slide
from ticdiff.engine.players import controls, pickups
from ticdiff.engine.rules.actions import THING_ACTIONS, WEAPON_ACTIONS
from ticdiff.engine.specials.line_types import SPECIALS, Special
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@mypyc_attr(allow_interpreted_subclasses=True)
class VanillaRules:
    """A rule set. It keeps nothing of a game, so snapshots leave it out."""

    def __init__(self) -> None:
        self.thing_actions = THING_ACTIONS
        self.weapon_actions = WEAPON_ACTIONS

    def new_memory(self, world: World) -> Memory:
        """A level's memory. A plain `Memory` leaves out the heap and the overruns."""
        return DosMemory(world)

    def line_special(self, number: i64) -> Special | None:
        return SPECIALS.get(number)

    def side_move(self, side: i64) -> i64:
        """How much of a ticcmd's sideways input counts."""
        return side

    def accelerate(self, body: Thing, forward: i64, side: i64) -> None:
        """Two whole thrusts at right angles add up to more than either: straferunning."""
        controls.thrust(body, body.angle, forward)
        controls.thrust(body, body.angle - ANGLE_90, side)

    def needs_two_steps(self, dx: Fixed, dy: Fixed) -> bool:
        """Whether a move is made in halves. Vanilla forgets the negative directions."""
        return dx > HALF_MAX_MOVE or dy > HALF_MAX_MOVE

    def slide_half(self, world: World, body: Thing) -> None:
        """Half a move was blocked, and the slide uses the whole momentum: the wallrun."""
        slide(world, body)

    def touch_item(self, world: World, item: Thing, toucher: Thing) -> None:
        """The move may yet fail, and the item is taken all the same: the item bump."""
        pickups.touch_item(world, item, toucher)

    def arrive(self, world: World, thing: Thing, old_x: Fixed, old_y: Fixed) -> None:
        """A move was made. Only lines that the new box touches count, so one can be skipped."""
        world.collision.cross_lines(thing, old_x, old_y)

    def end_fall(self, thing: Thing) -> None:
        """A lost soul bounces off the floor only after it has lost its downward speed."""
        absorb_fall(thing)
        bounce_soul(thing)

    def teleport_height(self, thing: Thing) -> Fixed:
        return thing.floor_z

    def is_on_horizontal(self, x: Fixed, y: Fixed, line_y: Fixed) -> bool:
        """Sight compares x with y: the sleeping sergeant. It asks only if one of them is equal."""
        return x == line_y

    def may_block_sight(self, line: Line, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        """Whether a line counts that, by the side tests, lies between two points."""
        return True

    def is_episode_boss(self, episode: i64, level: i64, kind: i64) -> bool:
        """Whether the death of the last monster of a kind opens or ends a level."""
        return level == 8 and (kind != kinds.BARON or episode == 1)

    def picks_sky_for_each_level(self) -> bool:
        """Doom II keeps the sky of the level that the game began on."""
        return False
