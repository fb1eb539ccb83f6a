"""Chocolate Doom from Debian 12's source package, built with debug information.

It needs cmake, make and libsdl2-dev. The tests of `build:` use it too.
"""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ticdiff.targets.ports.descriptors import pinned_port
from ticdiff.targets.ports.runners.debian import PrivateApt
from ticdiff.targets.ports.runners.set_up_tools import run_tool


def fetch(folder: Path) -> Path:
    """Unpack the source of the pinned version into a folder, and return its root."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        apt = PrivateApt(Path(scratch), "deb-src")
        package = pinned_port("chocolate").pinned_package
        apt.run("download Chocolate Doom's source", "source", "--download-only", package)
        archive = next(apt.archives.glob("*.orig.tar.*"))
        subprocess.run(["tar", "--extract", "--file", archive, "--directory", folder], check=True)
    return next(folder.glob("*/CMakeLists.txt")).parent


def configure(source: Path, flags: Sequence[str]) -> Path:
    """Prepare the folder that the program is built in, and return it."""
    output = source / "output"
    # The source includes this header even with the mixer off, when it needs only SDL's own.
    output.mkdir(exist_ok=True)
    (output / "SDL_mixer.h").write_text('#include "SDL.h"\n')
    options = (f"-DCMAKE_C_FLAGS=-g -I{output} {' '.join(flags)}", "-DENABLE_SDL2_MIXER=Off")
    run_tool(
        "configure Chocolate Doom (it needs cmake, make and libsdl2-dev)",
        ["cmake", "-S", source, "-B", output, *options, "-DENABLE_SDL2_NET=Off"],
    )
    return output


def build(source: Path, flags: Sequence[str] = ("-O2",)) -> Path:
    """Build the program, or bring it up to date, and return its path."""
    output = configure(source, flags)
    run_tool(
        "build Chocolate Doom",
        ["cmake", "--build", output, "--target", "chocolate-doom", "-j", str(os.cpu_count() or 1)],
    )
    return output / "src" / "chocolate-doom"
