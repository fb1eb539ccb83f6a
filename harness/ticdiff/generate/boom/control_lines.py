"""Lines that give a sector a property for the whole level: friction, wind, water or a conveyor.

Such a line's length and direction are its strength. Each is the wall of a sealed triangle, south of
all that has been drawn, so these functions are called once the rooms have their walls.
"""

import math
from collections.abc import Sequence

from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import around, chance, pick, picks
from ticdiff.generate.boom import numbers
from ticdiff.generate.levels.editable_map import MapLine, Point
from ticdiff.generate.levels.map_draft import Area, MapDraft
from ticdiff.generate.levels.room_row import LineSpec

_FIRST_TAG = 300
_ANY_WAY = (0,) * 180 + (90, 180, 270) * 60 + (*range(360),)
_FRICTIONS = (160, 140, 180, 199, 120, 101, 100, 99, 80, 64, 48, 47, 32, 10, 200, 230)
"""100 is the ordinary floor. Boom does not limit the extremes, as MBF does."""
_FORCES = (128, 64, 32, 200, 300, 8, 500)
_DEPTHS = (16, 0, 1, 24, 40, 41, 42, 64, -16, 100)
"""Around the height of a player's eyes."""


def tag_of(draft: MapDraft, sector: int, bits: int = 0) -> int:
    """A sector's tag, which it is given if it has none. `bits` are added to its special."""
    old = draft.sectors[sector]
    tag = old.tag or _FIRST_TAG + sector
    draft.sectors[sector] = old._replace(tag=tag, special=old.special | bits)
    return tag


def vector(draft: MapDraft, lengths: Sequence[int], ways: Sequence[int] = _ANY_WAY) -> Point:
    length, way = picks(draft.draw, lengths, ways)
    return round(length * math.cos(math.radians(way))), round(length * math.sin(math.radians(way)))


def control_line(draft: MapDraft, special: int, tag: int, along: Point, sector: int = -1) -> None:
    (dx, dy), scale = along, 24 / math.hypot(*along)
    corners = [(0, 0), along, (round(dx / 2 + dy * scale), round(dy / 2 - dx * scale))]
    south = min(min(it.y1, it.y2) for it in draft.lines) - 16 - max(y for _, y in corners)
    first = len(draft.lines)
    draft.outline([(x, y + south) for x, y in corners], draft.sector() if sector < 0 else sector)
    draft.lines[first] = draft.lines[first]._replace(special=special, tag=tag)


def tripwire(draft: MapDraft, area: Area, x: int, spec: LineSpec) -> None:
    """A line across a room, with the room on both of its sides."""
    line = MapLine(x, area.top - 4, x, area.bottom + 4, area.sector).opened(area.sector)
    line = line._replace(special=spec.special, tag=spec.tag, flags=line.flags | spec.flags)
    draft.lines.append(line.flipped() if spec.flipped else line)


def _bit(draft: MapDraft, bit: int) -> int:
    """At times the sector lacks the bit without which the line does nothing."""
    return 0 if draft.draw(chance(0.06)) else bit


def add_friction(draft: MapDraft, sector: int) -> None:
    tag = tag_of(draft, sector, _bit(draft, numbers.FRICTION_BIT))
    control_line(draft, numbers.FRICTION, tag, vector(draft, _FRICTIONS, (0,)))


def add_wind(draft: MapDraft, sector: int) -> None:
    """Or a current."""
    tag = tag_of(draft, sector, _bit(draft, numbers.PUSH_BIT))
    special = pick(draft.draw, (numbers.WIND, numbers.CURRENT))
    control_line(draft, special, tag, vector(draft, _FORCES))


def add_point_force(draft: MapDraft, area: Area) -> None:
    """A pusher or a puller, and at times two or none."""
    for _ in range(pick(draft.draw, (1, 1, 1, 1, 1, 2, 2, 0))):
        draft.place(pick(draft.draw, (numbers.PUSHER, numbers.PULLER)), area, always=True)
    tag = tag_of(draft, area.sector, _bit(draft, numbers.PUSH_BIT))
    control_line(draft, numbers.POINT_FORCE, tag, vector(draft, _FORCES))


def add_water(draft: MapDraft, sector: int) -> None:
    surface = draft.sectors[sector].floor + pick(draft.draw, _DEPTHS)
    control_line(draft, numbers.DEEP_WATER, tag_of(draft, sector), (32, 0), draft.sector(surface))


def add_conveyor(draft: MapDraft, sector: int, ways: Sequence[int] = _ANY_WAY) -> None:
    special = pick(draft.draw, numbers.CONVEYORS)
    control_line(draft, special, tag_of(draft, sector), vector(draft, _FORCES, ways))


def add_driven_conveyor(draft: MapDraft, sector: int, driver: int) -> None:
    """One that runs or speeds up as the sectors with the tag `driver` move."""
    special = pick(draft.draw, numbers.DISPLACED_CONVEYORS + numbers.ACCELERATED_CONVEYORS)
    lengths = _FORCES if special in numbers.DISPLACED_CONVEYORS else (8, 16, 32, 64)
    control = draft.sector(pick(draft.draw, around(16)), 48, tag=driver)
    control_line(draft, special, tag_of(draft, sector), vector(draft, lengths), control)


def add_scenery_line(draft: MapDraft, sector: int) -> None:
    """A scroller or a transfer that changes only the picture, as a port must make sure."""
    specials = numbers.SCROLLERS + numbers.TRANSFERS
    special = draft.game.favourite
    if special not in specials:
        special = pick(draft.draw, specials)
    control_line(draft, special, tag_of(draft, sector), vector(draft, _FORCES[:3]))


def sector_bits(draft: MapDraft) -> int:
    """A generalised sector special that does not end the level."""
    lows = (0,) * 12 + editor.LIGHT_SECTORS + editor.ACTIVE_SECTORS + (6, 15, 18, 31)
    others = (0, 0, 0, 0, numbers.FRICTION_BIT, numbers.PUSH_BIT, 1024, 2048)
    return sum(picks(draft.draw, lows, numbers.DAMAGE_BITS, (0, numbers.SECRET_BIT), others))
