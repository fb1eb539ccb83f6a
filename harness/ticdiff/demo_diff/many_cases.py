"""Comparing every case of a folder or a manifest, and summing the results up."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ticdiff.campaign import finding_folder
from ticdiff.campaign.case_size import case_size
from ticdiff.compare import NoReferenceError
from ticdiff.compare.description import headline
from ticdiff.compare.result_json import FORMAT
from ticdiff.compare.scope import Scope
from ticdiff.compare.scope_description import describe_scope
from ticdiff.compare.wording import counted
from ticdiff.demo_diff.bisecting import Bisect, bisect_status
from ticdiff.demo_diff.find_cases import FoundCases
from ticdiff.demo_diff.one_case import Comparison, DiffResult, load_listing, passed_deviations
from ticdiff.errors import InputError
from ticdiff.formats.atomic import write_file
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.loading.manifest import Listing
from ticdiff.report import IndexEntry, Summary, index_page

_ERROR = "error"
_STATUSES_WORST_FIRST = (1, 2, 3, 0)


class Batch:
    """Compares case after case, keeping only a summary of each."""

    def __init__(
        self,
        comparison: Comparison,
        cases: FoundCases,
        notes: Sequence[str],
        runner: str,
        show: Callable[[DiffResult], None] | None,
    ) -> None:
        self._comparison = comparison
        self._cases = cases
        self._notes = notes
        self._runner = runner
        self._show = show
        self._results: list[dict[str, Any]] = []
        self._entries: list[IndexEntry] = []
        self._scope = Scope()
        self._traces: list[str] = []
        self.bisect_statuses: list[Bisect] = []
        self.interrupted = False
        self._started = time.monotonic()

    def run(self) -> None:
        """Compare until the last case, or until Ctrl-C."""
        listings = self._cases.listings
        for warning in self._cases.warnings:
            self._warn(warning)
        if defaulted := sum(
            listing.iwad is None and not finding_folder.is_finding(Path(listing.demo))
            for listing in listings
        ):
            self._warn(
                f"no --iwad was given for {counted(defaulted, 'demo')}: the default is Freedoom"
            )
        try:
            for number, listing in enumerate(listings, 1):
                if not self.interrupted:
                    self._compare(listing, f"{number}/{len(listings)}")
        except KeyboardInterrupt:
            if not self._results:
                raise
            self.interrupted = True
        unplayed = (listing.name for listing in listings[len(self._results) :])
        self._scope.leave_out("files", "not reached before the interruption", unplayed)
        for path, why in self._cases.passed_over(self._traces).items():
            self._scope.leave_out("files", why, [path])

    def _warn(self, text: str) -> None:
        self._comparison.note(f"warning: {text}")

    def _compare(self, listing: Listing, title: str) -> None:
        try:
            case, warnings = load_listing(listing, self._runner)
            comparison = self._comparison.having_met(passed_deviations(listing))
            result = comparison.run(case, listing.name, title=title, keep_all=False)
        except (InputError, NoReferenceError) as error:
            # One bad file must not hide the results of the others.
            self._comparison.note(f"error: {listing.name}: {error}")
            failure = {"verdict": _ERROR, "error": str(error), "tics": 0, "first": None}
            self._results.append({"name": listing.name, **failure, "status": 2})
            self._scope.leave_out("files", "could not be compared", [listing.name])
            self.bisect_statuses.append(Bisect.ABORT)
            return
        self.bisect_statuses.append(bisect_status(result, listing))
        self.interrupted = result.interrupted
        self._scope.add(replace(result.scope, files={listing.name: None}))
        traces = result.finding.traces.values()
        self._traces += [path for it in traces if isinstance(it, OutsideTrace) for path in it.paths]
        for warning in warnings[listing.iwad is None :]:
            self._warn(f"{listing.name}: {warning}")
        self._results.append({**result.to_json(), "warnings": warnings, "status": result.exit_code})
        if result.folder and self._comparison.out:
            self._entries.append(_entry(result, result.folder.relative_to(self._comparison.out)))
        if self._show:
            self._show(result)

    @property
    def worst(self) -> dict[str, Any]:
        def rank(result: dict[str, Any]) -> tuple[int, bool]:
            return _STATUSES_WORST_FIRST.index(result["status"]), not result.get("accepted")

        return min(self._results, key=rank)

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(result["verdict"] for result in self._results)

    @property
    def tics(self) -> int:
        return sum(result["tics"] for result in self._results)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "verdict": self.worst["verdict"],
            "impact": self.worst.get("impact"),
            "first": self.worst["first"],
            "cases": len(self._results),
            "tics": self.tics,
            "verdicts": self.verdicts,
            "scope": self._scope.to_json(),
            "warnings": [*self._cases.warnings, *self._notes],
            "interrupted": self.interrupted,
            "results": self._results,
        }

    def summary_lines(self) -> Iterator[str]:
        results = self._results
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.verdicts.most_common())
        yield f"{counted(len(results), 'demo')}, {counted(self.tics, 'tic')}: {counts}"
        wads = {(wad["name"], wad["sha256"]) for r in results for wad in r.get("wads", ())[:1]}
        yield from (f"iwad {name}  sha256 {sha256}" for name, sha256 in sorted(wads))
        yield describe_scope(self._scope)
        if accepted := sum(result.get("accepted", False) for result in results):
            yield f"accepted: {accepted} of the differences"
        if self._comparison.baseline is not None:
            known = sum(result.get("in_baseline", False) for result in results)
            yield f"{known} of the differences are in the baseline"

    def write_index(self, out: Path, command: Sequence[str]) -> Path:
        comparison = self._comparison
        errors = [f"Not compared: {r['error']}" for r in self._results if "error" in r]
        summary = Summary(
            comparison.target.name,
            [reference.name for reference in comparison.references],
            len(self._results),
            self.tics,
            time.monotonic() - self._started,
            {verdict: count for verdict, count in self.verdicts.items() if verdict != _ERROR},
            self._entries,
            command=command,
            notes=[*(f"Note: {text}" for text in self._notes), *errors],
            scope=self._scope,
            accepted=sum(entry.accepted for entry in self._entries),
            incomplete=bool(errors) or self.interrupted,
        )
        write_file(out / finding_folder.PAGE, index_page(summary).encode(errors="replace"))
        return out / finding_folder.PAGE


def _entry(result: DiffResult, folder: Path) -> IndexEntry:
    size = case_size((result.shrunk or result.finding).case)
    return IndexEntry(
        result.finding.verdict,
        f"{result.name}: {headline(result.finding)}",
        (folder / finding_folder.PAGE).as_posix(),
        tics=size.tics,
        lines=size.lines,
        things=size.things,
        tags=["in the baseline"] * result.known + ["accepted"] * result.finding.accepted,
        accepted=result.finding.accepted and result.finding.verdict.is_failure,
    )
