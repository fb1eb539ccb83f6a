"""Floors that move once: singly, as stairs, or as a donut."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import INT_MAX, UNIT, Fixed, wrap
from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.specials import heights, movers
from ticdiff.engine.specials.movers import ARRIVED, DOWN, FLOOR, UP, Mover
from ticdiff.engine.specials.switches import LOWER, texture_on
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


class FloorKind(Enum):
    """floor_e."""

    DOWN_TO_HIGHEST = 0
    FAST_TO_ABOVE_HIGHEST = 1
    DOWN_TO_LOWEST = 2
    DOWN_TO_LOWEST_AND_CHANGE = 3
    UP_TO_CEILING = 4
    UP_TO_CRUSH = 5
    UP_TO_NEXT = 6
    FAST_UP_TO_NEXT = 7
    UP_BY_TEXTURE = 8
    UP_24 = 9
    UP_24_AND_CHANGE = 10
    UP_512 = 11


@final
class Floor(Mover):
    """floormove_t."""

    def __init__(
        self, sector: Sector, direction: i64 = UP, goal: Fixed = 0, speed: Fixed = UNIT
    ) -> None:
        super().__init__(sector, FLOOR, direction, speed)
        self.goal = goal
        self.crush: i64 = movers.NO_CRUSH
        self.new_flat: str | None = None
        """With a new flat, the sector gets a new special too when it arrives."""
        self.new_special: i64 = 0
        self.special_is_set = True
        self.reads_as_closing = False
        """Whether a door line has written -1 over the new flat and the padding after it."""

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.new_flat = archive.value(self.new_flat)
        self.goal = archive.number(self.goal)
        self.crush = archive.number(self.crush)
        self.new_special = archive.number(self.new_special)
        self.special_is_set = archive.flag(self.special_is_set)
        self.reads_as_closing = archive.flag(self.reads_as_closing)

    def think(self, world: World) -> None:
        """T_MoveFloor."""
        world.log.step("T_MoveFloor")
        sector = self.sector
        if self.move(world, self.goal, self.crush) != ARRIVED:
            return
        if self.new_flat is not None:
            if not self.special_is_set:
                world.log.undefined_in("floor-special", sector.number, "had no model")
            world.log.step("arriving with a new flat")
            sector.flat = self.new_flat
            sector.special = self.new_special
        self.finish(world)

    def push(self, world: World, by_player: bool) -> None:
        """A door's direction is a floor's new flat, which becomes number -1, then 1, and so on."""
        world.log.reach("rare:floor-as-door", self.sector)
        if self.new_flat is not None and (by_player or self.reads_as_closing):
            self.reads_as_closing = not self.reads_as_closing
            self.new_flat = "" if self.reads_as_closing else world.session.resources.flat_name(1)


def _planned(world: World, sector: Sector, goal: FloorKind) -> Floor:
    if goal is FloorKind.DOWN_TO_HIGHEST:
        return Floor(sector, DOWN, heights.highest_floor(sector))
    if goal is FloorKind.FAST_TO_ABOVE_HIGHEST:
        height = heights.highest_floor(sector)
        above = height if height == sector.floor else wrap(height + 8 * UNIT)
        return Floor(sector, DOWN, above, 4 * UNIT)
    if goal is FloorKind.DOWN_TO_LOWEST or goal is FloorKind.DOWN_TO_LOWEST_AND_CHANGE:
        return Floor(sector, DOWN, heights.lowest_floor(sector))
    if goal is FloorKind.UP_TO_CEILING or goal is FloorKind.UP_TO_CRUSH:
        floor = Floor(sector, UP, min(heights.lowest_ceiling(sector), sector.ceiling))
        if goal is FloorKind.UP_TO_CRUSH:
            floor.goal = wrap(floor.goal - 8 * UNIT)
            floor.crush = movers.CRUSH
        return floor
    if goal is FloorKind.UP_TO_NEXT or goal is FloorKind.FAST_UP_TO_NEXT:
        speed = UNIT if goal is FloorKind.UP_TO_NEXT else 4 * UNIT
        return Floor(sector, UP, heights.next_floor_up(world, sector), speed)
    if goal is FloorKind.UP_BY_TEXTURE:
        return Floor(sector, UP, wrap(sector.floor + _shortest_lower_texture(world, sector)))
    return Floor(sector, UP, wrap(sector.floor + (512 if goal is FloorKind.UP_512 else 24) * UNIT))


def start(world: World, tag: i64, goal: FloorKind, line: Line | None) -> bool:
    """EV_DoFloor."""
    world.log.step("EV_DoFloor")
    sectors = world.level.idle(tag)
    for sector in sectors:
        floor = _planned(world, sector, goal)
        if goal is FloorKind.DOWN_TO_LOWEST_AND_CHANGE:
            _take_after_model(world, floor)
        elif goal is FloorKind.UP_24_AND_CHANGE and line is not None:
            sector.flat = line.front.flat
            sector.special = line.front.special
        floor.start(world)
    return bool(sectors)


def _shortest_lower_texture(world: World, sector: Sector) -> Fixed:
    records = world.level.geometry.records
    shortest: Fixed = INT_MAX
    for line in sector.lines:
        if not line.flags & TWO_SIDED:
            continue
        if line.back is None:
            what = f"reads the texture behind line {line.number}, which has no back side"
            world.log.undefined_in("missing-side", sector.number, what)
            continue
        for side in records.line_sides(line.number):
            height = world.session.resources.texture_height(texture_on(world, side, LOWER) or "-")
            shortest = min(shortest, height << 16)
    return shortest


def _lines_from(world: World, sector: Sector) -> list[Line]:
    """A sector's lines and those that follow them in memory, which are the later sectors'."""
    return [line for later in world.level.sectors[sector.number :] for line in later.lines]


def _take_after_model(world: World, floor: Floor) -> None:
    """Copy flat and special from a neighbour at the goal's height.

    Vanilla's loop runs to the line count of the neighbour that it saw last. It can stop early, or
    run on into the lines of the following sectors.
    """
    sector = floor.sector
    floor.new_flat = sector.flat
    floor.special_is_set = False
    lines = _lines_from(world, sector)
    other = sector
    index: i64 = 0
    while index < len(other.lines):
        if index == len(lines):
            world.log.undefined_in("sector-lines-overrun", sector.number, "seeks a model")
            return
        line = lines[index]
        index += 1
        if not line.flags & TWO_SIDED:
            continue
        beyond = line.beyond(sector)
        if beyond is None:
            what = f"reads the sector behind line {line.number}, which has no back side"
            world.log.undefined_in("missing-side", sector.number, what)
            return
        other = beyond
        if other.floor == floor.goal:
            floor.new_flat = other.flat
            floor.new_special = other.special
            floor.special_is_set = True
            return


def build_stairs(world: World, tag: i64, rise: Fixed, speed: Fixed) -> bool:
    """EV_BuildStairs. The search for the next tagged sector goes on from the last step built."""
    started = False
    searched: i64 = -1
    while ahead := [sector for sector in world.level.idle(tag) if sector.number > searched]:
        searched = _build_flight(world, ahead[0], rise, speed).number
        started = True
    return started


def _build_flight(world: World, step: Sector, rise: Fixed, speed: Fixed) -> Sector:
    """Raise a step, then each with the same flat behind a line of the last. Give the top one."""
    height = wrap(step.floor + rise)
    while True:
        floor = Floor(step, UP, height, speed)
        floor.crush = movers.HURT_AND_STOP
        world.log.step("EV_BuildStairs", step)
        floor.start(world)
        for line in step.lines:
            if not line.flags & TWO_SIDED or line.front is not step:
                continue
            if line.back is None:
                raise VanillaAbortError("null-pointer", f"stairs go on through line {line.number}")
            if line.back.flat == step.flat:
                # A step that is busy is skipped, but still adds to the height.
                height = wrap(height + rise)
                if line.back.mover is None:
                    step = line.back
                    break
        else:
            return step


def start_donut(world: World, tag: i64) -> bool:
    """Lower a pillar and raise the ring around it, to the floor outside (EV_DoDonut)."""
    world.log.step("EV_DoDonut")
    started = False
    for pillar in world.level.tagged(tag):
        if pillar.mover is not None:
            continue
        started = True
        lines = pillar.lines or _lines_from(world, pillar)
        if not lines:
            world.log.undefined("sector-lines-overrun", f"pillar {pillar.number} has no lines")
            break
        ring = lines[0].beyond(pillar)
        if ring is None:
            world.log.reach("rare:donut-without-ring")
            break
        for line in ring.lines:
            if line.back is not pillar:
                height, flat = world.memory.read_donut_model(ring, line.back)
                rising = Floor(ring, UP, height, UNIT // 2)
                rising.new_flat = flat
                rising.start(world)
                Floor(pillar, DOWN, height, UNIT // 2).start(world)
                break
    return started
