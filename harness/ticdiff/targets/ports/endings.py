"""How a port's run ended, from its exit and its standard error. docs/crashes.md has the rules."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from ticdiff.formats.crash import HANG, Crash
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Ending, Trace
from ticdiff.targets.ports.crash_log import Entry, Writer, complaint, entries
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.protocol import Exit
from ticdiff.targets.ports.sanitisers import WRAPPING
from ticdiff.targets.ports.symboliser import Symboliser


class EndingReader:
    def __init__(self, port: Port, timeout: float) -> None:
        self._symboliser = Symboliser(port)
        self._timeout = timeout
        self._start_up_notes: set[str] = set()

    def note_start_up(self, started: Exit) -> None:
        """What a sanitiser lets pass before any level is loaded would fail every case alike."""
        self._start_up_notes.update(_note(it) for it in entries(started.stderr) if it.words)

    def conclude(self, trace: Trace, ended: Exit) -> Trace:
        """The rows of a run, with its ending."""
        logged = list(entries(ended.stderr))
        noted = {_note(it) for it in logged if it.kind in WRAPPING}
        ending, message = self._plain_ending(ended)
        notes = tuple(sorted(noted | self._start_up_notes))
        trace = replace(trace, ending=ending, message=message, sanitiser_notes=notes)
        if not (first := _first_fatal(logged, ended)):
            return trace

        stack = self._symboliser.stack(first.stack)
        if first.kind == HANG:
            # Whichever inlined call the loop was in, the function around it is the same.
            inlined = len([*itertools.takewhile(lambda it: it.offset == stack[0].offset, stack)])
            return replace(
                trace, crash=Crash(HANG, stack[max(inlined - 1, 0) :], last_words=message)
            )
        # After the probe's stack for a signal, AddressSanitizer gives its own account.
        reported = (
            first if first.words else next((it for it in logged if it.writer is Writer.ASAN), None)
        )
        crash = Crash(first.kind, stack, last_words=message)
        if reported:
            report = self._symboliser.report(reported.text)
            crash = replace(crash, freed=self._symboliser.stack(first.freeing_stack), report=report)
            trace = replace(trace, ending=Ending.CRASH, message=_message(reported))
        return replace(_cut(trace, first.tics), crash=crash)

    def _plain_ending(self, ended: Exit) -> tuple[Ending, str]:
        if ended.finished:
            return Ending.FINISHED, ""
        if ended.timed_out:
            return Ending.TIMEOUT, f"played no tic for {self._timeout:g} s"
        if ended.status < 0:
            return Ending.CRASH, ended.describe_status()
        return Ending.CRASH, complaint(ended.stderr) or ended.describe_status()


def _first_fatal(logged: Sequence[Entry], ended: Exit) -> Entry | None:
    """All that follows the first error may be its doing."""
    stopped_itself = not (ended.finished or ended.timed_out) and ended.status >= 0
    for entry in logged:
        if entry.writer is Writer.PROBE:
            if not ended.finished:
                return entry
        elif entry.kind not in WRAPPING or (stopped_itself and entry is logged[-1]):
            return entry
    return None


def _cut(trace: Trace, tics: int | None) -> Trace:
    """The run counts as having ended at a report, even if the port played on."""
    if tics is None or tics >= trace.tics:
        return trace
    things, sectors = (it and between_tics(it, 0, tics) for it in (trace.things, trace.sectors))
    return replace(trace, rows=between_tics(trace.rows, 0, tics), things=things, sectors=sectors)


def _message(report: Entry) -> str:
    """Without addresses, so that it is the same in every run."""
    if report.writer is Writer.ASAN:
        return f"AddressSanitizer: {report.kind}"
    return f"UndefinedBehaviorSanitizer: {report.words.partition('runtime error: ')[2]}"


def _note(report: Entry) -> str:
    """Without values, so that each place has one."""
    return f"{report.words.partition(': runtime error: ')[0]}: {report.kind}"
