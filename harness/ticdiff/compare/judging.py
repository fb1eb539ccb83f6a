"""Play a case in a target and its references, and say what came of it."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from ticdiff.case import Case, cut_case
from ticdiff.compare import explaining
from ticdiff.compare.data_frames import KEYS, first_drift, shared_columns
from ticdiff.compare.differing_objects import Differing, differing_objects
from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.event_excuses import event_behind, events_that_hold
from ticdiff.compare.finding import Finding
from ticdiff.compare.logging_mistakes import check_logging, check_whole
from ticdiff.compare.playing import by_label, in_detail, plain_engine, play_all
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE, decide
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import COLUMNS, SECTOR_COLUMNS, THING_COLUMNS, Ending, Trace
from ticdiff.formats.undefined_event import Event
from ticdiff.targets.base import Target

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
    return explaining.explain(finding, targets.values(), ignore) if explain else finding


def check_ignored(ignore: Collection[str]) -> None:
    """A misspelt name would leave nothing out."""
    for name in ignore:
        if name not in _IGNORABLE:
            known = ", ".join(column for column in COLUMNS if column in _IGNORABLE)
            raise InputError(name, f"no such column to ignore; a trace has {known}")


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

    events = finding.events if ENGINE in traces else plain_engine().play(case).events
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
