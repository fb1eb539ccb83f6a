"""What a runner must do: set a port up, and start a supervisor beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.protocol import Connection


class Invocation(NamedTuple):
    """The start of a command line that runs a port, and the variables that it needs."""

    command: list[str]
    environment: Mapping[str, str]


class Launcher(Protocol):
    """The part of a runner that a target uses, once the port is set up."""

    @property
    def name(self) -> str:
        """The name as given to --runner."""

    def connect(self, port: Port) -> Connection:
        """Start a supervisor. It ends with the connection, or with this process."""

    def invocation(self, port: Port, libraries: Sequence[str]) -> Invocation:
        """How to run the port with some of `probe` and `ports/extras` preloaded."""

    def resident_path(self, port: Port, wad: Wad) -> str | None:
        """Where the supervisor can already read this WAD, if anywhere."""


class Runner(Launcher, Protocol):
    """A way to run the pinned ports."""

    def check_host(self) -> None:
        """Raise a SetupError that says what is missing, if this machine cannot use the runner."""

    def is_installed(self, port: Port) -> bool:
        """Whether `install` has nothing to do."""

    def install(self, port: Port) -> None:
        """Build or unpack the port, unless that has been done. Safe beside other processes."""

    def iwad_folder(self) -> Path:
        """A folder on this machine that holds the runner's Freedoom."""

    def has_iwads(self) -> bool:
        """Whether `iwad_folder` has nothing to set up."""
