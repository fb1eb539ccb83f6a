"""The findings of a campaign's folder: one for each distinct bug, and how each stands today."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from ticdiff.campaign.failure_log import Failure, FailureLog, LikelyBug
from ticdiff.campaign.finding_folder import FINDINGS, RenderedFinding
from ticdiff.campaign.finding_record import RECORD, Record, read_record
from ticdiff.campaign.folder import Folder
from ticdiff.campaign.plan import Plan
from ticdiff.compare import Verdict
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.impact import Impact
from ticdiff.compare.signature import Signature
from ticdiff.compare.symptom import Symptom
from ticdiff.errors import InputError


class Status(StrEnum):
    NEW = "new"
    AGAIN = "again"
    """From an earlier run, and its case still fails."""
    FIXED = "fixed"
    UNCHECKED = "unchecked"
    """From an earlier run, and no replay has shown whether its case still fails."""
    FOREIGN = "another target"
    """From a comparison of other targets, or by other rules. It is replayed, but never changed."""


@dataclass(eq=False)
class StoredFinding:
    """One finding's folder."""

    name: str
    record: Record
    status: Status
    found_after: float | None = None
    """For a new finding, the seconds of searching that it took."""
    unsaved: bool = False
    trouble: str = ""
    """Why its replay showed nothing."""
    symptom: Symptom | None = None
    """What its case showed in this run, before any shrinking."""
    earlier_cases: int = 0
    also_shown: Signature = field(default_factory=Signature)
    """How its bug showed in earlier runs, and in its shrunk case."""
    shared: frozenset[str] | None = None
    """The traits that its case shares with others of its bug."""
    excused: bool = False
    """Whether the baseline knows its bug."""
    accepted: bool = False
    """Whether it is an allowed deviation, or no case of it desyncs and only that would fail."""
    has_traces: bool = True
    same_as: "StoredFinding | None" = None
    """The finding that stands for its bug, if that is another."""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.NEW, Status.AGAIN)

    @property
    def fails(self) -> bool:
        return self.record.verdict.is_failure and not (self.excused or self.accepted)

    @property
    def tags(self) -> list[str]:
        tags = [self.status.value]
        if self.record.verdict is Verdict.REFERENCES_DISAGREE:
            tags.append("ports differ")
        if self.record.impact:
            tags.append(self.record.impact.value)
        if self.record.deviation:
            tags.append("known deviation")
        if self.accepted:
            tags.append("accepted")
        if self.excused:
            tags.append("in the baseline")
        if self.is_open and not self.record.shrunk:
            tags.append("not shrunk")
        return tags


class Bug(NamedTuple):
    """A finding, and the other folders that show the same bug."""

    item: StoredFinding
    duplicates: list[StoredFinding]

    @property
    def items(self) -> list[StoredFinding]:
        return [self.item, *self.duplicates]

    @property
    def cases(self) -> int:
        return sum(item.record.count for item in self.items)


def distinct_bugs(items: Iterable[StoredFinding]) -> list[Bug]:
    """The open findings: the target's bugs first, the commonest first."""
    found = [item for item in items if item.is_open]
    bugs = [
        Bug(item, [other for other in found if other.same_as is item])
        for item in found
        if item.same_as is None
    ]
    return sorted(bugs, key=lambda bug: (not bug.item.record.verdict.is_failure, -bug.cases))


class StoredFindings:
    """No earlier run's folder is ever removed: a fixed one stays as a regression case."""

    def __init__(
        self, folder: Folder, plan: Plan, baseline: Baseline | None, warn: Callable[[str], None]
    ) -> None:
        self._folder, self._acceptance = folder, plan.acceptance
        self.failures = FailureLog(baseline)
        self.items: dict[str, StoredFinding] = {}
        self.damaged: list[str] = []
        """What is wrong with each folder that cannot be read."""
        ours = (plan.target, set(plan.references), set(plan.ignore), plan.setup.options)
        for path in sorted((folder.path / FINDINGS).glob("[!.]*/")):
            try:
                record = read_record(path)
            except InputError as error:
                warn(f"Left as it is: {error}")
                self.damaged.append(str(error))
                continue
            if not (record.verdict.is_failure or record.verdict is Verdict.REFERENCES_DISAGREE):
                continue  # `diff --out` saves results of any verdict.
            theirs = (
                record.target,
                set(record.references),
                set(record.ignore),
                record.target_options,
            )
            is_ours = theirs == ours and record.packed.complevel == plan.complevel
            status = Status.UNCHECKED if is_ours else Status.FOREIGN
            item = self.items[path.name] = StoredFinding(path.name, record, status)
            item.earlier_cases = record.count
            item.accepted = plan.acceptance.accepts(record.deviation, record.impact)
            item.excused = baseline is not None and baseline.knows_bug(record.signature)

    def wanted(self, *, plainest: bool = False) -> list[Failure]:
        """A case to store for each bug without a finding, or with only a worse one of this run."""
        wanted = []
        for bug in self.failures.likely_bugs(exact=plainest):
            items, best = self._items_of(bug), bug.group.plainest()
            if not items or (plainest and not any(_will_do(item, best) for item in items)):
                wanted.append(self.failures.earliest[best])
        return wanted

    def _items_of(self, bug: LikelyBug) -> list[StoredFinding]:
        cases = bug.group.cases
        return [item for item in self.items.values() if item.is_open and item.symptom in cases]

    def has_finding(self, symptom: Symptom) -> bool:
        """Whether the bug behind a symptom has one."""
        likely_bugs = self.failures.likely_bugs()
        return any(symptom in it.group.cases and self._items_of(it) for it in likely_bugs)

    def enter(self, rendered: RenderedFinding, found_after: float | None = None) -> StoredFinding:
        """Store a new finding."""
        if rendered.name in self.items:
            self.confirm(rendered)
        else:
            self._folder.write(f"{FINDINGS}/{rendered.name}", rendered)
            item = StoredFinding(rendered.name, rendered.record, Status.NEW, found_after)
            self.items[item.name] = item
            self._note_failure(item, rendered)
        return self.items[rendered.name]

    def _note_failure(self, item: StoredFinding, rendered: RenderedFinding) -> None:
        item.symptom, item.has_traces = rendered.failure.symptom, rendered.has_traces
        self.failures.add(rendered.failure, generated=False)

    def arrange(self, *, exact: bool = False) -> None:
        """Give each bug one finding that stands for it, with its signature and its count."""
        for bug in self.failures.likely_bugs(exact=exact):
            best = bug.group.plainest()
            items = sorted(self._items_of(bug), key=lambda item: _rank(item, best))
            signature = str(Signature.union([bug.signature, *(it.also_shown for it in items)]))
            desyncs = any(symptom.desync for symptom in bug.group.cases)
            for place, item in enumerate(items):
                assert item.symptom is not None
                impact = Impact.DESYNC if desyncs else item.record.impact
                item.accepted = self._acceptance.accepts(item.record.deviation, impact)
                item.same_as, item.excused = items[0] if place else None, bug.excused
                item.shared = bug.group.shared_with(item.symptom)
                cases = item.earlier_cases + (0 if place else self.failures.cases_of(bug))
                record = replace(item.record, signature=signature, count=max(cases, 1))
                item.unsaved |= record != item.record
                item.record = record

    def drop_duplicates(self) -> None:
        """Remove what this run stored before it knew that another finding has the same bug."""
        self.arrange(exact=True)
        for item in list(self.items.values()):
            if item.same_as and item.status is Status.NEW:
                times = [
                    it.found_after for it in (item, item.same_as) if it.found_after is not None
                ]
                if item.same_as.status is Status.NEW:
                    item.same_as.found_after = min(times, default=None)
                self._folder.remove(f"{FINDINGS}/{item.name}")
                del self.items[item.name]

    def keep_unreadable(
        self, rendered: RenderedFinding, trouble: str, name: str | None = None
    ) -> StoredFinding:
        """Store a trace that cannot be read, with the old finding of that name or as a new one."""
        if item := self.items.get(name or rendered.name):
            for file, data in rendered.traces.items():
                self._folder.write(f"{FINDINGS}/{item.name}/{file}", data)
        else:
            item = self.items[rendered.name] = StoredFinding(
                rendered.name, rendered.record, Status.UNCHECKED
            )
            self._folder.write(f"{FINDINGS}/{item.name}", rendered)
        item.trouble = trouble
        return item

    def confirm(self, rendered: RenderedFinding) -> None:
        """Store what an old finding's case does today."""
        item = self.items[rendered.name]
        old, signature = item.record, Signature.parse(item.record.signature)
        symptom = rendered.failure.symptom
        # A crash's place says more than any signature that it had before.
        if not symptom.crash and (signature.matches(symptom) or signature.is_related(symptom)):
            item.also_shown = signature
        same = _outline(old) == _outline(rendered.record)
        self._rewrite(rendered.amended(shrunk=old.shrunk and same))
        self._note_failure(item, rendered)

    def keep_shrunk(self, rendered: RenderedFinding) -> None:
        item, symptom = self.items[rendered.name], rendered.failure.symptom
        if not Signature.parse(item.record.signature).matches(symptom):
            item.also_shown = Signature.union([item.also_shown, Signature.of(symptom)])
        self._rewrite(rendered)

    def _rewrite(self, rendered: RenderedFinding) -> None:
        """Store a case in place of a finding's old one."""
        item = self.items[rendered.name]
        rendered = rendered.amended(count=item.record.count)
        self._folder.write(f"{FINDINGS}/{item.name}", rendered)
        item.record = rendered.record
        item.status = Status.NEW if item.status is Status.NEW else Status.AGAIN

    def mark_fixed(self, name: str) -> None:
        item = self.items[name]
        item.status, item.unsaved = Status.FIXED, not item.record.fixed
        item.record = replace(item.record, fixed=True)

    def save(self) -> None:
        for item in self.items.values():
            if item.unsaved:
                self._folder.write(f"{FINDINGS}/{item.name}/{RECORD}", item.record.to_bytes())
                item.unsaved = False


def _outline(record: Record) -> tuple[object, ...]:
    first = record.first or {}
    return record.verdict, first.get("tic"), first.get("field")


def _will_do(item: StoredFinding, best: Symptom) -> bool:
    """An earlier run's case is kept on, unless the bug has since been seen to do worse."""
    assert item.symptom is not None
    if item.status is Status.NEW:
        return item.symptom == best
    return item.symptom.gravity >= best.gravity


def _rank(item: StoredFinding, best: Symptom) -> tuple[int, ...]:
    record, is_new = item.record, item.status is Status.NEW
    size = record.size.things, record.size.tics
    return not item.has_traces, not _will_do(item, best), is_new, not record.shrunk, *size
