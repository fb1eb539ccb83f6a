"""Passes that replace the whole map with a plain room. Most bugs need one line, or none."""

import math
from dataclasses import replace
from itertools import pairwise

from ticdiff.formats.map_records import NO_SIDE
from ticdiff.generate.levels.editable_map import EditableMap, MapLine, Point
from ticdiff.shrink.geometry import distance, sectors_by_distance
from ticdiff.shrink.map_edits import with_lines
from ticdiff.shrink.shrinker import Shrinker

_MARGIN = 256
_MOST_TRIED = 12
_REMOTE_SIZE = 64


def replace_with_room(shrinker: Shrinker) -> None:
    """Put the things into one triangle or rectangle that has the heights of a nearby sector."""
    level = shrinker.best.map
    xs, ys = zip(shrinker.focus(), *(thing[:2] for thing in level.things), strict=True)
    for sector in sectors_by_distance(level, shrinker.focus())[:_MOST_TRIED]:
        for margin in _MARGIN, 4 * _MARGIN:
            x1, y1, x2, y2 = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
            for corners in [(x1, 2 * y2 - y1), (2 * x2 - x1, y1)], [(x1, y2), (x2, y2), (x2, y1)]:
                walls = _walls([(x1, y1), *corners, (x1, y1)], sector)
                if _attempt_lines(shrinker, walls):
                    return


def rebuild_around_line(shrinker: Shrinker) -> None:
    """Keep one line exactly, with an empty room on each of its sides."""
    level, focus = shrinker.best.map, shrinker.focus()
    nearest = sorted(level.lines, key=lambda line: distance(line, focus))
    special = [line for line in nearest if line.special]
    for line in dict.fromkeys(special[:_MOST_TRIED] + nearest[:_MOST_TRIED]):
        if line[:2] == line[2:4]:
            continue
        places = [focus, *(thing[:2] for thing in level.things)]
        reach = _MARGIN + max(distance(line, place) for place in places)
        lines = _rooms_beside(line, reach)
        if _attempt_lines(shrinker, lines + _remote_sectors(level, line, lines)):
            return


def _rooms_beside(line: MapLine, reach: float) -> list[MapLine]:
    scale = reach / math.hypot(line.x2 - line.x1, line.y2 - line.y1)
    dx, dy = round((line.x2 - line.x1) * scale), round((line.y2 - line.y1) * scale)
    start, end = (line.x1 - dx, line.y1 - dy), (line.x2 + dx, line.y2 + dy)
    extensions = [
        MapLine(*start, line.x1, line.y1, line.front),
        MapLine(line.x2, line.y2, *end, line.front),
    ]
    right = [end, (end[0] + dy, end[1] - dx), (start[0] + dy, start[1] - dx), start]
    if line.back == NO_SIDE:
        return [line, *extensions, *_walls(right, line.front)]
    left = [start, (start[0] - dy, start[1] + dx), (end[0] - dy, end[1] + dx), end]
    openings = [extension.opened(line.back) for extension in extensions]
    return [line, *openings, *_walls(right, line.front), *_walls(left, line.back)]


def _remote_sectors(level: EditableMap, line: MapLine, room: list[MapLine]) -> list[MapLine]:
    """A triangle outside the room for each sector that the line moves from afar."""
    x, y = max(it.x1 for it in room), max(it.y1 for it in room)
    lines = []
    for number, sector in enumerate(level.sectors):
        if line.tag and sector.tag == line.tag and number not in (line.front, line.back):
            x += 2 * _REMOTE_SIZE
            lines += _walls([(x, y), (x, y + _REMOTE_SIZE), (x + _REMOTE_SIZE, y), (x, y)], number)
    return lines


def _walls(corners: list[Point], sector: int) -> list[MapLine]:
    return [MapLine(*a, *b, sector) for a, b in pairwise(corners)]


def _attempt_lines(shrinker: Shrinker, lines: list[MapLine]) -> bool:
    level = replace(shrinker.best.map, partitions=())
    fewer = len(lines) < len(level.lines)
    return fewer and shrinker.attempt(shrinker.reshaped(with_lines(level, lines)))
