"""A map's sectors and lines, in fixed point (P_SetupLevel)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, div, wrap
from ticdiff.engine.map.bsp import BspTree
from ticdiff.formats.level import NO_SIDE, LevelData, Linedef, MapSector

if TYPE_CHECKING:
    from ticdiff.engine.specials.planes import Mover
    from ticdiff.engine.state.thing import Thing

BLOCKING: Final = 0x1
BLOCKS_MONSTERS: Final = 0x2
TWO_SIDED: Final = 0x4
"""Only a flag: a line can have it and no back side, or the reverse."""
SECRET: Final = 0x20
BLOCKS_SOUND: Final = 0x40

SKY_FLAT: Final = "F_SKY1"


@final
class Sector:
    """An area with one floor and one ceiling (sector_t)."""

    def __init__(self, number: i64, data: MapSector, sky_flat: str = SKY_FLAT) -> None:
        self.number = number
        self.floor: Fixed = data.floor << 16
        self.ceiling: Fixed = data.ceiling << 16
        self.flat = data.floor_flat
        self.has_sky = data.ceiling_flat == sky_flat
        self.light: i64 = data.light
        self.special: i64 = data.special
        self.tag: i64 = data.tag
        self.lines: list[Line] = []
        self.borders: list[Line] = []
        """Those of the lines that are two-sided, by their flag and in fact."""
        self.cells: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)
        """The first and last column, then row, where things can touch the sector (blockbox)."""
        self.mover: Mover | None = None
        """The door, lift, floor or ceiling at work here (specialdata)."""
        self.heard: Thing | None = None
        """Who last made a noise that reached here (soundtarget)."""
        # Scratch for the flood that spreads a noise.
        self.noise_stamp: i64 = 0
        self.noise_muffled = False
        self.noise_line: i64 = 0

    def neighbours(self) -> list[Sector]:
        """The sector beyond each two-sided line, in order and with repeats (getNextSector)."""
        beyond = [line.beyond(self) for line in self.borders]
        return [sector for sector in beyond if sector is not None]


@final
class Line:
    """A wall, or the border between two sectors (line_t)."""

    def __init__(
        self,
        number: i64,
        data: Linedef,
        ends: tuple[Fixed, Fixed, Fixed, Fixed],
        front: Sector,
        back: Sector | None,
    ) -> None:
        x1, y1, x2, y2 = ends
        self.number = number
        self.x1 = x1
        self.y1 = y1
        self.x2 = x2
        self.y2 = y2
        self.dx = wrap(x2 - x1)
        self.dy = wrap(y2 - y1)
        self.left = min(x1, x2)
        self.right = max(x1, x2)
        self.bottom = min(y1, y2)
        self.top = max(y1, y2)
        self.rises = self.dx != 0 and div(self.dy, self.dx) > 0
        self.flags: i64 = data.flags
        self.special: i64 = data.special
        self.tag: i64 = data.tag
        self.front = front
        self.back = back
        self.stamp: i64 = 0
        """The last search that met this line (validcount)."""

    def beyond(self, sector: Sector) -> Sector | None:
        if not self.flags & TWO_SIDED:
            return None
        return self.back if self.front is sector else self.front

    def side_of(self, x: Fixed, y: Fixed) -> bool:
        """Whether a point is behind the line (P_PointOnLineSide)."""
        if self.dx == 0:
            return self.dy > 0 if x <= self.x1 else self.dy < 0
        if self.dy == 0:
            return self.dx < 0 if y <= self.y1 else self.dx > 0
        left = ((self.dy >> 16) * wrap(x - self.x1)) >> 16
        right = (wrap(y - self.y1) * (self.dx >> 16)) >> 16
        return right >= left

    def is_near(self, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed) -> bool:
        """Whether the line's bounds meet the box between two points, edges included."""
        return (
            self.left <= max(x1, x2)
            and self.right >= min(x1, x2)
            and self.bottom <= max(y1, y2)
            and self.top >= min(y1, y2)
        )

    def cuts_box(self, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed) -> bool:
        """Whether the line, made endless, passes through a box (P_BoxOnLineSide)."""
        if self.dx == 0:
            return (right < self.x1) != (left < self.x1)
        if self.dy == 0:
            return (top > self.y1) != (bottom > self.y1)
        if self.rises:
            return self.side_of(left, top) != self.side_of(right, bottom)
        return self.side_of(right, top) != self.side_of(left, bottom)


@final
class Opening:
    """The gap in the line last measured (opentop, openbottom, openrange, lowfloor).

    A game has one, because a line without a back side leaves the heights of the line before.
    """

    def __init__(self) -> None:
        self.top: Fixed = 0
        self.bottom: Fixed = 0
        self.size: Fixed = 0
        self.low_floor: Fixed = 0
        self.top_is_garbage = False

    def measure(self, line: Line) -> None:
        """P_LineOpening."""
        back = line.back
        if back is None:
            self.size = 0
            return
        self.top = min(line.front.ceiling, back.ceiling)
        self.bottom = max(line.front.floor, back.floor)
        self.low_floor = min(line.front.floor, back.floor)
        self.size = wrap(self.top - self.bottom)
        self.top_is_garbage = False


def _build_lines(data: LevelData, sectors: list[Sector]) -> list[Line]:
    lines: list[Line] = []
    for linedef in data.lines:
        start = data.vertices[linedef.start]
        end = data.vertices[linedef.end]
        front = sectors[data.sides[linedef.front].sector]
        back = None if linedef.back == NO_SIDE else sectors[data.sides[linedef.back].sector]
        ends = (start.x << 16, start.y << 16, end.x << 16, end.y << 16)
        line = Line(len(lines), linedef, ends, front, back)
        lines.append(line)
        front.lines.append(line)
        if back is not None and back is not front:
            back.lines.append(line)
    for sector in sectors:
        sector.borders = [line for line in sector.lines if line.back and line.flags & TWO_SIDED]
    return lines


def _padded_reject(reject: bytes, sectors: list[Sector]) -> bytes:
    """A short REJECT, with what lay after it in DOS: the header of the next heap block.

    That block holds the sectors' lists of lines. Past its header the emulation gives zeros.
    """
    needed = (len(sectors) ** 2 + 7) // 8
    block_size = 4 * sum([len(sector.lines) for sector in sectors]) + 24
    header = b"".join([word.to_bytes(4, "little") for word in (block_size, 0, 50, 0x1D4A11)])
    return (reject + header).ljust(needed, b"\0")


@final
class Level:
    """A map, ready to be played on."""

    def __init__(self, data: LevelData, sky_flat: str) -> None:
        sectors = [Sector(number, sector, sky_flat) for number, sector in enumerate(data.sectors)]
        lines = _build_lines(data, sectors)
        self.data = data
        self.sectors = sectors
        self.lines = lines
        self.tree = BspTree(data, lines)
        self.reject = _padded_reject(data.reject, sectors)
        self._stamp: i64 = 0
        self._tagged: dict[int, list[Sector]] = {}
        for sector in sectors:
            self._tagged.setdefault(sector.tag, []).append(sector)

    def new_stamp(self) -> i64:
        """A mark that no line or sector bears yet."""
        self._stamp += 1
        return self._stamp

    def tagged(self, tag: i64) -> list[Sector]:
        """The sectors with a tag. Tag 0 is not special: it names every untagged sector."""
        return self._tagged.get(tag, [])

    def sector_at(self, x: Fixed, y: Fixed) -> Sector:
        """R_PointInSubsector. Even a point outside the map is in some sector."""
        return self.tree.leaf_at(x, y).sector
