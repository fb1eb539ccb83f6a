"""How a campaign stands: its figures, its exit status and its `--json`."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ticdiff.campaign.changed_lines import ChangedLines
from ticdiff.campaign.finding_folder import FINDINGS, PAGE
from ticdiff.campaign.findings import Bug, Status, StoredFinding, distinct_bugs
from ticdiff.campaign.folder import Totals
from ticdiff.campaign.listed_cases import Standing
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tables import verdict_table
from ticdiff.campaign.tally import Tally
from ticdiff.compare import Verdict
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.crash_description import sanitiser_summary
from ticdiff.compare.scope import Scope
from ticdiff.compare.wording import counted
from ticdiff.generate.features import FEATURES

SANITISER_NOTES = "sanitiser-notes.txt"


@dataclass
class Outcome:
    """This run's figures. `earlier` has those of the folder's earlier runs."""

    plan: Plan
    seed: int
    earlier: Totals
    baseline: Baseline | None = None
    command: Sequence[str] = ()
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0
    items: list[StoredFinding] = field(default_factory=list)
    corpus_size: int = 0
    workers: int = 0
    lost_workers: int = 0
    running: bool = True
    interrupted: bool = False
    stopped_early: bool = False
    """Whether the search ended at its limit of findings."""
    error: str = ""
    damaged: Sequence[str] = ()
    """What is wrong with each finding's folder that cannot be read."""
    standings: Mapping[str, Standing] = field(default_factory=dict)
    """For each listed deviation of the target, what its own case showed."""
    changes: ChangedLines | None = None

    @property
    def findings(self) -> list[StoredFinding]:
        """The open findings' folders: the target's first, the commonest first."""
        found = [item for item in self.items if item.is_open]
        return sorted(found, key=lambda it: (not it.record.verdict.is_failure, -it.record.count))

    @property
    def bugs(self) -> list[Bug]:
        return distinct_bugs(self.items)

    @property
    def failures(self) -> list[StoredFinding]:
        return [item for item in self.findings if item.fails]

    @property
    def fixed_deviations(self) -> list[str]:
        """One that a generated case has shown is not fixed, whatever its own case does."""
        fixed = (name for name, it in self.standings.items() if it is Standing.FIXED)
        return [name for name in fixed if name not in self.tally.deviations]

    @property
    def unchecked(self) -> list[StoredFinding]:
        return [item for item in self.items if item.status is Status.UNCHECKED]

    @property
    def doubts(self) -> list[str]:
        """The old failures that may still stand, since no replay of them agreed."""
        doubts = [
            f"{self.folder_of(item)}: {item.trouble or 'it was not replayed'}"
            for item in self.unchecked
            if item.fails and not item.record.fixed
        ]
        return [*doubts, *self.damaged]

    @property
    def reason_not_to_pass(self) -> str:
        """Why the campaign cannot pass even if nothing failed. Empty if it can."""
        if self.error:
            return self.error
        if doubts := self.doubts:
            advice = "Mend the cause, or delete the finding's folder"
            return f"a finding is not known to be fixed: {'; '.join(doubts)}. {advice}"
        agreed = self.verdicts[Verdict.AGREE] + self.tally.held_to_the_end
        return "" if agreed else "no case agreed, so the campaign shows nothing"

    @property
    def exit_code(self) -> int:
        if self.failures:
            return 1
        return 2 if self.reason_not_to_pass else 0

    @property
    def scope(self) -> Scope:
        plan, scope = self.plan, Scope.total([self.tally.scope])
        scope.files = dict.fromkeys(ref.name for ref in (*plan.iwads, *plan.files))
        scope.count_out("cases", "played by no reference", self.tally.unplayable)
        scope.count_out("cases", "not drawn, for the Medusa effect", self.tally.undrawable)
        absent = [name for name in FEATURES if name not in plan.features]
        absent += [] if plan.patches else ["DeHackEd patches"]
        scope.leave_out("cases", "never generated", absent)
        untried = [it.name for it in self.items if it.trouble or it.status is Status.UNCHECKED]
        scope.leave_out("files", "findings that no replay settled", untried)
        return scope

    @property
    def verdicts(self) -> dict[str, int]:
        return {str(name): n for name, n in verdict_table(self.tally)["cases"].items()}

    @property
    def causes(self) -> dict[str, dict[str, int]]:
        return {str(name): it for name, it in verdict_table(self.tally)["causes"].items() if it}

    @property
    def totals(self) -> Totals:
        earlier = self.earlier
        verdicts = {name: n + earlier.verdicts.get(name, 0) for name, n in self.verdicts.items()}
        cases, tics = earlier.cases + self.tally.cases, earlier.tics + self.tally.tics
        seconds = round(earlier.seconds + self.seconds, 3)
        levels = sorted(filter(None, {*earlier.complevels, self.plan.complevel}))
        return Totals(earlier.runs + 1, cases, tics, seconds, verdicts, levels)

    @property
    def index(self) -> Path:
        return self.plan.out / PAGE

    def folder_of(self, item: StoredFinding) -> Path:
        return self.plan.out / FINDINGS / item.name

    def notes(self) -> list[str]:
        notes = {
            "The campaign was still running when this page was written.": self.running,
            "The campaign was interrupted.": self.interrupted,
            f"The campaign stopped early: {self.error}": self.error,
            f"Workers that died: {self.lost_workers}.": self.lost_workers,
        }
        if self.changes:
            notes |= dict.fromkeys(self.changes.sentences(), True)
        elif self.plan.base and not self.running:
            notes["It is not known whether the change was run."] = True
        if varied := len(self.tally.options):
            notes[f"The target played with {counted(varied, 'option')} varied."] = True
        notes["The target drew every frame."] = self.plan.vary.drawing
        if accepted := self.tally.accepted:
            options = shlex.join(self.plan.acceptance.options)
            notes[f"Accepted through {options}: {counted(accepted, 'case')}."] = True
        if met := ", ".join(sorted(self.tally.deviations)):
            notes[f"Known deviations that were met: {met}."] = True
        if fixed := ", ".join(self.fixed_deviations):
            notes[f"Listed deviations that are fixed in {self.plan.target}: {fixed}."] = True
        if places := len(self.tally.sanitiser_notes):
            notes[f"{sanitiser_summary(places)}; {SANITISER_NOTES} lists them."] = True
        if self.baseline and self.baseline.warning():
            notes[f"{self.baseline.warning()}."] = True
        if not (self.running or self.error):
            notes |= {f"Not known to be fixed: {doubt}": True for doubt in self.doubts}
        return [note for note, applies in notes.items() if applies]

    def to_json(self) -> dict[str, Any]:
        return {
            "cases": self.tally.cases,
            "tics": self.tally.tics,
            "seconds": round(self.seconds, 3),
            "verdicts": self.verdicts,
            "causes": self.causes,
            "accepted": self.tally.accepted,
            "deviations": dict(self.tally.deviations.most_common()),
            "listed_deviations": dict(self.standings),
            "fixed_deviations": self.fixed_deviations,
            "findings": [self._bug_json(bug) for bug in self.bugs],
            "fixed": [self._item_json(it) for it in self.items if it.status is Status.FIXED],
            "unchecked": [{**self._item_json(it), "why": it.trouble} for it in self.unchecked],
            "scope": self.scope.to_json(),
            "target": self.plan.target,
            "references": list(self.plan.references),
            "ignored": list(self.plan.ignore),
            "target_options": list(self.plan.setup.options),
            "varied_options": sorted(self.tally.options),
            "drawing": self.plan.vary.drawing,
            "runner": self.plan.runner,
            "seed": self.seed,
            "features": [name for name in FEATURES if name in self.plan.features],
            "workers": self.workers,
            "complevel": self.plan.complevel,
            "lost_workers": self.lost_workers,
            "unplayable": self.tally.unplayable,
            "changed_lines": self.changes and self.changes.to_json(),
            "kept": self.corpus_size,
            "reached": dict(sorted(self.tally.reached.items())),
            "sanitiser_notes": dict(sorted(self.tally.sanitiser_notes.items())),
            "interrupted": self.interrupted,
            "error": self.error or (self.reason_not_to_pass if self.doubts else None),
            "index": str(self.index),
        }

    def _bug_json(self, bug: Bug) -> dict[str, Any]:
        times = [item.found_after for item in bug.items if item.found_after is not None]
        return {
            **self._item_json(bug.item),
            "count": bug.cases,
            "found_after": round(min(times), 3) if times else None,
            "symptoms": [self._item_json(item) for item in bug.duplicates],
        }

    def _item_json(self, item: StoredFinding) -> dict[str, Any]:
        record = item.record
        return {
            "verdict": record.verdict.value,
            "kind": "bug" if record.verdict.is_failure else "port-difference",
            "impact": record.impact,
            "cause": record.deviation or None,
            "accepted": item.accepted,
            "path": str(self.folder_of(item)),
            **record.size._asdict(),
            "summary": record.summary,
            "signature": record.signature,
            "doing": list(record.doing),
            "first": record.first,
            "origin": record.origin,
            "settings": dict(record.packed.settings),
            "drawing": record.packed.drawing,
            "count": record.count,
            "status": item.status.value,
            "shrunk": record.shrunk,
            "in_baseline": item.excused,
        }
