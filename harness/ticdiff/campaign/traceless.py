"""Findings for cases that gave no trace to compare: a worker died, or the trace cannot be read."""

import contextlib
import io
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ticdiff.campaign.failure_log import Failure
from ticdiff.campaign.finding_folder import FINDINGS, RenderedFinding, render_finding
from ticdiff.campaign.finding_record import Record
from ticdiff.campaign.plan import Plan
from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict
from ticdiff.errors import InputError, UnreadableTraceError
from ticdiff.formats.csv_writer import write_csv
from ticdiff.formats.trace import COLUMNS, Ending, Table, Trace
from ticdiff.targets.base import Target
from ticdiff.targets.command import PREFIX

TRACE, THINGS = "unreadable.csv", "unreadable.things.csv"


def traceless_finding(
    case: Case, target: str, references: Sequence[str], ending: Ending, message: str
) -> Finding:
    traces = {name: Trace(Table(COLUMNS), ending, message) for name in (target, *references)}
    return Finding(
        case,
        Verdict(ending),
        target,
        tuple(references),
        traces,
        between=(target, references[0]),
        message=message,
    )


def unreplayed_finding(
    failure: Failure, case: Case, plan: Plan, *, repeats: bool = True
) -> RenderedFinding:
    """For a case that failed in the search, and was not played again or did not fail again."""
    remark = "the next run draws its page" if repeats else "only once: a second try did not show it"
    summary = f"{failure.summary} ({remark})"
    finding = traceless_finding(case, plan.target, plan.references, Ending.CRASH, summary)
    symptom = failure.symptom
    desync = failure.tic if symptom.desync else None
    finding = replace(finding, verdict=symptom.verdict, symptom=symptom, desync_tic=desync)
    record = Record.of(finding, plan.ignore, shrunk=not repeats)
    record = replace(record, summary=summary, deviation=symptom.deviation, passed=failure.passed)
    rendered = render_finding(finding, record, plan.out / FINDINGS / record.folder_name)
    return replace(rendered, failure=failure, has_traces=False)


def is_unreadable(error: InputError) -> bool:
    """Whether an error is about what a command wrote, which is gone unless it is kept now."""
    return error.source.startswith(PREFIX)


def unreadable_finding(
    case: Case, error: InputError, targets: Sequence[Target], ignore: Collection[str], out: Path
) -> RenderedFinding:
    """The case and the trace behind an error, for `out`. The first of `targets` is under test."""
    target, *references = (it.name for it in targets)
    finding = traceless_finding(case, target, references, Ending.CRASH, str(error))
    record = replace(
        Record.of(finding, ignore),
        signature="crash:unreadable-trace",
        summary=f"a trace cannot be read: {error}",
    )
    rendered = render_finding(finding, record, out / FINDINGS / record.folder_name)
    return replace(rendered, traces=_traces(case, error, targets))


def keep_unreadable(
    case: Case, error: InputError, targets: Sequence[Target], ignore: Collection[str], out: Path
) -> InputError:
    """Store the case and its trace, and return an error that also says where."""
    folder = unreadable_finding(case, error, targets, ignore, out).save(out)
    return InputError(error.source, f"{error.cause}. The case and its trace are in {folder}")


def _traces(case: Case, error: InputError, targets: Sequence[Target]) -> dict[str, bytes]:
    if isinstance(error, UnreadableTraceError):
        return dict(zip((TRACE, THINGS), error.contents, strict=False))
    # The file was read, and refused only beside another trace, so it has to be written again.
    for target in targets:
        if target.name == error.source:
            with contextlib.suppress(InputError), io.BytesIO() as file:
                write_csv(target.play(case).rows, file)
                return {TRACE: file.getvalue()}
    return {}
