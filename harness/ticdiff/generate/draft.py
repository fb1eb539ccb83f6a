"""A map while it is being drawn, in a frame where the player starts at the origin facing east."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ticdiff.formats.level import NO_SIDE, MapSector, MapThing
from ticdiff.generate import catalog
from ticdiff.generate.blueprint import Line
from ticdiff.generate.dice import Dice
from ticdiff.generate.geometry import Point


class Area(NamedTuple):
    """A box that lies wholly in one sector, but for what has been set into it."""

    left: int
    bottom: int
    right: int
    top: int
    sector: int


@dataclass(frozen=True)
class Game:
    """What is settled before a map is drawn."""

    features: frozenset[str]
    commercial: bool = True
    players: tuple[int, ...] = (0,)
    deathmatch: int = 0
    wanted: Sequence[int] = ()
    """Line specials to favour, because no case has triggered them yet."""
    patches: bool = False
    """Whether a map may come with a DeHackEd patch."""

    @property
    def monsters(self) -> tuple[int, ...]:
        return catalog.DOOM2_MONSTERS if self.commercial else catalog.DOOM_MONSTERS


@dataclass
class Draft:
    dice: Dice
    game: Game
    lines: list[Line] = field(default_factory=list)
    sectors: list[MapSector] = field(default_factory=list)
    things: list[MapThing] = field(default_factory=list)
    _walls: dict[tuple[Point, Point], int] = field(default_factory=dict)
    _taken: list[tuple[int, int, int]] = field(default_factory=lambda: [(0, 0, 16)])

    def has(self, feature: str) -> bool:
        return feature in self.game.features

    def sector(
        self, floor: int = 0, height: int = 128, special: int = 0, tag: int = 0, flat: str = ""
    ) -> int:
        dice = self.dice
        above = catalog.SKY if dice.chance(0.15) else catalog.CEILING_FLAT
        below = flat or dice.pick(catalog.FLATS)
        light = dice.pick((160, 255, 96, 128, 0, 200))
        self.sectors.append(MapSector(floor, floor + height, below, above, light, special, tag))
        return len(self.sectors) - 1

    def outline(self, corners: Sequence[Point], sector: int) -> None:
        """Wall a sector in, clockwise. A wall that an earlier sector has becomes an opening."""
        for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
            if start == end:
                continue
            shared = self._walls.get((end, start))
            if shared is None:
                self._walls[start, end] = len(self.lines)
                self.lines.append(Line(*start, *end, sector))
            else:
                self.lines[shared] = self.lines[shared].opened(sector)

    def line_from(self, start: Point, end: Point) -> int:
        """The number of an outline's line."""
        return self._walls[start, end]

    def inset(self, corners: Sequence[Point], outside: int, inside: int = NO_SIDE) -> range:
        """Set a sector or a pillar into another sector, anticlockwise. Gives its lines' numbers."""
        first = len(self.lines)
        for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
            wall = Line(*start, *end, outside)
            self.lines.append(wall if inside == NO_SIDE else wall.opened(inside))
        return range(first, len(self.lines))

    def clearing(self, area: Area, radius: int, *, keep: bool = True) -> Point | None:
        """A free place for a square, often on a coarse grid so that coordinates coincide."""
        dice = self.dice
        left, bottom = area.left + radius, area.bottom + radius
        width, height = area.right - radius - left, area.top - radius - bottom
        if width < 0 or height < 0:
            return None
        grid = dice.pick((8, 1, 32, 1))
        for _ in range(4):
            x = max(left, (left + dice.below(width + 1)) // grid * grid)
            y = max(bottom, (bottom + dice.below(height + 1)) // grid * grid)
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
        self, kind: int, x: int, y: int, angle: int = 0, flags: int = catalog.ALL_SKILLS
    ) -> None:
        self.things.append(MapThing(x, y, angle, kind, flags))

    def give(self, *kinds: int) -> None:
        """Put pickups under the player, who has them at the first step."""
        for kind in kinds:
            self.put(kind, 0, 0)

    def place(self, kind: int, area: Area, *, anyhow: bool = False) -> None:
        """Put a thing where there is room, or with `anyhow` in the middle if there is none."""
        dice = self.dice
        solid = kind in catalog.SOLID and not dice.chance(0.04)
        spot = self.clearing(area, catalog.radius(kind) if solid else 0, keep=solid)
        if spot is None:
            if not anyhow:
                return
            spot = (area.left + area.right) // 2, (area.bottom + area.top) // 2
        angle, flags = 180, catalog.ALL_SKILLS
        if dice.chance(0.35):
            angle = dice.pick((45 * dice.below(8), dice.between(-90, 400)))
            flags = dice.below(32) if not anyhow and dice.chance(0.3) else dice.pick((7, 7, 15))
        self.put(kind, *spot, angle, flags)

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
