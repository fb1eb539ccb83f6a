"""The verdict on traces that were made already."""

import functools
from collections.abc import Collection, Mapping
from dataclasses import replace

from ticdiff.case import Case
from ticdiff.compare.data_frames import first_drift, shared_columns
from ticdiff.compare.differing_objects import Differing, differing_objects
from ticdiff.compare.divergence import find_divergence, ran
from ticdiff.compare.event_excuses import event_behind, events_that_hold
from ticdiff.compare.finding import Finding
from ticdiff.compare.impact import first_desync, sync_columns
from ticdiff.compare.logging_mistakes import check_logging, check_whole
from ticdiff.compare.masking import unmasked_digests, with_masks
from ticdiff.compare.playing import in_detail, plain_engine
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE, decide
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.trace import (
    COLUMNS,
    KEYS,
    MASKED_DIGESTS,
    Ending,
    Trace,
)
from ticdiff.formats.undefined_event import Event
from ticdiff.targets.base import Target
from ticdiff.targets.references import authority_of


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
    traces = _with_logging_checked(with_masks(traces, ignore), ignore)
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
        notes=(*(it for trace in outside for it in trace.notes), *unmasked_digests(traces, ignore)),
        left_out=tuple(ignore),
    )
    if not any(divergences.values()):
        return finding

    events = finding.events if ENGINE in traces else plain_engine().play(case).events
    authority = authority_of(case)
    holding = events_that_hold(events, traces.get(authority))

    def behind(name: str) -> Event | None:
        divergence = divergences[name]
        assert divergence is not None

        @functools.cache
        def differing() -> Differing:
            pair = {key: traces[key] for key in (target, name)}
            ours, theirs = in_detail(case, pair, targets or {}, divergence.tic, ignore).values()
            return differing_objects(ours, theirs, divergence.tic, ignore)

        shared = shared_columns(traces[target].rows, traces[name].rows, ignore)
        return event_behind(divergence, holding, shared, differing)

    verdict, reference, event = decide(target, traces, divergences, behind, authority)
    divergence = divergences[reference]
    assert divergence is not None
    cause, message = _cause(verdict, traces[target], traces[reference], event)
    drift = None
    if verdict.is_failure and divergence.difference and isinstance(traces[target], OutsideTrace):
        drift = first_drift(traces[target].rows, traces[reference].rows, ignore)
    desync, synced = None, []
    if verdict in (Verdict.MISMATCH, Verdict.REFERENCES_DISAGREE):
        # Another reference may leave vanilla later, and the target with it or without it.
        vanilla = (it for it in (authority, ENGINE) if it in references and ran(traces[it]))
        pair = traces[target], traces[next(vanilla, reference)]
        desync, synced = first_desync(*pair, ignore), sync_columns(*pair, ignore)
    return replace(
        finding,
        verdict=verdict,
        desync_tic=desync,
        sync_columns=tuple(synced),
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
    compared = [name for name in compared if name not in ignore]
    stood_in_for = (stored for masked, stored in MASKED_DIGESTS.items() if masked in compared)
    accounted_for = {*compared, *KEYS, *MASKED_DIGESTS, *stood_in_for}
    ignored = [name for name in (*ignore, *present) if name not in accounted_for]
    return tuple(dict.fromkeys(compared)), tuple(dict.fromkeys(ignored))


def _cause(verdict: Verdict, own: Trace, reference: Trace, event: Event | None) -> tuple[str, str]:
    """A short name for why the verdict is what it is, and the same in full."""
    if event:
        return event.name, f"on tic {event.tic}: {event.detail}"
    if verdict is Verdict.UNSUPPORTED:
        return own.message, ""
    return "", reference.message if verdict is Verdict.REFERENCES_DISAGREE else own.message
