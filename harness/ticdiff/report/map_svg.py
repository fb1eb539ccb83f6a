"""Still pictures of a map, as SVG."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from markupsafe import Markup, escape

from ticdiff.formats.level import LevelData
from ticdiff.report.map_geometry import MapGeometry, geometry_of
from ticdiff.report.templating import asset

Point = Sequence[float]
"""x and y in map units."""

View = tuple[float, float, float, float]
"""West, south, east and north, in map units."""

SERIES = 4
"""How many line styles there are. Each has its own colour, dashes and width."""

_MARGIN = 20


def view_around(points: Iterable[Point], margin: float = 0) -> View:
    """The smallest view that holds the points, widened on each side."""
    xs, ys = zip(*([(point[0], point[1]) for point in points] or [(0, 0)]), strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


@dataclass(frozen=True)
class _Viewport:
    """Map units to pixels. North is up."""

    scale: float
    left: float
    top: float

    @classmethod
    def fitting(cls, view: View, width: int, height: int) -> Self:
        west, south, east, north = view
        scale = min(
            (width - 2 * _MARGIN) / max(east - west, 1),
            (height - 2 * _MARGIN) / max(north - south, 1),
        )
        return cls(scale, (west + east - width / scale) / 2, (south + north + height / scale) / 2)

    def __call__(self, point: Point) -> tuple[float, float]:
        x, y = (point[0] - self.left) * self.scale, (self.top - point[1]) * self.scale
        return round(x, 1), round(y, 1)

    def through(self, points: Iterable[Point]) -> str:
        return "M" + "L".join("{:g} {:g}".format(*self(point)) for point in points)


def _path(css: str, outline: str) -> str:
    return f'<path class="{css}" d="{outline}"/>'


def _style(series: int | None) -> str:
    return "neutral" if series is None else f"s{series % SERIES}"


class Drawing:
    """A map with things drawn over it, in the order they are added. Calls can be chained.

    `series` picks one of the line styles; None is a neutral grey. `title` is read out in place
    of the picture.
    """

    def __init__(self, level: LevelData | None, title: str = "Map"):
        self._geometry = geometry_of(level) if level else MapGeometry([], [], None)
        self._title = title
        self._shapes: list[Callable[[_Viewport], str]] = []
        self._points: list[Point] = []

    def _add(self, points: Iterable[Point], shape: Callable[[_Viewport], str]) -> Self:
        self._points.extend(points)
        self._shapes.append(shape)
        return self

    def path(self, points: Iterable[Point], series: int | None = 0) -> Self:
        route, css = list(points), f"route {_style(series)}"
        return self._add(route, lambda screen: _path(css, screen.through(route))) if route else self

    def box(
        self, centre: Point, radius: float = 16, series: int | None = 0, *, ghost: bool = False
    ) -> Self:
        """A thing's bounding box. A ghost is where it was, or tried to be."""
        west, south, east, north = view_around([centre], radius)
        corners = [(west, south), (east, south), (east, north), (west, north)]
        css = f"box {_style(series)}{' ghost' if ghost else ''}"
        return self._add(corners, lambda screen: _path(css, screen.through(corners) + "Z"))

    def arrow(self, start: Point, end: Point, series: int | None = 0) -> Self:
        def shape(screen: _Viewport) -> str:
            x, y = screen(end)
            heading = math.atan2(start[1] - end[1], end[0] - start[0])
            barbs = "".join(
                f"M{x:g} {y:g}l{-9 * math.cos(angle):.1f} {-9 * math.sin(angle):.1f}"
                for angle in (heading - 0.45, heading + 0.45)
            )
            return _path(f"arrow {_style(series)}", screen.through([start, end]) + barbs)

        return self._add([start, end], shape)

    def label(self, point: Point, text: str, offset: tuple[int, int] = (0, -16)) -> Self:
        """Text centred `offset` pixels right of and below a point."""

        def shape(screen: _Viewport) -> str:
            x, y = screen(point)
            place = f'x="{x + offset[0]:g}" y="{y + offset[1]:g}"'
            return f'<text class="label" {place}>{escape(text)}</text>'

        return self._add([point], shape)

    def line(self, number: int) -> Self:
        """Highlight a linedef."""
        ends = [(s.start, s.end) for s in self._geometry.strokes if s.number == number]
        return self._add([], lambda screen: _path("picked", "".join(map(screen.through, ends))))

    def around_shapes(self, margin: float = 48) -> View:
        """A close-up of all that was added, for `svg`."""
        return view_around(self._points, margin)

    def svg(self, view: View | None = None, width: int = 640, height: int = 400) -> Markup:
        """The picture for one of our pages. The default view is everything."""
        corners = [end for stroke in self._geometry.strokes for end in (stroke.start, stroke.end)]
        screen = _Viewport.fitting(view or view_around([*corners, *self._points]), width, height)
        return Markup(
            "".join(
                [
                    f'<svg class="drawing" viewBox="0 0 {width} {height}" role="img"',
                    f' aria-label="{escape(self._title)}">',
                    f'<rect class="void" width="{width}" height="{height}"/>',
                    *self._map(screen),
                    *(shape(screen) for shape in self._shapes),
                    "</svg>",
                ]
            )
        )

    def document(self, width: int = 800, height: int = 480, view: View | None = None) -> str:
        """The same as a file of its own, with its styles."""
        styles = escape(asset("colours.css").unescape() + asset("map_svg.css").unescape())
        opening, _, rest = str(self.svg(view, width, height)).partition(">")
        size = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        return f"{opening} {size}><style>{styles}</style>{rest}\n"

    def _map(self, screen: _Viewport) -> Iterator[str]:
        for floor in self._geometry.floors:
            outline = "".join(screen.through(loop) + "Z" for loop in floor.loops)
            yield _path(f"floor shade{floor.shade}", outline)
        for kind in ("open", "step", "impassable", "wall", "special"):
            outline = "".join(
                screen.through((stroke.start, stroke.end))
                for stroke in self._geometry.strokes
                if kind == ("special" if stroke.special else stroke.kind)
            )
            if outline:
                yield _path(kind, outline)
