"""The `local` runner: Debian 12's packages in the user's cache, run through their own loader."""

import hashlib
import shutil
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import (
    FREEDOOM_FOLDER,
    FREEDOOM_PACKAGE,
    PORT_NAMES,
    Port,
    pinned_port,
)
from ticdiff.targets.ports.ports_folder import source_fingerprint
from ticdiff.targets.ports.protocol import Connection
from ticdiff.targets.ports.runners import debian
from ticdiff.targets.ports.runners.base import Invocation
from ticdiff.targets.ports.runners.cache import cache_folder, cached_folder
from ticdiff.targets.ports.runners.host_supervisor import (
    PipeConnection,
    check_compiler,
    check_linux,
    compile_probe,
)
from ticdiff.targets.ports.runners.set_up_tools import say

_LIBRARY_FOLDERS = (
    "lib/x86_64-linux-gnu",
    "usr/lib/x86_64-linux-gnu",
    "usr/lib/x86_64-linux-gnu/pulseaudio",
)


class LocalRunner:
    """Needs neither root nor Docker, and uses none of this machine's libraries."""

    name = "local"

    def __init__(self) -> None:
        ports = sorted({pinned_port(name).pinned_package for name in PORT_NAMES})
        self._packages = (*ports, FREEDOOM_PACKAGE, "libc6-dev")
        selection = hashlib.sha256(" ".join(self._packages).encode()).hexdigest()[:12]
        self._root = cache_folder() / f"debian-{selection}"
        self._probe = cache_folder() / f"probe-{source_fingerprint()}"

    def check_host(self) -> None:
        check_linux()
        if not self._root.is_dir():
            self._check_apt()
        if not self._probe.is_dir():
            check_compiler()

    def is_installed(self, port: Port) -> bool:
        return self._root.is_dir() and self._probe.is_dir()

    def install(self, port: Port) -> None:
        cached_folder(self._root.name, self._unpack)
        cached_folder(self._probe.name, self._compile)

    def iwad_folder(self) -> Path:
        return cached_folder(self._root.name, self._unpack) / FREEDOOM_FOLDER

    def has_iwads(self) -> bool:
        return self._root.is_dir()

    def connect(self, port: Port) -> Connection:
        return PipeConnection([*self._loader(), str(self._probe / "supervisor")])

    def invocation(self, port: Port, library: str | None) -> Invocation:
        # By name alone: the loader splits --preload at spaces, and a cache's path may have some.
        preload = ["--preload", f"{library}.so"] if library else []
        command = [*self._loader(), *preload, str(self._root / port.program)]
        return Invocation(command, {"DOOMWADDIR": str(self._root / "usr/share" / port.package)})

    def resident_path(self, wad: Wad) -> str | None:
        return host_path(wad)

    def _loader(self) -> list[str]:
        folders = [*(self._root / name for name in _LIBRARY_FOLDERS), self._probe]
        loader = folders[0] / "ld-linux-x86-64.so.2"
        return [str(loader), "--inhibit-cache", "--library-path", ":".join(map(str, folders))]

    @staticmethod
    def _check_apt() -> None:
        if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
            raise SetupError("it needs apt-get and dpkg-deb, as on Debian 12 and 13")
        if not debian.KEYRING.exists():
            raise SetupError("it needs Debian's keys: install debian-archive-keyring")
        debian.find_mirror()

    def _unpack(self, root: Path) -> None:
        say(f"unpacking Debian 12's ports and Freedoom into {self._root} (once)")
        debian.unpack_packages(self._packages, root)

    def _compile(self, output: Path) -> None:
        # Against Debian 12's headers and C library, whichever this machine has.
        libraries = self._root / "usr/lib/x86_64-linux-gnu"
        compile_probe(output, [f"--sysroot={self._root}", f"-B{libraries}", f"-L{libraries}"])


def host_path(wad: Wad) -> str | None:
    """The file that a WAD was read from, if it still seems to hold it."""
    if wad.path and wad.path.is_file() and wad.path.stat().st_size == len(wad.data):
        return str(wad.path.resolve())
    return None
