"""From a draft to a map: where it lies, and everything about it that ought not to matter.

Engines that are meant to be equivalent go wrong on exactly these: the blockmap's origin, the
nodes' splits, REJECT, the order of things and lines, far coordinates, and equal coordinates.
"""

import math

from hypothesis.strategies import DrawFn

from ticdiff.formats.level import MapThing
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import SIGNS, around, chance, integers, odds, pick, picks
from ticdiff.generate.levels import mapping_errors
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, Point, reject_size
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.scenes.scene import Scene

_FAR = 30_000
_TURNS = (*range(0, 256, 64),) * 128 + (*range(0, 256, 32),) * 32 + (*range(256),)
"""Half are square to the axes, and a quarter are on an eighth of a circle."""
_NUDGES = (0, 0, 0, 16, -16, 1, -1, 20, 32)
_REJECT_BYTES = (0,) * 256 + (*range(256),)


def place_map(draft: MapDraft, scene: Scene) -> tuple[EditableMap, int]:
    """The finished map, and the turn that makes its first player face along it."""
    draw = draft.draw
    turn, raised, odd_reject, splits = picks(
        draw, scene.turns or _TURNS, odds(0.2), odds(0.15), (0, 0, 1, 3)
    )
    cos, sin = math.cos(turn * math.pi / 128), math.sin(turn * math.pi / 128)
    points = {point for line in draft.lines for point in (line[:2], line[2:4])}
    points.update(thing[:2] for thing in draft.things)
    turned = {(x, y): (round(x * cos - y * sin), round(x * sin + y * cos)) for x, y in points}
    east, north = _offset(draft, scene, turned)
    moved = {point: (x + east, y + north) for point, (x, y) in turned.items()}

    lines = [MapLine._make(moved[line[:2]] + moved[line[2:4]] + line[4:]) for line in draft.lines]
    # Things can face only in eighths of a circle. The player makes up the rest.
    eighths, rest = divmod(turn, 32)
    things = [
        MapThing(*moved[x, y], angle + 45 * eighths - 360 * (angle + 45 * eighths >= 360), *others)
        for x, y, angle, *others in draft.things
    ]
    sectors = draft.finished_sectors(_lift(draft) if raised else 0)
    orders = picks(
        draw,
        *(odds(0.5), range(len(lines)), SIGNS),
        *(odds(0.5), range(len(things)), (1,)),
        *(odds(0.4), range(len(sectors)), SIGNS),
    )
    lines = [lines[old] for old in _order(len(lines), *orders[:3])]
    things = [things[old] for old in _order(len(things), *orders[3:6])]
    # The player's room is drawn first, but any sector may be sector 0, or the last.
    if (order := _order(len(sectors), *orders[6:])) != sorted(order):
        number = {NO_SIDE: NO_SIDE} | {old: new for new, old in enumerate(order)}
        sectors = [sectors[old] for old in order]
        lines = [it._replace(front=number[it.front], back=number[it.back]) for it in lines]
    reject = _reject(draw, len(sectors)) if odd_reject else None
    splitters = picks(draw, *[lines] * splits) if splits else ()
    game_map = EditableMap(
        tuple(lines),
        tuple(sectors),
        tuple(mapping_errors.with_foreign_monster(draft, things)),
        origin=_grid_corner(draw, lines, things),
        reject=bytes(draw(integers(0, 3))) if scene.short_reject else reject,
        partitions=tuple((x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2, *_ in splitters),
        uneven_switches=scene.uneven_switches,
        map_info=scene.map_info,
    )
    return game_map, rest


def _order(count: int, changed: bool, first: int, way: int) -> list[int]:
    """The numbers below `count`; if `changed`, from `first` on and up or down."""
    return [(first + way * place) % count if changed else place for place in range(count)]


def _lift(draft: MapDraft) -> int:
    """How far the whole map is raised. Searches for a height start from 0 and from -500."""
    draw = draft.draw
    heights = [height for sector in draft.sectors for height in sector[:2]]
    start, height, off = picks(draw, (0, -500), heights, around(1))
    lifts = picks(draw, around(600), range(0, -1000, -1), range(-_FAR, _FAR + 1))
    lift: int = pick(draw, (*lifts, start - height + off))
    return lift if all(abs(height + lift) <= _FAR + 2000 for height in heights) else 0


def _offset(draft: MapDraft, scene: Scene, turned: dict[Point, Point]) -> Point:
    draw = draft.draw
    if scene.place:
        return scene.place
    room = _FAR - max(max(abs(x), abs(y)) for x, y in turned.values())
    near = around(2000) if room >= 2000 else range(-room, room + 1)
    style, east, north = picks(draw, range(10), near, near)
    if style < 2:
        return 0, 0
    if style == 9:
        way, margin, north = picks(draw, SIGNS, range(500), range(-room, room + 1))
        return way * (room - margin), north
    if style in (2, 3) and room > 20_000:
        # Make a thing's x equal to a corner's y, which vanilla's sight test confuses.
        actors = [thing for thing in draft.things if thing.type in editor.SOLID]
        openings = [line for line in draft.lines if line.back != NO_SIDE] or draft.lines
        return east, east + turned[pick(draw, actors)[:2]][0] - turned[pick(draw, openings)[:2]][1]
    return east, north


def _grid_corner(draw: DrawFn, lines: list[MapLine], things: list[MapThing]) -> Point | None:
    """Put cell edges through a corner or a thing, or a radius away from one."""
    style, x, y, line, thing, east, north = picks(
        draw, range(4), range(128), range(128), lines, things, _NUDGES, _NUDGES
    )
    if style < 2:
        return (x, y) if style else None
    x, y = (line if style == 2 else thing)[:2]
    return x + east, y + north


def _reject(draw: DrawFn, sectors: int) -> bytes:
    # Vanilla reads a short lump on into the next block's header, of which 16 bytes are known.
    # Chocolate Doom reads zeros after them.
    length = size = reject_size(sectors)
    if draw(chance(0.5)):
        length = draw(integers(max(0, size - pick(draw, (16, 16, 40))), size - 1))
    return bytes(picks(draw, *[_REJECT_BYTES] * length))
