"""Comparisons as assertions: what the pytest plugin's `differential` fixture gives a test."""

import itertools
import json
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import hypothesis
from hypothesis import Phase
from hypothesis.database import ExampleDatabase
from hypothesis.strategies import SearchStrategy

from ticdiff.campaign.finding_folder import PAGE, save_finding
from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.campaign.traceless import is_unreadable, keep_unreadable, traceless_finding
from ticdiff.campaign.worker import Worker
from ticdiff.case import Case, cut_case
from ticdiff.compare import Finding, Verdict, explain, judge
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.description import describe
from ticdiff.compare.scope import Scope
from ticdiff.compare.scope_description import describe_scope
from ticdiff.errors import NO_ROOM, InputError, SetupError, TicdiffError, describe_os_error
from ticdiff.formats.trace import Ending
from ticdiff.generate.backend import Choices, Drawn, Example, Sampler, pack_choices, parse_choices
from ticdiff.generate.features import parse_features
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading import case_warnings, load_case
from ticdiff.shrink import shrink_finding
from ticdiff.targets.base import Target
from ticdiff.targets.references import DefaultReferences, references_of

_KNOWN = "in the baseline"
_BLAMELESS = tuple(verdict.value for verdict in Verdict if verdict.exit_code == 3)


@dataclass(frozen=True)
class Settings:
    iwad: str | None = None
    runner: str = "auto"
    ignore: tuple[str, ...] = ()
    acceptance: Acceptance = STRICT
    baseline: Baseline | None = None
    seed: int = 0
    cases: int | None = None
    """None leaves it to Hypothesis's profile."""
    shrink_seconds: float = 30.0
    statistics: bool = False
    complevel: int | str | None = None


class DifferenceError(AssertionError):
    """A comparison failed the test.

    Hypothesis may raise thousands of these on its way to the smallest, so the page is written
    only for one that reaches pytest.
    """

    def __init__(
        self,
        finding: Finding,
        *,
        shrink: bool = False,
        remark: str = "",
        drawn: Drawn | None = None,
    ) -> None:
        super().__init__(f"{finding.verdict} in {finding.case.name}")
        self.finding = finding
        self.shrink = shrink
        self.remark = remark
        self.drawn = drawn


class UnreadableError(DifferenceError):
    """The trace of a case cannot be read. Both are kept, as a difference would be."""

    def __init__(self, finding: Finding, error: InputError) -> None:
        super().__init__(finding)
        self.error = error


@dataclass
class Compared:
    """What one test has compared."""

    verdicts: Counter[str] = field(default_factory=Counter)
    tics: int = 0
    scope: Scope = field(default_factory=Scope)
    conclusive: bool = False
    """Whether a case agreed, failed, or ended as the test allowed."""
    inconclusive: Finding | None = None
    """The last of the other cases."""
    searches: int = 0
    statistics: list[str] = field(default_factory=list)
    """What Hypothesis says of each search."""

    def reason_not_to_pass(self) -> DifferenceError | None:
        """A test must not pass on cases that show nothing about the target."""
        if self.conclusive or self.inconclusive is None:
            return None
        verdict = self.inconclusive.verdict
        advice = f" check(..., allow=['{verdict}']) accepts this." if verdict in _BLAMELESS else ""
        return DifferenceError(self.inconclusive, remark=f"No case agreed.{advice}")


@dataclass(frozen=True)
class _LastFailure:
    """The choices of a search's last failure. Hypothesis itself stores none for a seeded test."""

    database: ExampleDatabase | None
    key: bytes

    def fetch(self) -> Choices:
        values = self.database.fetch(self.key) if self.database else ()
        return parse_choices(min(values, default=b""))

    def replace(self, drawn: Drawn | None) -> None:
        if self.database:
            for value in list(self.database.fetch(self.key)):
                self.database.delete(self.key, value)
            if drawn:
                self.database.save(self.key, pack_choices(drawn.choices))


class Differential:
    """Compares one target with its references. `check` and `search` are for tests to call."""

    def __init__(self, target: Target, references: Sequence[Target], settings: Settings) -> None:
        self._target = target
        self._references = references
        self._settings = settings
        self._tally = Compared()
        self.interrupted = False
        """For the plugin: whether Ctrl-C ended a shrink, so that no more tests are wanted."""
        self.test_id = ""
        """For the plugin to set: a search's last failure is stored under it."""

    def check(
        self,
        case: Case | str | Path,
        *,
        iwad: str | Path | None = None,
        files: Iterable[str | Path] = (),
        deh: str | Path | Iterable[str | Path] | None = None,
        game_version: str | None = None,
        dehlump: bool = False,
        complevel: int | str | None = None,
        tics: int | None = None,
        allow: Collection[str] = (),
        shrink: bool = False,
    ) -> str:
        """Fail if the target differs on a case, or on a demo with its WADs. Return the verdict.

        A verdict that blames nobody, such as `undefined`, is counted and fails nothing, but a test
        that has only those fails unless `allow` names them.
        """
        __tracebackhide__ = True
        if isinstance(allow, str) or not set(allow) <= set(_BLAMELESS):
            raise InputError(f"allow={allow!r}", f"give a list from {', '.join(_BLAMELESS)}")
        notes: Sequence[str] = ()
        is_file = not isinstance(case, Case)
        if not isinstance(case, Case):
            iwad, runner = iwad or self._settings.iwad, self._settings.runner
            level = self._settings.complevel if complevel is None else complevel
            case = load_case(
                case, iwad, files, deh, game_version, dehlump, complevel=level, runner=runner
            )
            notes = case_warnings(case, default_iwad=iwad is None)
        elif iwad or files or deh or game_version or dehlump or complevel:
            raise InputError(case.name, "a Case has its own WADs, patch and game version")
        finding = self._judge(case, tics)
        finding = replace(finding, notes=(*finding.notes, *notes))
        self._count(finding, allow, scope=Scope.of(finding, case.demo.tics, files=is_file))
        if finding.fails:
            raise DifferenceError(finding, shrink=shrink)
        return finding.verdict.value

    def search(
        self,
        strategy: SearchStrategy[Case] | None = None,
        *,
        features: Iterable[str] | None = None,
        cases: int | None = None,
        complevel: int | str | None = None,
    ) -> None:
        """Fail, with a shrunk case, if the target differs on any of some generated cases.

        They are drawn from `strategy`, or else as `ticdiff fuzz` draws them. The case that failed
        last time is played first, if Hypothesis's database has it.
        """
        __tracebackhide__ = True
        settings, profile = self._settings, hypothesis.settings()
        seed, baseline = settings.seed, settings.baseline
        count = next(it for it in (cases, settings.cases, profile.max_examples) if it is not None)
        if count < 1:
            raise InputError(f"cases={count}", "a search needs at least one case")
        if strategy is None:
            source = self._source(features, settings.complevel if complevel is None else complevel)
            sampler = source.sampler
        elif complevel is not None:
            raise InputError("complevel", "with a strategy, give the complevel to the strategy")
        elif features is None:
            source, sampler = None, Sampler(strategy, seed)
        else:
            raise InputError("features", "with a strategy, give the features to the strategy")
        if baseline and baseline.warning():
            warnings.warn(f"ticdiff: {baseline.warning()}", stacklevel=2)
        self._tally.searches += 1
        key = f"ticdiff {self.test_id} {self._tally.searches} {self._target.name}"
        last_failure = _LastFailure(profile.database, key.encode(errors="replace"))
        failures: list[DifferenceError] = []
        numbers = itertools.count(1)

        def fails(example: Example[Case], replayed: bool = False) -> bool:
            finding = self._judge_example(example, None if replayed else source)
            how = "by replaying the last failure"
            if not replayed:
                how = f"in case {next(numbers)} with --ticdiff-seed={seed}"
            if not finding.fails:
                self._count(finding)
                return False
            failures.append(
                DifferenceError(
                    self._explained(finding) if baseline else finding,
                    shrink=Phase.shrink in profile.phases,
                    remark=f"Found {how}.",
                    drawn=Drawn(sampler.strategy, example.choices),
                )
            )
            return not baseline

        report = self._tally.statistics.append if self._settings.statistics else None
        if Phase.reuse in profile.phases and (choices := last_failure.fetch()):
            replay = Sampler(sampler.strategy, seed, iter([choices]))
            replay.run(1, partial(fails, replayed=True), report)
        elif Phase.generate not in profile.phases:
            raise InputError("phases", "Hypothesis's profile leaves a search no case to play")
        if Phase.generate in profile.phases and (baseline or not failures):
            sampler.run(count, fails, report)
        error = self._first_unknown(failures)
        if error or Phase.reuse in profile.phases:
            last_failure.replace(error.drawn if error else None)
        if error:
            raise error

    def _first_unknown(self, failures: Sequence[DifferenceError]) -> DifferenceError | None:
        """Which failures are rarer symptoms of a known bug shows only once all of them are in."""
        unknown = list(failures)
        if baseline := self._settings.baseline:
            for level in {error.finding.case.complevel for error in failures}:
                own = [error for error in failures if error.finding.case.complevel == level]
                symptoms = Counter(it.finding.symptom for it in own if it.finding.symptom)
                known = baseline.at(level).accepted(symptoms)
                listed = [error for error in own if error.finding.symptom in known]
                unknown = [error for error in unknown if error not in listed]
        for error in failures:
            self._count(error.finding, label="" if error in unknown else _KNOWN)
        return unknown[0] if unknown else None

    def _source(self, features: Iterable[str] | None, complevel: int | str | None) -> CaseSource:
        """A campaign's source of cases, which knows what each kind of target can play."""
        settings = self._settings
        names = None if features is None else ",".join(parse_features(features))
        game = GameOptions(names, settings.iwad, complevel=complevel)
        references = [reference.name for reference in self._references]
        if isinstance(self._references, DefaultReferences):
            references = [*game.default_references()]
        plan, wads = make_plan(self._target.name, references, game, Path(), runner=settings.runner)
        return Worker(replace(plan, sent_wads=tuple(wads))).source(settings.seed)

    def _judge_example(self, example: Example[Case], source: CaseSource | None) -> Finding:
        __tracebackhide__ = True
        case = example.value
        if not isinstance(case, Case):
            raise InputError("strategy", f"it must give cases, not {type(case).__name__} values")
        finding = self._judge(case)
        hypothesis.event("verdict", finding.verdict.value)
        if source and finding.holds_to_the_end:
            reached = frozenset[str]().union(*(it.reached for it in finding.traces.values()))
            source.learn(case, reached, example.choices)
        return finding

    def _judge(self, case: Case, tics: int | None = None) -> Finding:
        __tracebackhide__ = True
        ignore, acceptance = self._settings.ignore, self._settings.acceptance
        target, references = self._target, references_of(case, self._references)
        try:
            return judge(
                case,
                target,
                references,
                ignore=ignore,
                explain=False,
                tics=tics,
                acceptance=acceptance,
            )
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            raise SetupError(describe_os_error(error)) from None
        except InputError as error:
            if not is_unreadable(error):
                raise
            played, names = cut_case(case, tics or case.demo.tics), [it.name for it in references]
            finding = traceless_finding(played, target.name, names, Ending.CRASH, str(error))
            raise UnreadableError(finding, error) from None

    def _explained(self, finding: Finding) -> Finding:
        return explain(finding, (self._target, *references_of(finding.case, self._references)))

    def _count(
        self,
        finding: Finding,
        allow: Collection[str] = (),
        label: str = "",
        scope: Scope | None = None,
    ) -> None:
        self._tally.scope.add(scope or Scope.of(finding, files=False))
        accepted = f"{finding.verdict} but accepted" if finding.accepted else ""
        self._tally.verdicts[label or accepted or finding.verdict.value] += 1
        self._tally.tics += finding.tics
        if label or (finding.exit_code == 3 and finding.verdict not in allow):
            self._tally.inconclusive = finding
        else:
            self._tally.conclusive = True

    def take_tally(self) -> Compared:
        """For the plugin: what was compared since it last asked."""
        tally, self._tally = self._tally, Compared()
        return tally

    def write_up(self, error: DifferenceError, out: Path) -> Path | None:
        """For the plugin: store the finding, complete the error's message, and return the page."""
        finding, ignore, page = error.finding, self._settings.ignore, None
        seconds = self._settings.shrink_seconds if error.shrink else 0
        target, references = self._target, references_of(finding.case, self._references)
        if isinstance(error, UnreadableError):
            error.args = (f"ticdiff: {self._keep(error, out)}",)
            return None
        try:
            try:
                finding = self._explained(finding)
                if seconds and not self.interrupted:
                    finding = shrink_finding(
                        finding,
                        target,
                        references,
                        seconds=seconds,
                        ignore=ignore,
                        drawn=error.drawn,
                    )
            except KeyboardInterrupt:
                self.interrupted = True
            # A port that was interrupted is in the middle of another case.
            replay = () if self.interrupted else (target, *references)
            shrunk = bool(seconds) and not self.interrupted
            page = save_finding(finding, out, ignore=ignore, shrunk=shrunk, replay=replay) / PAGE
            where = f"Report: {page}"
        except TicdiffError as trouble:
            where = f"No report could be written: {trouble}"
        error.args = ("\n".join(filter(None, [describe(finding), error.remark, where])),)
        return page

    def _keep(self, failure: UnreadableError, out: Path) -> str:
        case = failure.finding.case
        targets = self._target, *references_of(case, self._references)
        try:
            return str(keep_unreadable(case, failure.error, targets, self._settings.ignore, out))
        except TicdiffError as trouble:
            return f"{failure.error}. The case could not be kept: {trouble}"


def describe_scopes(records: Iterable[str]) -> str:
    """For the plugin: the sum of the tests' scopes, which reach its summary as JSON."""
    return describe_scope(Scope.total(Scope.from_json(json.loads(it)) for it in records))
