"""Playing a case in several targets, with things and sectors on just the tics that need them."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from ticdiff.case import Case, cut_case
from ticdiff.compare.masking import with_masks
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.masks import digest_masks, parse_masks
from ticdiff.formats.tic_rows import distinct_values
from ticdiff.formats.trace import Table, Trace
from ticdiff.targets.base import MaskingTarget, Progress, Target

if TYPE_CHECKING:
    from ticdiff.targets.python import EngineTarget

_LONG_GAP = 500
"""Tics between two that are wanted, from which another play costs less than listing them all."""
_MOST_PLAYS = 32


def play(
    target: Target,
    case: Case,
    ignore: Collection[str],
    *,
    detail: range | None = None,
    progress: Progress | None = None,
) -> Trace:
    """With masked digests, if a digest holds what is ignored and the target can supply them."""
    masks = digest_masks(parse_masks(ignore))
    if masks and hasattr(target, "play_masked"):
        masking = cast("MaskingTarget", target)
        return masking.play_masked(case, masks, detail=detail, progress=progress)
    return target.play(case, detail=detail, progress=progress)


def play_all(
    case: Case,
    targets: Mapping[str, Target],
    progress: Callable[[str, int], None] | None,
    ignore: Collection[str] = (),
) -> dict[str, Trace]:
    """A program that lists its things unasked has them compared, so the others list theirs."""

    def play_spans(name: str, spans: Sequence[range]) -> Trace:
        report = functools.partial(progress, name) if progress else None
        detail = spans[0] if spans else None
        trace = play(targets[name], case, ignore, detail=detail, progress=report)
        if len(spans) > 1 and trace.things is not None and not isinstance(trace, OutsideTrace):
            for span in spans[1:]:
                more = targets[name].play(cut_case(case, span.stop), detail=span)
                _append(trace.things, more.things)
            return replace(trace, sectors=None)
        return trace

    traces: dict[str, Trace] = {}
    spans: list[range] = []
    for name in targets:
        traces[name] = trace = play_spans(name, spans)
        if not spans and isinstance(trace, OutsideTrace) and trace.things is not None:
            spans = _spans(distinct_values(trace.things, "tic"))
            for earlier in [n for n in traces if not isinstance(traces[n], OutsideTrace)]:
                traces[earlier] = play_spans(earlier, spans)
    return traces


def _append(table: Table, more: Table | None) -> None:
    for chunk in more.chunks() if more else ():
        table.extend(chunk)


def _spans(tics: Sequence[int]) -> list[range]:
    """A few runs that hold all these tics and leave out the longest gaps between them."""
    gaps = sorted(itertools.pairwise(tics), key=lambda gap: gap[0] - gap[1])[: _MOST_PLAYS - 1]
    inner = sorted(tic for gap in gaps if gap[1] - gap[0] > _LONG_GAP for tic in gap)
    ends = [*tics[:1], *inner, *tics[-1:]]
    return [range(first, last + 1) for first, last in zip(ends[::2], ends[1::2], strict=True)]


def in_detail(
    case: Case,
    traces: Mapping[str, Trace],
    targets: Mapping[str, Target],
    tic: int,
    ignore: Collection[str] = (),
) -> dict[str, Trace]:
    """The same traces, with the things and sectors of one tic from each target that lists them."""
    case, tics = cut_case(case, tic), range(tic, tic + 1)
    listed = {
        name: play(targets[name], case, ignore, detail=tics)
        if name in targets and not isinstance(trace, OutsideTrace)
        else trace
        for name, trace in traces.items()
    }
    return with_masks(listed, ignore)


def by_label(targets: Iterable[Target]) -> dict[str, Target]:
    """Targets by name. One that is compared with itself is `NAME#2` the second time."""
    labelled: dict[str, Target] = {}
    for target in targets:
        labels = (target.name, *(f"{target.name}#{n}" for n in range(2, len(labelled) + 2)))
        labelled[next(label for label in labels if label not in labelled)] = target
    return labelled


@functools.cache
def plain_engine() -> "EngineTarget":
    """The unrepaired engine, which supplies the events whatever the target."""
    from ticdiff.targets.python import EngineTarget

    return EngineTarget(ENGINE)
