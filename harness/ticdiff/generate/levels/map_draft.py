"""A map while it is being drawn, in a frame where the player starts at the origin facing east."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hypothesis.strategies import DrawFn

from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import odds, picks, rows
from ticdiff.generate.levels.editable_map import MapLine, Point

_CEILINGS = (editor.CEILING_FLAT,) * 17 + (editor.SKY,) * 3
_LIGHTS = (160, 255, 96, 128, 0, 200)
_GRIDS = (8, 1, 32, 1)
THING_ANGLES = (*range(0, 360, 45),) * 61 + (*range(-90, 401),)
"""As often a point of the compass as any number of degrees, also outside the circle."""


class Area(NamedTuple):
    """A box that lies wholly in one sector, except for its pillars and islands."""

    left: int
    bottom: int
    right: int
    top: int
    sector: int


@dataclass(frozen=True)
class GameSetup:
    """What is settled before a map is drawn."""

    features: frozenset[str]
    commercial: bool = True
    players: tuple[int, ...] = (0,)
    deathmatch: int = 0
    patches: bool = False
    """Whether a map may come with a DeHackEd patch."""
    favourite: int = 0
    """A line special to favour, because no case has triggered it yet."""
    complevel: int | None = None
    favourite_action: str = ""
    """Likewise a code pointer, without its `A_`."""
    patch: bytes | None = None
    """The patch of an earlier map, which this one is to share."""

    def reaches(self, complevel: int) -> bool:
        return self.complevel is not None and self.complevel >= complevel

    @property
    def monsters(self) -> tuple[int, ...]:
        return editor.DOOM2_MONSTERS if self.commercial else editor.DOOM_MONSTERS


@dataclass
class MapDraft:
    draw: DrawFn
    game: GameSetup
    lines: list[MapLine] = field(default_factory=list)
    sectors: list[MapSector] = field(default_factory=list)
    things: list[MapThing] = field(default_factory=list)
    _walls: dict[tuple[Point, Point], int] = field(default_factory=dict)
    _taken: list[tuple[int, int, int]] = field(default_factory=lambda: [(0, 0, 16)])

    def allows(self, feature: str) -> bool:
        return feature in self.game.features

    def sector(
        self, floor: int = 0, height: int = 128, special: int = 0, tag: int = 0, flat: str = ""
    ) -> int:
        """A new sector's number. `finished_sectors` draws its light, and flats if it has none."""
        self.sectors.append(MapSector(floor, floor + height, flat, "", 0, special, tag))
        return len(self.sectors) - 1

    def finished_sectors(self, lift: int) -> list[MapSector]:
        looks = rows(self.draw, len(self.sectors), editor.FLATS, _CEILINGS, _LIGHTS)
        return [
            MapSector(
                it.floor + lift, it.ceiling + lift, it.floor_flat or below, above, light, *it[5:]
            )
            for it, (below, above, light) in zip(self.sectors, looks, strict=True)
        ]

    def outline(self, corners: Sequence[Point], sector: int) -> None:
        """Wall a sector in, clockwise. A wall that an earlier sector has becomes an opening."""
        for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
            if start == end:
                continue
            shared = self._walls.get((end, start))
            if shared is None:
                self._walls[start, end] = len(self.lines)
                self.lines.append(MapLine(*start, *end, sector))
            else:
                self.lines[shared] = self.lines[shared].opened(sector)

    def line_from(self, start: Point, end: Point) -> int:
        """The number of an outline's line."""
        return self._walls[start, end]

    def inset(self, corners: Sequence[Point], outside: int, inside: int = NO_SIDE) -> range:
        """Set a sector or a pillar into another sector, anticlockwise. Gives its lines' numbers."""
        first = len(self.lines)
        for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
            wall = MapLine(*start, *end, outside)
            self.lines.append(wall if inside == NO_SIDE else wall.opened(inside))
        return range(first, len(self.lines))

    def free_spot(self, area: Area, radius: int, *, keep: bool = True) -> Point | None:
        """A free place for a square, often on a coarse grid so that coordinates coincide."""
        left, bottom = area.left + radius, area.bottom + radius
        width, height = area.right - radius - left, area.top - radius - bottom
        if width < 0 or height < 0:
            return None
        for _ in range(4):
            grid, east, north = picks(self.draw, _GRIDS, range(width + 1), range(height + 1))
            x = max(left, (left + east) // grid * grid)
            y = max(bottom, (bottom + north) // grid * grid)
            for other_x, other_y, other in self._taken:
                if abs(x - other_x) < radius + other and abs(y - other_y) < radius + other:
                    break
            else:
                if keep:
                    self.reserve(x, y, radius)
                return x, y
        return None

    def reserve(self, x: int, y: int, radius: int) -> None:
        self._taken.append((x, y, radius))

    def put(
        self, kind: int, x: int, y: int, angle: int = 0, flags: int = editor.ALL_SKILLS
    ) -> None:
        self.things.append(MapThing(x, y, angle, kind, flags))

    def give(self, *kinds: int) -> None:
        """Put pickups under the player, who has them at the first step."""
        for kind in kinds:
            self.put(kind, 0, 0)

    def place(self, kind: int, area: Area, *, always: bool = False) -> None:
        """Put a thing where there is room, or with `always` in the middle if there is none."""
        overlaps, unusual, angle, odd_flags, flags, usual_flags = picks(
            self.draw, odds(0.04), odds(0.35), THING_ANGLES, odds(0.3), range(32), (7, 7, 15)
        )
        solid = kind in editor.SOLID and not overlaps
        spot = self.free_spot(area, editor.radius(kind) if solid else 0, keep=solid)
        if always:
            spot = spot or ((area.left + area.right) // 2, (area.bottom + area.top) // 2)
        if spot and unusual:
            self.put(kind, *spot, angle, flags if odd_flags and not always else usual_flags)
        elif spot:
            self.put(kind, *spot, 180)

    def bearings(self, kinds: Sequence[int]) -> list[int]:
        """The directions from the start to the things of these kinds, in 256ths of a circle."""
        found = [thing for thing in self.things if thing.type in kinds]
        return [round(math.atan2(thing.y, thing.x) * 128 / math.pi) for thing in found]


def box(x: int, y: int, radius: int) -> list[Point]:
    """A square, anticlockwise."""
    return [(x + dx * radius, y + dy * radius) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def ring(x: int, y: int, radius: int, angles: Sequence[float]) -> list[Point]:
    """Points on a circle, at rising angles in degrees."""
    turns = map(math.radians, angles)
    return [(x + round(radius * math.cos(a)), y + round(radius * math.sin(a))) for a in turns]
