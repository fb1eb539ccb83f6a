"""A campaign: replay the old findings, search, shrink, and keep the folder whole throughout."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

from ticdiff.campaign.campaign_outcome import SANITISER_NOTES, Outcome
from ticdiff.campaign.changed_lines import ChangedLines
from ticdiff.campaign.failure_log import Failure
from ticdiff.campaign.finding_folder import FINDINGS, PAGE, RenderedFinding, render_finding
from ticdiff.campaign.finding_record import Record
from ticdiff.campaign.findings import Status, StoredFindings
from ticdiff.campaign.folder import Folder
from ticdiff.campaign.index_summary import index_summary
from ticdiff.campaign.packed_case import PackedCase
from ticdiff.campaign.plan import MOST_NEW_FINDINGS, Limits
from ticdiff.campaign.pools import Pool
from ticdiff.campaign.pools.dispatch import dispatch
from ticdiff.campaign.tasks import (
    CheckListed,
    CountChanges,
    Prepare,
    Replay,
    Shrink,
    Task,
    TaskResult,
    WorkerDeath,
)
from ticdiff.campaign.traceless import traceless_finding, unreplayed_finding
from ticdiff.campaign.worker_shares import SearchSchedule
from ticdiff.errors import SetupError, TicdiffError, describe_os_error
from ticdiff.formats.trace import Ending
from ticdiff.generate.backend import Choices
from ticdiff.loading.wad_refs import WadCache
from ticdiff.report import index_page

_BATCH_SECONDS = 0.5
_CHECKPOINT_SECONDS = 10.0
_LEAST_SECONDS_PER_SHRINK = 5.0
_DEATHS_IN_A_ROW = 5
_UNPLAYABLE_IN_A_ROW = 20


class Observer(Protocol):
    """Who is told how a campaign is going."""

    def progress(self, phase: str, share: float, outcome: Outcome) -> None: ...

    def note(self, text: str) -> None: ...


class Campaign:
    """The one process that writes to the folder. Workers only play cases and hand in results."""

    def __init__(
        self,
        outcome: Outcome,
        limits: Limits,
        folder: Folder,
        pool: Pool,
        wad_cache: WadCache,
        observer: Observer,
    ) -> None:
        self.interrupt = threading.Event()
        """Set it, from a signal handler or a thread, to end the campaign in good order."""
        self._outcome, self._plan, self._limits = outcome, outcome.plan, limits
        self._folder, self._pool = folder, pool
        self._wad_cache, self._observer = wad_cache, observer
        self._findings = StoredFindings(folder, self._plan, outcome.baseline, observer.note)
        outcome.damaged = self._findings.damaged
        self._corpus = folder.read_corpus(self._plan.scope)
        self._corpus_on_disk = len(self._corpus)
        self._search_began: float | None = None
        self._next_checkpoint = 0.0
        self._deaths = self._unplayable = 0
        self._asked: dict[PackedCase, Failure] = {}
        """The failing cases that have been sent to be played again, so as to be stored."""

    def run(self) -> Outcome:
        """Errors of set-up are raised if nothing has been played; later they are in the outcome."""
        outcome = self._outcome
        self._prepare()
        self._count_changes()  # So that a wrong commit or build shows before the search.
        try:
            self._check_listed()
            self._replay()
            self._search()
            outcome.changes = self._count_changes()
            self._choose_cases()
            self._shrink()
        except TicdiffError as error:
            outcome.error = str(error)
        except OSError as error:
            outcome.error = describe_os_error(error)
        outcome.running, outcome.interrupted = False, self.interrupt.is_set()
        if self._folder.full:
            outcome.error = f"{self._folder.path}: the disk is full"
        try:
            self._store_unreplayed()
            self._findings.drop_duplicates()
            self._checkpoint()
        except TicdiffError as error:
            outcome.error = outcome.error or str(error)
        return outcome

    def _prepare(self) -> None:
        ready: set[int] = set()
        for worker, _, result in self._results(
            "starting", lambda worker: None if worker in ready else Prepare(), lambda: 0.0
        ):
            if isinstance(result, TaskResult):
                ready.add(worker)
        self._outcome.workers = len(ready)

    def _check_listed(self) -> None:
        self._outcome.standings = self._once("checking known deviations", CheckListed()).standings

    def _count_changes(self) -> ChangedLines | None:
        task = CountChanges(self._outcome.tally.counters)
        return self._once("reading the coverage", task).changes if self._plan.base else None

    def _once(self, phase: str, task: Task) -> TaskResult:
        """An empty result, if the worker dies or the campaign is interrupted."""
        queue = [task]
        results = [*self._results(phase, lambda _: queue.pop() if queue else None, lambda: 0.0)]
        return next((it for _, _, it in results if isinstance(it, TaskResult)), TaskResult())

    def _replay(self) -> None:
        items = self._findings.items.values()
        ours = [Replay.of(it.record, it.name) for it in items if it.status is Status.UNCHECKED]
        others = [Replay.of(it.record) for it in items if it.status is Status.FOREIGN]
        self._replay_all(ours)
        self._replay_all(others)

    def _replay_all(self, queue: list[Replay], phase: str = "replaying") -> None:
        total, retried = len(queue) or 1, set()
        for _, task, result in self._results(
            phase, lambda _: queue.pop(0) if queue else None, lambda: 1 - len(queue) / total
        ):
            assert isinstance(task, Replay)
            if isinstance(result, WorkerDeath) and task not in retried:
                retried.add(task)
                queue.append(task)
            else:
                self._replayed(task, result)

    def _replayed(self, task: Replay, result: TaskResult | WorkerDeath) -> None:
        """Take in a replay. A case that has now cost two workers their lives is a finding."""
        if isinstance(result, WorkerDeath):
            self._deaths = 0
            result = TaskResult(
                rendered=self._fatal(task, result) if result.playing else None, trouble=result.how
            )
        if result.rendered and task.name and self._no_longer_blames(task.name, result.rendered):
            now = result.rendered.record
            result = TaskResult(trouble=f"its verdict is now {now.verdict}: {now.summary}")
        if result.unreadable:
            self._keep_unreadable(result.unreadable, result.trouble, task.name)
        elif result.rendered and task.name:
            self._findings.confirm(result.rendered)
        elif failure := self._asked.get(task.packed):
            self._enter_replayed(failure, result.rendered)
        elif result.rendered:
            self._enter(result.rendered)
        elif result.trouble:
            for item in self._findings.items.values():
                if item.name == task.name or (not task.name and item.record.packed is task.packed):
                    item.trouble = result.trouble
                    self._observer.note(f"Could not check {item.name}: {result.trouble}")
        elif task.name:
            if not self._findings.items[task.name].record.fixed:
                self._observer.note(f"Fixed: {task.name}")
            self._findings.mark_fixed(task.name)

    def _no_longer_blames(self, name: str, replay: RenderedFinding) -> bool:
        was = self._findings.items[name].record.verdict
        return was.is_failure and not replay.record.verdict.is_failure

    def _enter_replayed(self, failure: Failure, again: RenderedFinding | None) -> None:
        """A failure stands even if it does not come back: reading uninitialised memory is a bug."""
        if again:
            self._enter(replace(again, failure=failure), wanted=True)
        elif not self._findings.has_finding(failure.symptom):
            case = failure.packed.unpack(self._wad_cache)
            self._enter(unreplayed_finding(failure, case, self._plan, repeats=False))

    def _store_unreplayed(self) -> None:
        """A campaign that ends early has seen bugs whose cases no worker has played again."""
        self._refresh(exact=True)
        for failure in self._findings.wanted():
            self._enter(
                unreplayed_finding(failure, failure.packed.unpack(self._wad_cache), self._plan)
            )

    def _keep_unreadable(
        self, rendered: RenderedFinding, trouble: str, name: str | None = None
    ) -> None:
        """The campaign ends, but only once the other workers have handed in what they found."""
        folder = self._outcome.folder_of(self._findings.keep_unreadable(rendered, trouble, name))
        self._outcome.error = f"{trouble}. The case and its trace are in {folder}"

    def _fatal(self, task: Replay, loss: WorkerDeath) -> RenderedFinding:
        plan, ending = self._plan, Ending.TIMEOUT if loss.hung else Ending.CRASH
        message = f"The worker that played this case died: {loss.how}"
        case = task.packed.unpack(self._wad_cache)
        finding = traceless_finding(case, plan.target, plan.references, ending, message)
        record = Record.of(finding, plan.ignore, shrunk=True)
        return render_finding(
            finding, record, plan.out / FINDINGS / (task.name or record.folder_name)
        )

    def _search(self) -> None:
        limits, outcome = self._limits, self._outcome
        schedule = SearchSchedule(
            outcome.seed, outcome.earlier.runs, limits.cases, outcome.workers, self._corpus
        )
        replays: list[Replay] = []
        self._search_began = began = time.monotonic()

        def next_task(worker: int) -> Task | None:
            if replays:
                return replays.pop()
            if outcome.error:
                return None
            left = math.inf if limits.seconds is None else began + limits.seconds - time.monotonic()
            if left <= 0 or (self._has_enough() and self._has_enough(exact=True)):
                outcome.stopped_early |= left > 0
                return None
            known = frozenset(symptom.kind for symptom in self._findings.failures.earliest)
            return schedule.batch(worker, min(left, _BATCH_SECONDS), known)

        def share() -> float:
            by_time = outcome.seconds / (limits.seconds or math.inf)
            return max(by_time, outcome.tally.cases / (limits.cases or math.inf))

        try:
            for worker, task, result in self._results("searching", next_task, share):
                if isinstance(result, WorkerDeath):
                    schedule.lose(worker)
                if isinstance(task, Replay):
                    self._replayed(task, result)
                elif isinstance(result, TaskResult):
                    schedule.finish(worker, result.tally.cases, result.corpus)
                    self._take(result)
                    replays += self._ask_for(self._findings.wanted())
                elif result.playing:
                    replays.append(Replay(result.playing))
        finally:
            self._refresh()
            self._search_began = None

    def _has_enough(self, *, exact: bool = False) -> bool:
        self._refresh(exact=exact)
        new = [it for it in self._outcome.failures if it.status is Status.NEW and not it.same_as]
        return len(new) >= (self._limits.findings or MOST_NEW_FINDINGS)

    def _take(self, result: TaskResult) -> None:
        self._outcome.tally.add(result.tally)
        for failure in result.failures:
            self._findings.failures.add(failure, generated=True)
        if result.rendered:
            self._enter(result.rendered)
        if result.unreadable:
            self._keep_unreadable(result.unreadable, result.trouble)
        unplayed = result.tally.unplayable + result.tally.undrawable
        self._unplayable = 0 if result.tally.cases else self._unplayable + unplayed
        if self._unplayable >= _UNPLAYABLE_IN_A_ROW:
            raise SetupError(result.trouble)

    def _enter(self, rendered: RenderedFinding, wanted: bool = False) -> None:
        """Store a case whose bug has no finding, or one that is `wanted` all the same."""
        self._findings.failures.add(rendered.failure, generated=False)
        is_new = not self._findings.has_finding(rendered.failure.symptom)
        if is_new or wanted:
            self._refresh()
            self._findings.enter(rendered, self._outcome.seconds)
            self._refresh()
        if is_new:
            self._observer.note(f"Found: {rendered.record.summary}")

    def _ask_for(self, failures: list[Failure]) -> list[Replay]:
        new = {it.packed: it for it in failures if it.packed not in self._asked}
        self._asked |= new
        return [Replay(it.packed, None, it.passed, it.symptom.deviation) for it in new.values()]

    def _choose_cases(self) -> None:
        """Now that all failures are in, give each bug the case that shows it most plainly."""
        self._asked.clear()
        self._replay_all(self._ask_for(self._findings.wanted(plainest=True)), "choosing cases")
        self._findings.drop_duplicates()
        self._refresh()

    def _shrink(self) -> None:
        """Share the time among the findings. Those that get none are shrunk by the next run."""
        queue = [item for item in self._outcome.findings if not item.record.shrunk]
        total, allowed = len(queue) or 1, self._limits.shrink_seconds
        deadline = time.monotonic() + allowed

        def next_task(_: int) -> Task | None:
            left = deadline - time.monotonic()
            least = min(_LEAST_SECONDS_PER_SHRINK, allowed / 2)
            if not queue or left <= least:
                return None
            rounds = math.ceil(len(queue) / max(self._outcome.workers, 1))
            item = queue.pop(0)
            assert item.symptom is not None
            seconds = max(least, left / rounds)
            packed, choices, passed = item.record.packed, Choices(), item.record.passed
            failure = self._findings.failures.earliest.get(item.symptom)
            if item.status is Status.NEW and failure and failure.choices:
                packed, choices, passed = failure.packed, failure.choices, failure.passed
            return Shrink(packed, item.name, item.symptom, item.shared, seconds, choices, passed)

        for _, task, result in self._results(
            "shrinking", next_task, lambda: 1 - len(queue) / total
        ):
            assert isinstance(task, Shrink)
            if isinstance(result, TaskResult) and result.rendered:
                self._findings.keep_shrunk(result.rendered)
                for failure in result.failures:
                    self._findings.failures.add(failure, generated=False)
            else:
                why = result.how if isinstance(result, WorkerDeath) else result.trouble
                self._observer.note(f"Could not shrink {task.name}: {why}")

    def _results(
        self, phase: str, next_task: Callable[[int], Task | None], share: Callable[[], float]
    ) -> Iterator[tuple[int, Task, TaskResult | WorkerDeath]]:
        def stopped() -> bool:
            return self.interrupt.is_set() or self._folder.full

        def on_poll() -> None:
            self._refresh()
            self._observer.progress(phase, min(share(), 1.0), self._outcome)
            if phase != "starting" and time.monotonic() >= self._next_checkpoint:
                self._checkpoint()

        for worker, task, result in dispatch(self._pool, next_task, stopped, on_poll):
            if isinstance(result, WorkerDeath):
                self._count_death(result)
            elif not isinstance(task, Replay):
                self._deaths = 0
            yield worker, task, result

    def _count_death(self, loss: WorkerDeath) -> None:
        self._outcome.lost_workers += 1
        self._deaths += 1
        self._observer.note(f"A worker died: {loss.how}")
        if self._deaths >= _DEATHS_IN_A_ROW + self._outcome.workers:
            raise SetupError(f"workers keep dying; of the last one, {loss.how}")

    def _refresh(self, *, exact: bool = False) -> None:
        outcome = self._outcome
        self._findings.arrange(exact=exact)
        outcome.items, outcome.corpus_size = [*self._findings.items.values()], len(self._corpus)
        if self._search_began is not None:
            outcome.seconds = time.monotonic() - self._search_began

    def _checkpoint(self) -> None:
        """Save what can be counted again. Findings are saved as they come."""
        self._refresh()
        self._findings.save()
        self._folder.write_totals(self._outcome.totals)
        page = index_page(index_summary(self._outcome, self._wad_cache))
        self._folder.write(PAGE, page.encode(errors="replace"))
        if notes := sorted(self._outcome.tally.sanitiser_notes):
            self._folder.write(SANITISER_NOTES, "".join(f"{it}\n" for it in notes).encode())
        if fresh := self._corpus[self._corpus_on_disk :]:
            self._folder.write_corpus(self._plan.scope, self._corpus_on_disk, fresh)
            self._corpus_on_disk += len(fresh)
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
