"""A port without its fork server: what a forked case must equal, and what it is timed against."""

from collections.abc import Callable

from ticdiff.case import Case
from ticdiff.targets.ports.command_line import plan_launch, probe_environment
from ticdiff.targets.ports.port_processes import Process, ProcessTable
from ticdiff.targets.ports.protocol import Exit
from ticdiff.targets.ports.target import PortTarget


class FreshPortTarget(PortTarget):
    """Gives every case a new process, and the command line that a person would type."""

    def _play_in_process(
        self, processes: ProcessTable, case: Case, play_in: Callable[[Process], Exit]
    ) -> Exit:
        launch = plan_launch(self.port, case)
        process = processes.create("fresh", launch.files)
        processes.start(process, "probe", launch.arguments, probe_environment(self.port))
        ended = play_in(process)
        processes.discard("fresh")
        return ended
