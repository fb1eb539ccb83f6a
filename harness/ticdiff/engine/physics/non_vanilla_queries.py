"""Questions about the map that vanilla never asks. Unlike its own searches, they leave no trace."""

from ticdiff.engine.core.fixed import Fixed
from ticdiff.engine.state.blockmap import Blockmap
from ticdiff.engine.state.level import Line


def lines_around(
    grid: Blockmap, left: Fixed, bottom: Fixed, right: Fixed, top: Fixed
) -> list[Line]:
    """The lines whose bounds meet a box, edges included, once each."""
    found: list[Line] = []
    for cell in grid.cells_around(left, bottom, right, top):
        for line in grid.lines_listed(cell):
            if line.is_near(left, bottom, right, top) and line not in found:
                found.append(line)
    return found


def lines_jumped(
    grid: Blockmap, x1: Fixed, y1: Fixed, x2: Fixed, y2: Fixed, radius: Fixed
) -> list[Line]:
    """The lines that a square's centre crosses in one move, and that the square lands clear of."""
    dx = (x2 - x1) >> 8
    dy = (y2 - y1) >> 8
    jumped: list[Line] = []
    for line in lines_around(grid, min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)):
        if line.side_of(x1, y1) != line.side_of(x2, y2) and not line.cuts_square(x2, y2, radius):
            start_is_left = dx * ((line.y1 - y1) >> 8) > dy * ((line.x1 - x1) >> 8)
            if start_is_left != (dx * ((line.y2 - y1) >> 8) > dy * ((line.x2 - x1) >> 8)):
                jumped.append(line)
    return jumped
