"""From where the target left each reference to a verdict. docs/verdicts.md says it in words."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ticdiff.compare.parting import Parting
from ticdiff.compare.verdict import Verdict
from ticdiff.errors import SetupError
from ticdiff.formats.trace import Ending, Event, Trace

ENGINE = "python"
CLOSEST_TO_DOS = "chocolate"


class NoReferenceError(SetupError):
    """Every reference failed before anything could be said about the target."""


class Ruling(NamedTuple):
    """A verdict, and the reference whose difference from the target shows it best."""

    verdict: Verdict
    reference: str


def decide(
    target: str,
    traces: Mapping[str, Trace],
    partings: Mapping[str, Parting | None],
    events: Sequence[Event],
) -> Ruling:
    """Rule on a target that has left at least one reference."""
    own = traces[target]
    left = {name: parting for name, parting in partings.items() if parting}
    first_event = min((event.tic for event in events), default=math.inf)
    early = [name for name in left if left[name].tic < first_event]
    late = [name for name in left if name not in early]
    accusers = [name for name in early if not left[name].reference_failed]

    def earliest(names: Sequence[str]) -> str:
        return min(names, key=lambda name: (left[name].difference is None, left[name].tic))

    def blame(name: str) -> Ruling:
        failed = left[name].target_failed
        return Ruling(Verdict(own.ending.value) if failed else Verdict.MISMATCH, name)

    if target == ENGINE and CLOSEST_TO_DOS in accusers:
        return blame(CLOSEST_TO_DOS)
    if own.ending is Ending.UNSUPPORTED:
        for name in left:
            if left[name].target_failed:
                return Ruling(Verdict.UNSUPPORTED, name)
    if not early:
        return Ruling(Verdict.UNDEFINED, earliest(late))
    if len(left) < len(partings):
        return Ruling(Verdict.REFERENCES_DISAGREE, earliest(early))
    if late:
        return Ruling(Verdict.UNDEFINED, earliest(late))
    if accusers:
        # Up to where it left its last reference, the target had an excuse.
        return blame(max(accusers, key=lambda name: left[name].tic))
    failures = "; ".join(_failure(name, traces[name]) for name in partings)
    raise NoReferenceError(f"no reference could play the demo: {failures}")


def _failure(name: str, trace: Trace) -> str:
    if trace.ending is Ending.FINISHED:
        return f"{name} gave an empty trace"
    return f"{name} ended with '{trace.ending}' after {trace.tics} tics: {trace.message.strip()}"
