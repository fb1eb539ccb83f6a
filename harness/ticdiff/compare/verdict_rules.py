"""The verdict, from where the target first differs from each reference. See docs/verdicts.md."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ticdiff.compare.data_frames import PRESENT
from ticdiff.compare.divergence import Divergence
from ticdiff.compare.finding import LENGTH, Difference
from ticdiff.compare.verdict import Verdict
from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending, Trace
from ticdiff.formats.undefined_event import Event
from ticdiff.targets.ports.descriptors import AUTHORITY

ENGINE = "python"


class NoReferenceError(SetupError):
    """Every reference failed before anything could be said about the target."""


class Decision(NamedTuple):
    """A verdict, and the reference whose difference from the target shows it best."""

    verdict: Verdict
    reference: str
    event: Event | None = None
    """For `undefined`, the event that the difference follows from."""


def decide(
    target: str,
    traces: Mapping[str, Trace],
    divergences: Mapping[str, Divergence | None],
    event_behind: Callable[[str], Event | None],
    authority: str = AUTHORITY,
) -> Decision:
    """The verdict on a target that differs from at least one reference.

    `event_behind` gives the event, if any, that accounts for the difference from a reference.
    """
    own = traces[target]
    diverged = {name: divergence for name, divergence in divergences.items() if divergence}
    order = sorted(
        diverged, key=lambda name: (diverged[name].tic, diverged[name].difference is None)
    )
    events = {name: event for name in order if (event := event_behind(name))}
    without_event = [name for name in order if name not in events]
    still_playing = [name for name in without_event if not diverged[name].reference_failed]

    def blame(name: str) -> Decision:
        return Decision(_kind_of_failure(target, own, traces[name], diverged[name]), name)

    def undefined(name: str) -> Decision:
        return Decision(Verdict.UNDEFINED, name, events[name])

    def is_excused(name: str) -> bool:
        """Whether the target goes on with another reference, which has its value."""
        divergence = diverged[name]
        return any(
            (theirs is None or theirs.tic > divergence.tic)
            and _has_field(traces[other], divergence.difference)
            for other, theirs in divergences.items()
        )

    if own.ending is Ending.UNSUPPORTED:
        for name in diverged:
            if diverged[name].target_failed:
                return Decision(Verdict.UNSUPPORTED, name)
    if target == ENGINE and authority in still_playing:
        return blame(authority)
    authority = authority if authority in divergences else next(iter(divergences))
    for name in still_playing:
        # Once vanilla is undefined, nothing says what is right.
        if authority in events and diverged[authority].tic <= diverged[name].tic:
            return undefined(authority)
        if not is_excused(name):
            return blame(name)
    if not without_event:
        return undefined(order[0])
    if len(diverged) < len(divergences):
        return Decision(Verdict.REFERENCES_DISAGREE, without_event[0])
    if events:
        return undefined(next(iter(events)))
    if still_playing:
        # The reference that the target went on with has failed since.
        return blame(still_playing[-1])
    failures = "; ".join(_failure(name, traces[name]) for name in divergences)
    raise NoReferenceError(f"no reference could play the demo: {failures}")


def _has_field(trace: Trace, difference: Difference | None) -> bool:
    """Whether a trace could show a difference at all."""
    if difference is None or difference.field == LENGTH:
        return True
    if difference.kind == "player" and difference.number and "player" not in trace.rows.columns:
        return False
    table = trace.things if difference.kind == "thing" else trace.rows
    if table is None:
        return False
    return difference.field == PRESENT or not set(difference.fields).isdisjoint(table.columns)


def _kind_of_failure(target: str, own: Trace, reference: Trace, divergence: Divergence) -> Verdict:
    """A target that dies where the reference plays on has crashed, whatever it did before."""
    died = own.ending in (Ending.CRASH, Ending.TIMEOUT)
    outlived = reference.ending is Ending.FINISHED or reference.tics > own.tics
    # The engine never dies: it says that vanilla would, and here it is wrong.
    if died and (divergence.target_failed or outlived) and target != ENGINE:
        return Verdict(own.ending.value)
    return Verdict.MISMATCH


def _failure(name: str, trace: Trace) -> str:
    if trace.ending is Ending.FINISHED:
        return f"{name} gave an empty trace"
    if trace.ending is Ending.UNSUPPORTED and not trace.tics:
        return f"{name} ended with '{trace.ending}', as it lacks {trace.message.strip()}"
    return f"{name} ended with '{trace.ending}' after {trace.tics} tics: {trace.message.strip()}"
