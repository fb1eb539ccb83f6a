"""A campaign: replay the old findings, search, shrink, and keep the folder whole throughout."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

from ticdiff.campaign.crews import Crew
from ticdiff.campaign.dispatch import dispatch
from ticdiff.campaign.folder import Folder
from ticdiff.campaign.lanes import Lanes
from ticdiff.campaign.ledger import Ledger, Status
from ticdiff.campaign.outcome import Outcome
from ticdiff.campaign.parcel import Parcel
from ticdiff.campaign.plan import MOST_NEW_FINDINGS, Limits
from ticdiff.campaign.sightings import Sighting
from ticdiff.campaign.store import FINDINGS, PAGE, Dossier, Record, prepare_dossier
from ticdiff.campaign.tasks import Haul, Lost, Prepare, Replay, Shrink, Task
from ticdiff.campaign.traceless import sighted_dossier, traceless_finding
from ticdiff.campaign.wads import Shelf
from ticdiff.errors import SetupError, TicdiffError, describe_os_error
from ticdiff.formats.trace import Ending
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
        crew: Crew,
        shelf: Shelf,
        observer: Observer,
    ) -> None:
        self.interrupt = threading.Event()
        """Set it, from a signal handler or a thread, to end the campaign in good order."""
        self._outcome, self._plan, self._limits = outcome, outcome.plan, limits
        self._folder, self._crew, self._shelf, self._observer = folder, crew, shelf, observer
        self._ledger = Ledger(folder, self._plan, outcome.baseline, observer.note)
        outcome.damaged = self._ledger.damaged
        self._kept = folder.read_kept(self._plan.scope)
        self._kept_on_disk = len(self._kept)
        self._search_began: float | None = None
        self._next_checkpoint = 0.0
        self._deaths = self._unplayable = 0
        self._asked: dict[Parcel, Sighting] = {}
        """The failing cases that have been sent to be played again, so as to be stored."""

    def run(self) -> Outcome:
        """Errors of set-up are raised if nothing has been played; later they are in the outcome."""
        outcome = self._outcome
        self._prepare()
        try:
            self._replay()
            self._search()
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
            self._ledger.drop_duplicates()
            self._checkpoint()
        except TicdiffError as error:
            outcome.error = outcome.error or str(error)
        return outcome

    def _prepare(self) -> None:
        ready: set[int] = set()
        for worker, _, result in self._results(
            "starting", lambda worker: None if worker in ready else Prepare(), lambda: 0.0
        ):
            if isinstance(result, Haul):
                ready.add(worker)
        self._outcome.workers = len(ready)

    def _replay(self) -> None:
        items = self._ledger.items.values()
        ours = [Replay(it.record.parcel, it.name) for it in items if it.status is Status.UNCHECKED]
        others = [Replay(it.record.parcel) for it in items if it.status is Status.FOREIGN]
        self._replay_all(ours)
        self._replay_all(others)

    def _replay_all(self, queue: list[Replay], phase: str = "replaying") -> None:
        total, retried = len(queue) or 1, set()
        for _, task, result in self._results(
            phase, lambda _: queue.pop(0) if queue else None, lambda: 1 - len(queue) / total
        ):
            assert isinstance(task, Replay)
            if isinstance(result, Lost) and task not in retried:
                retried.add(task)
                queue.append(task)
            else:
                self._replayed(task, result)

    def _replayed(self, task: Replay, result: Haul | Lost) -> None:
        """Take in a replay. A case that has now cost two workers their lives is a finding."""
        if isinstance(result, Lost):
            self._deaths = 0
            result = Haul(
                dossier=self._fatal(task, result) if result.in_hand else None, trouble=result.how
            )
        if result.dossier and task.name and self._no_longer_blames(task.name, result.dossier):
            now = result.dossier.record
            result = Haul(trouble=f"its verdict is now {now.verdict}: {now.summary}")
        if result.unreadable:
            self._keep_unreadable(result.unreadable, result.trouble, task.name)
        elif result.dossier and task.name:
            self._ledger.confirm(result.dossier)
        elif sighting := self._asked.get(task.parcel):
            self._enter_sighted(sighting, result.dossier)
        elif result.dossier:
            self._enter(result.dossier)
        elif result.trouble:
            for item in self._ledger.items.values():
                if item.name == task.name or (not task.name and item.record.parcel is task.parcel):
                    item.trouble = result.trouble
                    self._observer.note(f"Could not check {item.name}: {result.trouble}")
        elif task.name:
            if not self._ledger.items[task.name].record.fixed:
                self._observer.note(f"Fixed: {task.name}")
            self._ledger.mark_fixed(task.name)

    def _no_longer_blames(self, name: str, replay: Dossier) -> bool:
        was = self._ledger.items[name].record.verdict
        return was.is_failure and not replay.record.verdict.is_failure

    def _enter_sighted(self, sighting: Sighting, again: Dossier | None) -> None:
        """A failure stands even if it does not come back: reading uninitialised memory is a bug."""
        if again:
            self._enter(replace(again, sighting=sighting), wanted=True)
        elif not self._ledger.has_finding(sighting.symptom):
            case = sighting.parcel.open(self._shelf)
            self._enter(sighted_dossier(sighting, case, self._plan, repeats=False))

    def _store_unreplayed(self) -> None:
        """A campaign that ends early has seen bugs whose cases no worker has played again."""
        self._refresh(exact=True)
        for sighting in self._ledger.wanted():
            self._enter(sighted_dossier(sighting, sighting.parcel.open(self._shelf), self._plan))

    def _keep_unreadable(self, dossier: Dossier, trouble: str, name: str | None = None) -> None:
        """The campaign ends, but only once the other workers have handed in what they found."""
        folder = self._outcome.folder_of(self._ledger.keep_unreadable(dossier, trouble, name))
        self._outcome.error = f"{trouble}. The case and its trace are in {folder}"

    def _fatal(self, task: Replay, loss: Lost) -> Dossier:
        plan, ending = self._plan, Ending.TIMEOUT if loss.hung else Ending.CRASH
        message = f"The worker that played this case died: {loss.how}"
        case = task.parcel.open(self._shelf)
        finding = traceless_finding(case, plan.target, plan.references, ending, message)
        record = Record.of(finding, plan.ignore, shrunk=True)
        return prepare_dossier(
            finding, record, plan.out / FINDINGS / (task.name or record.folder_name)
        )

    def _search(self) -> None:
        limits, outcome = self._limits, self._outcome
        lanes = Lanes(outcome.seed, outcome.earlier.runs, limits.cases, outcome.workers, self._kept)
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
            known = frozenset(symptom.kind for symptom in self._ledger.sightings.earliest)
            return lanes.batch(worker, min(left, _BATCH_SECONDS), known)

        def share() -> float:
            by_time = outcome.seconds / (limits.seconds or math.inf)
            return max(by_time, outcome.tally.cases / (limits.cases or math.inf))

        try:
            for worker, task, result in self._results("searching", next_task, share):
                if isinstance(result, Lost):
                    lanes.lose(worker)
                if isinstance(task, Replay):
                    self._replayed(task, result)
                elif isinstance(result, Haul):
                    lanes.finish(worker, result.tally.cases, result.kept)
                    self._take(result)
                    replays += self._ask_for(self._ledger.wanted())
                elif result.in_hand:
                    replays.append(Replay(result.in_hand))
        finally:
            self._refresh()
            self._search_began = None

    def _has_enough(self, *, exact: bool = False) -> bool:
        self._refresh(exact=exact)
        new = [it for it in self._outcome.failures if it.status is Status.NEW and not it.same_as]
        return len(new) >= (self._limits.findings or MOST_NEW_FINDINGS)

    def _take(self, haul: Haul) -> None:
        self._outcome.tally.add(haul.tally)
        for sighting in haul.sightings:
            self._ledger.sightings.add(sighting, generated=True)
        if haul.dossier:
            self._enter(haul.dossier)
        if haul.unreadable:
            self._keep_unreadable(haul.unreadable, haul.trouble)
        self._unplayable = 0 if haul.tally.cases else self._unplayable + haul.tally.unplayable
        if self._unplayable >= _UNPLAYABLE_IN_A_ROW:
            raise SetupError(haul.trouble)

    def _enter(self, dossier: Dossier, wanted: bool = False) -> None:
        """Store a case whose bug has no finding, or one that is `wanted` all the same."""
        self._ledger.sightings.add(dossier.sighting, generated=False)
        is_new = not self._ledger.has_finding(dossier.sighting.symptom)
        if is_new or wanted:
            self._refresh()
            self._ledger.enter(dossier, self._outcome.seconds)
            self._refresh()
        if is_new:
            self._observer.note(f"Found: {dossier.record.summary}")

    def _ask_for(self, sightings: list[Sighting]) -> list[Replay]:
        new = {it.parcel: it for it in sightings if it.parcel not in self._asked}
        self._asked |= new
        return [Replay(parcel) for parcel in new]

    def _choose_cases(self) -> None:
        """Now that all failures are in, give each bug the case that shows it most plainly."""
        self._asked.clear()
        self._replay_all(self._ask_for(self._ledger.wanted(plainest=True)), "choosing cases")
        self._ledger.drop_duplicates()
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
            return Shrink(item.record.parcel, item.name, item.symptom, item.shared, seconds)

        for _, task, result in self._results(
            "shrinking", next_task, lambda: 1 - len(queue) / total
        ):
            assert isinstance(task, Shrink)
            if isinstance(result, Haul) and result.dossier:
                self._ledger.keep_shrunk(result.dossier)
            else:
                why = result.how if isinstance(result, Lost) else result.trouble
                self._observer.note(f"Could not shrink {task.name}: {why}")

    def _results(
        self, phase: str, next_task: Callable[[int], Task | None], share: Callable[[], float]
    ) -> Iterator[tuple[int, Task, Haul | Lost]]:
        def stopped() -> bool:
            return self.interrupt.is_set() or self._folder.full

        def on_poll() -> None:
            self._refresh()
            self._observer.progress(phase, min(share(), 1.0), self._outcome)
            if phase != "starting" and time.monotonic() >= self._next_checkpoint:
                self._checkpoint()

        for worker, task, result in dispatch(self._crew, next_task, stopped, on_poll):
            if isinstance(result, Lost):
                self._mourn(result)
            elif not isinstance(task, Replay):
                self._deaths = 0
            yield worker, task, result

    def _mourn(self, loss: Lost) -> None:
        self._outcome.lost_workers += 1
        self._deaths += 1
        self._observer.note(f"A worker died: {loss.how}")
        if self._deaths >= _DEATHS_IN_A_ROW + self._outcome.workers:
            raise SetupError(f"workers keep dying; of the last one, {loss.how}")

    def _refresh(self, *, exact: bool = False) -> None:
        outcome = self._outcome
        self._ledger.arrange(exact=exact)
        outcome.items, outcome.kept = list(self._ledger.items.values()), len(self._kept)
        if self._search_began is not None:
            outcome.seconds = time.monotonic() - self._search_began

    def _checkpoint(self) -> None:
        """Save what can be counted again. Findings are saved as they come."""
        self._refresh()
        self._ledger.save()
        self._folder.write_totals(self._outcome.totals)
        page = index_page(self._outcome.summary(self._shelf))
        self._folder.write(PAGE, page.encode(errors="replace"))
        if fresh := self._kept[self._kept_on_disk :]:
            self._folder.write_kept(self._plan.scope, self._kept_on_disk, fresh)
            self._kept_on_disk += len(fresh)
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
