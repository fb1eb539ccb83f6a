"""The pinned ports. Each is one file in `ports/descriptors`, which has the port's name."""

import functools
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ticdiff.targets.ports.ports_folder import SOURCES

_FILES = {path.stem: path for path in (SOURCES / "descriptors").glob("*.toml")}

PORT_NAMES = tuple(sorted(_FILES))
AUTHORITY = "chocolate"
"""The port that defines what is right."""
DEFAULT_REFERENCES = (AUTHORITY, "prboom")

FREEDOOM_PACKAGE = "freedoom=0.12.1-2"
FREEDOOM_FOLDER = "usr/share/games/doom"
FREEDOOM_HASHES = {
    "freedoom1.wad": "84c3a912f2973892a8025d09d65f5053b1ee2304968a5a172526d683a185b885",
    "freedoom2.wad": "c72de2af7e2d0c17f6213e751a167e2f1913278aaf37ae6957854fe3cd6588ca",
}

Layout = Mapping[str, Mapping[str, int | list[int]]]
"""Per structure and name: an address, an offset, or `[offset, bytes]`."""

_FLAT_NAMES = (
    *(("symbols", name) for name in ("firstflat", "numlumps", "lumpinfo")),
    ("lumpinfo", "name"),
    ("sector", "floorpic"),
)
OPTIONAL_COLUMNS: Mapping[str, tuple[tuple[str, str], ...]] = {
    "view_z": (("player", "viewz"),),
    "total_kills": (("symbols", "totalkills"),),
    "total_items": (("symbols", "totalitems"),),
    "total_secrets": (("symbols", "totalsecret"),),
    "flats_v1": _FLAT_NAMES,
    "flat": _FLAT_NAMES,
}
"""The columns that the probe leaves out, unless the layout has all of these entries."""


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
    build_symbols: Sequence[str] = ()
    """A `build:` that defines all of these is a build of this port. The longest list wins."""

    @property
    def pinned_package(self) -> str:
        """The package as apt is asked for it."""
        return f"{self.package}={self.version}"

    def reported(self, columns: Iterable[str]) -> tuple[str, ...]:
        """Those of a table's columns that the probe gives for this binary."""
        entries = {(group, name) for group, names in self.layout.items() for name in names}
        return tuple(it for it in columns if entries.issuperset(OPTIONAL_COLUMNS.get(it, ())))


@functools.cache
def pinned_port(name: str) -> Port:
    """One of `PORT_NAMES`."""
    return Port(name, **tomllib.loads(_FILES[name].read_text("utf-8")))
