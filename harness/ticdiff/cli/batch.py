"""`ticdiff diff` on a folder or a manifest."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ticdiff.campaign import store
from ticdiff.campaign.size import case_size
from ticdiff.cli.cases import Cases
from ticdiff.cli.comparison import Comparison, Outcome, load_listing
from ticdiff.cli.output import INTERRUPTED, note, print_json, print_text, print_verdict, warn
from ticdiff.compare import NoReferenceError, Verdict
from ticdiff.compare.result import FORMAT, counted, describe_scope, headline
from ticdiff.compare.scope import Scope
from ticdiff.errors import InputError
from ticdiff.formats.atomic import write_file
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.loading.manifest import Listing
from ticdiff.report import Entry, Summary, index_page

_ERROR = "error"
_STATUSES_WORST_FIRST = (1, 2, 3, 0)
_VERDICT_WIDTH = max(map(len, Verdict))


class Batch:
    """Compares case after case, keeping only a summary of each."""

    def __init__(
        self, comparison: Comparison, cases: Cases, notes: Sequence[str], runner: str, as_json: bool
    ) -> None:
        self._comparison = comparison
        self._cases = cases
        self._notes = notes
        self._runner = runner
        self._as_json = as_json
        self._results: list[dict[str, Any]] = []
        self._entries: list[Entry] = []
        self._scope = Scope()
        self._traces: list[str] = []
        self._interrupted = False
        self._started = time.monotonic()

    def run(self) -> int:
        """Print every result and their sum, and return the exit status."""
        listings = self._cases.listings
        for warning in self._cases.warnings:
            warn(warning)
        if defaulted := sum(
            listing.iwad is None and not store.is_finding(Path(listing.demo))
            for listing in listings
        ):
            warn(f"no --iwad was given for {counted(defaulted, 'demo')}: the default is Freedoom")
        try:
            for number, listing in enumerate(listings, 1):
                if not self._interrupted:
                    self._compare(listing, f"{number}/{len(listings)}")
        except KeyboardInterrupt:
            if not self._results:
                raise
            self._interrupted = True
        unplayed = (listing.name for listing in listings[len(self._results) :])
        self._scope.leave_out("files", "not reached before the interruption", unplayed)
        for path, why in self._cases.passed_over(self._traces).items():
            self._scope.leave_out("files", why, [path])
        worst = min(self._results, key=lambda result: _STATUSES_WORST_FIRST.index(result["status"]))
        self._sum_up(worst)
        return INTERRUPTED if self._interrupted else int(worst["status"])

    def _compare(self, listing: Listing, title: str) -> None:
        try:
            case, warnings = load_listing(listing, self._runner)
            outcome = self._comparison.run(case, listing.name, title=title, keep_all=False)
        except (InputError, NoReferenceError) as error:
            # One bad file must not hide the results of the others.
            note(f"error: {listing.name}: {error}")
            failure = {"verdict": _ERROR, "error": str(error), "tics": 0, "first": None}
            self._results.append({"name": listing.name, **failure, "status": 2})
            self._scope.leave_out("files", "could not be compared", [listing.name])
            return
        self._interrupted = outcome.interrupted
        self._scope.add(replace(outcome.scope, files={listing.name: None}))
        traces = outcome.finding.traces.values()
        self._traces += [path for it in traces if isinstance(it, OutsideTrace) for path in it.paths]
        for warning in warnings[listing.iwad is None :]:
            warn(f"{listing.name}: {warning}")
        self._results.append(
            {**outcome.to_json(), "warnings": warnings, "status": outcome.exit_code}
        )
        if outcome.folder and self._comparison.out:
            self._entries.append(_entry(outcome, outcome.folder.relative_to(self._comparison.out)))
        if not self._as_json:
            _print_outcome(outcome)

    def _sum_up(self, worst: dict[str, Any]) -> None:
        results, comparison = self._results, self._comparison
        verdicts = Counter(result["verdict"] for result in results)
        tics = sum(result["tics"] for result in results)
        known = sum(result.get("in_baseline", False) for result in results)
        page = comparison.out and self._write_index(comparison.out, verdicts, tics)
        if self._as_json:
            totals = {"cases": len(results), "tics": tics, "verdicts": verdicts}
            worst_case = {"verdict": worst["verdict"], "first": worst["first"]}
            about = {
                "scope": self._scope.to_json(),
                "warnings": [*self._cases.warnings, *self._notes],
                "interrupted": self._interrupted,
            }
            print_json({"format": FORMAT, **worst_case, **totals, **about, "results": results})
            return
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        print_text(f"\n{counted(len(results), 'demo')}, {counted(tics, 'tic')}: {counts}")
        wads = {(wad["name"], wad["sha256"]) for r in results for wad in r.get("wads", ())[:1]}
        for name, sha256 in sorted(wads):
            print_text(f"iwad {name}  sha256 {sha256}")
        print_text(describe_scope(self._scope))
        if comparison.baseline is not None:
            print_text(f"{known} of the differences are in the baseline")
        if page:
            print_text(f"report: {page}")

    def _write_index(self, out: Path, verdicts: Counter[str], tics: int) -> Path:
        comparison = self._comparison
        errors = [f"Not compared: {r['error']}" for r in self._results if "error" in r]
        summary = Summary(
            comparison.target.name,
            [reference.name for reference in comparison.references],
            len(self._results),
            tics,
            time.monotonic() - self._started,
            {verdict: count for verdict, count in verdicts.items() if verdict != _ERROR},
            self._entries,
            command=["ticdiff", *sys.argv[1:]],
            notes=[*(f"Note: {text}" for text in self._notes), *errors],
            scope=self._scope,
            incomplete=bool(errors) or self._interrupted,
        )
        write_file(out / store.PAGE, index_page(summary).encode(errors="replace"))
        return out / store.PAGE


def _entry(outcome: Outcome, folder: Path) -> Entry:
    size = case_size((outcome.shrunk or outcome.finding).case)
    return Entry(
        outcome.finding.verdict,
        f"{outcome.name}: {headline(outcome.finding)}",
        (folder / store.PAGE).as_posix(),
        tics=size.tics,
        lines=size.lines,
        things=size.things,
        tags=["in the baseline"] * outcome.known,
    )


def _print_outcome(outcome: Outcome) -> None:
    finding = outcome.finding
    agrees = finding.verdict is Verdict.AGREE
    what = counted(finding.tics, "tic") if agrees else headline(finding)
    print_verdict(f"{finding.verdict:{_VERDICT_WIDTH}}", f" {outcome.name}: {what}")
    for label, text in outcome.remarks():
        print_text(f"{label:>{_VERDICT_WIDTH}} {text}")
