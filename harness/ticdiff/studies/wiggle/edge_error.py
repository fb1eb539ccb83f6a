"""How far the fixed-point projections put an edge from its true place, by distance and screen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ticdiff.engine.core.fixed import UNIT
from ticdiff.models.projection.edges import Edge, Exact, Projection, Vanilla, View, Wall, Workaround
from ticdiff.models.projection.screen import Screen

SCREENS = ((320, 200), (640, 400), (1920, 1200))
DISTANCES = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
PLACES = (67, 128, 201)
"""Where along the wall the player stands."""
HEADINGS = 128

EYE_HEIGHT, CEILING = 41, 56
WALL = Wall(0, 0, 256 * UNIT, 0, 0, CEILING * UNIT)


@dataclass(frozen=True)
class EdgeError:
    """In pixels, over the columns in which the edge or its true place is on the screen."""

    mean: float
    worst: float


@dataclass(frozen=True)
class ScreenErrors:
    """The errors on one screen, for each of `DISTANCES`."""

    width: int
    height: int
    vanilla: tuple[EdgeError, ...]
    workaround: tuple[EdgeError, ...]

    @property
    def vanilla_mean(self) -> float:
        return sum(error.mean for error in self.vanilla) / len(self.vanilla)

    @property
    def workaround_mean(self) -> float:
        return sum(error.mean for error in self.workaround) / len(self.workaround)

    @property
    def removed(self) -> float:
        """The share of vanilla's mean error that the workaround takes away."""
        return 1 - self.workaround_mean / self.vanilla_mean


def screen_errors(width: int, height: int) -> ScreenErrors:
    screen = Screen(width, height)
    vanilla, workaround = (
        tuple(measure(projection, distance) for distance in DISTANCES)
        for projection in (Vanilla(screen), Workaround(screen))
    )
    return ScreenErrors(width, height, vanilla, workaround)


def measure(projection: Projection, distance: float) -> EdgeError:
    """The error of the ceiling's edge while a player turns in place at this distance."""
    exact = Exact(projection.screen)
    errors = np.concatenate([_errors(projection, exact, view) for view in _views(distance)])
    return EdgeError(float(errors.mean()), float(errors.max()))


def ceiling_edge(projection: Projection, view: View) -> Edge | None:
    columns = projection.columns(view, WALL)
    return projection.edge(view, WALL, columns, CEILING * UNIT) if columns else None


def _views(distance: float) -> Iterator[View]:
    for place in PLACES:
        for heading in range(HEADINGS):
            yield View(
                place * UNIT, -int(distance * UNIT), EYE_HEIGHT * UNIT, (heading << 32) // HEADINGS
            )


def _errors(projection: Projection, exact: Exact, view: View) -> NDArray[np.float64]:
    edge, truth = ceiling_edge(projection, view), ceiling_edge(exact, view)
    if not edge or not truth:
        return np.empty(0)
    columns = np.arange(
        max(edge.columns.start, truth.columns.start), min(edge.columns.stop, truth.columns.stop)
    )
    # Above the top of the screen an error cannot be seen.
    rows, true_rows = (
        np.maximum(it.first_row + (columns - it.columns.start) * it.step, 0) for it in (edge, truth)
    )
    errors: NDArray[np.float64] = np.abs(rows - true_rows)[(rows > 0) | (true_rows > 0)]
    return errors
