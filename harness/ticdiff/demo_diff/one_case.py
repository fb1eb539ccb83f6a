"""What `diff` does with one case, be it alone or one of many."""

import contextlib
import functools
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ticdiff.campaign import finding_folder
from ticdiff.campaign.case_size import case_size
from ticdiff.campaign.finding_record import read_record
from ticdiff.campaign.traceless import is_unreadable, keep_unreadable
from ticdiff.campaign.variation import Variations
from ticdiff.case import Case, cut_case, port_complevel
from ticdiff.compare import Finding, Verdict, judge
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.baseline import Baseline, finding_key
from ticdiff.compare.description import headline
from ticdiff.compare.locating import locate
from ticdiff.compare.result_json import result_json
from ticdiff.compare.scope import Scope
from ticdiff.compare.wording import counted
from ticdiff.errors import InputError
from ticdiff.loading import case_warnings, find_iwad, load_case, load_wad, parse_complevel
from ticdiff.loading.manifest import Listing
from ticdiff.shrink.settings import with_needed_settings
from ticdiff.targets.base import Target
from ticdiff.targets.ports.under_test import TargetSetup
from ticdiff.targets.references import references_of

TicProgress = Callable[[str, int], None]


def load_listing(listing: Listing, runner: str | None) -> tuple[Case, list[str]]:
    """A demo's case or a finding's, and the warnings about it."""
    _, demo, iwad, files, deh, game_version, dehlump, complevel = listing
    if finding_folder.is_finding(Path(demo)):
        own_iwad = find_iwad(iwad, runner) if iwad else None
        case, _ = finding_folder.load_finding(Path(demo), own_iwad, [*map(load_wad, files)], runner)
        if complevel is not None and parse_complevel(complevel) != port_complevel(case):
            raise InputError(demo, f"a finding brings its own complevel: {port_complevel(case)}")
        return case, []
    case = load_case(
        demo, iwad, files, deh, game_version, dehlump, complevel=complevel, runner=runner
    )
    return case, case_warnings(case, default_iwad=iwad is None)


def passed_deviations(listing: Listing) -> tuple[str, ...]:
    """Those that a finding's comparison went past, which its replay must pass again."""
    path = Path(listing.demo)
    return read_record(path).passed if finding_folder.is_finding(path) else ()


def was_varied(listing: Listing) -> bool:
    """Whether it is a finding of --vary, for which a port was its own reference."""
    try:
        record = read_record(Path(listing.demo))
    except InputError:  # It is a demo, or loading the finding will say what is wrong.
        return False
    is_varied = record.packed.settings or record.packed.drawing
    return bool(is_varied) and record.references == (record.target,)


def other_target_notes(listings: Sequence[Listing], target: str, setup: TargetSetup) -> list[str]:
    """A finding may come from a stranger, so the command that it records is shown, never run."""
    commands: Counter[str] = Counter()
    for folder in filter(finding_folder.is_finding, (Path(listing.demo) for listing in listings)):
        with contextlib.suppress(InputError):  # Loading the finding will say what is wrong.
            record = read_record(folder)
            if (record.target, record.target_options) != (target, setup.options):
                words = ["--target", record.target, *record.target_options]
                words += (word for name in record.references for word in ("--against", name))
                commands[shlex.join(words)] += 1
    return [
        f"this plays {target}; {_findings_were(count, len(listings))} made with {command}"
        for command, count in commands.items()
    ]


def _findings_were(count: int, among: int) -> str:
    if among == 1:
        return "the finding was"
    return f"{counted(count, 'finding')} {'was' if count == 1 else 'were'}"


@dataclass
class DiffResult:
    """A finding, and what was done about it."""

    name: str
    finding: Finding
    scope: Scope
    known: bool = False
    """Whether the baseline lists this very difference."""
    superseded: list[str] = field(default_factory=list)
    """What the baseline lists for this case, and is no longer so."""
    shrunk: Finding | None = None
    folder: Path | None = None
    interrupted: bool = False
    """Whether Ctrl-C ended the shrinking. The case is then stored as it was."""

    @property
    def exit_code(self) -> int:
        return 0 if self.known else self.finding.exit_code

    def remarks(self) -> list[tuple[str, str]]:
        """Labelled lines to follow the finding's description."""
        remarks = [("baseline", "it lists this difference")] if self.known else []
        remarks += [("baseline", f"no longer so: {key}") for key in self.superseded]
        if self.shrunk:
            size = case_size(self.shrunk.case)
            counts = {"tic": size.tics, "line": size.lines, "thing": size.things}
            remarks.append(("shrunk", ", ".join(counted(n, noun) for noun, n in counts.items())))
            remarks.append(("", headline(self.shrunk)))
        if self.interrupted:
            remarks.append(("shrunk", "no: it was interrupted"))
        if self.folder:
            remarks.append(("report", str(self.folder / finding_folder.PAGE)))
        return remarks

    def to_json(self) -> dict[str, Any]:
        shrunk = self.shrunk
        return {
            **result_json(self.finding, self.scope),
            "name": self.name,
            "in_baseline": self.known,
            "superseded": self.superseded,
            "interrupted": self.interrupted,
            "path": self.folder and str(self.folder),
            "shrunk": shrunk
            and {
                **case_size(shrunk.case)._asdict(),
                "first": shrunk.first and shrunk.first.to_json(),
            },
        }


@dataclass(frozen=True)
class Comparison:
    """The open targets and the options of one `diff`."""

    target: Target
    references: Sequence[Target]
    ignore: tuple[str, ...]
    tics: int | None
    baseline: Baseline | None
    update_baseline: bool
    shrink_seconds: float | None
    out: Path | None
    note: Callable[[str], None]
    progress: Callable[[int, str], contextlib.AbstractContextManager[TicProgress | None]]
    """Given a number of tics and a title, what shows how far each target has played."""
    acceptance: Acceptance = STRICT
    variations: Variations | None = None
    draws: int = 1

    def having_met(self, deviations: Sequence[str]) -> Self:
        return replace(self, acceptance=self.acceptance.having_met(deviations))

    def run(self, case: Case, name: str, *, title: str = "", keep_all: bool = True) -> DiffResult:
        """Judge a case. Its report is kept if it differs, or in any event with `keep_all`."""
        baseline = self.baseline and self.baseline.at(case.complevel)
        own = replace(self, references=references_of(case, self.references), baseline=baseline)
        return own._run(case, name, title, keep_all)

    def _run(self, case: Case, name: str, title: str, keep_all: bool) -> DiffResult:
        finding = self._located(self._judge_varied(case, name, title))
        result = DiffResult(name, finding, Scope.of(finding, case.demo.tics))
        if self.baseline is not None:
            self._consult(self.baseline, result)
        differs = finding.verdict is not Verdict.AGREE
        if differs and self.shrink_seconds and (keep_all or result.exit_code):
            try:
                result.shrunk = self._located(self._shrink(finding, self.shrink_seconds))
            except KeyboardInterrupt:
                result.interrupted = True
        if self.out and (differs or keep_all):
            result.folder = finding_folder.save_finding(
                result.shrunk or finding,
                self.out,
                ignore=self.ignore,
                shrunk=result.shrunk is not None,
                # A port that was interrupted is in the middle of another case.
                replay=[] if result.interrupted else [self.target, *self.references],
                scope=None if result.shrunk else result.scope,
            )
        return result

    def _located(self, finding: Finding) -> Finding:
        return locate(finding, [self.target, *self.references]) if finding.fails else finding

    def _judge_varied(self, case: Case, name: str, title: str) -> Finding:
        """The first new failure under the settings that are drawn. A finding keeps its own."""
        if not self.variations:
            return self._judge(case, title)
        shown, known = None, set[str]()
        draws = 1 if case.settings else self.draws
        for _ in range(draws):
            varied = self.variations.applied_to(case)
            settings = tuple(it for it in varied.settings if it[0] not in known)
            finding = self._judge(replace(varied, settings=settings), title)
            if finding.fails and settings and not case.settings:
                again = functools.partial(self._judge, title=title)
                finding = with_needed_settings(finding, again, self.variations.options)
                known.update(option for option, _ in finding.case.settings)
            if finding.fails and not (self.baseline and self.baseline.entry_for(finding, name)):
                return finding
            shown = finding if not shown or shown.verdict is Verdict.AGREE else shown
        assert shown is not None
        if case.settings or not (options := self.variations.options):
            return shown
        tried = f"{counted(draws, 'set')} of values for {counted(len(options), 'option')}"
        return replace(shown, notes=(*shown.notes, f"This is one of {tried}."))

    def _judge(self, case: Case, title: str) -> Finding:
        tics = min(case.demo.tics, self.tics or case.demo.tics)
        try:
            with self.progress(tics, title) as progress:
                return judge(
                    case,
                    self.target,
                    self.references,
                    ignore=self.ignore,
                    tics=self.tics,
                    progress=progress,
                    acceptance=self.acceptance,
                )
        except InputError as error:
            if not (self.out and is_unreadable(error)):
                raise
            played, targets = cut_case(case, tics), [self.target, *self.references]
            raise keep_unreadable(played, error, targets, self.ignore, self.out) from None

    def _consult(self, baseline: Baseline, result: DiffResult) -> None:
        finding, name = result.finding, result.name
        differs = finding.verdict is not Verdict.AGREE
        # Any other result may have ended the comparison before the listed difference.
        if not differs or (finding.verdict.is_failure and finding.has_unequal_field):
            entry = baseline.entry_for(finding, name)
            result.superseded = [old for old in baseline.about(name) if old != entry]
            if self.update_baseline:
                baseline.forget(name)
        if self.update_baseline and differs and not finding.accepted:
            baseline.add(finding_key(finding, name))
        result.known = differs and baseline.entry_for(finding, name) is not None

    def _shrink(self, finding: Finding, seconds: float) -> Finding:
        from ticdiff.shrink import shrink_finding

        self.note(f"shrinking for up to {seconds:g} seconds: {headline(finding)}")
        return shrink_finding(
            finding, self.target, self.references, seconds=seconds, ignore=self.ignore
        )
