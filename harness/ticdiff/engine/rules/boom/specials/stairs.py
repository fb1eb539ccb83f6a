"""Boom's two kinds of stairs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.map.lines import TWO_SIDED
from ticdiff.engine.rules.boom.compatibility import BOOM_AS_VANILLA, MBF, PRBOOM_2_2
from ticdiff.engine.rules.boom.specials.floors import BoomFloor
from ticdiff.engine.specials.movers import DOWN, UP
from ticdiff.engine.state.level import Line, Sector

if TYPE_CHECKING:
    from ticdiff.engine.world import World


def _steps_beyond(step: Sector, flat: str | None) -> list[tuple[Line, Sector]]:
    """The sectors behind a step's own lines. With a flat, only those that have it."""
    return [
        (line, back)
        for line in step.lines
        if line.front is step and (back := line.back) is not None and flat in (None, back.flat)
    ]


def raise_stairs(world: World, tag: i64, rise: Fixed, speed: Fixed, crushes: bool) -> bool:
    """EV_BuildStairs."""
    sectors, started = world.level.tagged(tag), False
    index: i64 = 0
    while index < len(sectors):
        top = sectors[index]
        if top.mover is None:
            top, started = _raise_flight(world, top, rise, speed, crushes), True
        index = _place_after(world, sectors, top) if world.boom.comp.comp_stairs else index + 1
    return started


def _place_after(world: World, sectors: list[Sector], top: Sector) -> i64:
    """Vanilla searches on from the last step built. MBF gives up if that one is not tagged."""
    if MBF <= world.boom.comp.level < PRBOOM_2_2:
        return sectors.index(top) + 1 if top in sectors else len(sectors)
    return max(len([sector for sector in sectors if sector.number <= top.number]), 1)


def _raise_flight(world: World, step: Sector, rise: Fixed, speed: Fixed, crushes: bool) -> Sector:
    comp, height = world.boom.comp, step.floor
    while True:
        height = wrap(height + rise)
        floor = BoomFloor(step, UP, height, speed)
        floor.crushes = crushes
        world.log.step("EV_BuildStairs", step)
        floor.start(world)
        for line, beyond in _steps_beyond(step, step.flat):
            if line.flags & TWO_SIDED and beyond.mover is None:
                step = beyond
                break
            if line.flags & TWO_SIDED and (comp.comp_stairs or comp.level == MBF):
                # A step that is busy still adds to the height.
                height = wrap(height + rise)
        else:
            return step


def _is_free(sector: Sector) -> bool:
    return sector.mover is None and sector.boom.flight < 0


def build_generalised_stairs(
    world: World, sectors: list[Sector], rise: Fixed, speed: Fixed, takes_any_flat: bool
) -> bool:
    """EV_DoGenStairs. The rise can be negative."""
    started = False
    for first in sectors:
        height, steps = first.floor, [first] if _is_free(first) else []
        while steps:
            step, started = steps[0], True
            height = wrap(height + rise)
            BoomFloor(step, UP if rise > 0 else DOWN, height, speed).start(world)
            step.boom.flight, step.boom.is_step_moving = first.number, True
            beyond = _steps_beyond(step, None if takes_any_flat else first.flat)
            steps = [sector for _, sector in beyond if _is_free(sector)]
            if steps and world.boom.comp.level == BOOM_AS_VANILLA:
                # Each busy step that is passed over still adds to the height.
                height = wrap(height + rise * [sector for _, sector in beyond].index(steps[0]))
    return started
