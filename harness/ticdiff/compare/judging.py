"""Play a case in a target and its references, and go on past the deviations that are accepted."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from ticdiff.case import Case, cut_case
from ticdiff.compare import explaining
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.divergence import find_divergence
from ticdiff.compare.everyday import everyday_deviations, has_masked_digests
from ticdiff.compare.finding import Finding
from ticdiff.compare.impact import Impact
from ticdiff.compare.masking import unmasked_digests
from ticdiff.compare.playing import by_label, play_all
from ticdiff.compare.recognising import Recognised, listed_deviations, recognise, vanilla_reference
from ticdiff.compare.trace_judging import judge_traces
from ticdiff.compare.undrawable import with_undrawable
from ticdiff.compare.unrepeatable import with_unrepeatable
from ticdiff.compare.verdict import Verdict
from ticdiff.compare.verdict_rules import NoReferenceError
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.masks import digest_masks, parse_masks
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import DIGESTS, Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.ports.under_test import setup_of
from ticdiff.targets.references import authority_of
from ticdiff.targets.state_leaks import confirmed

_LONG_DEMO = 3000
_PARTS = 6


def judge(
    case: Case,
    target: Target,
    references: Sequence[Target],
    *,
    ignore: Collection[str] = (),
    explain: bool = True,
    tics: int | None = None,
    progress: Callable[[str, int], None] | None = None,
    acceptance: Acceptance = STRICT,
) -> Finding:
    """Compare a target with its references on a case, or on its first `tics`.

    With `explain`, a difference is followed up as the function of that name does. `progress` is
    told a target's name and the last tic that it played.
    """
    parse_masks(ignore)  # A misspelt name would leave nothing out.
    played = case if tics is None else cut_case(case, tics)
    targets = by_label([target, *references])
    # A build cannot supply a field that it has renamed, but its masked digests hold all the others.
    unread = (field for it in targets.values() for field in getattr(it, "unread", ()))
    meant = target.changed_fields(case) if hasattr(target, "changed_fields") else ()
    ignore = tuple(dict.fromkeys((*ignore, *unread, *meant)))
    comparison = _Comparison(played, tics, targets, ignore, acceptance, progress)
    met = _met_before(case, targets, acceptance)
    finding = _with_digest_notes(comparison.sparing_references(met))
    finding = with_undrawable(finding, targets)
    if options := setup_of(target).options:
        finding = replace(finding, target_options=options)
    if acceptance.sync_only:
        _require_sync_columns(finding)
    if not explain:
        return finding
    return explaining.explain(with_unrepeatable(finding, targets), targets.values())


@dataclass
class _Comparison:
    case: Case
    cut_at: int | None
    targets: Mapping[str, Target]
    ignore: Collection[str]
    acceptance: Acceptance
    progress: Callable[[str, int], None] | None
    _masks: tuple[int, ...] | None = None
    _traces: Mapping[str, Trace] | None = None

    def sparing_references(self, passed: Sequence[Deviation]) -> Finding:
        """A target that follows the authority is not held to another port's everyday deviations."""
        if not (everyday := everyday_deviations(self.case, self.targets)):
            return self.past_deviations(passed)
        sparing = replace(self, ignore=tuple(dict.fromkeys((*self.ignore, *everyday.all_fields))))
        spared = sparing.past_deviations(passed)
        if not (
            spared.verdict is Verdict.AGREE or has_masked_digests(spared.traces[spared.target])
        ):
            return self.past_deviations(passed)
        if everyday.follows_authority(sparing._traces or {}, self.ignore):
            return everyday.credited(spared, self.ignore)
        whole = self.past_deviations(passed)
        is_references_doing = whole.verdict is Verdict.REFERENCES_DISAGREE
        return spared if is_references_doing and follows_vanilla(whole) else whole

    def past_deviations(self, passed: Sequence[Deviation]) -> Finding:
        """The first result that cannot be passed. If all the rest agrees, the first that was."""
        first_passed = None
        while (finding := self._without(passed)).verdict is not Verdict.AGREE:
            if not (found := recognise(finding, self.targets)):
                break
            finding = _named(finding, found)
            deviation = found.deviation
            is_in_the_way = finding.verdict.is_failure and deviation not in passed
            if not (is_in_the_way and self.acceptance.goes_past(deviation)):
                break
            if self._is_settled(finding):
                break
            passed = [*passed, deviation]
            if not first_passed:
                first_passed, passed = finding, self._passed_early(passed)
        if first_passed and first_passed.impact is Impact.STATE and follows_vanilla(finding):
            return replace(first_passed, rest=finding)
        return finding

    def _is_settled(self, finding: Finding) -> bool:
        """A long demo that --sync-only accepts whatever else differs is not worth more plays."""
        return finding.accepted and not finding.is_allowed and self.case.demo.tics >= _LONG_DEMO

    def _passed_early(self, passed: Sequence[Deviation]) -> Sequence[Deviation]:
        """Each new mask costs another play, so a long demo's beginning is searched for more."""
        if self.case.demo.tics < _LONG_DEMO:
            return passed
        tics = self.case.demo.tics // _PARTS
        beginning = replace(self, case=cut_case(self.case, tics), cut_at=tics, _masks=None)
        finding = beginning.past_deviations(passed)
        return (finding.rest or finding).passed

    def _without(self, passed: Sequence[Deviation]) -> Finding:
        left_out = (*self.ignore, *(field for it in passed for field in it.fields))
        masks = digest_masks(parse_masks(left_out))
        if self._traces is None or masks != self._masks:
            self._masks, errors = masks, (InputError, NoReferenceError)
            play = functools.partial(self._play, left_out)
            finding = confirmed(self.targets.values(), play, _may_be_a_leak, errors)
        else:
            finding = judge_traces(self.case, self._traces, ignore=left_out, targets=self.targets)
        return replace(finding, acceptance=self.acceptance, passed=tuple(passed))

    def _play(self, left_out: Collection[str]) -> Finding:
        self._traces = None
        traces = play_all(self.case, self.targets, self.progress, left_out)
        self._traces = {name: _first_tics(it, self.cut_at) for name, it in traces.items()}
        return judge_traces(self.case, self._traces, ignore=left_out, targets=self.targets)


def _may_be_a_leak(finding: Finding) -> bool:
    """Ports often disagree, and a young engine lacks much, so those cases cost no new process."""
    if finding.verdict is Verdict.REFERENCES_DISAGREE:
        return any(isinstance(finding.traces[it], OutsideTrace) for it in finding.references)
    return finding.verdict not in (Verdict.AGREE, Verdict.UNSUPPORTED)


def _first_tics(trace: Trace, tics: int | None) -> Trace:
    """A trace written earlier knows nothing of the demo being cut."""
    if tics is None or trace.tics <= tics:
        return trace
    return replace(trace, rows=between_tics(trace.rows, 0, tics))


def follows_vanilla(finding: Finding) -> bool:
    """To the end of the demo, whatever another reference does."""
    if finding.verdict is Verdict.REFERENCES_DISAGREE and finding.between:
        authority = authority_of(finding.case)
        return authority in finding.references and finding.between[1] != authority
    return finding.verdict is Verdict.AGREE


def _met_before(
    case: Case, targets: Mapping[str, Target], acceptance: Acceptance
) -> list[Deviation]:
    """A plain deviation needs no recognising, so its fields can be left out from the start."""
    if not acceptance.met:
        return []
    listed = {it: None for t in targets.values() for it in listed_deviations(t, acceptance.own)}
    met = acceptance.met - {acceptance.wanted}
    return [it for it in listed if it.is_plain and it.name in met and it.holds_at(case.complevel)]


def _named(finding: Finding, found: Recognised) -> Finding:
    """The cause of an `undefined` result stays the engine's event."""
    finding = replace(finding, deviation=found.deviation, deviating=found.side)
    vanilla, first = vanilla_reference(finding), finding.first
    if vanilla and first and found.tic < first.tic and finding.verdict is Verdict.MISMATCH:
        # The target went on with another port for a while. The deviation is where it left vanilla.
        left = find_divergence(finding.traces, found.side, vanilla, finding.left_out)
        finding = replace(finding, first=left and left.difference, between=(found.side, vanilla))
    if finding.verdict in (Verdict.UNDEFINED, Verdict.UNSUPPORTED):
        return finding
    died = finding.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
    message = finding.message if died else found.deviation.cause
    return replace(finding, cause=found.deviation.name, message=message)


def _require_sync_columns(finding: Finding) -> None:
    """Or --sync-only would accept anything."""
    if finding.impact is Impact.STATE and not finding.in_sync:
        cause = "--sync-only needs a position or the random index, and neither is compared"
        raise InputError(finding.target, cause)


def _with_digest_notes(finding: Finding) -> Finding:
    """A project's own deviation cannot be seen in the digest of a program that lists no things."""
    outside = isinstance(finding.traces[finding.target], OutsideTrace)
    if not (outside and finding.fails and finding.first and finding.first.field in DIGESTS):
        return finding
    fields = [it for own in finding.acceptance.own for it in own.fields]
    notes = unmasked_digests(finding.traces, (*finding.left_out, *fields))
    return replace(finding, notes=tuple(dict.fromkeys((*finding.notes, *notes))))
