"""Libraries that only tests and benchmarks preload into a port, each with its Python half."""

import functools
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.ports_folder import SOURCES
from ticdiff.targets.ports.runners.set_up_tools import run_tool
from ticdiff.targets.ports.target import PortTarget, RunResult


@functools.cache
def _compiled(library: str) -> bytes:
    source = Path(__file__).with_name(f"{library}.c")
    flags = ["-std=gnu11", "-O2", "-shared", "-fPIC", f"-I{SOURCES / 'extras'}"]
    with tempfile.TemporaryDirectory() as folder:
        run_tool(f"compile {source.name}", ["cc", *flags, "-o", Path(folder, "out.so"), source])
        return Path(folder, "out.so").read_bytes()


def run_with(
    library: str,
    port: PortTarget,
    arguments: Sequence[str],
    files: Mapping[str, bytes | Wad],
    output: str,
) -> RunResult:
    """Run a port of the `local` runner. A container may load no library from its scratch folder."""
    files = {**files, "preload.so": _compiled(library)}
    return port.run(arguments, files=files, env={"LD_PRELOAD": "./preload.so"}, collect=[output])
