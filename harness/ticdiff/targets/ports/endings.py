"""How a port's run ended, from its exit and its standard error. docs/crashes.md has the rules."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from ticdiff.formats.crash import HANG, Crash, Stack
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Ending, Trace
from ticdiff.targets.ports.crash_log import CrashEntry, Writer, complaint, entries
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.protocol import Exit
from ticdiff.targets.ports.sanitisers import COMMONPLACE
from ticdiff.targets.ports.symboliser import Symboliser

_STATISTICS_WARNING = re.compile(r"dsda_SaveWadStats: .*\n")


class EndingReader:
    """One port's. It remembers the port's start-up."""

    def __init__(self, port: Port, symboliser: Symboliser, timeout: float) -> None:
        self._symboliser = symboliser
        self._is_package = bool(port.package)
        self._timeout = timeout
        self._start_up_notes: set[str] = set()

    def note_start_up(self, started: Exit) -> None:
        """What a sanitiser lets pass before any level is loaded would fail every case alike."""
        self._start_up_notes.update(self._note(it) for it in entries(started.stderr) if it.words)

    def conclude(self, trace: Trace, ended: Exit) -> Trace:
        """The rows of a run, with its ending."""
        logged = list(entries(ended.stderr))
        notes = self._start_up_notes.union(
            self._note(it) for it in logged if it.kind in COMMONPLACE
        )
        ending, message = self._plain_ending(ended, logged)
        trace = replace(trace, ending=ending, message=message, sanitiser_notes=(*sorted(notes),))
        # All that follows the first error may be its doing.
        if not (error := next((it for it in logged if _is_fatal(it, ended)), None)):
            return trace
        stack = self._symboliser.stack(error.stack)
        crash = Crash(error.kind, _loop(stack) if error.kind == HANG else stack, last_words=message)
        # After the probe's stack for a signal, AddressSanitizer gives its own account.
        reports = (it for it in logged if it.writer is Writer.ASAN)
        if report := error if error.words else next(reports, None):
            crash = replace(
                crash,
                report=self._symboliser.report(report.text),
                freed=self._symboliser.stack(report.stack_that("freed")),
                allocated=self._symboliser.stack(report.stack_that("previously allocated")),
            )
            trace = replace(trace, ending=Ending.CRASH, message=_message(report))
        return replace(_cut(trace, error.tics), crash=crash)

    def _note(self, report: CrashEntry) -> str:
        """Without values, so that each place has one."""
        if report.writer is Writer.UBSAN:
            return f"{report.words.partition(': runtime error: ')[0]}: {report.kind}"
        frames = [f"{it.file}:{it.line}" for it in self._symboliser.stack(report.stack) if it.own]
        return f"{' from '.join(frames[:2])}: {report.kind}"

    def _plain_ending(self, ended: Exit, logged: Sequence[CrashEntry]) -> tuple[Ending, str]:
        if ended.finished:
            return Ending.FINISHED, ""
        if ended.timed_out:
            return Ending.TIMEOUT, f"played no tic for {self._timeout:g} s"
        if ended.status < 0:
            return Ending.CRASH, ended.describe_status()
        if logged and logged[-1].writer is Writer.UBSAN and _has_halted(logged[-1], ended):
            return Ending.CRASH, logged[-1].words
        # Last words tell a package's aborts apart. A build's must stay as baselines list them.
        stderr = _STATISTICS_WARNING.sub("", ended.stderr) if self._is_package else ended.stderr
        return Ending.CRASH, complaint(stderr) or ended.describe_status()


def _is_fatal(entry: CrashEntry, ended: Exit) -> bool:
    if entry.writer is Writer.PROBE:
        return not ended.finished
    return entry.kind not in COMMONPLACE or _has_halted(entry, ended)


def _has_halted(report: CrashEntry, ended: Exit) -> bool:
    exited = not (ended.finished or ended.timed_out) and ended.status >= 0
    return exited and ended.stderr.rstrip().endswith(report.text.rstrip())


def _loop(stack: Stack) -> Stack:
    """Whichever inlined call a hang was last seen in, the function around it is the same."""
    at_top = [*itertools.takewhile(lambda frame: frame.offset == stack[0].offset, stack)]
    return (*at_top[-1:], *stack[len(at_top) :])


def _cut(trace: Trace, tics: int | None) -> Trace:
    """The run counts as having ended at a report, even if the port played on."""
    if tics is None or tics >= trace.tics:
        return trace
    things, sectors = (it and between_tics(it, 0, tics) for it in (trace.things, trace.sectors))
    return replace(trace, rows=between_tics(trace.rows, 0, tics), things=things, sectors=sectors)


def _message(report: CrashEntry) -> str:
    if report.writer is Writer.ASAN:
        return f"AddressSanitizer: {report.kind}"
    return f"UndefinedBehaviorSanitizer: {report.words.partition('runtime error: ')[2]}"
