"""Boom's position checks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from ticdiff.engine.combat.hitscan import spawn_blood
from ticdiff.engine.core import flags, flags2, kinds
from ticdiff.engine.core.aborts import WildMemoryError
from ticdiff.engine.core.fixed import Fixed, mul, wrap
from ticdiff.engine.map.lines import BLOCKING, BLOCKS_MONSTERS
from ticdiff.engine.physics.collision import BOSS_MAP, MAX_STEP, TELEFRAG, Collision
from ticdiff.engine.rules.boom.blockmap import BoomBlockmap
from ticdiff.engine.rules.boom.compatibility import MBF, MBF21, PRBOOM_2_2, Compatibility
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.blockmap import MAX_RADIUS
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing, blank_thing

if TYPE_CHECKING:
    from ticdiff.engine.world import World


# Whether a move may take a thing that fears ledges over one.
WALKS: Final[i64] = 0
IS_PUSHED: Final[i64] = 1
JUMPS: Final[i64] = 2

BLOCKS_LAND_MONSTERS: Final = 0x1000
BLOCKS_PLAYERS: Final = 0x2000
"""These two are MBF21's. At other levels they are cleared as the map is loaded."""

_TANGIBLE: Final = flags.SOLID | flags.ITEM | flags.SHOOTABLE | flags.TOUCHY


def _is_immune(victim: Thing, shooter: Thing) -> bool:
    """P_ProjectileImmune. Barons and hell knights are a group."""
    group = victim.info.projectile_group
    if group == 0:
        return victim.kind == shooter.kind
    return group == shooter.info.projectile_group and (group > 0 or victim is shooter)


class BoomCollision(Collision):
    """Linking any thing overwrites the box being tested, and until PrBoom 2.2 the mover too.

    So when a lost soul's blow makes its victim drop a clip, it is the clip that is put to sleep.
    """

    def __init__(self, world: World, blockmap: BoomBlockmap, comp: Compatibility) -> None:
        super().__init__(world)
        self.comp: Final = comp
        self.grid: Final = blockmap
        self.mover = blank_thing(world)
        self.x: Fixed = 0
        self.y: Fixed = 0
        self.floor_line: Line | None = None
        self.blocking_line: Line | None = None
        """The last that was one-sided, or narrowed the room (blockline)."""
        self.fell_down = False
        self.can_get_unstuck = False
        self._changes: i64 = 0
        """Counts the times that the box is set, so that a check can tell if it was disturbed."""
        self._no_lines: Final[list[Line]] = []
        self._clear_square: tuple[Fixed, Fixed, Fixed] = (0, 0, -1)
        """The last place and radius that no line was found to pass through."""

    def archive(self, archive: Archive) -> None:
        """A bouncing missile that goes straight up reads the last check's line."""
        number = archive.number(-1 if self.ceiling_line is None else self.ceiling_line.number)
        self.ceiling_line = None if number < 0 else self._level.lines[number]

    def set_box(self, x: Fixed, y: Fixed, radius: Fixed) -> None:
        self.left = wrap(x - radius)
        self.right = wrap(x + radius)
        self.bottom = wrap(y - radius)
        self.top = wrap(y + radius)
        self._changes += 1

    def lines_under(self, thing: Thing) -> list[Line]:
        """For a thing that is being linked."""
        self._note_linking(thing)
        if self._is_clear(thing.x, thing.y, thing.radius):
            return self._no_lines
        return self.grid.lines_cutting(self.left, self.bottom, self.right, self.top)

    def _note_linking(self, thing: Thing) -> None:
        if self.comp.level < PRBOOM_2_2:
            self.mover = thing
        self.x = thing.x
        self.y = thing.y
        self.set_box(thing.x, thing.y, thing.radius)

    def _is_clear(self, x: Fixed, y: Fixed, radius: Fixed) -> bool:
        clear_x, clear_y, clear_radius = self._clear_square
        return clear_x == x and clear_y == y and clear_radius == radius

    def _start(self, thing: Thing, x: Fixed, y: Fixed) -> None:
        self._sector = sector = self._level.sector_at(x, y)
        self.mover = thing
        self.x = x
        self.y = y
        self.set_box(x, y, thing.radius)
        self.floor = self.drop_off = sector.floor
        self.ceiling = sector.ceiling
        self.ceiling_line = None
        self.special_count = 0
        self._level.new_stamp()

    def check_position(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        self._log.step("P_CheckPosition")
        self._start(thing, x, y)
        self.floor_line = self.blocking_line = None
        player = thing.player
        self.can_get_unstuck = (
            player is not None and player.thing is thing and self.comp.level >= MBF
        )
        if thing.flags & flags.NO_CLIP:
            return True
        changes, stamp = self._changes, self._level.stamp
        if not self._gets_past_things():
            return False
        is_undisturbed = changes == self._changes and stamp == self._level.stamp
        # Until MBF21, lines that a nested search has marked are taken as already checked.
        stamp = self._level.new_stamp() if self.comp.level == MBF21 else self._level.stamp
        return self._gets_past_lines(stamp, is_undisturbed)

    def _gets_past_things(self) -> bool:
        grid = self.grid
        mover, x, y = self.mover, self.x, self.y
        first_row = grid.row(self.bottom - MAX_RADIUS)
        last_row = grid.row(self.top + MAX_RADIUS)
        first_column = grid.column(self.left - MAX_RADIUS)
        last_column = grid.column(self.right + MAX_RADIUS)
        for column in range(first_column, last_column + 1):
            for row in range(first_row, last_row + 1):
                other = grid.first_thing(column, row)
                while other is not None:
                    is_met = other.overlaps(x, y, mover.radius) and other is not mover
                    if is_met and other.flags & _TANGIBLE:
                        if not self.gets_past(mover, other):
                            self._world.listener.blocked(mover, None, other)
                            return False
                        mover, x, y = self.mover, self.x, self.y
                    other = other.next_in_cell
        return True

    def gets_past(self, thing: Thing, other: Thing) -> bool:
        """PIT_CheckThing. What is not solid, or passes through walls, passes through things too."""
        self._log.step("PIT_CheckThing", other)
        if thing.flags & flags.CHARGING:
            self._ram(thing, other)
            return False
        if self.is_projectile(thing):
            return self._flies_past(thing, other)
        if other.flags & flags.ITEM:
            is_solid = other.flags & flags.SOLID != 0
            if thing.flags & flags.PICKS_UP:
                self._world.rules.touch_item(self._world, other, thing)
            return not is_solid
        is_obstacle = other.flags & (flags.SOLID | flags.NO_CLIP) == flags.SOLID
        return not (is_obstacle and thing.flags & flags.SOLID)

    def is_projectile(self, thing: Thing) -> bool:
        return thing.flags & flags.MISSILE != 0

    def _ram(self, soul: Thing, victim: Thing) -> None:
        world = self._world
        world.hurt(victim, soul, soul, world.rng.roll(8, "PIT_CheckThing") * soul.info.damage)
        stopped = self.mover
        if stopped is not soul:
            world.log.reach("rare:slam-stops-victim")
        stopped.flags &= ~flags.CHARGING
        stopped.stop()
        world.set_state(stopped, stopped.info.spawn_state)

    def _flies_past(self, missile: Thing, other: Thing) -> bool:
        if missile.z > wrap(other.z + other.height) or wrap(missile.z + missile.height) < other.z:
            return True
        shooter = missile.target
        if shooter is not None and _is_immune(other, shooter):
            if other is shooter:
                return True
            if other.kind != kinds.PLAYER and not self._world.definitions.species_infight:
                return False
        return self.hit(missile, other)

    def hit(self, missile: Thing, other: Thing) -> bool:
        """True if the missile flies on."""
        world = self._world
        if not other.flags & flags.SHOOTABLE:
            return not other.flags & flags.SOLID
        if not missile.boom.flags2 & flags2.RIPS:
            damage = world.rng.roll(8, "PIT_CheckThing", 1) * missile.info.damage
            world.hurt(other, missile, missile.target, damage)
            return False
        world.log.reach("rare:ripping")
        damage = ((world.rng.draw("PIT_CheckThing", 2) & 3) + 2) * missile.info.damage
        if not other.flags & flags.NO_BLOOD:
            spawn_blood(world, missile.x, missile.y, missile.z, damage)
        world.hurt(other, self.mover, self.mover.target, damage)
        self.special_count = 0
        return True

    def _gets_past_lines(self, stamp: i64, is_undisturbed: bool) -> bool:
        grid = self.grid
        left, bottom, right, top = self.left, self.bottom, self.right, self.top
        is_clear = is_undisturbed
        first_row, last_row = grid.row(bottom), grid.row(top)
        for column in range(grid.column(left), grid.column(right) + 1):
            for row in range(first_row, last_row + 1):
                for line in grid.lines_in(column, row):
                    last_stamp = line.stamp
                    line.stamp = stamp
                    if line.cuts_box(left, bottom, right, top) and last_stamp != stamp:
                        is_clear = False
                        if not self._may_lie_across(self.mover, line):
                            self._world.listener.blocked(self.mover, line, None)
                            return False
        if is_clear:
            self._clear_square = (self.x, self.y, self.mover.radius)
        return True

    def _is_stuck_in(self, line: Line) -> bool:
        """MBF lets a player who is in a wall move out of it."""
        mover = self.mover
        return self.can_get_unstuck and line.cuts_square(mover.x, mover.y, mover.radius)

    def _may_lie_across(self, thing: Thing, line: Line) -> bool:
        """PIT_CheckLine."""
        self._log.step("PIT_CheckLine")
        if line.back is None:
            self.blocking_line = line
            dx, dy = wrap(self.x - thing.x), wrap(self.y - thing.y)
            return self._is_stuck_in(line) and mul(dx, line.dy) > mul(dy, line.dx)
        if not thing.flags & (flags.MISSILE | flags.BOUNCES):
            if line.flags & (BLOCKING if thing.player is None else BLOCKING | BLOCKS_PLAYERS):
                return self._is_stuck_in(line)
            fences: i64 = BLOCKS_MONSTERS
            if not thing.flags & flags.FLOAT:
                fences |= BLOCKS_LAND_MONSTERS
            if line.flags & fences and thing.player is None and not thing.flags & flags.FRIEND:
                return False
        opening = self._world.opening
        opening.measure(line)
        if opening.top < self.ceiling:
            self.ceiling = opening.top
            self.ceiling_line = self.blocking_line = line
        if opening.bottom > self.floor:
            self.floor = opening.bottom
            self.floor_line = self.blocking_line = line
        self.drop_off = min(self.drop_off, opening.low_floor)
        if line.special:
            if self.special_count < 0:
                raise WildMemoryError("spechit-underflow", "a nested move used up the lines")
            self.special_lines[self.special_count :] = [line]
            self.special_count += 1
        return True

    def try_move(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        return self.try_move_as(thing, x, y, IS_PUSHED)

    def leaves_muzzle(self, missile: Thing) -> bool:
        return self.try_move_as(missile, missile.x, missile.y, WALKS)

    def try_move_as(self, thing: Thing, x: Fixed, y: Fixed, manner: i64) -> bool:
        """P_TryMove. For a player who is stuck it can succeed, and yet move nothing."""
        self._log.step("P_TryMove")
        x = wrap(x)
        y = wrap(y)
        world = self._world
        world.listener.trying(thing, x, y)
        self.fell_down = self.could_float = False
        changes = self._changes
        if not self.check_position(thing, x, y):
            return False
        if not thing.flags & flags.NO_CLIP:
            if not self._has_room(thing):
                above, below = self.ceiling_line, self.floor_line
                is_stuck = self.can_get_unstuck and (above is None or self._is_stuck_in(above))
                return is_stuck and (below is None or self._is_stuck_in(below))
            if not self.dares(thing, manner):
                return False
        old_x, old_y = thing.x, thing.y
        is_undisturbed = self._changes == changes + 1
        self._move(thing, x, y, self._sector if is_undisturbed else self._level.sector_at(x, y))
        world.listener.placed(thing)
        self.cross_lines(thing, old_x, old_y)
        return True

    def _has_room(self, thing: Thing) -> bool:
        if wrap(self.ceiling - self.floor) < thing.height:
            return False
        self.could_float = True
        return thing.flags & flags.TELEPORT != 0 or (
            wrap(self.ceiling - thing.z) >= thing.height and wrap(self.floor - thing.z) <= MAX_STEP
        )

    def dares(self, thing: Thing, manner: i64) -> bool:
        """Whether the floors let a thing go on. A monster can be pushed off a ledge."""
        is_held = manner == WALKS or self.comp.comp_ledgeblock
        fears_ledges = is_held and not thing.flags & (flags.DROP_OFF | flags.FLOAT)
        return not (fears_ledges and wrap(self.floor - self.drop_off) > MAX_STEP)

    def _move(self, thing: Thing, x: Fixed, y: Fixed, sector: Sector) -> None:
        thing.boom.drop_off_z = self.drop_off
        stays_within = thing.boom.only_sector is sector and self._is_clear(x, y, thing.radius)
        if not stays_within or thing.flags & flags.NO_SECTOR or thing.removed:
            self._put(thing, x, y, sector)
            return
        self.grid.leave_cell(thing)
        thing.x, thing.y, thing.sector = x, y, sector
        thing.floor_z, thing.ceiling_z = self.floor, self.ceiling
        self._world.boom.contacts.keep()
        self._note_linking(thing)
        self.grid.enter_cell(thing)

    def teleport(self, thing: Thing, x: Fixed, y: Fixed) -> bool:
        return self.teleport_as(thing, x, y, False)

    def teleport_as(self, thing: Thing, x: Fixed, y: Fixed, has_hatched: bool) -> bool:
        """P_TeleportMove. In MBF, what comes from a cube kills on any map, and others on none."""
        self._log.step("P_TeleportMove")
        world = self._world
        kills = world.session.map == BOSS_MAP if self.comp.comp_telefrag else has_hatched
        self._start(thing, x, y)
        sector = self._sector
        for other in self.grid.things_near(x, y, thing.radius + MAX_RADIUS):
            mover = self.mover
            in_the_way = other is not mover and other.overlaps(self.x, self.y, mover.radius)
            if in_the_way and other.flags & flags.SHOOTABLE:
                if thing.player is None and not kills:
                    return False
                world.log.reach("rare:telefrag")
                world.hurt(other, mover, mover, TELEFRAG)
        self._move(thing, x, y, sector)
        return True
