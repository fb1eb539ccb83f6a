"""A level's sectors and lines in play (P_SetupLevel). Their `Final` fields never change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.map.geometry import Geometry
from ticdiff.engine.map.lines import TWO_SIDED, Ends, LineShape
from ticdiff.engine.state.thinker import Thinker
from ticdiff.formats.level import NO_SIDE, LevelData, MapSector

if TYPE_CHECKING:
    from ticdiff.engine.state.thing import Thing

SKY_FLAT: Final = "F_SKY1"


@final
class Sector:
    """An area with one floor and one ceiling (sector_t)."""

    def __init__(self, number: i64, data: MapSector, sky_flat: str) -> None:
        self.number: Final = number
        self.floor: Fixed = data.floor << 16
        self.ceiling: Fixed = data.ceiling << 16
        self.flat = data.floor_flat
        self.has_sky: Final = data.ceiling_flat == sky_flat
        self.light: i64 = data.light
        self.special: i64 = data.special
        self.tag: Final[i64] = data.tag
        self.lines: Final[list[Line]] = []
        self.borders: Final[list[Line]] = []
        """Those of the lines that are two-sided, by their flag and in fact."""
        self.cells: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)
        """The first and last column, then row, where things can touch the sector (blockbox)."""
        self.mover: Thinker | None = None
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


class SectorThinker(Thinker):
    """A thinker that works on one sector."""

    def __init__(self, sector: Sector) -> None:
        super().__init__()
        self.sector = sector


@final
class Line(LineShape):
    """A wall, or the border between two sectors (line_t)."""

    def __init__(self, number: i64, data: LevelData, ends: Ends, sectors: list[Sector]) -> None:
        linedef = data.lines[number]
        super().__init__(number, linedef, ends)
        self.front: Final = sectors[data.sides[linedef.front].sector]
        has_back = linedef.back != NO_SIDE
        self.back: Final = sectors[data.sides[linedef.back].sector] if has_back else None
        self.special: i64 = linedef.special
        self.stamp: i64 = 0
        """The last search that met this line (validcount)."""

    def beyond(self, sector: Sector) -> Sector | None:
        if not self.flags & TWO_SIDED:
            return None
        return self.back if self.front is sector else self.front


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


@final
class Level:
    """A map, ready to be played on."""

    def __init__(self, geometry: Geometry, sky_flat: str) -> None:
        data = geometry.data
        sectors = [Sector(number, sector, sky_flat) for number, sector in enumerate(data.sectors)]
        lines = [Line(number, data, ends, sectors) for number, ends in enumerate(geometry.ends)]
        for line in lines:
            for sector in (line.front, None if line.back is line.front else line.back):
                if sector is not None:
                    sector.lines.append(line)
                    if line.back is not None and line.flags & TWO_SIDED:
                        sector.borders.append(line)
        self.geometry: Final = geometry
        self.data: Final = data
        self.tree: Final = geometry.tree
        self.sectors: Final = sectors
        self.lines: Final = lines
        self.subsectors: Final = [
            [lines[seg.line] for seg in data.segs[first : first + count]]
            for count, first in data.subsectors
        ]
        """The lines around each leaf of the tree."""
        self._stamp: i64 = 0
        self._tagged: dict[int, list[Sector]] = {}
        for each in sectors:
            self._tagged.setdefault(each.tag, []).append(each)

    def new_stamp(self) -> i64:
        """A mark that no line or sector bears yet."""
        self._stamp += 1
        return self._stamp

    def tagged(self, tag: i64) -> list[Sector]:
        """The sectors with a tag. Tag 0 is not special: it names every untagged sector."""
        return self._tagged.get(tag, [])

    def idle(self, tag: i64) -> list[Sector]:
        """The tagged sectors that have no mover yet."""
        return [sector for sector in self.tagged(tag) if sector.mover is None]

    def sector_at(self, x: Fixed, y: Fixed) -> Sector:
        """R_PointInSubsector. Even a point outside the map is in some sector."""
        return self.sectors[self.tree.leaf_at(x, y).sector]
