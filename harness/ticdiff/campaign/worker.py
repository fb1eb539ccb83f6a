"""What one worker holds from task to task: its targets, its WADs and its source of cases."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from ticdiff.campaign.finding_folder import FINDINGS, RenderedFinding, render_finding
from ticdiff.campaign.finding_record import Record
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.traceless import unreadable_finding
from ticdiff.campaign.variation import Variations
from ticdiff.case import Case
from ticdiff.compare import Finding, judge
from ticdiff.compare.locating import locate
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.errors import InputError
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import Demo, with_options
from ticdiff.formats.trace import Ending
from ticdiff.formats.version import detect
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading.wad_refs import WadCache
from ticdiff.targets.base import Target
from ticdiff.targets.ports.coverage.counters import RareBranches
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.ports.under_test import put_under_test
from ticdiff.tricks.feedback_labels import label_tricks

_CASES_PER_SETTINGS = 50
"""New settings mean new fork servers, each of which takes as long to start as ten cases."""


class Worker:
    """Opens what it needs when it is first needed, and can be used again after `close`."""

    def __init__(self, plan: Plan, watch: Callable[[Case | None], None] = lambda _: None) -> None:
        self.plan = plan
        self.wad_cache = WadCache(plan.sent_wads, plan.runner)
        self.watch = watch
        """Told the case that is being played, so that it is known should the worker die of it."""
        self.met: set[str] = set()
        """The known deviations that its search has reported."""
        self._targets: dict[tuple[str, bool], Target] = {}
        self._variations: Variations | None = None
        self._source: CaseSource | None = None

    def open(self, name: str, *, under_test: bool = False) -> Target:
        if (key := (name, under_test)) not in self._targets:
            plan = self.plan
            self._targets[key] = label_tricks(plan.opener(name, plan.runner, timeout=plan.timeout))
            if under_test:
                put_under_test(self._targets[key], plan.setup)
        return self._targets[key]

    @property
    def target(self) -> Target:
        return self.open(self.plan.target, under_test=True)

    @property
    def references(self) -> list[Target]:
        return [self.open(name) for name in self.plan.references]

    def source(self, seed: int) -> CaseSource:
        """The worker's source of cases. The first seed that it is asked for is the one it has."""
        if self._source is None:
            plan, iwads = self.plan, [self.wad_cache.find(ref) for ref in self.plan.iwads]
            own = None
            if plan.own_maps:
                files = tuple(map(self.wad_cache.find, plan.files))
                version = plan.game_version or detect(iwads[0])[1]
                rules = default_options(plan.complevel) if plan.complevel else None
                own = Case(
                    iwads[0], with_options(Demo(), rules), files, version, plan.deh, plan.dehlump
                )
            self._source = CaseSource(
                iwads, seed, plan.features, own=own, patches=plan.patches, complevel=plan.complevel
            )
        return self._source

    def variations(self, seed: int) -> Variations:
        if self._variations is None:
            self._variations = Variations(self.plan.vary, self.target, seed, _CASES_PER_SETTINGS)
        return self._variations

    def judge(
        self,
        case: Case,
        met: Iterable[str] = (),
        wanted: str = "",
        *,
        references: Sequence[Target] = (),
        explain: bool = True,
    ) -> Finding:
        """`met` are deviations to go past, besides those that the plan accepts."""
        self.watch(case)
        ignore, acceptance = self.plan.ignore, self.plan.acceptance.having_met(met)
        acceptance, references = replace(acceptance, wanted=wanted), references or self.references
        return judge(
            case, self.target, references, ignore=ignore, explain=explain, acceptance=acceptance
        )

    def reached(self, finding: Finding) -> frozenset[str]:
        """What the case met. If no target is the engine, the engine is played just for this."""
        trace = finding.traces[self._guide] if self._guide else self.open(ENGINE).play(finding.case)
        return trace.reached if trace.ending is Ending.FINISHED else frozenset()

    def rare_branches(self, finding: Finding) -> frozenset[str]:
        """Those of a target with coverage that the case took, and few others have."""
        counters = finding.traces[finding.target].counters
        return self._branches.taken_in(counters) if counters else frozenset()

    @cached_property
    def _branches(self) -> RareBranches:
        return RareBranches(cast("PortTarget", self.target).port)

    @cached_property
    def _guide(self) -> str | None:
        names = (*self.plan.references, self.plan.target)
        return next((name for name in names if name.partition("+")[0] == ENGINE), None)

    def render(self, finding: Finding, name: str | None = None) -> RenderedFinding:
        self.watch(None)  # Reading a build's debug information is no hang of the case's.
        finding = locate(finding, [self.target, *self.references])
        self.watch(finding.case)
        record = Record.of(finding, self.plan.ignore)
        folder = self.plan.out / FINDINGS / (name or record.folder_name)
        return render_finding(finding, record, folder, [self.target, *self.references])

    def unreadable(self, case: Case, error: InputError) -> RenderedFinding:
        targets = [self.target, *self.references]
        return unreadable_finding(case, error, targets, self.plan.ignore, self.plan.out)

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            while self._targets:
                stack.callback(self._targets.popitem()[1].close)
