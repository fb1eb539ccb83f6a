"""Small maps for the swept model's tests, and a way to read what happened in them."""

from itertools import pairwise

import pandas as pd

from ticdiff.case import Case
from ticdiff.formats.demo import Demo, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.generate.levels.editable_map import EditableMap, MapLine

PLAYER, DEMON, CACODEMON, IMP, BARREL, PILLAR, HANGING_LEG = 1, 3002, 3005, 3001, 2035, 2028, 53
HEALTH_BONUS, ROCKET_LAUNCHER = 2014, 2003


def sector(floor=0, ceiling=256, sky=False, tag=0):
    return MapSector(floor, ceiling, "FLOOR4_8", "F_SKY1" if sky else "FLOOR4_8", 160, 0, tag)


def thing(kind, x, y, angle=0):
    return MapThing(x, y, angle, kind, 7)


def ring(corners, front=0):
    """Walls through some corners, with the sector to their right."""
    return [MapLine(*a, *b, front) for a, b in pairwise([*corners, corners[0]])]


def room(corners, *things, ceiling=256):
    return EditableMap(tuple(ring(corners)), (sector(0, ceiling),), things)


def square(half):
    return [(-half, -half), (-half, half), (half, half), (half, -half)]


def corridor(xs, sectors, *things, half_width=64):
    """Sectors in a row from west to east, between the given x."""
    south, north = -half_width, half_width
    lines = [
        MapLine(xs[0], south, xs[0], north, 0),
        MapLine(xs[-1], north, xs[-1], south, len(xs) - 2),
    ]
    for number, (west, east) in enumerate(pairwise(xs)):
        lines += [
            MapLine(west, north, east, north, number),
            MapLine(east, south, west, south, number),
        ]
    lines += [MapLine(x, north, x, south, n).opened(n + 1) for n, x in enumerate(xs[1:-1])]
    return EditableMap(tuple(lines), tuple(sectors), things)


def case_of(iwad, game_map, ticcmds):
    return Case(iwad, Demo(body=pack_ticcmds(ticcmds)), (game_map.to_wad(),))


def frame(table):
    """A trace's table, with places and speeds in map units."""
    rows = pd.DataFrame(table.rows(), columns=table.columns)
    return rows.assign(**{name: rows[name] / 65536 for name in ("x", "y", "z", "momx", "momy")})


def player_in(target, case):
    return frame(target.play(case).rows)


def things_in(target, case):
    return frame(target.play(case, detail=range(case.demo.tics + 1)).things)
