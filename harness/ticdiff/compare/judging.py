"""Play a case in a target and its references, and say what came of it."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ticdiff.case import Case, cut_case
from ticdiff.compare.differing_objects import Differing, differing_objects
from ticdiff.compare.divergence import find_divergence, table_difference
from ticdiff.compare.events import event_behind, events_that_hold
from ticdiff.compare.finding import Caller, Difference, Finding
from ticdiff.compare.frames import KEYS, first_drift, shared_columns
from ticdiff.compare.logging_mistakes import check_logging, check_whole
from ticdiff.compare.playing import in_detail, play_all
from ticdiff.compare.suspect_steps import observe
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE, decide
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.event import Event
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import COLUMNS, DIGESTS, SECTOR_COLUMNS, THING_COLUMNS, Ending, Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import AUTHORITY
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import known_deviations, recognise

if TYPE_CHECKING:
    from ticdiff.targets.python import EngineTarget

_IGNORABLE = frozenset((*COLUMNS, *THING_COLUMNS, *SECTOR_COLUMNS)) - set(KEYS)


def judge(
    case: Case,
    target: Target,
    references: Sequence[Target],
    *,
    ignore: Collection[str] = (),
    explain: bool = True,
    tics: int | None = None,
    progress: Callable[[str, int], None] | None = None,
) -> Finding:
    """Compare a target with its references on a case, or on its first `tics`.

    With `explain`, a difference is followed up as the function of that name does. `progress` is
    told a target's name and the last tic that it played.
    """
    check_ignored(ignore)
    if tics is not None:
        case = cut_case(case, tics)
    targets = by_label([target, *references])
    traces = play_all(case, targets, progress)
    if tics is not None:
        traces = {name: _first_tics(trace, tics) for name, trace in traces.items()}
    finding = judge_traces(case, traces, ignore=ignore, targets=targets)
    return _explain(finding, targets.values(), ignore) if explain else finding


def check_ignored(ignore: Collection[str]) -> None:
    """A misspelt name would leave nothing out."""
    for name in ignore:
        if name not in _IGNORABLE:
            known = ", ".join(column for column in COLUMNS if column in _IGNORABLE)
            raise InputError(name, f"no such column to ignore; a trace has {known}")


def by_label(targets: Iterable[Target]) -> dict[str, Target]:
    """Targets by name. One that is compared with itself is `NAME#2` the second time."""
    labelled: dict[str, Target] = {}
    for target in targets:
        labels = (target.name, *(f"{target.name}#{n}" for n in range(2, len(labelled) + 2)))
        labelled[next(label for label in labels if label not in labelled)] = target
    return labelled


def _first_tics(trace: Trace, tics: int) -> Trace:
    """A trace written earlier knows nothing of the demo being cut."""
    return replace(trace, rows=between_tics(trace.rows, 0, tics)) if trace.tics > tics else trace


def judge_traces(
    case: Case,
    traces: Mapping[str, Trace],
    *,
    ignore: Collection[str] = (),
    targets: Mapping[str, Target] | None = None,
) -> Finding:
    """Compare traces that were made already. The first is the target's.

    With the `targets` that made them, a difference in a digest can be told from an event's.
    """
    traces = _with_logging_checked(traces, ignore)
    target, *references = traces
    if not references:
        raise InputError(target, "there is no reference to compare it with")
    divergences = {name: find_divergence(traces, target, name, ignore) for name in references}
    for name in references:
        if divergences[name] is None:
            check_whole(traces[name], case)
    compared, ignored = _columns(traces, ignore)
    outside = [trace for trace in traces.values() if isinstance(trace, OutsideTrace)]
    finding = Finding(
        case,
        Verdict.AGREE,
        target,
        tuple(references),
        traces,
        events=traces[ENGINE].events if ENGINE in traces else (),
        compared=compared,
        ignored=ignored,
        notes=tuple(note for trace in outside for note in trace.notes),
    )
    if not any(divergences.values()):
        return finding

    events = finding.events if ENGINE in traces else _engine().play(case).events
    holding = events_that_hold(events, traces)

    def behind(name: str) -> Event | None:
        divergence = divergences[name]
        assert divergence is not None

        @functools.cache
        def differing() -> Differing:
            pair = {key: traces[key] for key in (target, name)}
            ours, theirs = in_detail(case, pair, targets or {}, divergence.tic).values()
            return differing_objects(ours, theirs, divergence.tic, ignore)

        shared = shared_columns(traces[target].rows, traces[name].rows, ignore)
        return event_behind(divergence, holding, shared, differing)

    verdict, reference, event = decide(target, traces, divergences, behind)
    divergence = divergences[reference]
    assert divergence is not None
    cause, message = _cause(verdict, traces[target], traces[reference], event)
    drift = None
    if verdict.is_failure and divergence.difference and isinstance(traces[target], OutsideTrace):
        drift = first_drift(traces[target].rows, traces[reference].rows, ignore)
    return replace(
        finding,
        verdict=verdict,
        first=divergence.difference,
        between=(target, reference),
        cause=cause,
        message=message,
        events=events,
        drift_tic=drift,
    )


def _with_logging_checked(
    traces: Mapping[str, Trace], ignore: Collection[str]
) -> Mapping[str, Trace]:
    checked = dict(traces)
    # The probe's and the engine's traces are logged rightly, so the others are checked by those.
    trusted = sorted(
        (name for name in traces if len(traces[name].rows)),
        key=lambda n: (isinstance(traces[n], OutsideTrace), traces[n].ending != Ending.FINISHED),
    )
    for name, trace in traces.items():
        other = next((other for other in trusted if other != name), None)
        if other and isinstance(trace, OutsideTrace):
            checked[name] = check_logging(trace, checked[other], ignore)
    return checked


def _columns(
    traces: Mapping[str, Trace], ignore: Collection[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns that were compared, and those that were not."""
    own, *others = traces.values()
    complete = own.rows.columns == others[0].rows.columns == COLUMNS and own.things is None
    if complete and not ignore and not any(isinstance(t, OutsideTrace) for t in traces.values()):
        return COLUMNS[2:], ()
    compared = [name for other in others for name in shared_columns(own.rows, other.rows, ignore)]
    present = [name for trace in traces.values() for name in trace.rows.columns]
    for trace in traces.values():
        if isinstance(trace, OutsideTrace):
            present += trace.unknown_columns
        if trace is not own and own.things is not None and trace.things is not None:
            compared += (f"things.{n}" for n in shared_columns(own.things, trace.things, ignore))
    ignored = [name for name in (*ignore, *present) if name not in (*compared, *KEYS)]
    return tuple(dict.fromkeys(compared)), tuple(dict.fromkeys(ignored))


def _cause(verdict: Verdict, own: Trace, reference: Trace, event: Event | None) -> tuple[str, str]:
    """A short name for why the verdict is what it is, and the same in full."""
    if event:
        return event.name, f"on tic {event.tic}: {event.detail}"
    if verdict is Verdict.UNSUPPORTED:
        return own.message, ""
    return "", reference.message if verdict is Verdict.REFERENCES_DISAGREE else own.message


@functools.cache
def _engine() -> "EngineTarget":
    from ticdiff.targets.python import EngineTarget

    return EngineTarget(ENGINE)


def explain(
    finding: Finding, targets: Iterable[Target], ignore: Collection[str] | None = None
) -> Finding:
    """Follow a difference up: name its object, what the game was doing, or its known cause.

    `targets` are the finding's target and references, still open.
    """
    return _explain(finding, targets, finding.ignored if ignore is None else ignore)


def _explain(finding: Finding, targets: Iterable[Target], ignore: Collection[str]) -> Finding:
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


def _callers(finding: Finding, tic: int) -> tuple[Caller, ...]:
    # The level is loaded before tic 1, and its draws show only in that tic's row.
    tics = range(0 if tic == 1 else tic, tic + 1)
    calls = _engine().random_calls(cut_case(finding.case, tic), tics)
    return tuple(Caller(call.caller, call.index) for call in calls)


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
        traces.get(ENGINE) or _engine().play(case),
        lambda tics: [targets[name].play(case, detail=tics) for name in pair],
    )
