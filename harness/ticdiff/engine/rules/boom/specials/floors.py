"""Boom's floors that move once, and its elevators."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import UNIT, Fixed, wrap
from ticdiff.engine.rules.boom.specials.heights import (
    Goal,
    floor_by,
    model_at,
    to_below_headroom,
    to_lowest_floor,
    to_next_floor,
)
from ticdiff.engine.rules.boom.specials.movers import (
    PlaneMover,
    SectorChange,
    apply_change,
    change_like,
    free_ceilings,
    free_floors,
)
from ticdiff.engine.specials.movers import ARRIVED, BLOCKED, CEILING, DOWN, FLOOR, UP
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.state.thinker import Thinker

if TYPE_CHECKING:
    from ticdiff.engine.world import World


_ELEVATOR_SPEED: Final = 4 * UNIT


@final
class BoomFloor(PlaneMover):
    def __init__(
        self, sector: Sector, direction: i64 = UP, goal: Fixed = 0, speed: Fixed = UNIT
    ) -> None:
        super().__init__(sector, FLOOR, direction, speed)
        self.goal = goal
        self.crushes = False
        self.change: SectorChange | None = None

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.goal, self.crushes = archive.number(self.goal), archive.flag(self.crushes)
        self.change = archive.value(self.change)

    def think(self, world: World) -> None:
        """T_MoveFloor."""
        world.log.step("T_MoveFloor")
        if self.advance(world, FLOOR, self.goal, self.crushes) != ARRIVED:
            return
        if self.change is not None:
            world.log.step("arriving with a new flat")
            apply_change(world, self.sector, FLOOR, self.change)
        self.finish(world)
        if self.sector.boom.is_step_moving:
            _finish_step(world, self.sector)


def _finish_step(world: World, step: Sector) -> None:
    """Generalised stairs can be started again only when every step has arrived."""
    step.boom.is_step_moving = False
    flight = [it.boom for it in world.level.sectors if it.boom.flight == step.boom.flight]
    if not any(it.is_step_moving for it in flight):
        for it in flight:
            it.flight = -1


def start_floors(
    world: World, sectors: list[Sector], direction: i64, goal: Goal, speed: Fixed
) -> list[BoomFloor]:
    floors = [
        BoomFloor(sector, direction, goal(world, sector, direction), speed)
        for sector in free_floors(sectors)
    ]
    for floor in floors:
        floor.start(world)
    return floors


def _start_tagged(world: World, tag: i64, way: i64, goal: Goal, speed: Fixed) -> list[BoomFloor]:
    world.log.step("EV_DoFloor")
    return start_floors(world, world.level.tagged(tag), way, goal, speed)


def move_floors(world: World, tag: i64, direction: i64, goal: Goal, speed: Fixed) -> bool:
    """EV_DoFloor."""
    return bool(_start_tagged(world, tag, direction, goal, speed))


def raise_to_crush(world: World, tag: i64) -> bool:
    floors = _start_tagged(world, tag, UP, to_below_headroom, UNIT)
    for floor in floors:
        floor.crushes = True
    return bool(floors)


def raise_like_front(world: World, line: Line, thing: Thing) -> bool:
    floors = _start_tagged(world, line.tag, UP, floor_by(24), UNIT)
    for floor in floors:
        apply_change(world, floor.sector, FLOOR, change_like(line.front))
    return bool(floors)


def lower_like_model(world: World, tag: i64) -> bool:
    floors = _start_tagged(world, tag, DOWN, to_lowest_floor, UNIT)
    for floor in floors:
        floor.change = change_like(model_at(world, floor.sector, FLOOR, floor.goal) or floor.sector)
    return bool(floors)


def change_like_front(world: World, line: Line, thing: Thing) -> bool:
    """EV_DoChange, as is the next. Nothing moves."""
    sectors = world.level.tagged(line.tag)
    for sector in sectors:
        apply_change(world, sector, FLOOR, change_like(line.front))
    return bool(sectors)


def change_like_model(world: World, tag: i64) -> bool:
    sectors = world.level.tagged(tag)
    for sector in sectors:
        model = model_at(world, sector, FLOOR, sector.floor)
        apply_change(world, sector, FLOOR, change_like(model or sector))
    return bool(sectors)


def make_donuts(world: World, tag: i64) -> bool:
    """EV_DoDonut."""
    world.log.step("EV_DoDonut")
    started = False
    for pillar in world.level.tagged(tag):
        if pillar.mover is None:
            started |= _make_donut(world, pillar)
    return started


def _make_donut(world: World, pillar: Sector) -> bool:
    comp = world.boom.comp
    if not pillar.lines:
        world.log.undefined("sector-lines-overrun", f"pillar {pillar.number} has no lines")
        return False
    ring = next_sector(pillar.lines[0], pillar, comp.comp_model)
    if ring is None or (ring.mover is not None and not comp.comp_floors):
        return False
    for line in ring.lines:
        outside = line.back
        if outside is None and comp.comp_model:
            return True
        if outside is not None and outside is not pillar:
            rising = BoomFloor(ring, UP, outside.floor, UNIT // 2)
            rising.change = SectorChange(outside.flat, 0, 0)
            rising.start(world)
            BoomFloor(pillar, DOWN, outside.floor, UNIT // 2).start(world)
            return True
    return False


def next_sector(line: Line, sector: Sector, as_vanilla: bool) -> Sector | None:
    """getNextSector. Boom ignores the two-sided flag, and a sector is not its own neighbour."""
    if as_vanilla:
        return line.beyond(sector)
    other = line.back if line.front is sector else line.front
    return None if other is sector else other


@final
class Elevator(PlaneMover):
    """A floor and its ceiling, which move together (elevator_t)."""

    def __init__(self, sector: Sector, direction: i64 = UP, goal: Fixed = 0) -> None:
        super().__init__(sector, FLOOR, direction, _ELEVATOR_SPEED)
        self.goal = goal
        self.ceiling_goal = wrap(sector.ceiling + goal - sector.floor)

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.goal, self.ceiling_goal = archive.number(self.goal), archive.number(self.ceiling_goal)

    def occupy(self, mover: Thinker | None) -> None:
        self.sector.mover = self.sector.boom.ceiling_mover = mover

    def think(self, world: World) -> None:
        """T_MoveElevator. The plane that closes in goes first, and decides."""
        world.log.step("T_MoveElevator")
        first: i64 = FLOOR if self.direction == UP else CEILING
        result = self._move_plane(world, first)
        if result != BLOCKED:
            self._move_plane(world, FLOOR + CEILING - first)
        if result == ARRIVED:
            self.finish(world)

    def _move_plane(self, world: World, plane: i64) -> i64:
        return self.advance(world, plane, self.goal if plane == FLOOR else self.ceiling_goal, False)


def send_elevators(world: World, tag: i64, direction: i64) -> bool:
    """EV_DoElevator, to the next floor."""
    sectors = free_ceilings(free_floors(world.level.tagged(tag)))
    for sector in sectors:
        Elevator(sector, direction, to_next_floor(world, sector, direction)).start(world)
    return bool(sectors)


def call_elevators(world: World, line: Line, thing: Thing) -> bool:
    sectors, goal = free_ceilings(free_floors(world.level.tagged(line.tag))), line.front.floor
    for sector in sectors:
        Elevator(sector, UP if goal > sector.floor else DOWN, goal).start(world)
    return bool(sectors)
