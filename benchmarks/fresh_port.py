"""A port without its fork server: what a forked case must equal, and what it is timed against."""

from collections.abc import Callable

from ticdiff.case import Case
from ticdiff.targets.ports.port_processes import Process, ProcessTable
from ticdiff.targets.ports.protocol import Exit
from ticdiff.targets.ports.target import PortTarget


class FreshPortTarget(PortTarget):
    """Gives every case a new process, and the command line that a person would type."""

    def _play_in_process(
        self, processes: ProcessTable, case: Case, play_in: Callable[[Process], Exit]
    ) -> Exit:
        return self._play_in_new_process(processes, case, play_in)
