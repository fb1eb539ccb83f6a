"""The things that a worker is asked to do. Tasks and their results are plain values."""

import functools
import gc
import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ticdiff import shrink
from ticdiff.campaign.changed_lines import ChangedLines, changed_lines
from ticdiff.campaign.desync_search import MOST_SECONDS, try_to_desync
from ticdiff.campaign.failure_log import Failure
from ticdiff.campaign.finding_folder import RenderedFinding
from ticdiff.campaign.finding_record import Record
from ticdiff.campaign.fuzz_corpus import CorpusCase
from ticdiff.campaign.listed_cases import Standing, check_listed
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.tally import Tally
from ticdiff.campaign.traceless import is_unreadable
from ticdiff.campaign.worker import Worker
from ticdiff.compare import Finding, NoReferenceError, Verdict
from ticdiff.compare.description import headline
from ticdiff.compare.explaining import is_reportable
from ticdiff.compare.impact import Impact
from ticdiff.compare.symptom import Symptom
from ticdiff.compare.undrawable import may_hang_drawing
from ticdiff.errors import InputError, SetupError, describe_os_error
from ticdiff.generate.backend import Choices, Drawn
from ticdiff.generate.feedback import CaseSource
from ticdiff.shrink.settings import with_needed_settings
from ticdiff.targets.ports.coverage.counters import CounterSums
from ticdiff.targets.ports.descriptors import PORT_NAMES

_OBJECTS_PER_COLLECTION = 5000


@dataclass
class TaskResult:
    """What came of a task."""

    tally: Tally = field(default_factory=Tally)
    rendered: RenderedFinding | None = None
    failures: list[Failure] = field(default_factory=list)
    corpus: list[CorpusCase] = field(default_factory=list)
    trouble: str = ""
    """Why a case could not be played, or why its replay shows nothing."""
    unreadable: RenderedFinding | None = None
    """A case whose trace could not be read. `trouble` says what is wrong with it."""
    standings: dict[str, Standing] = field(default_factory=dict)
    changes: ChangedLines | None = None


class WorkerDeath(NamedTuple):
    """What came of a task whose worker died."""

    how: str
    hung: bool = False
    playing: PackedCase | None = None


@dataclass(frozen=True)
class Prepare:
    """Open the targets and WADs, so that a broken set-up shows before the clock starts."""

    def run(self, worker: Worker) -> TaskResult:
        targets = [worker.target, *worker.references]
        for ref in *worker.plan.iwads, *worker.plan.files:
            worker.wad_cache.find(ref)
        # A port starts its container and its fork server with its first case.
        for port in (it for it in targets if it.name in PORT_NAMES):
            iwad = worker.wad_cache.find(worker.plan.iwads[0])
            port.play(CaseSource([iwad], 0, ["movement"]).draw())
        # A case is thousands of short-lived objects, and what is loaded by now stays for good.
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        return TaskResult()


@dataclass(frozen=True)
class CheckListed:
    """Play the cases of the target's listed deviations."""

    def run(self, worker: Worker) -> TaskResult:
        plan = worker.plan
        standings = check_listed(worker.target, plan.acceptance, plan.ignore, plan.runner)
        return TaskResult(standings=standings)


@dataclass(frozen=True)
class CountChanges:
    """Find out which of the target's changed lines have been run."""

    sums: CounterSums

    def run(self, worker: Worker) -> TaskResult:
        iwad = worker.wad_cache.find(worker.plan.iwads[0])
        return TaskResult(changes=changed_lines(worker.target, iwad, worker.plan.base, self.sums))


@dataclass(frozen=True)
class Search:
    """Play generated cases. A new kind of failure ends the batch, so that it is on disk at once."""

    seed: int
    cases: int
    seconds: float
    known: frozenset[str]
    """The kinds of the symptoms that have been seen."""
    corpus: tuple[CorpusCase, ...] = ()
    """Cases that other workers or earlier runs have kept."""

    def run(self, worker: Worker) -> TaskResult:
        deadline = time.monotonic() + self.seconds
        source, result = worker.source(self.seed), TaskResult()
        variations = worker.variations(self.seed)
        for packed, reached, choices in self.corpus:
            source.learn(packed.unpack(worker.wad_cache), reached, choices)
        while result.rendered is None and result.tally.cases < self.cases:
            case = source.draw()
            try:
                varied = variations.applied_to(case)
                if varied.drawing and may_hang_drawing(worker.target, case):
                    result.tally.undrawable += 1
                    result.trouble = "the maps have the Medusa effect, so vanilla cannot draw them"
                    if time.monotonic() > deadline:
                        break
                    continue
                result.tally.options.update(name for name, _ in varied.settings)
                finding = worker.judge(varied, worker.met)
                if finding.case.settings and is_reportable(finding):
                    again = functools.partial(worker.judge, met=worker.met)
                    finding = with_needed_settings(finding, again, variations.options)
                finding = self._confirmed(worker, finding)
            except NoReferenceError as error:
                result.tally.unplayable += 1
                result.trouble = str(error)
            except InputError as error:
                if not is_unreadable(error):
                    raise
                result.unreadable, result.trouble = worker.unreadable(case, error), str(error)
                break
            else:
                reached = worker.reached(finding)
                result.tally.count(finding, reached)
                if is_reportable(finding):
                    result.failures.append(Failure.of(finding, source.choices))
                    variations.leave_alone(name for name, _ in finding.case.settings)
                if self._is_new(finding):
                    result.rendered = worker.render(finding)
                if finding.deviation and finding.verdict.is_failure:
                    worker.met.add(finding.deviation.name)
                source.note_ending(finding.deviating == finding.target and not finding.rest)
                fault = "" if finding.holds_to_the_end else _fault(finding.rest or finding)
                labels = source.describe(case, reached | worker.rare_branches(finding), fault)
                if source.learn(case, labels):
                    result.corpus.append(CorpusCase(PackedCase.of(case), labels, source.choices))
            if time.monotonic() > deadline:
                break
        return result

    def _is_new(self, finding: Finding) -> bool:
        return is_reportable(finding) and _fault(finding) not in self.known

    def _confirmed(self, worker: Worker, finding: Finding) -> Finding:
        """Play again what a busy machine or a killed port may have caused.

        A wrong value stands even if it does not come back: reading uninitialised memory is a bug.
        """
        if finding.verdict in (Verdict.AGREE, Verdict.MISMATCH) or not self._is_new(finding):
            return finding
        again = worker.judge(finding.case, worker.met)
        ours_crashed = finding.verdict is Verdict.CRASH and not is_reportable(again)
        return finding if ours_crashed else again


def _fault(finding: Finding) -> str:
    """The broad kind of a result that is no agreement."""
    if finding.verdict is Verdict.AGREE:
        return ""
    return finding.bare_symptom.kind if is_reportable(finding) else finding.signature


@dataclass(frozen=True)
class Replay:
    """Play a stored case. Its result has a finding, or else trouble, unless the case agrees."""

    packed: PackedCase
    name: str | None = None
    """The folder that the case is from. None, if it should get a new one."""
    passed: tuple[str, ...] = ()
    """The deviations that were passed on the way to its difference."""
    deviation: str = ""
    """The one that it was stored for."""

    @classmethod
    def of(cls, record: Record, name: str | None = None) -> Self:
        return cls(record.packed, name, record.passed, record.deviation)

    def run(self, worker: Worker) -> TaskResult:
        try:
            case = self.packed.unpack(worker.wad_cache)
        except InputError as error:
            return TaskResult(trouble=str(error))
        try:
            finding = worker.judge(case, self.passed, self.deviation)
        except NoReferenceError as error:
            return TaskResult(trouble=str(error))
        except InputError as error:
            kept = worker.unreadable(case, error) if is_unreadable(error) else None
            return TaskResult(trouble=str(error), unreadable=kept)
        is_the_same = finding.deviation is not None and finding.deviation.name == self.deviation
        if finding.rest and not is_the_same:
            finding = finding.rest
        if finding.verdict is Verdict.AGREE:
            return TaskResult()
        if not (is_reportable(finding) or (is_the_same and finding.is_allowed)):
            return TaskResult(trouble=f"its verdict is now {finding.verdict}: {headline(finding)}")
        return TaskResult(rendered=worker.render(finding, self.name))


@dataclass(frozen=True)
class Shrink:
    """Shrink a stored case. The result has a finding unless the case no longer shows its bug.

    A difference of state first gets part of the time to turn into a desync.
    """

    packed: PackedCase
    name: str
    symptom: Symptom
    shared: frozenset[str] | None
    """The traits that the case shares with others of its bug."""
    seconds: float
    choices: Choices = ()
    """How Hypothesis drew it, if it did."""
    passed: tuple[str, ...] = ()

    def run(self, worker: Worker) -> TaskResult:
        deadline = time.monotonic() + self.seconds
        try:
            case = self.packed.unpack(worker.wad_cache)
            finding = worker.judge(case, self.passed, self.symptom.deviation)
        except (InputError, NoReferenceError) as error:
            return TaskResult(trouble=str(error))
        if finding.bare_symptom.kind != self.symptom.kind:
            return TaskResult(trouble="it does not show the same difference every time")
        drawn = Drawn(worker.source(0).strategy, self.choices) if self.choices else None
        shared, notes, others = self.shared, [], list[Failure]()
        if finding.impact is Impact.STATE and finding.first and not finding.deviation:
            seconds = min(self.seconds / 3, MOST_SECONDS)
            finding, note, others = try_to_desync(finding, worker, seconds)
            notes.append(note)
            if finding.impact is Impact.DESYNC:
                drawn = shared = None
        shrinker = shrink.Shrinker(
            finding, worker.target, worker.references, worker.plan.ignore, worker.watch, shared
        )
        shrunk = shrink.shrink(shrinker, deadline - time.monotonic(), drawn)
        rendered = worker.render(replace(shrunk, notes=(*shrunk.notes, *notes)), self.name)
        return TaskResult(rendered=rendered.amended(shrunk=True), failures=others)


Task = Prepare | CheckListed | CountChanges | Search | Replay | Shrink


def perform(task: Task, worker: Worker) -> TaskResult:
    """Any error that is not ours then says that the worker itself has failed."""
    try:
        return task.run(worker)
    except OSError as error:
        raise SetupError(describe_os_error(error)) from None
