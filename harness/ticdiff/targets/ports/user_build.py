"""`build:PATH`: the user's own build of a port, run on this machine."""

import multiprocessing
import os
from collections.abc import Sequence
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.ports_folder import source_fingerprint
from ticdiff.targets.ports.protocol import Connection
from ticdiff.targets.ports.runners.base import Invocation
from ticdiff.targets.ports.runners.cache import cached_folder
from ticdiff.targets.ports.runners.host_supervisor import PipeConnection, check_linux, compile_probe
from ticdiff.targets.ports.runners.local import host_path
from ticdiff.targets.ports.runners.set_up_tools import say_once
from ticdiff.targets.ports.sanitisers import sanitiser_environment
from ticdiff.targets.ports.target import PortTarget


class HostLauncher:
    """Runs a binary with this machine's own libraries, and a probe compiled against them."""

    name = "host"

    def __init__(self) -> None:
        self._probe = cached_folder(f"host-probe-{source_fingerprint()}", compile_probe)

    def connect(self, port: Port) -> Connection:
        return PipeConnection([str(self._probe / "supervisor")])

    def invocation(self, port: Port, libraries: Sequence[str]) -> Invocation:
        folders = (str(self._probe), os.environ.get("LD_LIBRARY_PATH"))
        environment = {
            "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "LD_PRELOAD": ":".join(f"{it}.so" for it in libraries),
            # A build with coverage would add to the counts beside its object files.
            "GCOV_PREFIX": "gcov",
            # A build of dsda-doom leaves dsda-doom.wad beside the program.
            "DOOMWADDIR": str(Path(port.program).parent),
            **sanitiser_environment(os.environ),
        }
        return Invocation([port.program], environment)

    def resident_path(self, port: Port, wad: Wad) -> str | None:
        return host_path(wad)


def describe_build(name: str) -> Port:
    """The descriptor of `build:PATH`. What the build lacks is said on stderr, once."""
    try:
        check_linux()
    except SetupError as error:
        raise SetupError(f"{name}: {error}; elsewhere, use cmd:") from None
    try:
        from ticdiff.targets.ports.build_descriptor import read_build
        from ticdiff.targets.ports.build_warnings import build_warnings
    except ImportError:
        raise SetupError(f"{name} needs pyelftools: pip install 'ticdiff[build]'") from None
    port = read_build(name)
    if not multiprocessing.parent_process():
        for warning in build_warnings(port):
            say_once(f"warning: {warning}")
    return port


def open_build(name: str, timeout: float | None = None) -> PortTarget:
    """The target that `build:PATH` names."""
    return PortTarget(describe_build(name), HostLauncher(), timeout=timeout)
