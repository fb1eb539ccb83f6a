"""Rewrites the table of swept tricks in docs/measurements.md, and the pictures of both paths."""

import os
import re
from contextlib import closing
from pathlib import Path

from trick_starts import TRICK_BY_NAME, performed, shifted_starts, successes

from ticdiff.case import Case
from ticdiff.formats.level import parse_level
from ticdiff.loading import find_iwad
from ticdiff.report.map_svg import Drawing
from ticdiff.report.templating import asset
from ticdiff.targets.base import Target
from ticdiff.targets.registry import open_target
from ticdiff.tricks.catalogue import MAP, TRICKS, Trick

DOCS = Path(__file__).parents[1] / "docs"
TABLE = re.compile(r"(?<=<!-- tricks -->\n).*?(?=<!-- /tricks -->)", re.DOTALL)

PICTURES = {
    "skip-glide": ((0, 24), (44, 16)),
    "void-glide": ((-42, 4), (44, 16)),
    "wallrun": ((-36, 4), (-36, 4)),
    "elastic-collision": ((0, 32), (0, -22)),
}
"""Where each picture has room for its two labels, in pixels from the ends of the paths."""


def route(target: Target, case: Case) -> list[list[float]]:
    table = target.play(case).rows
    points: list[list[float]] = (
        table.rows()[:, [table.columns.index(name) for name in "xy"]] / 65536
    ).tolist()
    return points


class DottedDrawing(Drawing):
    def dots(self, points: list[list[float]], series: int) -> None:
        def shape(screen) -> str:
            stops = "".join(screen.through([point]) + "h0" for point in points)
            return f'<path class="dots s{series}" d="{stops}"/>'

        self._add(points, shape)


def picture(trick: Trick, case: Case, targets: dict[str, Target]) -> str:
    drawing = DottedDrawing(
        parse_level(case.files[0], MAP), f"{trick.title}, in vanilla and under swept"
    )
    for series, (name, target) in enumerate(targets.items()):
        points = route(target, case)
        drawing.path(points, series).dots(points, series)
        drawing.box(points[-1], series=series)
        drawing.label(points[-1], name, PICTURES[trick.name][series])
    opening, _, rest = str(drawing.svg(drawing.around_shapes(), 440, 300)).partition(">")
    style = f"<style>{asset('colours.css')}{asset('map_svg.css')}</style>"
    return f'{opening} xmlns="http://www.w3.org/2000/svg" width="440" height="300">{style}{rest}\n'


def main() -> None:
    iwad = find_iwad()
    swept = open_target("swept")
    rows = ["| Trick | Starts | Work in vanilla | Of those, under `swept` |", "|---|--:|--:|--:|"]
    with closing(open_target("chocolate", os.environ.get("TICDIFF_RUNNER", "auto"))) as vanilla:
        for trick in TRICKS:
            starts = performed(trick, iwad, vanilla)
            counts = len(shifted_starts(trick, iwad)), len(starts), successes(trick, swept, starts)
            rows.append(f"| `{trick.name}` | " + " | ".join(map(str, counts)) + " |")
        for name in PICTURES:
            trick = TRICK_BY_NAME[name]
            svg = picture(trick, trick.case(iwad), {"vanilla": vanilla, "swept": swept})
            (DOCS / f"images/swept-{name}.svg").write_text(svg, "utf-8")
    page = DOCS / "measurements.md"
    page.write_text(TABLE.sub("\n".join(rows) + "\n", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
