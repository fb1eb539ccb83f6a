"""Chocolate Doom or Crispy Doom from Debian's source package, built with debug information.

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


def fetch(folder: Path, name: str = "chocolate") -> Path:
    """Unpack the source of a pinned port into a folder, and return its root."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        port = pinned_port(name)
        apt = PrivateApt(Path(scratch), "deb-src", port.debian)
        apt.run(f"download {name}'s source", "source", "--download-only", port.pinned_package)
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
        f"configure {source.name} (it needs cmake, make and libsdl2-dev)",
        ["cmake", "-S", source, "-B", output, *options, "-DENABLE_SDL2_NET=Off"],
    )
    return output


def build(source: Path, flags: Sequence[str] = ("-O2",), program: str = "chocolate-doom") -> Path:
    """Build the program, or bring it up to date, and return its path."""
    output = configure(source, flags)
    run_tool(
        f"build {program}",
        ["cmake", "--build", output, "--target", program, "-j", str(os.cpu_count() or 1)],
    )
    return output / "src" / program
