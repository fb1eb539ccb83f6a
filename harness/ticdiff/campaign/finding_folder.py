"""Finding folders: `case.wad`, `case.lmp`, any patch, the reports and `finding.json`."""

import html
import traceback
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ticdiff.campaign.failure_log import Failure
from ticdiff.campaign.finding_record import RECORD, Record, read_record
from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict
from ticdiff.compare.description import describe
from ticdiff.compare.locating import locate
from ticdiff.compare.scope import Scope
from ticdiff.errors import InputError
from ticdiff.formats import atomic
from ticdiff.formats.wad import Wad, pack_wad
from ticdiff.loading.wad_refs import CASE_WAD, WadCache
from ticdiff.targets.base import Target

FINDINGS, PAGE, SANITISER_REPORT = "findings", "index.html", "sanitiser.txt"

_NO_MAPS = pack_wad([("TICDIFF", b"")])
"""The `case.wad` of a case that has no PWAD, so that one command plays every finding."""


@dataclass(frozen=True)
class RenderedFinding:
    """A finding that is ready to be written, and can be sent from a worker as it is."""

    name: str
    record: Record
    page: bytes
    failure: Failure
    traces: Mapping[str, bytes] = field(default_factory=dict)
    """By file name, what a program wrote that could not be read."""
    has_traces: bool = True
    """Whether its page shows a replay. One that does not never stands for one that does."""
    bug_report: Mapping[str, bytes] = field(default_factory=dict)
    """By file name."""

    def write(self, folder: Path) -> None:
        files = {CASE_WAD: _NO_MAPS, **self.record.packed.contents(), PAGE: self.page}
        files |= {**self.bug_report, **self.traces}
        if report := (self.record.crash or {}).get("report"):
            files[SANITISER_REPORT] = report.encode(errors="replace")
        atomic.write_folder(folder, {**files, RECORD: self.record.to_bytes()})

    def save(self, out: Path) -> Path:
        """Write it into a folder of its own under `out`, and return that folder."""
        folder = out / FINDINGS / self.name
        self.write(folder)
        return folder

    def amended(self, **changes: Any) -> "RenderedFinding":
        return replace(self, record=replace(self.record, **changes))


def render_finding(
    finding: Finding,
    record: Record,
    folder: Path,
    replay: Sequence[Target] = (),
    scope: Scope | None = None,
) -> RenderedFinding:
    """Render the page of a finding that will be kept in `folder`. `replay` lists its things."""
    from ticdiff.report import finding_page
    from ticdiff.report.bug_report import bug_report
    from ticdiff.report.downloads import comparison_options
    from ticdiff.report.templating import path_argument
    from ticdiff.report.trace_excerpt import Excerpt

    command = ["ticdiff", "diff", path_argument(folder), "--target", record.target]
    command += [word for name in record.references for word in ("--against", name)]
    command += comparison_options(finding)
    notes = [
        f"The map is derived from {ref.name} and remains its authors' work."
        for ref in record.derived_from
    ]
    posted = {}
    try:
        excerpt = Excerpt(finding, replay)
        page = finding_page(finding, command=command, notes=notes, scope=scope, excerpt=excerpt)
        if finding.verdict is not Verdict.AGREE:
            posted = bug_report(excerpt, replay, record.packed.contents(), notes)
    except Exception:  # Drawing replays the faulty target. The case matters more than its page.
        warnings.warn(f"no page for {folder.name}:\n{traceback.format_exc()}", stacklevel=1)
        page = f"<!doctype html><meta charset=utf-8><pre>{html.escape(describe(finding))}</pre>"
    data, failure = page.encode(errors="replace"), Failure.of(finding)
    return RenderedFinding(folder.name, record, data, failure, bug_report=posted)


def save_finding(
    finding: Finding,
    out: Path,
    *,
    ignore: Collection[str] = (),
    shrunk: bool = False,
    replay: Sequence[Target] = (),
    scope: Scope | None = None,
) -> Path:
    """Write a finding into a folder of its own under `out`, and return that folder."""
    finding = locate(finding, replay) if finding.fails else finding
    record = Record.of(finding, ignore, shrunk)
    folder = out / FINDINGS / record.folder_name
    return render_finding(finding, record, folder, replay, scope).save(out)


def is_finding(path: Path) -> bool:
    return (path / RECORD).is_file()


def load_finding(
    folder: Path, iwad: Wad | None = None, files: Sequence[Wad] = (), runner: str | None = None
) -> tuple[Case, Record]:
    """The case of a finding. `iwad` and `files` supply WADs that are no longer where they were."""
    record = read_record(folder)
    wanted = {ref.sha256 for ref in (record.packed.iwad, *record.packed.files)}
    given = [*files, iwad] if iwad else list(files)
    for wad in given:
        if wad.sha256 not in wanted:
            raise InputError(wad.name, f"not a WAD that {folder} was made with: its hash differs")
    return record.packed.unpack(WadCache(given, runner)), record
