"""The processes of one port under one supervisor, and the files that they share."""

import struct
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.command_line import HEADLESS
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.protocol import Supervisor
from ticdiff.targets.ports.runners.base import Launcher

MAX_PROCESSES = 16
"""The supervisor's SLOT_COUNT."""


class Process(NamedTuple):
    """A slot in the supervisor, with a folder of its own."""

    slot: int
    uploads: frozenset[str]

    @property
    def folder(self) -> str:
        return f"run{self.slot}"

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"


class ProcessTable:
    """Keeps the most recently used processes, and each WAD once, for as long as one needs it."""

    def __init__(self, port: Port, launcher: Launcher) -> None:
        self._port = port
        self._launcher = launcher
        self._processes: dict[Hashable, Process] = {}
        self._uploads: set[str] = set()
        self.supervisor = Supervisor(launcher.connect(port))

    def find(self, key: Hashable) -> Process | None:
        """The process kept under a key. It becomes the most recently used."""
        process = self._processes.pop(key, None)
        if process:
            self._processes[key] = process
        return process

    def create(self, key: Hashable, files: Mapping[str, bytes | Wad]) -> Process:
        """Fill a folder for a new process, ending the least recently used if there are too many."""
        if len(self._processes) == MAX_PROCESSES:
            self.discard(next(iter(self._processes)))
        taken = {process.slot for process in self._processes.values()}
        slot = min(set(range(MAX_PROCESSES)) - taken)
        wads = {name: file for name, file in files.items() if isinstance(file, Wad)}
        process = self._processes[key] = Process(slot, frozenset(w.sha256 for w in wads.values()))

        needed = {name for other in self._processes.values() for name in other.uploads}
        for upload in self._uploads - needed:
            self.supervisor.remove(upload)
        self._uploads &= needed

        self.supervisor.make_folder(process.folder)
        if numbers := [number for array in self._port.counters for number in array]:
            arrays = struct.pack(f"<{len(numbers)}q", *numbers)
            self.supervisor.put(process.path("counter-arrays.bin"), arrays)
        for name, file in files.items():
            if isinstance(file, Wad):
                self.supervisor.link(process.path(name), self._locate(file))
            else:
                self.supervisor.put(process.path(name), file)
        return process

    def start(
        self,
        process: Process,
        libraries: Sequence[str],
        arguments: Sequence[str],
        environment: Mapping[str, str],
    ) -> None:
        """Run the port in a process's folder, with some libraries preloaded."""
        command, needed = self._launcher.invocation(self._port, libraries)
        variables = {**HEADLESS, **needed, **environment}
        self.supervisor.start(process.slot, process.folder, [*command, *arguments], variables)

    def discard(self, key: Hashable) -> None:
        process = self._processes.pop(key)
        self.supervisor.stop(process.slot)
        self.supervisor.remove(process.folder)

    def _locate(self, wad: Wad) -> str:
        """A path to a WAD from inside a process's folder."""
        if resident := self._launcher.resident_path(self._port, wad):
            return resident
        if wad.sha256 not in self._uploads:
            self.supervisor.put(wad.sha256, wad.data)
            self._uploads.add(wad.sha256)
        return f"../{wad.sha256}"
