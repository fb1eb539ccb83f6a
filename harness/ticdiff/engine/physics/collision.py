"""Whether a thing can stand somewhere, and putting it there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.map.lines import BLOCKING, BLOCKS_MONSTERS
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import TYPE, Thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World

MAX_STEP: Final = 24 * UNIT

TELEFRAG: Final = 10000
"""The damage of a telefrag, and of all else that must kill."""
BOSS_MAP: Final = 30


def is_wall(line: Line, thing: Thing) -> bool:
    """Whether a line stops a thing at any height."""
    if line.back is None:
        return True
    if thing.flags & flags.MISSILE:
        return False
    return line.flags & (BLOCKING if thing.player is not None else BLOCKING | BLOCKS_MONSTERS) != 0


def _same_species(a: Thing, b: Thing) -> bool:
    if a.kind == kinds.BARON or a.kind == kinds.HELL_KNIGHT:
        return b.kind == kinds.BARON or b.kind == kinds.HELL_KNIGHT
    return a.kind == b.kind


class Collision:
    """Position checks, and what the last one found (the tm* globals).

    Damage done during a check can wake a monster, whose first step starts a check of its own.
    The outer check then goes on with the inner one's findings, as in vanilla.
    """

    def __init__(self, world: World) -> None:
        self.floor: Fixed = 0
        self.ceiling: Fixed = 0
        self.drop_off: Fixed = 0
        """The lowest floor under the box."""
        self.ceiling_line: Line | None = None
        self.could_float = False
        """The last move would fit at another height (floatok)."""
        self.special_count: i64 = 0
        self.special_lines: list[Line] = []
        """The first `special_count` are the special lines that the box touches (spechit)."""
        self.left: Fixed = 0
        self.right: Fixed = 0
        self.bottom: Fixed = 0
        self.top: Fixed = 0
        """The box being tested (tmbbox)."""
        self._mover: Thing | None = None
        self._sector = world.level.sectors[0]
        self._world: Final = world
        self._log: Final = world.log
        self._level: Final = world.level
        self._blockmap: Final = world.blockmap

    def _begin(self, thing: Thing, x: Fixed, y: Fixed) -> None:
        sector = self._level.sector_at(x, y)
        self._mover = thing
        self._sector = sector
        self.left = wrap(x - thing.radius)
        self.right = wrap(x + thing.radius)
        self.bottom = wrap(y - thing.radius)
        self.top = wrap(y + thing.radius)
        self.floor = self.drop_off = sector.floor
        self.ceiling = sector.ceiling
        self.ceiling_line = None
        self.special_count = 0

    def check_position(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        """Whether things and lines leave room at a place (P_CheckPosition).

        This is more than a question: items there are picked up, and things there are hit.
        """
        self._log.step("P_CheckPosition")
        self._begin(thing, x, y)
        if thing.flags & flags.NO_CLIP:
            return True
        return self.clear_of_things(thing, x, y) and self._clear_of_lines(thing)

    def clear_of_things(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        """Run into each thing in the box. The search is written out, because it is the hottest."""
        grid = self._blockmap
        first_row = grid.row(self.bottom - MAX_RADIUS)
        last_row = grid.row(self.top + MAX_RADIUS)
        first_column = grid.column(self.left - MAX_RADIUS)
        for column in range(first_column, grid.column(self.right + MAX_RADIUS) + 1):
            for row in range(first_row, last_row + 1):
                other = grid.first_thing(column, row)
                while other is not None:
                    if (
                        other.overlaps(x, y, thing.radius)
                        and other is not thing
                        and other.flags & (flags.SOLID | flags.ITEM | flags.SHOOTABLE)
                        and not self._passes(thing, other)
                    ):
                        self._world.listener.blocked(thing, None, other)
                        return False
                    other = other.next_in_cell
        return True

    def meet(self, thing: Thing, other: Thing) -> bool:
        """Run into a thing that another collision model has found. True if the way is clear."""
        self._mover = thing
        return self._passes(thing, other)

    def _passes(self, thing: Thing, other: Thing) -> bool:
        """Run into another thing (PIT_CheckThing)."""
        self._log.step("PIT_CheckThing", other)
        if thing.flags & flags.CHARGING:
            self._slam(thing, other)
            return False
        if thing.flags & flags.MISSILE:
            return self._missile_passes(thing, other)
        solid = other.flags & flags.SOLID != 0
        if other.flags & flags.ITEM and thing.flags & flags.PICKS_UP:
            self._world.rules.touch_item(self._world, other, thing)
        return not solid

    def _slam(self, soul: Thing, victim: Thing) -> None:
        world = self._world
        world.hurt(victim, soul, soul, world.rng.roll(8, "PIT_CheckThing") * soul.info.damage)
        # If the victim woke and took a step, it is the victim that is stopped and put to sleep.
        stopped = self._mover or soul
        if stopped is not soul:
            world.log.reach("rare:slam-stops-victim")
        stopped.flags &= ~flags.CHARGING
        stopped.stop()
        world.set_state(stopped, stopped.info.spawn_state)

    def _missile_passes(self, missile: Thing, other: Thing) -> bool:
        world = self._world
        if missile.z > wrap(other.z + other.height) or wrap(missile.z + missile.height) < other.z:
            return True
        shooter = missile.target
        if shooter is not None:
            world.follow(shooter, TYPE, missile)
            world.follow(shooter, TYPE, other)
        if shooter is not None and _same_species(shooter, other):
            if other is shooter:
                return True
            if other.kind != kinds.PLAYER and not world.definitions.species_infight:
                return False
        if not other.flags & flags.SHOOTABLE:
            return not other.flags & flags.SOLID
        damage = world.rng.roll(8, "PIT_CheckThing", 1) * missile.info.damage
        world.hurt(other, missile, shooter, damage)
        return False

    def _clear_of_lines(self, thing: Thing) -> bool:
        grid = self._blockmap
        stamp = self._level.new_stamp()
        first_row = grid.row(self.bottom)
        last_row = grid.row(self.top)
        for column in range(grid.column(self.left), grid.column(self.right) + 1):
            for row in range(first_row, last_row + 1):
                for line in grid.lines_in(column, row):
                    last_stamp = line.stamp
                    line.stamp = stamp
                    touches = line.cuts_box(self.left, self.bottom, self.right, self.top)
                    if touches and last_stamp != stamp and not self._straddles(thing, line):
                        self._world.listener.blocked(thing, line, None)
                        return False
        return True

    def _straddles(self, thing: Thing, line: Line) -> bool:
        """Whether a thing may lie across a line. If so, narrow its room (PIT_CheckLine)."""
        self._log.step("PIT_CheckLine")
        if is_wall(line, thing):
            return False
        opening = self._world.opening
        opening.measure(line)
        if opening.top < self.ceiling:
            self.ceiling = opening.top
            self.ceiling_line = line
        self.floor = max(self.floor, opening.bottom)
        self.drop_off = min(self.drop_off, opening.low_floor)
        if line.special:
            self.special_lines[self.special_count :] = [line]
            self.special_count += 1
            self._world.memory.store_special_line(self.special_count, line)
        return True

    def pop_special_line(self) -> Line | None:
        """The special lines touched, last first. Vanilla's loop leaves the count at -1."""
        self.special_count -= 1
        if self.special_count < -1:
            raise VanillaAbortError("spechit-underflow", "a nested move used up the special lines")
        return None if self.special_count < 0 else self.special_lines[self.special_count]

    def _fits(self, thing: Thing) -> bool:
        """Whether the heights that the last check found let a thing in."""
        if wrap(self.ceiling - self.floor) < thing.height:
            return False
        self.could_float = True
        if not thing.flags & flags.TELEPORT and (
            wrap(self.ceiling - thing.z) < thing.height or wrap(self.floor - thing.z) > MAX_STEP
        ):
            return False
        fears_ledges = not thing.flags & (flags.DROP_OFF | flags.FLOAT)
        return not (fears_ledges and wrap(self.floor - self.drop_off) > MAX_STEP)

    def _put(self, thing: Thing, x: Fixed, y: Fixed, sector: Sector) -> None:
        self._blockmap.unlink(thing)
        thing.x = x
        thing.y = y
        thing.sector = sector
        thing.floor_z = self.floor
        thing.ceiling_z = self.ceiling
        self._blockmap.link(thing)

    def try_move(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        """Jump to a place if there is room. Nothing on the way is looked at (P_TryMove)."""
        self._log.step("P_TryMove")
        x = wrap(x)
        y = wrap(y)
        world = self._world
        world.listener.trying(thing, x, y)
        self.could_float = False
        if not self.check_position(thing, x, y):
            return False
        if not thing.flags & flags.NO_CLIP and not self._fits(thing):
            return False
        old_x = thing.x
        old_y = thing.y
        self._put(thing, x, y, self._sector)
        world.listener.placed(thing)
        world.rules.arrive(world, thing, old_x, old_y)
        return True

    def leaves_muzzle(self, missile: Thing) -> bool:
        """Whether a new missile has room where it is."""
        return self.try_move(missile, missile.x, missile.y)

    def cross_lines(self, thing: Thing, old_x: Fixed, old_y: Fixed) -> None:
        """Set off those of `special_lines` that a thing has changed sides of."""
        if not thing.flags & (flags.TELEPORT | flags.NO_CLIP):
            while (line := self.pop_special_line()) is not None:
                from_behind = line.side_of(old_x, old_y)
                if line.side_of(thing.x, thing.y) != from_behind:
                    self._world.cross_line(line, thing, from_behind)

    def teleport(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        """Arrive, and kill whoever is there. Monsters may do so only on map 30 (P_TeleportMove)."""
        self._log.step("P_TeleportMove")
        world = self._world
        self._begin(thing, x, y)
        sector = self._sector
        for other in self._blockmap.things_near(x, y, thing.radius + MAX_RADIUS):
            in_the_way = other is not thing and other.overlaps(x, y, thing.radius)
            if in_the_way and other.flags & flags.SHOOTABLE:
                if thing.player is None and world.session.map != BOSS_MAP:
                    return False
                world.log.reach("rare:telefrag")
                world.hurt(other, thing, thing, TELEFRAG)
        self._put(thing, x, y, sector)
        return True
