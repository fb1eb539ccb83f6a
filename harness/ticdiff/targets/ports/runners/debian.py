"""Debian's packages, fetched by apt into a private folder: no root, and the system untouched."""

import functools
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ticdiff.errors import SetupError
from ticdiff.targets.ports.runners.cache import write_set_up_file
from ticdiff.targets.ports.runners.set_up_tools import run_tool

SUITES = {12: "bookworm", 13: "trixie"}
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
MIRROR_VARIABLE = "TICDIFF_DEBIAN_MIRROR"

# Where a later Debian keeps the keys of the releases that have been archived.
_OLD_KEYRING = KEYRING.with_name("debian-archive-removed-keys.gpg")
_OTHER_SUITES = ("forky", "oldoldstable", "oldstable", "stable", "testing", "sid")
_HOST_ONLY_OPTIONS = ("Acquire::IndexTargets", "Acquire::Languages", "Acquire::Changelogs")

# Depended on, but never loaded by a port that neither draws nor plays music. They are most of the
# download, so apt is told that it has them.
_NEEDLESS = ("libglx-mesa0", "mesa-libgallium", "timgm6mb-soundfont", "dpkg", "debconf")


def find_mirror() -> str:
    """`TICDIFF_DEBIAN_MIRROR`, or the Debian mirror that this machine's apt uses."""
    if chosen := os.environ.get(MIRROR_VARIABLE):
        return chosen
    for suite in (*SUITES.values(), *_OTHER_SUITES):
        for release, uri in _host_sources():
            # Other vendors name their suites after Debian's; a mirror's path ends in "debian".
            if release == suite and uri.rstrip("/").endswith(("/debian", "/debian.list")):
                return uri
    raise SetupError(f"apt knows no Debian mirror here: set {MIRROR_VARIABLE} to one's URL")


def source_line(kind: str = "deb", release: int = 12) -> str:
    """A release on the mirror, for sources.list. An archived release's dates are not renewed."""
    keys = ",".join(map(str, [KEYRING, *filter(Path.exists, [_OLD_KEYRING])]))
    options = f"arch=amd64 check-valid-until=no signed-by={keys}"
    return f"{kind} [{options}] {find_mirror()} {SUITES[release]} main"


def mirror_advice(release: int) -> str:
    """A line to follow apt's own words, when it cannot get a release's packages."""
    advice = f"set {MIRROR_VARIABLE} to Debian's archive"
    return f"\nIf the mirror no longer has Debian {release}, {advice}."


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

    def __init__(self, folder: Path, kind: str = "deb", release: int = 12) -> None:
        self.archives = folder / "archives"
        for name in ("lists/partial", "archives/partial", "empty"):
            (folder / name).mkdir(parents=True)
        write_lines(folder / "sources.list", [source_line(kind, release)])
        self._status = folder / "status"
        write_lines(self._status, [])
        settings = {
            **dict.fromkeys(("Dir::State", "Dir::Cache", "Dir::Log"), folder),
            **dict.fromkeys(("Dir::Etc::Parts", "Dir::Etc::SourceParts"), folder / "empty"),
            "Dir::Etc::PreferencesParts": folder / "empty",
            "Dir::Etc::Main": folder / "none",
            "Dir::Etc::Preferences": folder / "none",
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::State::status": self._status,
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
            raise SetupError(f"{error}{mirror_advice(release)}") from None

    def run(self, purpose: str, *arguments: str) -> str:
        """Run apt-get in `archives`."""
        return self._run(purpose, "apt-get", "-q", "-y", *arguments)

    def assume_installed(self, packages: Iterable[str]) -> None:
        """Take those that the release has for installed, in its versions, and needing nothing."""
        records = self._run("look packages up", "apt-cache", "show", "--no-all-versions", *packages)
        found = re.findall(r"^Package: (\S+)$.*?^Version: (\S+)$", records, re.M | re.S)
        state = "Status: hold ok installed\nArchitecture: amd64\n"
        write_lines(
            self._status, [f"Package: {name}\nVersion: {it}\n{state}" for name, it in found]
        )

    def _run(self, purpose: str, *command: str) -> str:
        return run_tool(purpose, command, {"APT_CONFIG": str(self._configuration)}, self.archives)


def unpack_packages(packages: Iterable[str], root: Path, release: int) -> None:
    """Unpack packages and all that they depend on under `root`. None of their scripts is run."""
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        apt = PrivateApt(Path(scratch), release=release)
        apt.assume_installed(_NEEDLESS)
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
