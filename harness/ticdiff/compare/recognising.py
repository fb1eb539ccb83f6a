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
from ticdiff.formats.masks import EFFECTS
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.known import deviations_in
from ticdiff.targets.references import model_of

_Lists = Mapping[str, Sequence[Deviation]]


class Recognised(NamedTuple):
    """A known deviation in the trace called `side`, and where that first leaves vanilla by it."""

    deviation: Deviation
    side: str
    tic: int


def listed_deviations(target: Target, own: Sequence[Deviation] = ()) -> tuple[Deviation, ...]:
    """Those that a target is known to have. `own` are those of its project's files."""
    if not (port := port_of(target)):
        return tuple(it for it in own if not it.ports)
    its_own = (it for it in own if not it.ports or it.is_in(port.project, port.release))
    return (*deviations_in(port), *its_own)


def port_of(target: Target) -> Port | None:
    port = getattr(target, "port", None)
    return port if isinstance(port, Port) else None


def vanilla_reference(finding: Finding) -> str | None:
    """The reference that deviations are measured from. From Boom on, dsda-doom is that."""
    return next((it for it in (model_of(finding.case), ENGINE) if it in finding.references), None)


def recognise(finding: Finding, targets: Mapping[str, Target]) -> Recognised | None:
    """The first known deviation that is behind a result, after those that it has passed."""
    assert finding.between is not None
    own = finding.acceptance.own
    lists = {
        side: [
            it
            for it in listed_deviations(targets[side], own if side == finding.target else ())
            if it.holds_at(finding.case.complevel)
        ]
        for side in (finding.between if finding.verdict.is_failure else finding.traces)
    }
    if not any(lists.values()):
        return None
    tic = finding.first.tic if finding.first else finding.tics + 1
    if not finding.verdict.is_failure:
        sides = _Sides(finding, targets, lists)
        return next((it for side in lists if (it := sides.first(side)) and it.tic <= tic), None)
    found = _behind_failure(finding, targets, lists, tic)
    if not found or _accounts_for(found, finding):
        return found
    is_allowed = found.deviation.name in finding.acceptance.allowed
    return _behind_later_crash(finding, lists[finding.target]) if is_allowed else None


def _behind_later_crash(finding: Finding, listed: Sequence[Deviation]) -> Recognised | None:
    """A deviation that kills the target after another, on the tic on which vanilla meets it."""
    from ticdiff.targets.step_log import steps_up_to

    if not (vanilla := vanilla_reference(finding)):
        return None
    case, port = finding.case, finding.traces[finding.target]
    steps = functools.partial(steps_up_to, case)
    seen = Evidence(case, port.tics + 1, finding.traces[vanilla], port, steps)
    fatal = next((it for it in listed if it.can_crash and it.matches(seen)), None)
    return Recognised(fatal, finding.target, seen.tic) if fatal else None


def _behind_failure(
    finding: Finding, targets: Mapping[str, Target], lists: _Lists, tic: int
) -> Recognised | None:
    assert finding.between is not None
    target, reference = finding.between
    has_vanilla = vanilla_reference(finding) is not None
    ours, theirs = (port_of(targets[name]) for name in finding.between)
    are_versions = bool(ours and theirs and ours.project == theirs.project and lists[reference])
    # Two versions of a port must agree in the deviations that they share, and after them.
    shared = [it for it in lists[target] if it.is_plain and it in lists[reference]]
    sides = _Sides(finding, targets, lists, shared if are_versions and not has_vanilla else ())
    if own := sides.first(target):
        is_passed = finding.acceptance.goes_past(own.deviation)
        if are_versions and not (has_vanilla and is_passed):
            is_behind = own.tic == tic and sides.first(reference) != own._replace(side=reference)
        else:
            is_behind = own.tic == tic or (own.tic < tic and (has_vanilla or is_passed))
        return own if is_behind else None
    left = sides.evidence(target)
    other = sides.first(reference) if left is None or left.tic > tic else None
    return other if other and other.tic == tic else None


class _Sides:
    """Each side of a comparison beside vanilla: the authority if it played, else the engine."""

    def __init__(
        self,
        finding: Finding,
        targets: Mapping[str, Target],
        lists: _Lists,
        overlooked: Sequence[Deviation] = (),
    ) -> None:
        self._finding, self._lists = finding, lists
        self._passed = (*finding.passed, *overlooked)
        self._ignore = (*finding.left_out, *(field for it in overlooked for field in it.fields))
        self._targets = {ENGINE: plain_engine(), **targets}
        model = model_of(finding.case)
        self._vanilla = vanilla_reference(finding) or (model if model in targets else ENGINE)
        self._traces = {} if overlooked else dict(finding.traces)
        self.evidence = functools.cache(self._evidence)

    def _evidence(self, side: str) -> Evidence | None:
        case, names, ignore = self._finding.case, (side, self._vanilla), self._ignore
        for name in set(names) - self._traces.keys():
            self._traces |= with_masks({name: play(self._targets[name], case, ignore)}, ignore)
        return gather_evidence(case, self._traces, self._targets, names, ignore)

    def first(self, side: str) -> Recognised | None:
        seen = self.evidence(side) if self._lists[side] else None
        found = seen and match(self._lists[side], seen, self._finding.acceptance, self._passed)
        return Recognised(found, side, seen.tic) if seen and found else None


def _accounts_for(found: Recognised, finding: Finding) -> bool:
    """A target that dies after a deviation has a bug besides, unless the deviation can kill."""
    deviation = found.deviation
    can_kill = found.side == finding.target and (deviation.can_crash or deviation.error)
    is_passed = finding.acceptance.goes_past(deviation) and deviation not in finding.passed
    return bool(finding.verdict is Verdict.MISMATCH or can_kill or is_passed)


def match(
    listed: Sequence[Deviation],
    seen: Evidence,
    acceptance: Acceptance,
    passed: Collection[Deviation] = (),
) -> Deviation | None:
    """Several that change only fields may show on one tic, and beside any other difference."""
    candidates = [it for it in listed if it not in passed]
    showing = []
    for deviation in (it for it in candidates if it.can_be_passed and it.matches(seen)):
        if acceptance.goes_past(deviation):
            return deviation
        showing.append(deviation)
    fields = [field for it in showing for field in it.fields]
    rest = seen.without(fields)
    # An effect that only one side has spawned renumbers the things after it.
    has_things = bool(showing) and EFFECTS.field not in fields and bool(rest.things)
    if showing and not (rest.game or rest.players or rest.sectors or has_things):
        return showing[0]
    final = (it for it in candidates if not it.can_be_passed and it.matches(rest))
    earlier = (it for it in passed if it in listed and it.has_led_to(rest))
    return next(final, None) or next(earlier, None)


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
