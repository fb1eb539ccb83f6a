"""The pinned ports. Each is one file in `ports/descriptors`, which has the port's name."""

import functools
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ticdiff.targets.ports.layout_entries import Entries
from ticdiff.targets.ports.ports_folder import SOURCES

_FILES = {path.stem: path for path in (SOURCES / "descriptors").glob("*.toml")}

AUTHORITY = "chocolate"
BOOM_AUTHORITY = "dsda"
"""The ports that define what is right: for vanilla, and from Boom on."""
DEFAULT_REFERENCES = (AUTHORITY, "prboom")
PORT_NAMES = (*DEFAULT_REFERENCES, *sorted(_FILES.keys() - DEFAULT_REFERENCES))

FREEDOOM_DEBIAN = 12
"""The release of Debian that supplies Freedoom, and the C library that the probe is built on."""
FREEDOOM_PACKAGE = "freedoom=0.12.1-2"
FREEDOOM_FOLDER = "usr/share/games/doom"
FREEDOOM_HASHES = {
    "freedoom1.wad": "84c3a912f2973892a8025d09d65f5053b1ee2304968a5a172526d683a185b885",
    "freedoom2.wad": "c72de2af7e2d0c17f6213e751a167e2f1913278aaf37ae6957854fe3cd6588ca",
}

Layout = Mapping[str, Mapping[str, int | list[int]]]
"""Per structure and name: an address, an offset, or `[offset, bytes]`."""


@dataclass(frozen=True)
class Port:
    """One binary, and where it keeps its state. A descriptor's keys are these, but for `name`."""

    name: str
    family: str
    """The code base that it descends from: a key of `families.FAMILIES`."""
    program: str
    """The executable's path, relative to the root of the runner's files, or absolute."""
    build_id: str
    """As `readelf -n` shows it. The probe refuses any other binary."""
    layout: Layout
    project: str
    """One of "chocolate-doom", "crispy-doom", "woof" or "dsda-doom". A fork has its parent's."""
    release: str = ""
    """The project's own version, such as "0.25.6", if it is known."""
    package: str = ""
    """The Debian package, if this is a pinned port."""
    version: str = ""
    debian: int = 12
    """The release of Debian that has the package."""
    known_trace: str = ""
    """The hash that its self-check expects, if that is not Chocolate Doom's (self_check.py)."""
    counters: tuple[tuple[int, int], ...] = ()
    """For a build with coverage: the address and the length of each array of counters."""
    sources: tuple[str, ...] = ()
    """For a build: where its source files were when it was compiled."""

    @property
    def pinned_package(self) -> str:
        """The package as apt is asked for it."""
        return f"{self.package}={self.version}"

    @functools.cached_property
    def entries(self) -> frozenset[str]:
        """What the layout has, named as in layout_entries.py."""
        names = (f"{group}.{name}" for group, names in self.layout.items() for name in names)
        return frozenset(name.removesuffix("_pointer") for name in names)

    def reported(self, columns: Iterable[str], needs: Mapping[str, Entries]) -> tuple[str, ...]:
        """Those of a table's columns that the probe gives for this binary."""
        return tuple(it for it in columns if self.entries.issuperset(needs.get(it, ())))


@functools.cache
def pinned_port(name: str) -> Port:
    """One of `PORT_NAMES`."""
    return Port(name, **tomllib.loads(_FILES[name].read_text("utf-8")))
