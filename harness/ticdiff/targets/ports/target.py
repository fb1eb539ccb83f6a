"""A real port as a target."""

import functools
import re
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self, TypeVar

from ticdiff.case import Case
from ticdiff.errors import InputError, SetupError
from ticdiff.formats.boom_options import BoomOptions
from ticdiff.formats.demo import Demo
from ticdiff.formats.encoding import decode_text
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.formats.version import detect
from ticdiff.formats.wad import Wad
from ticdiff.targets.base import Progress
from ticdiff.targets.ports.command_line import (
    DEMO_FILE,
    Launch,
    plan_launch,
    probe_environment,
    server_environment,
)
from ticdiff.targets.ports.crash_log import complaint
from ticdiff.targets.ports.descriptors import Port, pinned_port
from ticdiff.targets.ports.endings import EndingReader
from ticdiff.targets.ports.families import FAMILIES
from ticdiff.targets.ports.port_processes import Process, ProcessTable
from ticdiff.targets.ports.probe_tables import column_choices, unread_fields
from ticdiff.targets.ports.protocol import Exit, Supervisor, SupervisorLostError
from ticdiff.targets.ports.runners.base import Launcher, Runner
from ticdiff.targets.ports.served_case import SLOT_FILE, SLOT_SIZE, ServedCase, split_case
from ticdiff.targets.ports.settings import fields_changed_by, other_values, settings_in
from ticdiff.targets.ports.symboliser import Symboliser
from ticdiff.targets.ports.under_test import AS_IT_COMES, TargetSetup

DEFAULT_TIMEOUT = 10.0
"""Seconds that a port may spend on one tic, before it counts as hung."""

_LONGEST_TIMEOUT = 1e6
_START_UP_SECONDS = 30.0

_ONE_OFF = "one-off"
_PROBE_ERROR = re.compile(r"ticdiff probe: (.*)|(.*error while loading shared libraries.*)")

_Result = TypeVar("_Result")
_Play = Callable[[Process, Supervisor], Exit]


class RunResult(NamedTuple):
    """What came of `PortTarget.run`."""

    status: int
    """The exit status, or minus the signal's number."""
    stderr: str
    timed_out: bool
    files: dict[str, bytes]
    """Those of the files asked for that the port left."""


class PortTarget:
    """Plays cases in one port. Nothing is started until the first, and what dies is restarted."""

    def __init__(self, port: Port, runner: Launcher, *, timeout: float | None = None) -> None:
        self.name = port.name
        self.port = port
        self.runner = runner
        self._choices = functools.cache(functools.partial(column_choices, port))
        self.columns = self._choices(())[0].kept
        self.unread = tuple(f"{it.table}.{it.field}" for it in unread_fields(port))
        """Fields that a build lacks, as --ignore takes them. Masked digests hold the others."""
        self.setup: TargetSetup | None = None
        """Only the port under test has one. Any other ignores a case's settings and drawing."""
        self._can_fork = port.entries.issuperset(FAMILIES[port.family].server_entries)
        self._timeout = min(timeout or DEFAULT_TIMEOUT, _LONGEST_TIMEOUT)
        self.can_be_inspected = self._can_fork and not port.package
        self.symboliser = Symboliser(port)
        self._endings = EndingReader(port, self.symboliser, self._timeout)
        self._processes: ProcessTable | None = None
        self._release: Callable[[], object] = lambda: None

    @classmethod
    def open(
        cls, name: str, runner: str | Runner | None = None, *, timeout: float | None = None
    ) -> Self:
        """A pinned port, set up first if need be."""
        from ticdiff.targets.ports.runners.choice import choose_runner

        chosen = choose_runner(runner, [name]) if isinstance(runner, str | None) else runner
        return cls(pinned_port(name), chosen, timeout=timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._processes = None
        self._release()

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        return self.play_masked(case, (), detail=detail, progress=progress)

    def play_masked(
        self,
        case: Case,
        masks: Sequence[int],
        *,
        detail: range | None = None,
        progress: Progress | None = None,
    ) -> Trace:
        if lacking := self.cannot_play(case.demo.boom):
            return Trace(Table(self.columns), Ending.UNSUPPORTED, lacking)
        case = self.as_played(case)
        return self._attempt(lambda processes: self._play(processes, case, masks, detail, progress))

    def cannot_play(self, options: BoomOptions | None) -> str:
        """What the port lacks of a demo's rules, if anything."""
        return FAMILIES[self.port.family].cannot_play(options) if options else ""

    def stop_server(self, case: Case) -> None:
        """The case is next played by a port that has been started anew, at other addresses."""
        key = split_case(self.as_played(case)).key, False
        if self._processes and self._processes.find(key):
            self._processes.discard(key)

    def as_played(self, case: Case) -> Case:
        is_plain = self.setup or not (case.settings or case.drawing)
        return case if is_plain else replace(case, settings=(), drawing=False)

    def launch(self, case: Case, last_file: str | None = None) -> Launch:
        return plan_launch(self.port, self.as_played(case), last_file, self.setup or AS_IT_COMES)

    def options_to_vary(self, iwad: Wad, drawing: bool) -> dict[str, Sequence[int]]:
        """From the configuration that the port writes as it quits. The user's own are held."""
        held = settings_in((self.setup or AS_IT_COMES).config)
        # That screen would wait for a key.
        settings = (("show_endoom", 0),) if "show_endoom" in held else ()
        case = Case(iwad, Demo(), game_version=detect(iwad)[1], settings=settings, drawing=drawing)
        launch, names = self.launch(case), FAMILIES[self.port.family].files
        arguments = ["-playdemo" if it == "-timedemo" else it for it in launch.arguments]
        outcome = self.run(arguments, files=launch.files, preload="drawing", collect=names)
        written = [data for name, data in outcome.files.items() if data != launch.files[name]]
        options = other_values(self.port.project, decode_text(b"\n".join(written)))
        if not options:
            said = complaint(outcome.stderr) or f"its exit status was {outcome.status}"
            raise InputError(self.name, f"it wrote no configuration to read options from: {said}")
        if options.keys() <= held.keys():
            cause = "it holds every option, so --vary has none to vary: take most of them out"
            raise InputError("--target-config", cause)
        return {name: values for name, values in options.items() if name not in held}

    def changed_fields(self, case: Case) -> tuple[str, ...]:
        """Those that the settings with which it plays a case are meant to change."""
        if not self.setup or not (case.settings or self.setup.config):
            return ()
        settings = settings_in(self.setup.config) | dict(case.settings)
        return fields_changed_by(self.port.project, settings, case.demo.boom is not None)

    def inspect(self, case: Case, request: bytes) -> bytes:
        """The probe's records of a case (inspection/records.py). Its trace is not kept."""
        case, records = self.as_played(case), b""

        def play_in(process: Process, supervisor: Supervisor) -> Exit:
            nonlocal records
            tics = case.demo.tics
            supervisor.put(process.path("request.bin"), request)
            # Things get their numbers on every tic up to the last that is to be listed.
            ended = supervisor.play(process.slot, self._timeout, tics, range(tics + 1, tics + 1))
            records = supervisor.take(process.path("records.bin")) or b""
            return ended

        self._attempt(lambda processes: self._play_in_process(processes, case, play_in, True))
        return records

    def run(
        self,
        arguments: Sequence[str],
        *,
        files: Mapping[str, bytes | Wad] | None = None,
        env: Mapping[str, str] | None = None,
        preload: str | None = None,
        collect: Iterable[str] = (),
        timeout: float = 30.0,
    ) -> RunResult:
        """Run the port once, without the probe, in a scratch folder that holds `files`.

        `preload` names one of `ports/extras`; `collect` names the files to bring back.
        """
        wanted = list(collect)

        def run_once(processes: ProcessTable) -> RunResult:
            process = processes.create(_ONE_OFF, files or {})
            processes.start(process, [preload] if preload else [], arguments, env or {})
            ended = processes.supervisor.play(process.slot, timeout)
            self._check_probe(ended)
            found = {name: processes.supervisor.get(process.path(name)) for name in wanted}
            processes.discard(_ONE_OFF)
            left = {name: data for name, data in found.items() if data is not None}
            return RunResult(ended.status, ended.stderr, ended.timed_out, left)

        return self._attempt(run_once)

    def _attempt(self, work: Callable[[ProcessTable], _Result]) -> _Result:
        """A supervisor that is lost is no fault of the case's, so the work gets a second one."""
        try:
            return self._with_processes(work)
        except SupervisorLostError:
            return self._with_processes(work)

    def _with_processes(self, work: Callable[[ProcessTable], _Result]) -> _Result:
        if not self._processes:
            self._processes = ProcessTable(self.port, self.runner)
            self._release = weakref.finalize(self, self._processes.supervisor.close)
        try:
            return work(self._processes)
        except BaseException:
            self.close()  # The stream may have been left in the middle of a reply.
            raise

    def _play(
        self,
        processes: ProcessTable,
        case: Case,
        masks: Sequence[int],
        detail: range | None,
        progress: Progress | None,
    ) -> Trace:
        choices = self._choices(tuple(masks), case.demo.boom is not None)
        tables = [Table(choices[0].kept)]
        if detail is not None:
            tables += (Table(choice.kept) for choice in choices[1:])

        def sink(table: int, rows: bytearray) -> None:
            choices[table].write(tables[table], rows)
            if progress and table == 0:
                progress(len(tables[0]) // len(case.demo.players))

        counters = b""

        def play_in(process: Process, supervisor: Supervisor) -> Exit:
            nonlocal counters
            wanted = detail or range(0)
            ended = supervisor.play(
                process.slot, self._timeout, case.demo.tics, wanted, sink, masks
            )
            if self.port.counters:
                counters = supervisor.take(process.path("counters.bin")) or b""
            return ended

        ended = self._play_in_process(processes, case, play_in)
        self._check_probe(ended)
        # Without their numbers, the probe cannot list a build's things or sectors.
        things, sectors = [it if len(it.columns) > 1 else None for it in tables[1:]] or (None, None)
        trace = Trace(tables[0], things=things, sectors=sectors, counters=counters)
        return self._endings.conclude(trace, ended)

    def _play_in_process(
        self, processes: ProcessTable, case: Case, play_in: _Play, inspected: bool = False
    ) -> Exit:
        """Have a fork server play the case, starting one if none fits it."""
        if not self._can_fork:
            return self._play_in_new_process(processes, case, play_in)
        supervisor = processes.supervisor
        split = split_case(case)
        key = split.key, inspected
        process = processes.find(key)
        if not process:
            process = self._start_server(processes, split, inspected)
            started = supervisor.play(process.slot, max(self._timeout, _START_UP_SECONDS))
            if not started.still_serving:
                processes.discard(key)
                return started
            self._endings.note_start_up(started)
        if split.slot:
            supervisor.put(process.path(SLOT_FILE), split.slot)
        supervisor.put(process.path(DEMO_FILE), case.demo.playable_bytes())
        ended = play_in(process, supervisor)
        if not ended.still_serving:
            processes.discard(key)
            if not ended.timed_out:  # A case can only crash its own copy of the port.
                self._check_probe(ended)
                raise SupervisorLostError(f"{self.name}'s fork server {ended.describe_status()}")
        return ended

    def _play_in_new_process(self, processes: ProcessTable, case: Case, play_in: _Play) -> Exit:
        launch = self.launch(case)
        environment = probe_environment(self.port, case.drawing, case.demo.boom is not None)
        process = processes.create(_ONE_OFF, launch.files)
        processes.start(process, _libraries(case), launch.arguments, environment)
        ended = play_in(process, processes.supervisor)
        processes.discard(_ONE_OFF)
        return ended

    def _start_server(self, processes: ProcessTable, split: ServedCase, inspected: bool) -> Process:
        last_file = SLOT_FILE if split.slot else None
        launch = self.launch(split.fixed_case(), last_file)
        process = processes.create((split.key, inspected), launch.files)
        if split.slot:
            processes.supervisor.put(process.path(SLOT_FILE), split.placeholder(), SLOT_SIZE)
        is_boom = split.case.demo.boom is not None
        environment = server_environment(self.port, split.case.drawing, is_boom)
        environment |= {"TICDIFF_INSPECT": "1"} if inspected else {}
        libraries = _libraries(split.case) + ["watching"] * inspected
        processes.start(process, libraries, launch.arguments, environment)
        return process

    def _check_probe(self, ended: Exit) -> None:
        """The probe's own failure is a broken set-up, never a verdict on the case."""
        if not ended.finished and (found := _PROBE_ERROR.search(ended.stderr)):
            raise SetupError(f"{self.name} cannot be traced: {found[1] or found[2]}")


def _libraries(case: Case) -> list[str]:
    return ["probe", "drawing"] if case.drawing else ["probe"]
