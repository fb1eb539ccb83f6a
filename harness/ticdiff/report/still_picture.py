"""A finding's map from above, with each trace's path up to the first difference."""

from ticdiff.formats.csv_numbers import FRACUNIT
from ticdiff.report.map_svg import Drawing
from ticdiff.report.trace_excerpt import Excerpt

_MOST_LINES = 4000
_TICS = 350


def still_picture(excerpt: Excerpt) -> Drawing | None:
    """The players' paths, and that of a thing which differs. None if the map is too large."""
    if excerpt.level is None or len(excerpt.level.lines) > _MOST_LINES:
        return None
    drawing = Drawing(excerpt.level, "Each trace's path up to the first difference")
    finding = excerpt.finding
    entered = max(tic for tic in excerpt.map_names if tic <= excerpt.focus)
    tics = range(max(entered, excerpt.focus - _TICS), excerpt.focus + 1)
    differences = filter(None, (finding.first, *finding.related))
    things = [it.number for it in differences if it.kind == "thing"]
    labels: dict[str, tuple[float, float]] = {}
    for series, name in enumerate(finding.traces):
        for kind in "player", "thing":
            rows = excerpt.rows(name, kind, tics)
            if rows is None or not {"x", "y"} <= set(rows.columns):
                continue
            shown = rows[rows[kind].isin(things)] if kind == "thing" else rows
            for number, own in shown.groupby(kind):
                positions = zip(own["x"] / FRACUNIT, own["y"] / FRACUNIT, strict=True)
                route = [position for position in positions if any(position)] or [(0, 0)]
                drawing.path(route, series).box(route[-1], series=series)
                labels.setdefault(f"{kind} {number!s}", route[-1])
    for text, (x, y) in labels.items():
        drawing.label((x, y + 16), text, (0, -8))
    return drawing
