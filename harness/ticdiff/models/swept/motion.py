"""Movement that looks at the whole of each move, where vanilla looks only at its end."""

from typing import Final, final

from ticdiff.engine.combat.missiles import explode
from ticdiff.engine.core import flags
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, Fixed, wrap
from ticdiff.engine.physics.collision import MAX_STEP, is_wall
from ticdiff.engine.physics.motion import Motion
from ticdiff.engine.specials.triggers import cross_line
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.models.swept.broad_phase import LineTree, things_near
from ticdiff.models.swept.narrow_phase import Contact, Sweep, find_contacts
from ticdiff.models.swept.obstacles import Clearance, gap_in, level_with, line_stops
from ticdiff.models.swept.response import along, approach

_GHOST: Final = flags.NO_CLIP | flags.TELEPORT
"""Things that ignore obstacles move as in vanilla."""


@final
class SweptMotion(Motion):
    """Each tic is two sweeps, as in vanilla: one across the map, then one up or down."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.tree = LineTree(world.level)
        self.widest: Fixed = max([info.radius for info in world.definitions.things])
        self._perched: set[Thing] = set()
        """Those whose `floor_z` is the top of another thing."""

    def travel(self, thing: Thing) -> bool:
        """Move by the momentum. A player slides along what is hit, and anything else stops."""
        if thing.flags & _GHOST:
            return super().travel(thing)
        dx, dy = thing.momx, thing.momy
        already_hit: list[object] = []
        while dx != 0 or dy != 0:
            sweep = _sweep(thing, dx, dy)
            lines, things = self.tree.lines_near(sweep), self._things_near(thing, sweep)
            contacts = find_contacts(sweep, lines, things)
            obstacle = self._first_obstacle(thing, sweep, contacts)
            if obstacle is not None:
                sweep = approach(thing, sweep, obstacle, lines, things)
                contacts = find_contacts(sweep, lines, things)
            if not self._advance(thing, sweep, contacts) or obstacle is None:
                break
            if thing.flags & flags.MISSILE:
                return self._burst(thing, obstacle.line)
            hit: object = obstacle.line or obstacle.thing
            if thing.player is None or hit in already_hit:
                # In a corner, the slide along the second wall leads back into the first.
                thing.momx = thing.momy = 0
                break
            already_hit.append(hit)
            dx, dy = along(obstacle, dx - sweep.dx, dy - sweep.dy)
            thing.momx, thing.momy = along(obstacle, thing.momx, thing.momy)
        return True

    def step(self, monster: Thing, x: Fixed, y: Fixed) -> bool:
        """A monster takes the whole of a step or none of it."""
        if monster.flags & _GHOST:
            return super().step(monster, x, y)
        sweep = _sweep(monster, wrap(x - monster.x), wrap(y - monster.y))
        contacts = self._contacts(monster, sweep)
        obstacle = self._first_obstacle(monster, sweep, contacts)
        if obstacle is None:
            self._advance(monster, sweep, contacts)
        else:
            self._tell_why_blocked(monster, obstacle, contacts)
        return obstacle is None

    def measure_room(self, thing: Thing) -> None:
        if thing.flags & (_GHOST | flags.SHOOTABLE) != flags.SHOOTABLE:
            super().measure_room(thing)
        else:
            self._settle(thing, self._contacts(thing, _sweep(thing, 0, 0)), INT_MAX)

    def move_vertically(self, thing: Thing) -> None:
        """Floors and ceilings are level, so vanilla's clamp is a sweep. Things count as both."""
        if self._perched and thing in self._perched:
            self._settle(thing, self._contacts(thing, _sweep(thing, 0, 0)), thing.z + MAX_STEP)
        if not _stacks(thing):
            super().move_vertically(thing)
            return
        sweep = _sweep(thing, 0, 0)
        contacts = find_contacts(sweep, [], self._things_near(thing, sweep))
        self._stand_on_things(thing, contacts)
        ceiling = thing.ceiling_z
        thing.ceiling_z = min(
            ceiling, max(_overhead(thing, contacts), thing.floor_z + thing.height)
        )
        super().move_vertically(thing)
        thing.ceiling_z = ceiling
        self._stand_on_things(thing, contacts)

    def _things_near(self, thing: Thing, sweep: Sweep) -> list[Thing]:
        return things_near(self.world.blockmap, sweep, self.widest, thing)

    def _contacts(self, thing: Thing, sweep: Sweep) -> list[Contact]:
        return find_contacts(sweep, self.tree.lines_near(sweep), self._things_near(thing, sweep))

    def _first_obstacle(
        self, thing: Thing, sweep: Sweep, contacts: list[Contact]
    ) -> Contact | None:
        """What ends a move. Items on the way there are picked up, and a victim is hurt."""
        for contact in contacts:
            other = contact.thing
            if other is None:
                if line_stops(thing, sweep, contact, contacts):
                    return contact
                continue
            # Missiles and pickups have rules of their own about height, and need not be closing.
            own_rules = thing.flags & flags.MISSILE or (
                thing.flags & flags.PICKS_UP and other.flags & flags.ITEM
            )
            meets = own_rules or (contact.closes(sweep) and level_with(thing, other))
            if meets and not other.removed and not self.world.collision.meet(thing, other):
                return contact
        return None

    def _advance(self, thing: Thing, sweep: Sweep, contacts: list[Contact]) -> bool:
        """Make a clear move, and trigger every line that it crosses. False after a teleport."""
        world = self.world
        x, y = wrap(sweep.x + sweep.dx), wrap(sweep.y + sweep.dy)
        world.blockmap.unlink(thing)
        thing.x, thing.y = x, y
        thing.sector = world.level.sector_at(x, y)
        world.blockmap.link(thing)
        self._settle(thing, contacts, thing.z + MAX_STEP)
        for contact in contacts:
            line = contact.line
            if line is not None and line.special and line.back is not None:
                from_behind = line.side_of(sweep.x, sweep.y)
                if line.side_of(x, y) != from_behind:
                    cross_line(world, line, thing, from_behind)
                    if thing.x != x or thing.y != y:
                        return False
        return True

    def _settle(self, thing: Thing, contacts: list[Contact], highest: Fixed) -> None:
        """Find the floor and ceiling where a sweep ends.

        A ledge above `highest` is a wall that the thing is stuck in, not a floor.
        """
        gap = Clearance(thing.sector)
        for contact in contacts:
            line = contact.line
            if line is None or contact.end <= 1 or line.back is None:
                continue
            if max(line.front.floor, line.back.floor) <= highest:
                gap.add(line)
        thing.floor_z, thing.ceiling_z = gap.floor, gap.ceiling
        if self._perched:
            self._perched.discard(thing)
        if _stacks(thing):
            self._stand_on_things(thing, contacts)

    def _stand_on_things(self, thing: Thing, contacts: list[Contact]) -> None:
        top = _underfoot(thing, contacts)
        if top >= thing.floor_z:
            thing.floor_z = top
            self._perched.add(thing)
            if thing.momz == 0 and thing.z == top and not thing.flags & flags.NO_GRAVITY:
                # The engine leaves a thing at rest alone, but this floor may walk away or die.
                thing.momz = -1

    def _burst(self, missile: Thing, line: Line | None) -> bool:
        """Explode a missile, unless it has flown into the sky. False if it is gone."""
        if line is not None and line.back is not None and line.back.has_sky:  # noqa: SIM102
            if missile.z + missile.height > gap_in(line).ceiling:
                self.world.remove(missile)
                return False
        explode(self.world, missile)
        return True

    def _tell_why_blocked(self, monster: Thing, obstacle: Contact, contacts: list[Contact]) -> None:
        """Leave what P_Move reads after a failed step: whether to float, and which lines to use."""
        gap = Clearance(monster.sector)
        usable: list[Line] = []
        for contact in contacts:
            line = contact.line
            if line is not None and contact.start <= obstacle.start and not is_wall(line, monster):
                gap.add(line)
                if line.special:
                    usable.append(line)
        by_height = obstacle.line is not None and not is_wall(obstacle.line, monster)
        collision = self.world.collision
        collision.could_float = by_height and gap.ceiling - gap.floor >= monster.height
        collision.floor = gap.floor
        collision.special_lines = usable
        collision.special_count = len(usable) if obstacle.thing is None else 0


def _sweep(thing: Thing, dx: Fixed, dy: Fixed) -> Sweep:
    # A crushed corpse has no radius, and a point would overlap nothing on its way through a wall.
    return Sweep(thing.x, thing.y, dx, dy, max(thing.radius, 1))


def _stacks(thing: Thing) -> bool:
    """Whether a thing can land on another, or bump its head on one."""
    return thing.flags & (flags.SOLID | flags.MISSILE | _GHOST) == flags.SOLID


def _underfoot(thing: Thing, contacts: list[Contact]) -> Fixed:
    top: Fixed = INT_MIN
    for contact in contacts:
        other = contact.thing
        if other is not None and contact.end > 1 and other.flags & flags.SOLID:  # noqa: SIM102
            if other.z + other.height <= thing.z:
                top = max(top, other.z + other.height)
    return top


def _overhead(thing: Thing, contacts: list[Contact]) -> Fixed:
    bottom: Fixed = INT_MAX
    for contact in contacts:
        other = contact.thing
        if other is not None and other.flags & flags.SOLID and other.z >= thing.z + thing.height:
            bottom = min(bottom, other.z)
    return bottom
