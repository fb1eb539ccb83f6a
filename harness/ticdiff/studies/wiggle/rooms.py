"""Rooms split by one two-sided line, and players who shuffle and turn beside it."""

import math
from dataclasses import dataclass

from hypothesis import strategies as st

from ticdiff.engine.core.fixed import UNIT
from ticdiff.formats.demo import LONG_TICS_VERSION, Demo, Ticcmd, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.generate.levels.editable_map import TWO_SIDED, EditableMap, MapLine
from ticdiff.models.projection.edges import View
from ticdiff.studies.wiggle.frame_capture import FIRST_TIC

POSES_PER_ROOM = 10

_STEP_TEXTURES = ("UPPER", "LOWER", "-")


@dataclass(frozen=True)
class Room:
    """The line runs from (0, 0) to `end`. The near half of the room lies to its right."""

    end: tuple[int, int]
    depth: int
    near_ceiling: int
    far_floor: int
    far_ceiling: int
    start: tuple[int, int]
    moves: tuple[Ticcmd, ...]
    """One for each pose."""

    def game_map(self) -> EditableMap:
        x, y = self.end
        out_x, out_y = _beside(self.end, 0, self.depth)
        near = [(x, y), (x + out_x, y + out_y), (out_x, out_y), (0, 0)]
        far = [(0, 0), (-out_x, -out_y), (x - out_x, y - out_y), (x, y)]
        walls = [
            MapLine(
                *corners[number], *corners[number + 1], sector, front_textures=("-", "-", "OUTER")
            )
            for sector, corners in enumerate([near, far])
            for number in range(3)
        ]
        step = MapLine(0, 0, x, y, 0, 1, TWO_SIDED, 0, 0, _STEP_TEXTURES, _STEP_TEXTURES)
        sectors = (
            MapSector(0, self.near_ceiling, "NEARFLOR", "NEARCEIL", 255, 0, 0),
            MapSector(self.far_floor, self.far_ceiling, "FARFLOOR", "FARCEIL", 255, 0, 0),
        )
        return EditableMap((step, *walls), sectors, (MapThing(*self.start, 0, 1, 7),))

    def demo(self) -> Demo:
        """With long tics, so that the view takes every fine angle."""
        unseen = [Ticcmd()] * (FIRST_TIC - 1)
        return Demo(LONG_TICS_VERSION, body=pack_ticcmds([*unseen, *self.moves], long_tics=True))

    def distance(self, view: View) -> float:
        """From the eye to the line, in map units."""
        x, y = self.end
        return abs(view.x * y - view.y * x) / math.hypot(x, y) / UNIT


def _beside(end: tuple[int, int], along: float, right: float) -> tuple[int, int]:
    """The point that lies a share of the way along the line and some units to its right."""
    x, y = end
    out = right / math.hypot(x, y)
    return round(x * along + y * out), round(y * along - x * out)


_TURNS = st.integers(-0x8000, 0x7FFF)
_NUDGES = st.integers(-6, 6)


@st.composite
def rooms(draw: st.DrawFn) -> Room:
    """Lines of any slope and length, with most players starting within 3 units of the line."""
    degrees = draw(st.sampled_from(range(0, 360, 45)) | st.integers(0, 359))
    length = draw(st.integers(96, 2048))
    end = (
        round(length * math.cos(math.radians(degrees))),
        round(length * math.sin(math.radians(degrees))),
    )
    offset = draw(st.integers(-3, 3) if draw(st.integers(0, 3)) else st.integers(-100, 100))
    moves = st.builds(Ticcmd, _NUDGES, _NUDGES, _TURNS, st.just(0))
    return Room(
        end,
        depth=draw(st.integers(128, 1024)),
        near_ceiling=draw(st.integers(56, 96) | st.integers(56, 1024)),
        far_floor=draw(st.integers(-64, 48)),
        far_ceiling=draw(st.integers(56, 96) | st.integers(56, 1024)),
        start=_beside(end, draw(st.integers(25, 75)) / 100, offset),
        moves=tuple(draw(st.lists(moves, min_size=POSES_PER_ROOM, max_size=POSES_PER_ROOM))),
    )


def turning_in_place(distance: int, steps: int) -> Room:
    """A turn beside the middle of a 256-unit line, under an edge 15 units above the eye.

    It covers the 90 degrees in which the far end of the line is in view.
    """
    step = 0x4000 // steps
    moves = (Ticcmd(turn=step // 2 - 0x2000), *[Ticcmd(turn=step)] * (steps - 1))
    return Room((256, 0), 256, 56, -16, 160, (128, -distance), moves)
