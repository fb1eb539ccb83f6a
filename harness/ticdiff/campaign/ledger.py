"""The findings of a campaign's folder: one for each distinct bug, and how each stands today."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from ticdiff.campaign.folder import Folder
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.store import FINDINGS, RECORD, Dossier, Record, read_record
from ticdiff.compare import Verdict
from ticdiff.errors import InputError


class Status(StrEnum):
    NEW = "new"
    AGAIN = "again"
    """From an earlier run, and its case still fails."""
    FIXED = "fixed"
    UNCHECKED = "unchecked"
    """From an earlier run, and no replay has shown whether its case still fails."""
    FOREIGN = "another target"
    """From a comparison of other targets. It is replayed, but never changed."""


@dataclass(eq=False)
class Item:
    """One finding's folder."""

    name: str
    record: Record
    status: Status
    found_after: float | None = None
    """For a new finding, the seconds of searching that it took."""
    unsaved: bool = False
    trouble: str = ""
    """Why its replay showed nothing."""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.NEW, Status.AGAIN)


class Bug(NamedTuple):
    """The smallest of some kindred findings, and the others."""

    item: Item
    symptoms: list[Item]

    @property
    def items(self) -> list[Item]:
        return [self.item, *self.symptoms]

    @property
    def cases(self) -> int:
        return sum(item.record.count for item in self.items)


def distinct_bugs(items: Iterable[Item]) -> list[Bug]:
    """The open findings, grouped: the target's bugs first, the commonest first.

    Nothing stores the groups, so a symptom that outlives its supposed cause stands alone again.
    """
    groups: list[list[Item]] = []
    for item in (item for item in items if item.is_open):
        kin = [group for group in groups if any(_are_akin(item, other) for other in group)]
        groups = [group for group in groups if group not in kin]
        groups.append([item, *(other for group in kin for other in group)])
    ranked = (sorted(group, key=_bulk) for group in groups)
    bugs = [Bug(smallest, others) for smallest, *others in ranked]
    return sorted(bugs, key=lambda bug: (not bug.item.record.verdict.is_failure, -bug.cases))


def _are_akin(one: Item, other: Item) -> bool:
    a, b = one.record, other.record
    return a.signature in (b.signature, *b.akin) or b.signature in a.akin


def _bulk(item: Item) -> tuple[int, ...]:
    record = item.record
    return not record.shrunk, len(record.akin), record.size.things, record.size.tics, -record.count


class Ledger:
    """No finding's folder is ever removed: a fixed one stays as a regression case."""

    def __init__(self, folder: Folder, plan: Plan, warn: Callable[[str], None]) -> None:
        self._folder = folder
        self.items: dict[str, Item] = {}
        self.damaged: list[str] = []
        """What is wrong with each folder that cannot be read."""
        ours = (plan.target, set(plan.references), set(plan.ignore))
        for path in sorted((folder.path / FINDINGS).glob("[!.]*/")):
            try:
                record = read_record(path)
            except InputError as error:
                warn(f"Left as it is: {error}")
                self.damaged.append(str(error))
                continue
            if not (record.verdict.is_failure or record.verdict is Verdict.REFERENCES_DISAGREE):
                continue  # `diff --out` saves results of any verdict.
            is_ours = (record.target, set(record.references), set(record.ignore)) == ours
            status = Status.UNCHECKED if is_ours else Status.FOREIGN
            self.items[path.name] = Item(path.name, record, status)

    def open_items(self) -> dict[str, Item]:
        """By signature."""
        return {it.record.signature: it for it in reversed(self.items.values()) if it.is_open}

    def enter(self, dossier: Dossier, found_after: float | None = None) -> Item | None:
        """Store a new finding, unless its bug has one already."""
        if dossier.record.signature in self.open_items():
            return None
        item = self.items[dossier.name] = Item(
            dossier.name, dossier.record, Status.NEW, found_after
        )
        self._folder.write(f"{FINDINGS}/{dossier.name}", dossier)
        return item

    def keep_unreadable(self, dossier: Dossier, trouble: str, name: str | None = None) -> Item:
        """Store a trace that cannot be read, with the old finding of that name or as a new one."""
        if item := self.items.get(name or dossier.name):
            for file, data in dossier.traces.items():
                self._folder.write(f"{FINDINGS}/{item.name}/{file}", data)
        else:
            item = self.items[dossier.name] = Item(dossier.name, dossier.record, Status.UNCHECKED)
            self._folder.write(f"{FINDINGS}/{item.name}", dossier)
        item.trouble = trouble
        return item

    def confirm(self, dossier: Dossier) -> None:
        """Store what an old finding's case does today."""
        old = self.items[dossier.name].record
        same = old.signature == dossier.record.signature
        self.rewrite(dossier.amended(shrunk=old.shrunk, akin=old.akin) if same else dossier)

    def rewrite(self, dossier: Dossier) -> None:
        """Store a case in place of a finding's old one."""
        item = self.items[dossier.name]
        dossier = dossier.amended(count=item.record.count)
        self._folder.write(f"{FINDINGS}/{item.name}", dossier)
        item.record = dossier.record
        item.status = Status.NEW if item.status is Status.NEW else Status.AGAIN

    def mark_fixed(self, name: str) -> None:
        item = self.items[name]
        item.status, item.unsaved = Status.FIXED, not item.record.fixed
        item.record = replace(item.record, fixed=True)

    def count(self, signatures: Mapping[str, int]) -> None:
        """Add further cases that showed known bugs."""
        open_items = self.open_items() if signatures else {}
        for signature, cases in signatures.items():
            if cases and (item := open_items.get(signature)):
                item.record = replace(item.record, count=item.record.count + cases)
                item.unsaved = True

    def save(self) -> None:
        for item in self.items.values():
            if item.unsaved:
                self._folder.write(f"{FINDINGS}/{item.name}/{RECORD}", item.record.to_bytes())
                item.unsaved = False
