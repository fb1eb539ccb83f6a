"""Playing the suite in a target."""

import fnmatch
import queue
import time
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ticdiff.campaign.traceless import is_unreadable
from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict, judge
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.description import headline
from ticdiff.compare.playing import plain_engine
from ticdiff.compare.scope import Scope
from ticdiff.errors import InputError
from ticdiff.formats.trace import MASKED_DIGESTS, Trace
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.base import Progress, Target
from ticdiff.targets.command import CommandTarget
from ticdiff.targets.process_tree import end_running

RECORDING, LATER_RECORDING = "vanilla", "dsda-doom"

_TIMEOUTS_IN_A_ROW = 3
_SECONDS_BETWEEN_ENDINGS = 0.05


class Mark(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    KNOWN = "known"
    """Failed just as the baseline says."""
    ACCEPTED = "accepted"
    """Differed by an allowed deviation, or only in state when only a desync fails."""
    UNSUPPORTED = "unsupported"
    """The target itself said that it lacks a feature."""
    NOT_CHECKED = "not checked"
    """Equal, but in no column that shows what the case is about."""
    SKIPPED = "skipped"
    """Not played."""


@dataclass(frozen=True)
class CaseResult:
    suite_case: SuiteCase
    mark: Mark
    summary: str = ""
    finding: Finding | None = None
    """Kept only for a case that did not agree."""
    scope: Scope = field(default_factory=Scope)
    seconds: float = 0.0
    lacking: str = ""
    """For a case that is not checked, the column that it needs."""


class UnreadableCaseError(InputError):
    """The target's trace of a suite case cannot be read, which ends the run."""

    def __init__(self, suite_case: SuiteCase, error: InputError) -> None:
        super().__init__(error.source, error.cause)
        self.suite_case, self.error = suite_case, error


class RecordedTrace:
    """A suite case's stored trace as a target.

    It holds digests of the things and sectors, and not their lists. The engine supplies those and
    masked digests, as long as its own digests are the recorded ones.
    """

    def __init__(self, suite_case: SuiteCase) -> None:
        self.name = LATER_RECORDING if suite_case.case.complevel else RECORDING
        self._suite_case = suite_case

    def play(
        self, case: Case, *, detail: range | None = None, progress: Progress | None = None
    ) -> Trace:
        return self.play_masked(case, (), detail=detail)

    def play_masked(
        self,
        case: Case,
        masks: Sequence[int],
        *,
        detail: range | None = None,
        progress: Progress | None = None,
    ) -> Trace:
        if detail is not None or masks:
            listed = plain_engine().play_masked(case, masks, detail=detail)
            width = len(self._suite_case.columns)
            rows = listed.rows.stored(0, len(listed.rows))[:, :width].tobytes()
            if listed.tics == case.demo.tics and self._suite_case.rows.startswith(rows):
                return replace(listed, events=())
        return self._suite_case.trace()

    def close(self) -> None:
        """It holds nothing."""


def select(
    suite: Sequence[SuiteCase], features: Collection[str], patterns: Sequence[str]
) -> list[SuiteCase]:
    """The cases that need only these features and, if any are given, match a name or a rung."""
    chosen = [it for it in suite if it.features <= set(features)]

    def fits(suite_case: SuiteCase, pattern: str) -> bool:
        if pattern in (suite_case.rung, suite_case.alias.partition("/")[0] or None):
            return True
        return any(fnmatch.fnmatchcase(name, pattern) for name in suite_case.names)

    matches = {it: {own.name for own in chosen if fits(own, it.strip().lower())} for it in patterns}
    for pattern, names in matches.items():
        if not names:
            rungs = ", ".join(dict.fromkeys(it.rung for it in suite))
            raise InputError(pattern, f"no chosen case has this name; rungs are {rungs}")
    return [
        it for it in chosen if not patterns or any(it.name in names for names in matches.values())
    ]


def grade(
    suite_cases: Sequence[SuiteCase],
    targets: Sequence[Target],
    ignore: Collection[str] = (),
    baseline: Baseline | None = None,
    *,
    acceptance: Acceptance = STRICT,
    excuse_all: bool = False,
    fail_fast: bool = False,
) -> Generator[CaseResult, None, None]:
    """The results, in order. `targets` are copies of one target, to be played side by side."""
    idle: queue.SimpleQueue[Target] = queue.SimpleQueue()
    for target in targets:
        idle.put(target)
    timeouts, given_up = 0, ""

    def play(suite_case: SuiteCase) -> CaseResult:
        nonlocal timeouts, given_up
        if given_up:
            return CaseResult(suite_case, Mark.SKIPPED, given_up)
        target = idle.get()
        try:
            result = _play(suite_case, target, ignore, baseline, acceptance)
        finally:
            idle.put(target)
        if result.mark is not Mark.FAILED:
            timeouts = 0
            return result
        hung = result.finding is not None and result.finding.verdict is Verdict.TIMEOUT
        timeouts = timeouts + 1 if hung else 0
        if timeouts >= _TIMEOUTS_IN_A_ROW:
            given_up = "the target kept timing out"
        elif fail_fast and not excuse_all:
            given_up = "an earlier case failed"
        return replace(result, mark=Mark.KNOWN) if excuse_all else result

    if len(targets) == 1:
        yield from map(play, suite_cases)
        return
    with ThreadPoolExecutor(len(targets)) as pool:
        try:
            yield from pool.map(play, suite_cases)
        finally:
            # After Ctrl-C or an error, the pool would wait for programs that hang.
            given_up = "the run has ended"
            # A case whose program is ended here may be played again in a new process.
            while idle.qsize() < len(targets):
                end_running()
                time.sleep(_SECONDS_BETWEEN_ENDINGS)


def _play(
    suite_case: SuiteCase,
    target: Target,
    ignore: Collection[str],
    baseline: Baseline | None,
    acceptance: Acceptance,
) -> CaseResult:
    if isinstance(target, CommandTarget) and (placeholder := target.lacking(suite_case.case)):
        return CaseResult(suite_case, Mark.SKIPPED, f"the command has no {{{placeholder}}}")
    start, recorded = time.perf_counter(), [RecordedTrace(suite_case)]
    try:
        finding = judge(suite_case.case, target, recorded, ignore=ignore, acceptance=acceptance)
    except InputError as error:
        if is_unreadable(error):
            raise UnreadableCaseError(suite_case, error) from None
        raise
    scope = Scope.of(finding, files=False)
    result = CaseResult(suite_case, Mark.PASSED, "", None, scope, time.perf_counter() - start)
    if finding.verdict is Verdict.AGREE:
        lacking = suite_case.column_lacking(_telling_columns(finding, scope))
        if lacking is None:
            return result
        summary = f"it needs the column {lacking}"
        return replace(result, mark=Mark.NOT_CHECKED, summary=summary, lacking=lacking)
    if finding.verdict is Verdict.UNSUPPORTED:
        mark = Mark.UNSUPPORTED
    elif finding.accepted:
        mark = Mark.ACCEPTED
    elif baseline and any(baseline.entry_for(finding, name) for name in suite_case.names):
        mark = Mark.KNOWN
    else:
        mark = Mark.FAILED
    return replace(result, mark=mark, summary=headline(finding), finding=finding)


def _telling_columns(finding: Finding, scope: Scope) -> set[str]:
    """Those that were compared. A table of things tells what their digest does."""
    columns = {MASKED_DIGESTS.get(name, name) for name in scope.columns}
    columns |= {"player"} if len(scope.players) > 1 else set()
    return columns | ({"things_v1"} if finding.traces[finding.target].things else set())
