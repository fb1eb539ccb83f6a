"""Following a difference up to its object, its random draws, its symptom or its known cause."""

import functools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ticdiff.case import Case, cut_case
from ticdiff.compare.divergence import find_divergence, table_difference
from ticdiff.compare.finding import Difference, Finding, RandomDraw
from ticdiff.compare.playing import by_label, in_detail, plain_engine
from ticdiff.compare.suspect_steps import observe
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import DIGESTS, Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import AUTHORITY
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import known_deviations, recognise


def explain(
    finding: Finding, targets: Iterable[Target], ignore: Collection[str] | None = None
) -> Finding:
    """Follow a difference up: name its object, what the game was doing, or its known cause.

    `targets` are the finding's target and references, still open.
    """
    ignore = finding.ignored if ignore is None else ignore
    labelled = by_label(targets)
    if finding.verdict is Verdict.REFERENCES_DISAGREE:
        finding = _with_known_deviation(finding, labelled)
    if first := finding.first:
        if _rng_differs(finding, first.tic) and "rng" not in ignore:
            finding = replace(finding, callers=_callers(finding, first.tic))
        finding = _with_details(finding, first, labelled, ignore)
    return replace(finding, symptom=observe(finding, ignore)) if is_reportable(finding) else finding


def is_reportable(finding: Finding) -> bool:
    """Whether a result is news: the target failed, or the ports differ in a way not yet known."""
    unexplained = finding.verdict is Verdict.REFERENCES_DISAGREE and not finding.cause
    return finding.verdict.is_failure or unexplained


def _rng_differs(finding: Finding, tic: int) -> bool:
    tables = [finding.traces[name].rows for name in finding.between or ()]
    rows = [between_tics(table, tic, tic) for table in tables if "rng" in table.columns]
    return len({table.rows()[0, table.columns.index("rng")] for table in rows if len(table)}) > 1


def _callers(finding: Finding, tic: int) -> tuple[RandomDraw, ...]:
    # The level is loaded before tic 1, and its draws show only in that tic's row.
    tics = range(0 if tic == 1 else tic, tic + 1)
    calls = plain_engine().random_calls(cut_case(finding.case, tic), tics)
    return tuple(RandomDraw(call.caller, call.index) for call in calls)


def _with_details(
    finding: Finding, first: Difference, targets: Mapping[str, Target], ignore: Collection[str]
) -> Finding:
    assert finding.between is not None
    digests = [name for name in DIGESTS if name in first.fields]
    details = in_detail(finding.case, finding.traces, targets if digests else {}, first.tic)
    inner = (table_difference(details, *finding.between, k, ignore) for k in ("sector", "thing"))
    named = [
        replace(difference, fields=first.fields)
        for difference in inner
        if difference and difference.tic == first.tic and not _repeats(difference, first)
    ]
    if first.field in DIGESTS and named:
        first = named.pop(0)
    return replace(finding, first=first, related=tuple(named), details=details if digests else {})


def _repeats(inner: Difference, first: Difference) -> bool:
    """Whether a thing's difference says only what the first difference said."""
    is_player = first.kind == "player" and inner.thing_type == 0
    return inner.field == first.field and (is_player or inner.object == first.object)


def _with_known_deviation(finding: Finding, targets: Mapping[str, Target]) -> Finding:
    for port in filter(known_deviations, finding.traces if AUTHORITY in finding.traces else ()):
        seen = gather_evidence(finding.case, finding.traces, targets, port)
        if known := seen and recognise(port, seen):
            return replace(finding, cause=known.name, message=known.cause)
    return finding


def gather_evidence(
    case: Case, traces: Mapping[str, Trace], targets: Mapping[str, Target], port: str
) -> Evidence | None:
    """What there is to see where a port first differs from the authority, if it does."""
    from ticdiff.targets.step_log import steps_up_to

    pair = {name: replace(traces[name], things=None) for name in (AUTHORITY, port)}
    if not (divergence := find_divergence(pair, port, AUTHORITY, ())):
        return None
    return Evidence(
        case,
        divergence.tic,
        pair[AUTHORITY],
        pair[port],
        functools.partial(steps_up_to, case),
        traces.get(ENGINE) or plain_engine().play(case),
        lambda tics: [targets[name].play(case, detail=tics) for name in pair],
    )
