"""The hooks by which the engine says what it is doing, for those who want to know why."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64, mypyc_attr

from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


@mypyc_attr(allow_interpreted_subclasses=True)
class Listener:
    """Hears everything and does nothing. A subclass may look at the world, but not change it."""

    def steered(self, body: Thing, dx: Fixed, dy: Fixed) -> None:
        """A player's input has added this to the momentum."""

    def pushed(self, victim: Thing, inflictor: Thing, damage: i64, dx: Fixed, dy: Fixed) -> None:
        """Damage has added this to the momentum."""

    def blasted(self, victim: Thing, centre: Thing, source: Thing | None) -> None:
        """The damage just done came from an explosion."""

    def tossed(self, victim: Thing, vile: Thing) -> None:
        """An arch-vile has set the upward momentum."""

    def setting_off(self, world: World, thing: Thing) -> None:
        """A thing is about to move by its momentum, which is not yet capped."""

    def stepping(self, thing: Thing) -> None:
        """Next comes the move, or a half of it."""

    def sliding(self, thing: Thing, wall: Line | None, share: Fixed) -> None:
        """A blocked player has looked for a wall to slide along, and how far into the move."""

    def deflected(self, thing: Thing, wall: Line) -> None:
        """The momentum has been turned along a wall."""

    def stairstepping(self, thing: Thing) -> None:
        """Sliding has failed. Next comes each axis alone."""

    def trying(self, thing: Thing, x: Fixed, y: Fixed) -> None:
        """A jump to a place is being checked. It has failed unless `placed` follows."""

    def blocked(self, thing: Thing, line: Line | None, other: Thing | None) -> None:
        """A wall or a solid thing is in the way. Heights are checked later, and not reported."""

    def placed(self, thing: Thing) -> None:
        """The jump has been made. Lines are triggered next."""

    def travelled(self, thing: Thing) -> None:
        """The moves of this tic are over. Friction is next."""

    def slowed(self, thing: Thing) -> None:
        """Friction has had its turn."""

    def teleported(self, thing: Thing) -> None:
        """A thing has arrived by teleporter."""

    def picked_up(self, toucher: Thing, item: Thing) -> None:
        """An item has been taken."""

    def triggering(self, world: World, line: Line, thing: Thing) -> None:
        """A line's special is about to run."""

    def overlooked(self, world: World, monster: Thing, body: Thing) -> None:
        """A sleeping monster has no line of sight to a player."""

    def finished(self) -> None:
        """The demo is over."""
