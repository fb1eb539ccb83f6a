"""Ways to make a map smaller or plainer. Each returns a new map."""

from collections.abc import Iterable
from dataclasses import replace

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate.editor_numbers import SKY
from ticdiff.generate.levels.editable_map import (
    IMPASSABLE,
    TWO_SIDED,
    EditableMap,
    MapLine,
    Point,
    reject_size,
)
from ticdiff.generate.levels.textures import WALL_TEXTURE

_STOCK_FLAT = "FLOOR4_8"


def with_stock_textures(level: EditableMap) -> EditableMap:
    """The map with textures and flats that every IWAD has."""

    def stock(textures: tuple[str, str, str]) -> tuple[str, str, str]:
        upper, lower, middle = (name if name == "-" else WALL_TEXTURE for name in textures)
        return upper, lower, middle

    lines = (
        it._replace(front_textures=stock(it.front_textures), back_textures=stock(it.back_textures))
        for it in level.lines
    )
    sectors = (
        it._replace(
            floor_flat=_STOCK_FLAT, ceiling_flat=SKY if it.ceiling_flat == SKY else _STOCK_FLAT
        )
        for it in level.sectors
    )
    return replace(level, lines=tuple(lines), sectors=tuple(sectors))


def _walled(line: MapLine) -> MapLine:
    """The line with nothing behind it."""
    upper, lower, middle = line.front_textures
    textures = (upper, lower, WALL_TEXTURE if middle == "-" else middle)
    flags = line.flags & ~TWO_SIDED | IMPASSABLE
    return MapLine(*line[:5], NO_SIDE, flags, line.special, line.tag, textures)


def without_things(level: EditableMap, indices: Iterable[int]) -> EditableMap:
    gone = set(indices)
    return replace(level, things=tuple(t for i, t in enumerate(level.things) if i not in gone))


def without_sectors(level: EditableMap, indices: Iterable[int]) -> EditableMap:
    """The map with these sectors turned into solid wall. Their things stay."""
    gone = {NO_SIDE, *indices}
    lines = []
    for line in level.lines:
        if line.front not in gone:
            lines.append(_walled(line) if line.back in gone - {NO_SIDE} else line)
        elif line.back not in gone:
            lines.append(_walled(line.flipped()))
    return with_lines(level, lines)


def merged_sectors(level: EditableMap, keep: int, gone: int) -> EditableMap:
    """The map with one sector made part of another, and the lines between them removed."""
    lines = (
        line._replace(
            front=keep if line.front == gone else line.front,
            back=keep if line.back == gone else line.back,
        )
        for line in level.lines
        if {line.front, line.back} != {keep, gone}
    )
    return with_lines(level, lines)


def without_vertex(level: EditableMap, vertex: Point) -> EditableMap:
    """The map with one line for the two that meet here, or without the triangle that they span."""
    meeting = [it for it in level.lines if vertex in (it[:2], it[2:4])]
    line = next((it for it in meeting if it[2:4] == vertex), None)
    if line is None or len(meeting) != 2:
        return level
    other = meeting[1 - meeting.index(line)]
    x, y = other[2:4] if other[:2] == vertex else other[:2]
    if third := [it for it in level.lines if {it[:2], it[2:4]} == {line[:2], (x, y)}]:
        return with_lines(level, (it for it in level.lines if it not in meeting + third))
    kept = (it for it in level.lines if it is not other)
    return with_lines(level, (it._replace(x2=x, y2=y) if it is line else it for it in kept))


def with_lines(level: EditableMap, lines: Iterable[MapLine]) -> EditableMap:
    """The map with other lines, and without the sectors that they no longer use."""
    kept = tuple(lines)
    used = sorted({sector for line in kept for sector in (line.front, line.back)} - {NO_SIDE})
    if len(used) == len(level.sectors):
        return replace(level, lines=kept)
    number = {NO_SIDE: NO_SIDE} | {old: new for new, old in enumerate(used)}
    return replace(
        level,
        lines=tuple(it._replace(front=number[it.front], back=number[it.back]) for it in kept),
        sectors=tuple(level.sectors[old] for old in used),
        reject=_reject_among(level, used),
    )


def _reject_among(level: EditableMap, used: list[int]) -> bytes | None:
    if not level.reject:
        return level.reject
    count = len(level.sectors)
    table = int.from_bytes(level.reject, "little")
    rows = [format(table >> old * count & (1 << count) - 1, f"0{count}b")[::-1] for old in used]
    bits = "".join([row[old] for row in rows for old in used])
    lump = int(bits[::-1] or "0", 2).to_bytes(reject_size(len(used)), "little")
    return lump[: len(level.reject)]
