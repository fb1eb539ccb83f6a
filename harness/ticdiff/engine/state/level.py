"""A level's sectors and lines in play (P_SetupLevel). Their `Final` fields never change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.engine.map.geometry import Geometry
from ticdiff.engine.map.lines import TWO_SIDED, Ends, LineShape, ends_of
from ticdiff.engine.state.archive import Archive
from ticdiff.engine.state.thinker import Thinker
from ticdiff.formats.level import MapSector
from ticdiff.formats.map_records import NO_SIDE, MapRecords

if TYPE_CHECKING:
    from ticdiff.engine.state.boom_fields import BoomSector
    from ticdiff.engine.state.thing import Thing
    from ticdiff.engine.world import World

SKY_FLAT: Final = "F_SKY1"


@final
class Sector:
    """An area with one floor and one ceiling (sector_t)."""

    boom: BoomSector
    """Only from Boom on."""

    def __init__(self, number: i64, data: MapSector, sky_flat: str) -> None:
        self.number: Final = number
        self.floor: Fixed = data.floor << 16
        self.ceiling: Fixed = data.ceiling << 16
        self.flat = data.floor_flat
        self.has_sky = data.ceiling_flat == sky_flat
        self.light: i64 = data.light
        self.special: i64 = data.special
        self.tag: Final[i64] = data.tag
        self.lines: Final[list[Line]] = []
        self.borders: Final[list[Line]] = []
        """Those of the lines that are two-sided, by their flag and in fact."""
        self.adjacent: list[Sector] | None = None
        """Its neighbours, once they have been asked for."""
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
        self._as_loaded: Final = self.floor, self.ceiling, self.light, self.special
        self._first_flat: Final = data.floor_flat

    def has_changed(self) -> bool:
        floor, ceiling, light, special = self._as_loaded
        if self.floor != floor or self.ceiling != ceiling or self.light != light:
            return True
        is_pointing = self.heard is not None or self.mover is not None
        return is_pointing or self.special != special or self.flat != self._first_flat

    def reset(self) -> None:
        self.floor, self.ceiling, self.light, self.special = self._as_loaded
        self.flat = self._first_flat
        self.mover = self.heard = None

    def archive(self, archive: Archive) -> None:
        self.floor, self.ceiling, self.light = archive.three(self.floor, self.ceiling, self.light)
        self.special = archive.number(self.special)
        self.mover = cast("Thinker | None", archive.link(self.mover))
        self.heard = archive.thing(self.heard)
        if archive.flag(self.flat != self._first_flat):
            self.flat = archive.value(self.flat)

    def neighbours(self) -> list[Sector]:
        """The sector beyond each two-sided line, in order and with repeats (getNextSector)."""
        if self.adjacent is None:
            beyond = [line.beyond(self) for line in self.borders]
            self.adjacent = [sector for sector in beyond if sector is not None]
        return self.adjacent


class SectorThinker(Thinker):
    """A thinker that works on one sector."""

    def __init__(self, sector: Sector) -> None:
        super().__init__()
        self.sector = sector

    def archive(self, archive: Archive, world: World) -> None:
        super().archive(archive, world)
        self.sector = world.level.sectors[archive.number(self.sector.number)]


@final
class Line(LineShape):
    """A wall, or the border between two sectors (line_t)."""

    def __init__(self, number: i64, records: MapRecords, ends: Ends, sectors: list[Sector]) -> None:
        super().__init__(ends)
        front, back = records.line_sides(number)
        special, tag = records.line_special_and_tag(number)
        self.flags = records.line_flags(number)
        self.front: Final = sectors[records.side_sector(front)]
        self.back: Final = None if back == NO_SIDE else sectors[records.side_sector(back)]
        self.special = special
        self.tag = tag
        self.number: Final = number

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

    def archive(self, archive: Archive) -> None:
        self.top, self.bottom, self.size = archive.three(self.top, self.bottom, self.size)
        self.low_floor = archive.number(self.low_floor)
        self.top_is_garbage = archive.flag(self.top_is_garbage)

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


def _add_line(sector: Sector, line: Line) -> None:
    sector.lines.append(line)
    if line.back is not None and line.flags & TWO_SIDED:
        sector.borders.append(line)


def _lines_around(records: MapRecords, subsector: i64, lines: list[Line]) -> list[Line]:
    count, first = records.subsector_count_and_first(subsector)
    return [lines[records.seg_line_and_side(seg)[0]] for seg in range(first, first + count)]


@final
class Level:
    """A map, ready to be played on."""

    def __init__(self, geometry: Geometry, sky_flat: str) -> None:
        data, records = geometry.data, geometry.records
        sectors = [Sector(number, sector, sky_flat) for number, sector in enumerate(data.sectors)]
        lines = [Line(n, records, ends_of(records, n), sectors) for n in range(records.lines.count)]
        for line in lines:
            _add_line(line.front, line)
            if line.back is not None and line.back is not line.front:
                _add_line(line.back, line)
        self.geometry: Final = geometry
        self.data: Final = data
        self.tree: Final = geometry.tree
        self.sectors: Final = sectors
        self.lines: Final = lines
        self.subsectors: Final = [
            _lines_around(records, number, lines) for number in range(records.subsectors.count)
        ]
        """The lines around each leaf of the tree."""
        self._with_specials: Final = [line for line in lines if line.special]
        self.stamp: i64 = 0
        """The newest mark (validcount)."""
        self._tagged: dict[int, list[Sector]] = {}
        for each in sectors:
            self._tagged.setdefault(each.tag, []).append(each)

    def archive(self, archive: Archive) -> None:
        """Only the sectors that play has changed. A line's special can only be used up."""
        changed = vec[i64]([sector.number for sector in self.sectors if sector.has_changed()])
        if archive.restoring:
            for number in changed:
                self.sectors[number].reset()
        for number in archive.numbers(changed):
            self.sectors[number].archive(archive)
        for line in self._with_specials:
            line.special = archive.number(line.special)

    def new_stamp(self) -> i64:
        """A mark that no line or sector bears yet."""
        self.stamp += 1
        return self.stamp

    def tagged(self, tag: i64) -> list[Sector]:
        """The sectors with a tag. Tag 0 is not special: it names every untagged sector."""
        return self._tagged.get(tag, [])

    def idle(self, tag: i64) -> list[Sector]:
        """The tagged sectors that have no mover yet."""
        return [sector for sector in self.tagged(tag) if sector.mover is None]

    def sector_at(self, x: Fixed, y: Fixed) -> Sector:
        """R_PointInSubsector. Even a point outside the map is in some sector."""
        return self.sectors[self.tree.sector_at(x, y)]
