"""From where the target left each reference to a verdict. docs/verdicts.md says it in words."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ticdiff.compare.divergence import Divergence
from ticdiff.compare.finding import LENGTH, Difference
from ticdiff.compare.frames import PRESENT
from ticdiff.compare.verdict import Verdict
from ticdiff.errors import SetupError
from ticdiff.formats.event import Event
from ticdiff.formats.trace import Ending, Trace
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
) -> Decision:
    """Rule on a target that has left at least one reference.

    `event_behind` gives the event, if any, that accounts for the target's leaving a reference.
    """
    own = traces[target]
    left = {name: divergence for name, divergence in divergences.items() if divergence}
    order = sorted(left, key=lambda name: (left[name].tic, left[name].difference is None))
    events = {name: event for name in order if (event := event_behind(name))}
    plain = [name for name in order if name not in events]
    accusers = [name for name in plain if not left[name].reference_failed]

    def blame(name: str) -> Decision:
        return Decision(_fault(target, own, traces[name], left[name]), name)

    def undefined(name: str) -> Decision:
        return Decision(Verdict.UNDEFINED, name, events[name])

    def is_excused(name: str) -> bool:
        """Whether the target goes on with another reference, which has its value."""
        divergence = left[name]
        return any(
            (theirs is None or theirs.tic > divergence.tic)
            and _has_field(traces[other], divergence.difference)
            for other, theirs in divergences.items()
        )

    if target == ENGINE and AUTHORITY in accusers:
        return blame(AUTHORITY)
    if own.ending is Ending.UNSUPPORTED:
        for name in left:
            if left[name].target_failed:
                return Decision(Verdict.UNSUPPORTED, name)
    authority = AUTHORITY if AUTHORITY in divergences else next(iter(divergences))
    for name in accusers:
        # Once vanilla is undefined, nothing says what is right.
        if authority in events and left[authority].tic <= left[name].tic:
            return undefined(authority)
        if not is_excused(name):
            return blame(name)
    if not plain:
        return undefined(order[0])
    if len(left) < len(divergences):
        return Decision(Verdict.REFERENCES_DISAGREE, plain[0])
    if events:
        return undefined(next(iter(events)))
    if accusers:
        # The reference that the target went on with has failed since.
        return blame(accusers[-1])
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


def _fault(target: str, own: Trace, reference: Trace, divergence: Divergence) -> Verdict:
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
    return f"{name} ended with '{trace.ending}' after {trace.tics} tics: {trace.message.strip()}"
