"""The swept model's search for contacts, against trying every line and every thing."""

from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np
from swept_containment import Outline

from ticdiff.case import Case
from ticdiff.engine.core import flags
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.core.fixed import UNIT
from ticdiff.engine.state.thing import Thing
from ticdiff.engine.world import World
from ticdiff.models.swept.broad_phase import things_near
from ticdiff.models.swept.motion import SweptMotion
from ticdiff.models.swept.narrow_phase import Sweep, find_contacts, meet_thing
from ticdiff.targets.engine_setup import new_game

_RADII = (6, 16, 20, 31, 48, 128)
_LONGEST_MOVE = {"point": 0, "ray": 2048 * UNIT, "box": 30 * UNIT}


def search_both_ways(case: Case, chooser: Random, sweeps: int) -> Counter[str]:
    """Count the hits of random points, rays and boxes on the case's map, and those `missed`.

    For a box, the narrow phase must also give exactly the lines that brute force does.
    """
    game = new_game(case, motion=SweptMotion)
    with suppress(VanillaAbortError):
        game.start()
    world = game.world
    motion = world.motion
    assert isinstance(motion, SweptMotion)
    lines, things = world.level.lines, _filed_things(world)
    outline = Outline(lines)
    counts: Counter[str] = Counter()
    for _ in range(sweeps):
        kind = chooser.choice(list(_LONGEST_MOVE))
        sweep = _draw_sweep(world, things, kind, chooser)
        start = np.array([[sweep.x, sweep.y]])
        end = start + np.array([sweep.dx, sweep.dy])
        hit = set(np.flatnonzero(outline.swept_by(start, end, sweep.radius)).tolist())
        offered = motion.tree.lines_near(sweep)
        counts["missed"] += len(hit - {line.number for line in offered})
        if kind == "box":
            met = {it.line.number for it in find_contacts(sweep, offered, []) if it.line}
            struck = {thing for thing in things if meet_thing(sweep, thing)}
            near = things_near(world.blockmap, sweep, motion.widest, None)
            counts["missed"] += len(met ^ hit) + len(struck.difference(near))
            counts["thing hits"] += len(struck)
        counts.update({"sweeps": 1, f"{kind} hits": len(hit)})
        counts.update({"lines offered": len(offered), "lines in all": len(lines)})
    return counts


def _filed_things(world: World) -> list[Thing]:
    """The things that can be run into. As in vanilla, none outside the blockmap can."""
    grid = world.blockmap
    return [
        thing
        for thing in world.things()
        if thing.flags & (flags.SOLID | flags.SHOOTABLE | flags.ITEM)
        and not thing.flags & flags.NO_BLOCKMAP
        and 0 <= grid.column(thing.x) < grid.width
        and 0 <= grid.row(thing.y) < grid.height
    ]


def _draw_sweep(world: World, things: list[Thing], kind: str, chooser: Random) -> Sweep:
    """A sweep that starts near a line or a thing, often exactly on it or flush with it."""
    line = chooser.choice(world.level.lines)
    spots = [(line.x1, line.y1), ((line.x1 + line.x2) // 2, (line.y1 + line.y2) // 2)]
    spots += [(thing.x, thing.y) for thing in chooser.sample(things, min(1, len(things)))]
    radius = chooser.choice(_RADII) * UNIT if kind == "box" else 0
    reach = radius + 32 * UNIT
    x, y = (
        at + chooser.choice([0, 0, radius, -radius, radius - 1, chooser.randint(-reach, reach)])
        for at in chooser.choice(spots)
    )
    longest = _LONGEST_MOVE[kind]
    dx, dy = (
        chooser.choice([0, longest, *(chooser.randint(-longest, longest),) * 3]) for _ in "xy"
    )
    return Sweep(x, y, dx, dy, radius)
