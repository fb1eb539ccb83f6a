"""The HTML page of the wall-wiggle study, with its charts and frames."""

import math
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from ticdiff.engine.core.fixed import wrap
from ticdiff.formats.wad import Wad
from ticdiff.models.projection.edges import Projection
from ticdiff.models.projection.screen import Screen
from ticdiff.report.templating import data_url, render
from ticdiff.studies.wiggle import edge_error
from ticdiff.studies.wiggle.edge_error import DISTANCES, EdgeError, ScreenErrors, ceiling_edge
from ticdiff.studies.wiggle.frame_capture import Frame
from ticdiff.studies.wiggle.frame_comparison import Screenshot
from ticdiff.studies.wiggle.study import NEAR, VARIANTS, Study

_PLOT_LEFT, _PLOT_WIDTH, _PLOT_BOTTOM, _PLOT_HEIGHT = 40, 330, 200, 180
_GRID_STEP = 0.05


@dataclass(frozen=True)
class _Chart:
    """The error against distance. All charts share one scale: the share of the screen's height."""

    screen: ScreenErrors
    top: float

    def x(self, index: int) -> float:
        return round(_PLOT_LEFT + _PLOT_WIDTH * index / (len(DISTANCES) - 1), 1)

    def y(self, pixels: float) -> float:
        return round(_PLOT_BOTTOM - _PLOT_HEIGHT * pixels / self.screen.height / self.top, 1)

    def curve(self, errors: Sequence[EdgeError]) -> str:
        return "M" + "L".join(f"{self.x(i)} {self.y(it.mean)}" for i, it in enumerate(errors))

    @property
    def grid(self) -> list[int]:
        steps = round(self.top / _GRID_STEP)
        return [round(step * _GRID_STEP * self.screen.height) for step in range(steps + 1)]


def wiggle_page(study: Study, iwad: Wad, command: Sequence[str]) -> str:
    palette = iwad.read(iwad.index["PLAYPAL"])[: 3 * 256]
    projections = [variant(Screen()) for variant in VARIANTS.values()]
    turns = {
        distance: [
            {
                "degrees": round(wrap(shot.view.angle) * 360 / 2**32, 1),
                "frame": data_url(png(shot.frame, palette), "image/png"),
                "edges": [_edge_path(projection, shot) for projection in projections],
            }
            for shot in shots
        ]
        for distance, shots in study.turns.items()
    }
    highest = max(it.mean / screen.height for screen in study.screens for it in screen.vanilla)
    top = math.ceil(highest / _GRID_STEP) * _GRID_STEP
    return render(
        "wiggle.html",
        comparison=study.comparison,
        screens=study.screens,
        charts=[_Chart(screen, top) for screen in study.screens],
        turns=turns,
        method=edge_error,
        near=NEAR,
        command=command,
    )


def png(frame: Frame, palette: bytes) -> bytes:
    """A frame as an indexed PNG."""
    height, width = frame.shape
    chunks = [
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in frame), 9),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def _edge_path(projection: Projection, shot: Screenshot) -> str:
    edge = ceiling_edge(projection, shot.view)
    if not edge:
        return ""
    ends = (edge.columns.start, edge.columns.stop)
    return "M" + "L".join(f"{2 * column} {2 * edge.row(column):.1f}" for column in ends)
