"""From a draft to a map: where it lies, and everything about it that ought not to matter.

Engines that are meant to be equivalent go wrong on exactly these: the blockmap's origin, the
nodes' splits, REJECT, the order of things and lines, far coordinates, and equal coordinates.
"""

import math

from ticdiff.formats.level import NO_SIDE, MapThing
from ticdiff.generate import catalog, flaws
from ticdiff.generate.blueprint import Blueprint, Line, reject_size
from ticdiff.generate.dice import Dice
from ticdiff.generate.draft import Draft
from ticdiff.generate.geometry import Point
from ticdiff.generate.nodes import Partition
from ticdiff.generate.scenes import Scene

_FAR = 30_000


def site(draft: Draft, scene: Scene) -> tuple[Blueprint, int]:
    """The finished map, and the turn that makes its first player face along it."""
    dice = draft.dice
    if scene.turns:
        turn = dice.pick(scene.turns)
    else:
        turn = dice.pick(
            (64 * dice.below(4), 64 * dice.below(4), 32 * dice.below(8), dice.below(256))
        )
    cos, sin = math.cos(turn * math.pi / 128), math.sin(turn * math.pi / 128)
    points = {point for line in draft.lines for point in (line[:2], line[2:4])}
    points.update(thing[:2] for thing in draft.things)
    turned = {(x, y): (round(x * cos - y * sin), round(x * sin + y * cos)) for x, y in points}
    east, north = _offset(draft, scene, turned)
    moved = {point: (x + east, y + north) for point, (x, y) in turned.items()}

    lines = [Line._make(moved[line[:2]] + moved[line[2:4]] + line[4:]) for line in draft.lines]
    # Things can face only in eighths of a circle. The player makes up the rest.
    eighths, rest = divmod(turn, 32)
    things = [
        MapThing(*moved[x, y], angle + 45 * eighths - 360 * (angle + 45 * eighths >= 360), *others)
        for x, y, angle, *others in draft.things
    ]
    if dice.chance(0.5):
        first = dice.below(len(lines))
        lines = (lines[first:] + lines[:first])[:: dice.sign()]
    if dice.chance(0.5):
        first = dice.below(len(things))
        things = things[first:] + things[:first]
    lift = _lift(draft) if dice.chance(0.2) else 0
    sectors = [
        it._replace(floor=it.floor + lift, ceiling=it.ceiling + lift) for it in draft.sectors
    ]
    if dice.chance(0.4):
        # The player's room is drawn first, but any sector may be sector 0, or the last.
        first, way = dice.below(len(sectors)), dice.sign()
        order = [(first + way * place) % len(sectors) for place in range(len(sectors))]
        number = {NO_SIDE: NO_SIDE} | {old: new for new, old in enumerate(order)}
        sectors = [sectors[old] for old in order]
        lines = [it._replace(front=number[it.front], back=number[it.back]) for it in lines]
    blueprint = Blueprint(
        tuple(lines),
        tuple(sectors),
        tuple(flaws.with_foreign_monster(draft, things)),
        origin=_grid_corner(dice, lines, things),
        reject=_reject(dice, len(sectors), scene.short_reject),
        partitions=_partitions(dice, lines),
        uneven_switches=scene.uneven_switches,
    )
    return blueprint, rest


def _lift(draft: Draft) -> int:
    """How far the whole map is raised. Searches for a height start from 0 and from -500."""
    dice = draft.dice
    heights = [height for sector in draft.sectors for height in sector[:2]]
    near_a_start = dice.pick((0, -500)) - dice.pick(heights) + dice.around(1)
    lift = dice.pick((dice.around(600), near_a_start, -dice.below(1000), dice.around(_FAR)))
    return lift if all(abs(height + lift) <= _FAR + 2000 for height in heights) else 0


def _offset(draft: Draft, scene: Scene, turned: dict[Point, Point]) -> Point:
    dice = draft.dice
    if scene.place:
        return scene.place
    style = dice.below(10)
    if style < 2:
        return 0, 0
    room = _FAR - max(max(abs(x), abs(y)) for x, y in turned.values())
    if style == 9:
        east, north = dice.sign() * (room - dice.below(500)), dice.around(room)
    else:
        east, north = dice.around(min(room, 2000)), dice.around(min(room, 2000))
    if style in (2, 3) and room > 20_000:
        # Make a thing's x equal to a corner's y, which vanilla's sight test confuses.
        actors = [thing for thing in draft.things if thing.type in catalog.SOLID]
        openings = [line for line in draft.lines if line.back != NO_SIDE] or draft.lines
        return east, east + turned[dice.pick(actors)[:2]][0] - turned[dice.pick(openings)[:2]][1]
    return east, north


def _grid_corner(dice: Dice, lines: list[Line], things: list[MapThing]) -> Point | None:
    """Put cell edges through a corner or a thing, or a radius away from one."""
    style = dice.below(4)
    if style == 0:
        return None
    if style == 1:
        return dice.below(128), dice.below(128)
    x, y = dice.pick(lines)[:2] if style == 2 else dice.pick(things)[:2]
    nudges = (0, 0, 0, 16, -16, 1, -1, 20, 32)
    return x + dice.pick(nudges), y + dice.pick(nudges)


def _reject(dice: Dice, sectors: int, short: bool) -> bytes | None:
    if not short and not dice.chance(0.15):
        return None
    size = reject_size(sectors)
    if short:
        return bytes(dice.below(4))
    # Vanilla reads a short lump on into the next block's header, of which 16 bytes are known.
    # Chocolate Doom reads zeros after them.
    length = (
        dice.between(max(0, size - dice.pick((16, 16, 40))), size - 1) if dice.chance(0.5) else size
    )
    return bytes(dice.pick((0, dice.below(256))) for _ in range(length))


def _partitions(dice: Dice, lines: list[Line]) -> tuple[Partition, ...]:
    chosen = [dice.pick(lines) for _ in range(dice.pick((0, 0, 1, 3)))]
    return tuple((x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2, *_ in chosen)
