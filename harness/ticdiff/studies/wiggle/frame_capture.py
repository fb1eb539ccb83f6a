"""The frames that Chocolate Doom draws for a demo (ports/extras/frames.c)."""

import numpy as np
from numpy.typing import NDArray

from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.targets.ports.target import PortTarget

WIDTH, HEIGHT = 320, 200
FIRST_TIC = 3
"""The first tic is not drawn, and the second is covered by the screen wipe."""
UNDRAWN = 255
"""The palette index of a pixel that the game did not draw."""

Frame = NDArray[np.uint8]
"""Palette indices, by row and column."""

_FULL_SCREEN_VIEW = b"screenblocks 11\nshow_messages 0\n"
_EXTRA_CONFIG = b"startup_delay 0\nshow_diskicon 0\nfullscreen 0\nwindow_width 320\n"


def capture(chocolate: PortTarget, case: Case) -> dict[int, Frame]:
    """Each tic's frame, from `FIRST_TIC` on. The demo must stay inside one level."""
    files = {f"{number}.wad": wad for number, wad in enumerate(case.files)}
    outcome = chocolate.run(
        [
            *("-iwad", "iwad.wad", "-merge", *files, "-gameversion", case.game_version),
            *("-config", "main.cfg", "-extraconfig", "extra.cfg", "-nosound", "-nogui", "-nodeh"),
            *("-timedemo", "poses.lmp"),
        ],
        files={
            **files,
            "iwad.wad": case.iwad,
            "poses.lmp": case.demo.playable_bytes(),
            "main.cfg": _FULL_SCREEN_VIEW,
            "extra.cfg": _EXTRA_CONFIG,
        },
        preload="frames",
        collect=["frames.bin"],
    )
    pixels = outcome.files.get("frames.bin", b"")
    tics = range(FIRST_TIC, case.demo.tics + 1)
    if len(pixels) != len(tics) * WIDTH * HEIGHT:
        drawn = len(pixels) // (WIDTH * HEIGHT)
        raise SetupError(f"chocolate drew {drawn} of {len(tics)} frames: {outcome.stderr.strip()}")
    frames = np.frombuffer(pixels, np.uint8).reshape(-1, HEIGHT, WIDTH)
    return dict(zip(tics, frames, strict=True))
