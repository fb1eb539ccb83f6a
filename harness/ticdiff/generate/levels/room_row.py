"""The ground plan of most maps: rooms in a row, with the player's straight path through them all.

Each room has its own range of x, so whatever its side walls do it cannot meet another room. One
room alone is an arena. The row is turned and moved afterwards (see `placement`).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import integers, odds, pick, picks, rows
from ticdiff.generate.boom.numbers import FIXED_SPECIALS, is_generalised, line_kind
from ticdiff.generate.editor_numbers import Activation
from ticdiff.generate.inputs.player import ATTACK, USE, Waypoint
from ticdiff.generate.levels.editable_map import TWO_SIDED, Point
from ticdiff.generate.levels.map_draft import Area, MapDraft, box, ring
from ticdiff.generate.levels.textures import WALL_TEXTURE

Span = tuple[int, int]
"""The lowest and highest y of a room's end."""

_BUTTONS = {Activation.WALK: 0, Activation.USE: USE, Activation.SHOOT: ATTACK}
_ISLAND_ANGLES = (0,) * 360 + (45,) * 360 + (*range(360),)
_RECESS_DEPTHS = (64,) * 313 + (*range(8, 321),)
_LOWER_TEXTURES = (WALL_TEXTURE, *editor.LOWER_TEXTURES)


class LineSpec(NamedTuple):
    """What a line does, such as a room's entry. It faces the player unless `flipped`."""

    special: int = 0
    tag: int = 0
    flags: int = 0
    flipped: bool = False


PLAIN = LineSpec()


@dataclass
class _Room:
    area: Area
    near: Span
    far: Span
    entry: LineSpec
    recessed: bool


class RoomRow:
    def __init__(self, draft: MapDraft, behind: int = 64, span: Span = (-96, 96)) -> None:
        self.draft = draft
        self.draw = draft.draw
        self.end = -behind
        self.floor = 0
        """The height at which the player is expected to arrive at the end."""
        self.span = span
        self.stops: list[Waypoint] = []
        self._rooms: list[_Room] = []
        self._tags = 0

    @property
    def areas(self) -> list[Area]:
        return [room.area for room in self._rooms]

    def new_tag(self) -> int:
        self._tags += 1
        return self._tags

    def add(
        self,
        length: int,
        sector: int | None = None,
        entry: LineSpec = PLAIN,
        *,
        wait: int = 0,
        span: Span | None = None,
        far: Span | None = None,
        recessed: bool = False,
    ) -> Area:
        """Add a room. The player may have to `wait` some tics at its entry."""
        if sector is None:
            sector = self.draft.sector(self.floor, pick(self.draw, (128, 128, 96, 200)))
        near = span or self.span
        far = far or near
        area = Area(self.end, max(near[0], far[0]), self.end + length, min(near[1], far[1]), sector)
        self._rooms.append(_Room(area, near, far, entry, recessed))
        is_set_off = entry.special in FIXED_SPECIALS or is_generalised(entry.special)
        known = line_kind(entry.special) if is_set_off else None
        if wait or (known and not entry.flipped):
            buttons = _BUTTONS[known[1]] if known and not entry.flipped else 0
            self.stops.append(Waypoint(self.end, buttons, wait))
        self.end += length
        return area

    def island(
        self, area: Area, inside: int = NO_SIDE, radius: int = 0
    ) -> tuple[Area, range] | None:
        """Set a pillar or a sector of some shape into a room. Gives its middle and its lines."""
        draw = self.draw
        radius = radius or draw(integers(16, 64))
        spot = self.draft.free_spot(area, radius + 4)
        if spot is None:
            return None
        x, y = spot
        shape, start, spread, sides = picks(
            draw, range(4), _ISLAND_ANGLES, range(20, 61), (5, 6, 7)
        )
        if shape == 0:
            corners = box(x, y, radius)
        elif shape == 1:
            corners = ring(x, y, radius, (start, start + 90, start + 180, start + 270))
        elif shape == 2:
            corners = ring(x, y, radius, (start, start + 180 - spread, start + 180 + spread))
        else:
            corners = ring(x, y, radius, [start + 360 * i / sides for i in range(sides)])
        lines = self.draft.inset(corners, area.sector, inside)
        return Area(x - 4, y - 4, x + 4, y + 4, inside), lines

    def _recess(self, low: int, high: int) -> list[Point]:
        """Corners of a recess in a wall, as distances along the wall and outwards from it."""
        if high - low < 64:
            return []
        draw, middle = self.draw, (low + high) // 2
        ends = range(low + 8, middle - 7), range(middle + 8, high - 7)
        present, style, depth, a, b = picks(draw, odds(0.6), range(4), _RECESS_DEPTHS, *ends)
        if not present:
            return []
        if style == 0:
            return [(a, depth)]
        if style == 1:
            return [(a, depth), (b, draw(integers(8, 200)))]
        if style == 2:
            return [(a, 0), (pick(draw, (a, b, draw(integers(a, b)))), depth), (b, 0)]
        b = min(b, a + pick(draw, (32, 33, 31, 64, 128)))
        return [(a, 0), (a, depth), (b, depth), (b, 0)]

    def _opening(self, index: int) -> Span | None:
        """Where room `index` meets the room before it."""
        if not 0 < index < len(self._rooms):
            return None
        before, after = self._rooms[index - 1].far, self._rooms[index].near
        return max(before[0], after[0]), min(before[1], after[1])

    def _corners(self, index: int) -> list[Point]:
        room = self._rooms[index]
        left, _, right, _, _ = room.area
        (near_low, near_high), (far_low, far_high) = room.near, room.far
        way_in, way_out = self._opening(index), self._opening(index + 1)
        west = [(left, y) for y in way_in or ()]
        east = [(right, y) for y in reversed(way_out or ())]
        north: list[Point] = []
        south: list[Point] = []
        if room.recessed and room.near == room.far:
            north = [(x, near_high + out) for x, out in self._recess(left, right)]
            south = [(x, near_low - out) for x, out in reversed(self._recess(left, right))]
            if not way_in:
                west = [(left - out, y) for y, out in self._recess(*room.near)]
            if not way_out:
                east = [(right + out, y) for y, out in reversed(self._recess(*room.far))]
        return [
            *((left, near_low), *west, (left, near_high), *north),
            *((right, far_high), *east, (right, far_low), *south),
        ]

    def close(self) -> None:
        """Draw all the rooms' lines."""
        draft, entries = self.draft, {}
        for index, room in enumerate(self._rooms):
            draft.outline(self._corners(index), room.area.sector)
            if opening := self._opening(index):
                x = room.area.left
                entries[draft.line_from((x, opening[1]), (x, opening[0]))] = room.entry
        self.set_lines(entries)

    def set_lines(self, specs: Mapping[int, LineSpec]) -> None:
        """Give the lines with these numbers a special, a tag, flags and perhaps another texture."""
        numbers = [number for number, spec in specs.items() if spec != PLAIN]
        looks = rows(self.draw, len(numbers), odds(0.5), range(3), odds(0.5), _LOWER_TEXTURES)
        for number, (switch, place, other, lower) in zip(numbers, looks, strict=True):
            line, spec = self.draft.lines[number], specs[number]
            if spec.flipped and line.flags & TWO_SIDED:
                line = line.flipped()
            textures = list(line.front_textures)
            if spec.special and switch:
                textures[place] = editor.SWITCH_TEXTURE
            elif other:
                textures[1] = lower
            self.draft.lines[number] = line._replace(
                special=spec.special,
                tag=spec.tag,
                flags=line.flags | spec.flags,
                front_textures=(textures[0], textures[1], textures[2]),
            )
