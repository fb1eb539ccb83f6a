"""Questions about a map's shape that guide the passes."""

import math
from collections import defaultdict

import numpy as np

from ticdiff.formats.level import NO_SIDE
from ticdiff.generate.blueprint import Blueprint, Line

Point = tuple[int, int]


def outside(blueprint: Blueprint) -> list[int]:
    """The things that stand in the void: a ray from each crosses an even number of walls."""
    walls = [line[:4] for line in blueprint.lines if line.back == NO_SIDE]
    x1, y1, x2, y2 = np.array(walls, dtype=np.int64).reshape(-1, 4).T
    places = np.array([thing[:2] for thing in blueprint.things], dtype=np.int64).reshape(-1, 2)
    x, y = places[:, :1], places[:, 1:]
    to_the_left = (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) > 0
    crossed = ((y1 > y) != (y2 > y)) & (to_the_left == (y2 > y1))
    return [int(index) for index in np.flatnonzero(crossed.sum(axis=1) % 2 == 0)]


def distance(line: Line, point: Point) -> float:
    dx, dy = line.x2 - line.x1, line.y2 - line.y1
    px, py = point[0] - line.x1, point[1] - line.y1
    along = min(1.0, max(0.0, (px * dx + py * dy) / (dx * dx + dy * dy or 1)))
    return math.hypot(px - along * dx, py - along * dy)


def sectors_by_distance(blueprint: Blueprint, point: Point) -> list[int]:
    """The sectors that have lines, the nearest first."""
    lines = sorted(blueprint.lines, key=lambda line: distance(line, point))
    sides = dict.fromkeys(sector for line in lines for sector in (line.front, line.back))
    return [sector for sector in sides if sector != NO_SIDE]


def islands(blueprint: Blueprint) -> list[list[int]]:
    """The groups of lines that touch each other, the largest first."""
    meeting: defaultdict[Point, list[int]] = defaultdict(list)
    for index, line in enumerate(blueprint.lines):
        meeting[line.x1, line.y1].append(index)
        meeting[line.x2, line.y2].append(index)
    groups = []
    while meeting:
        group: set[int] = set()
        frontier = meeting.popitem()[1]
        while frontier:
            index = frontier.pop()
            group.add(index)
            line = blueprint.lines[index]
            frontier += meeting.pop((line.x1, line.y1), []) + meeting.pop((line.x2, line.y2), [])
        groups.append(sorted(group))
    return sorted(groups, key=len, reverse=True)
