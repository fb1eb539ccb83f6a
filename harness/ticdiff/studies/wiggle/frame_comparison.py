"""Chocolate Doom's frames against the edges that a projection predicts, column by column."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.formats.level import LevelData, parse_level
from ticdiff.formats.wad import Wad
from ticdiff.models.projection.edges import Projection, View
from ticdiff.models.projection.surface_bands import outline
from ticdiff.studies.wiggle.frame_capture import HEIGHT, UNDRAWN, WIDTH, Frame, capture
from ticdiff.studies.wiggle.rooms import Room
from ticdiff.studies.wiggle.solid_colours import COLOURS, solid_colour_wad
from ticdiff.targets.ports.target import PortTarget


@dataclass(frozen=True)
class Screenshot:
    """A frame, and where the port's own trace says that the eye was."""

    room: Room
    level: LevelData
    view: View
    frame: Frame


@dataclass(frozen=True)
class ColumnCounts:
    """How a projection fares against some frames."""

    columns: int
    """The readable ones, which are compared."""
    wrong: int
    unreadable: int
    """Those with a pixel in no surface's colour, such as a sprite's, which may hide an edge."""


def take_screenshots(chocolate: PortTarget, iwad: Wad, room: Room) -> list[Screenshot]:
    """One shot for each of the room's moves."""
    wad = room.game_map().to_wad()
    case = Case(iwad, room.demo(), (solid_colour_wad(iwad), wad))
    trace = chocolate.play(case)
    if trace.tics != case.demo.tics:
        raise SetupError(f"chocolate stopped after {trace.tics} tics: {trace.message}")
    fields = [trace.rows.columns.index(name) for name in ("x", "y", "view_z", "angle")]
    views = [View(*row) for row in trace.rows.rows()[:, fields].tolist()]
    level = parse_level(wad, "MAP01")
    frames = capture(chocolate, case)
    return [Screenshot(room, level, views[tic - 1], frame) for tic, frame in frames.items()]


def predict(shot: Screenshot, projection: Projection) -> Frame:
    """The frame that the projection's edges give."""
    pixels = bytearray([UNDRAWN]) * (WIDTH * HEIGHT)
    for column, top, stop, surface in outline(shot.level, shot.view, projection):
        start = column * HEIGHT
        pixels[start + top : start + stop] = bytes([COLOURS[surface]]) * (stop - top)
    return np.frombuffer(pixels, np.uint8).reshape(WIDTH, HEIGHT).T


def compare(shots: Iterable[Screenshot], projection: Projection) -> ColumnCounts:
    """A column is wrong if any edge in it is off by even one row.

    With the eye exactly on a line Doom can leave holes in the frame. Those must be predicted too.
    """
    columns = wrong = unreadable = 0
    for shot in shots:
        readable = np.isin(shot.frame, [*COLOURS.values(), UNDRAWN]).all(axis=0)
        differs = (predict(shot, projection) != shot.frame).any(axis=0)
        columns += int(readable.sum())
        wrong += int((readable & differs).sum())
        unreadable += int((~readable).sum())
    return ColumnCounts(columns, wrong, unreadable)
