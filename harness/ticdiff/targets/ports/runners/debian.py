"""Debian 12's packages, fetched by apt into a private folder: no root, and the system untouched."""

import functools
import os
import shutil
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.targets.ports.runners.cache import write_set_up_file
from ticdiff.targets.ports.runners.set_up_tools import run_tool

SUITE = "bookworm"
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
MIRROR_VARIABLE = "TICDIFF_DEBIAN_MIRROR"

# Where a later Debian keeps the keys of the releases that have been archived.
_OLD_KEYRING = KEYRING.with_name("debian-archive-removed-keys.gpg")
_DEBIAN_SUITES = (SUITE, "trixie", "forky", "oldoldstable", "oldstable", "stable", "testing", "sid")
_HOST_ONLY_OPTIONS = ("Acquire::IndexTargets", "Acquire::Languages", "Acquire::Changelogs")

# Depended on, but never loaded by a port that neither draws nor plays music. They are most of the
# download, so apt is told that it has them.
_NEEDLESS = ("libglx-mesa0", "timgm6mb-soundfont", "dpkg", "debconf")


def find_mirror() -> str:
    """`TICDIFF_DEBIAN_MIRROR`, or the Debian mirror that this machine's apt uses."""
    if chosen := os.environ.get(MIRROR_VARIABLE):
        return chosen
    for suite in _DEBIAN_SUITES:
        for release, uri in _host_sources():
            # Other vendors name their suites after Debian's; a mirror's path ends in "debian".
            if release == suite and uri.rstrip("/").endswith(("/debian", "/debian.list")):
                return uri
    raise SetupError(f"apt knows no Debian mirror here: set {MIRROR_VARIABLE} to one's URL")


def source_line(kind: str = "deb") -> str:
    """Debian 12 on the mirror, for sources.list. An archived release's dates are not renewed."""
    keys = ",".join(map(str, [KEYRING, *filter(Path.exists, [_OLD_KEYRING])]))
    options = f"arch=amd64 check-valid-until=no signed-by={keys}"
    return f"{kind} [{options}] {find_mirror()} {SUITE} main"


def mirror_advice() -> str:
    """A line to follow apt's own words, when it cannot get Debian 12's packages."""
    return f"\nIf the mirror no longer has Debian 12, set {MIRROR_VARIABLE} to Debian's archive."


@functools.cache
def _host_sources() -> list[list[str]]:
    """The suite and the address of each of this machine's apt sources."""
    if not shutil.which("apt-get"):
        return []
    listing = run_tool(
        "read apt's sources",
        ["apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"],
    )
    return [line.split(" ", 1) for line in listing.splitlines()]


def network_options() -> list[str]:
    """This machine's proxies and other download settings, as lines of apt.conf."""
    lines = run_tool("read apt's configuration", ["apt-config", "dump", "Acquire"]).splitlines()
    return [
        line
        for line in lines
        if not line.startswith(_HOST_ONLY_OPTIONS) and not line.endswith(' "";')
    ]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write one of apt's files."""
    write_set_up_file(path, os.fsencode("".join(f"{line}\n" for line in lines)))


class PrivateApt:
    """An apt whose sources, lists and downloads are all in one folder."""

    def __init__(self, folder: Path, kind: str = "deb") -> None:
        self.archives = folder / "archives"
        for name in ("lists/partial", "archives/partial", "empty"):
            (folder / name).mkdir(parents=True)
        write_lines(folder / "sources.list", [source_line(kind)])
        installed = "Status: install ok installed\nVersion: 99\nArchitecture: all\n"
        write_lines(folder / "status", [f"Package: {name}\n{installed}" for name in _NEEDLESS])
        settings = {
            **dict.fromkeys(("Dir::State", "Dir::Cache", "Dir::Log"), folder),
            **dict.fromkeys(("Dir::Etc::Parts", "Dir::Etc::SourceParts"), folder / "empty"),
            "Dir::Etc::PreferencesParts": folder / "empty",
            "Dir::Etc::Main": folder / "none",
            "Dir::Etc::Preferences": folder / "none",
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::State::status": folder / "status",
            "APT::Architecture": "amd64",
            "APT::Install-Recommends": "false",
            "APT::Update::Error-Mode": "any",
            "APT::Sandbox::User": "root",
            "Acquire::Languages": "none",
            "Acquire::Retries": "3",
            "Debug::NoLocking": "true",
        }
        lines = [*network_options(), *(f'{name} "{value}";' for name, value in settings.items())]
        self._configuration = folder / "apt.conf"
        write_lines(self._configuration, lines)
        try:
            self.run("reach the Debian mirror", "update")
        except SetupError as error:
            raise SetupError(f"{error}{mirror_advice()}") from None

    def run(self, purpose: str, *arguments: str) -> str:
        """Run apt-get in `archives`."""
        environment = {"APT_CONFIG": str(self._configuration)}
        return run_tool(purpose, ["apt-get", "-q", "-y", *arguments], environment, self.archives)


def unpack_packages(packages: Iterable[str], root: Path) -> None:
    """Unpack packages and all that they depend on under `root`. None of their scripts is run."""
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        apt = PrivateApt(Path(scratch))
        apt.run("download Debian's packages", "install", "--download-only", *packages)

        def unpack(archive: Path) -> None:
            run_tool(f"unpack {archive.name}", ["dpkg-deb", "--extract", archive, root])

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(unpack, apt.archives.glob("*.deb")))
    _confine_links(root)


def _confine_links(root: Path) -> None:
    """Make absolute links relative, so that none leads out to this machine's own libraries."""
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        target = link.readlink()
        if target.is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))
