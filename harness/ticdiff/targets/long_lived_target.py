"""A `cmd:` with the word `{stdin}`, whose one process plays many cases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ticdiff.case import Case
from ticdiff.errors import InputError, SetupError, UnreadableTraceError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.trace import Ending, Trace
from ticdiff.targets.base import Progress
from ticdiff.targets.command import PLACEHOLDER, START_UP_SECONDS, STDIN, CommandTarget, has_content
from ticdiff.targets.long_lived_program import READY, LongLivedProgram
from ticdiff.targets.run_program import ProgramEnd
from ticdiff.targets.state_leaks import Outcome, describe_leak


class _Play(NamedTuple):
    case: Case
    outcome: Outcome
    earlier_cases: int
    """How many its process had played before."""


class LongLivedTarget(CommandTarget):
    """The words before `{stdin}` start the program, and those after it are sent for each case."""

    def __init__(self, name: str, timeout: float | None = None) -> None:
        super().__init__(name, timeout)
        at = self._words.index(STDIN)
        start, self._words = self._words[:at], self._words[at + 1 :]
        seconds = max(timeout or 0, START_UP_SECONDS)
        self._program = LongLivedProgram(name, start, Path(self._folder.name), seconds)
        self._last: _Play | None = None
        self._doubted: _Play | None = None
        self._has_stalled = False

    def _check_words(self) -> None:
        super()._check_words()
        if [word for word in self._words if STDIN in word] != [STDIN]:
            raise InputError(self.name, f"{STDIN} must be a word of its own, and come only once")
        at = self._words.index(STDIN)
        if early := PLACEHOLDER.search(" ".join(self._words[:at])):
            cause = f"{early[0]} changes from case to case, so it must come after {STDIN}"
            raise InputError(self.name, cause)
        if self._words[-1] == STDIN:
            raise InputError(self.name, f"a case's words must follow, as in {STDIN} {{demo}}")

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        doubted, self._doubted, self._last = self._doubted, None, None
        if self.lacking(case):
            return super().play(case)
        outcome: Outcome
        try:
            outcome = _with_hint(super().play(case), case)
        except UnreadableTraceError as error:
            outcome = error
        self._last = _Play(case, outcome, self._program.cases - 1)
        if not isinstance(outcome, Trace) or outcome.ending is Ending.CRASH:
            self._program.stop()
        if doubted and doubted.case is case:
            self._require_same(doubted, outcome)
        if not isinstance(outcome, Trace):
            raise outcome
        return outcome

    @property
    def may_have_leaked(self) -> bool:
        """Whether the last case was played in a process that had played others."""
        return self._last is not None and self._last.earlier_cases > 0

    def restart(self) -> None:
        """Give the next case a new process. If it is the last case again, it must play the same."""
        self._doubted = self._last if self.may_have_leaked else None
        self._program.stop()

    def _require_same(self, doubted: _Play, fresh: Outcome) -> None:
        if not (leak := describe_leak(doubted.outcome, fresh)):
            return
        timed_out = any(
            isinstance(it, Trace) and it.ending is Ending.TIMEOUT for it in (doubted.outcome, fresh)
        )
        if timed_out and not self._has_stalled:
            self._has_stalled = True  # A busy machine can do that, and should not end a campaign.
            return
        if isinstance(doubted.outcome, Trace) and f"'{READY}' but" in doubted.outcome.message:
            leak += f". Print '{READY}' once for each case, after closing its trace"
        raise SetupError(
            f"{self.name}: the engine keeps state between cases, or does not play the same way "
            f"twice. As case {doubted.earlier_cases + 1:,} of one process, {doubted.case.name} "
            f"{leak}. Reset all state before each case, or run it without {STDIN}"
        )

    def _log_paths(self, folder: Path) -> tuple[Path, Path]:
        return self._program.stdout, self._program.stderr

    def _execute(
        self, words: Sequence[str], folder: Path, quotas: Mapping[Path, int], seconds: float
    ) -> ProgramEnd:
        end = self._program.run(words, quotas, seconds)
        has_rows = has_content(self._rows_path(folder))
        if end.status == 0 and not has_rows and self._program.has_quit_after_a_case:
            # It may have been on its way out since the last case, and not have read this one.
            end = self._program.run(words, quotas, seconds)
        return end

    def close(self) -> None:
        self._program.stop()
        super().close()


def _with_hint(trace: Trace, case: Case) -> Trace:
    """A program that has forgotten to answer would otherwise seem to hang in the game."""
    is_whole = trace.tics == case.demo.tics
    if not (isinstance(trace, OutsideTrace) and trace.ending is Ending.TIMEOUT and is_whole):
        return trace
    hint = f"the trace is whole, but the program did not print and flush '{READY}' after it"
    return replace(trace, notes=(*trace.notes, hint))
