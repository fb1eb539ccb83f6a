"""Which known deviation, of the target or of a reference, accounts for a difference."""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ticdiff.case import Case, cut_case
from ticdiff.compare.acceptance import Acceptance
from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.finding import Finding
from ticdiff.compare.masking import with_masks
from ticdiff.compare.playing import plain_engine, play
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import AUTHORITY, Port
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import deviations_in


class Recognised(NamedTuple):
    """A known deviation, in the trace of this name, from this tic on."""

    deviation: Deviation
    side: str
    tic: int


def listed_deviations(target: Target, own: Sequence[Deviation] = ()) -> tuple[Deviation, ...]:
    """Those that a target is known to have. `own` are those of its project's files."""
    port = getattr(target, "port", None)
    if not isinstance(port, Port):
        return tuple(it for it in own if not it.ports)
    its_own = (it for it in own if not it.ports or it.is_in(port.project, port.release))
    return (*deviations_in(port), *its_own)


def recognise(
    finding: Finding, targets: Mapping[str, Target], passed: Collection[Deviation] = ()
) -> Recognised | None:
    """The first known deviation that is behind a result. `passed` are those left out already."""
    assert finding.between is not None
    is_failure, acceptance = finding.verdict.is_failure, finding.acceptance
    lists = {
        side: listed_deviations(targets[side], acceptance.own if side == finding.target else ())
        for side in (finding.between if is_failure else finding.traces)
    }
    if not any(lists.values()):
        return None
    traces = dict(finding.traces)
    vanilla = next((name for name in (AUTHORITY, ENGINE) if name in finding.references), None)
    if ENGINE not in traces:
        played = play(plain_engine(), finding.case, finding.left_out)
        traces |= with_masks({ENGINE: played}, finding.left_out)
        targets = {**targets, ENGINE: plain_engine()}
    authority = vanilla or (AUTHORITY if AUTHORITY in traces else ENGINE)

    @functools.cache
    def evidence(side: str) -> Evidence | None:
        return gather_evidence(finding.case, traces, targets, (side, authority), finding.left_out)

    @functools.cache
    def first_of(side: str) -> Recognised | None:
        seen = evidence(side) if lists[side] else None
        found = seen and match(lists[side], seen, acceptance, passed)
        return Recognised(found, side, seen.tic) if seen and found else None

    tic = finding.first.tic if finding.first else finding.tics + 1
    if not is_failure:
        return next((it for side in lists if (it := first_of(side)) and it.tic <= tic), None)
    target, reference = finding.between
    if own := first_of(target):
        # Two builds that share a deviation must still agree with each other, in it and after it.
        theirs = None if vanilla else first_of(reference)
        is_shared = theirs and (theirs.deviation, theirs.tic) == (own.deviation, own.tic)
        is_in_time = own.tic <= tic if vanilla else own.tic == tic
        return own if is_in_time and not is_shared and _accounts_for(own, finding) else None
    left = evidence(target)
    theirs = first_of(reference) if left is None or left.tic > tic else None
    return theirs if theirs and theirs.tic == tic and _accounts_for(theirs, finding) else None


def _accounts_for(found: Recognised, finding: Finding) -> bool:
    """A target that dies after a deviation has a bug besides, unless the deviation can kill."""
    deviation = found.deviation
    can_kill = found.side == finding.target and (deviation.can_crash or deviation.error)
    is_passed = finding.acceptance.goes_past(deviation)
    return bool(finding.verdict is Verdict.MISMATCH or can_kill or is_passed)


def match(
    listed: Sequence[Deviation],
    seen: Evidence,
    acceptance: Acceptance,
    passed: Collection[Deviation] = (),
) -> Deviation | None:
    """Several plain deviations may show on one tic, and beside any other difference."""
    plain = [it for it in listed if it.is_plain and it not in passed and it.matches(seen)]
    if passable := [it for it in plain if acceptance.goes_past(it)]:
        return passable[0]
    rest = seen.without([field for it in plain for field in it.fields])
    if plain and not (rest.changes or rest.game):
        return plain[0]
    others = (it for it in listed if not it.is_plain and it not in passed and it.matches(rest))
    earlier = (it for it in passed if it in listed and it.has_led_to(rest))
    return next(others, None) or next(earlier, None)


def gather_evidence(
    case: Case,
    traces: Mapping[str, Trace],
    targets: Mapping[str, Target],
    names: tuple[str, str],
    ignore: Collection[str] = (),
) -> Evidence | None:
    """What there is to see where a port first differs from vanilla. `names` has both, in turn."""
    from ticdiff.targets.step_log import steps_up_to

    port, vanilla = names
    pair = {name: traces[name] for name in names}
    if port == vanilla or not (divergence := find_divergence(pair, port, vanilla, ignore)):
        return None
    beginning = cut_case(case, divergence.tic)

    def replay(tics: range) -> list[Trace]:
        listed = {
            name: trace
            if isinstance(trace, OutsideTrace)
            else play(targets[name], beginning, ignore, detail=tics)
            for name, trace in pair.items()
        }
        return [*reversed(with_masks(listed, ignore).values())]

    return Evidence(
        case,
        divergence.tic,
        pair[vanilla],
        pair[port],
        functools.partial(steps_up_to, case),
        traces.get(ENGINE) or plain_engine().play(case),
        replay,
        tuple(ignore),
    )
