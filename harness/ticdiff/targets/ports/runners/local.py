"""The `local` runner: Debian's packages in the user's cache, run through their own loader."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import (
    FREEDOOM_DEBIAN,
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
_LOADER = "ld-linux-x86-64.so.2"


class _Root:
    """The ports of one Debian release, unpacked together because they share their libraries."""

    def __init__(self, release: int) -> None:
        ports = [port for port in map(pinned_port, PORT_NAMES) if port.debian == release]
        self._release = release
        self._packages = sorted({port.pinned_package for port in ports})
        if release == FREEDOOM_DEBIAN:
            self._packages += (FREEDOOM_PACKAGE, "libc6-dev")
        selection = hashlib.sha256(" ".join([*self._packages, _LOADER]).encode()).hexdigest()[:12]
        self.path = cache_folder() / f"debian-{selection}"
        self.libraries = [self.path / name for name in _LIBRARY_FOLDERS]
        # Woof looks for its data beside the running executable, which is the loader.
        self.loader = self.path / "usr/games" / _LOADER

    def install(self) -> Path:
        return cached_folder(self.path.name, self._unpack)

    def _unpack(self, draft: Path) -> None:
        what = "ports and Freedoom" if self._release == FREEDOOM_DEBIAN else "ports"
        say(f"unpacking Debian {self._release}'s {what} into {self.path} (once)")
        debian.unpack_packages(self._packages, draft, self._release)
        loader = next(filter(Path.exists, (draft / it / _LOADER for it in _LIBRARY_FOLDERS)))
        shutil.copy(loader, draft / self.loader.relative_to(self.path))


class LocalRunner:
    """Needs neither root nor Docker, and uses none of this machine's libraries."""

    name = "local"

    def __init__(self) -> None:
        self._roots = {release: _Root(release) for release in debian.SUITES}
        self._base = self._roots[FREEDOOM_DEBIAN]
        self._probe = cache_folder() / f"probe-{source_fingerprint()}"

    def check_host(self) -> None:
        check_linux()
        if not self._base.path.is_dir():
            self._check_apt()
        if not self._probe.is_dir():
            check_compiler()

    def is_installed(self, port: Port) -> bool:
        return all(map(Path.is_dir, (self._base.path, self._roots[port.debian].path, self._probe)))

    def install(self, port: Port) -> None:
        self._base.install()
        self._roots[port.debian].install()
        cached_folder(self._probe.name, self._compile)

    def iwad_folder(self) -> Path:
        return self._base.install() / FREEDOOM_FOLDER

    def has_iwads(self) -> bool:
        return self._base.path.is_dir()

    def connect(self, port: Port) -> Connection:
        return PipeConnection([*self._loader(self._base), str(self._probe / "supervisor")])

    def invocation(self, port: Port, libraries: Sequence[str]) -> Invocation:
        root = self._roots[port.debian]
        # By name alone: the loader splits --preload at spaces, and a cache's path may have some.
        preload = ["--preload", ":".join(f"{it}.so" for it in libraries)] if libraries else []
        command = [*self._loader(root), *preload, str(root.path / port.program)]
        return Invocation(command, {"DOOMWADDIR": str(root.path / "usr/share" / port.package)})

    def resident_path(self, port: Port, wad: Wad) -> str | None:
        return host_path(wad)

    def _loader(self, root: _Root) -> list[str]:
        folders = ":".join(map(str, [*root.libraries, self._probe]))
        return [str(root.loader), "--inhibit-cache", "--library-path", folders]

    @staticmethod
    def _check_apt() -> None:
        if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
            raise SetupError("it needs apt-get and dpkg-deb, as on Debian 12 and 13")
        if not debian.KEYRING.exists():
            raise SetupError("it needs Debian's keys: install debian-archive-keyring")
        debian.find_mirror()

    def _compile(self, output: Path) -> None:
        # Against Debian 12's headers and C library, whichever this machine has. Later ones run it.
        libraries = self._base.path / "usr/lib/x86_64-linux-gnu"
        compile_probe(output, [f"--sysroot={self._base.path}", f"-B{libraries}", f"-L{libraries}"])


def host_path(wad: Wad) -> str | None:
    """The file that a WAD was read from, if it still seems to hold it."""
    if wad.path and wad.path.is_file() and wad.path.stat().st_size == len(wad.data):
        return str(wad.path.resolve())
    return None
