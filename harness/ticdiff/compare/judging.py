"""Play a case in a target and its references, and go on past the deviations that are accepted."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from ticdiff.case import Case, cut_case
from ticdiff.compare import explaining
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.finding import Finding
from ticdiff.compare.impact import Impact, sync_columns
from ticdiff.compare.playing import by_label, play_all
from ticdiff.compare.recognising import Recognised, listed_deviations, recognise
from ticdiff.compare.trace_judging import judge_traces
from ticdiff.compare.verdict import Verdict
from ticdiff.errors import InputError
from ticdiff.formats.masks import digest_masks, parse_masks
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import Trace
from ticdiff.targets.base import Target
from ticdiff.targets.ports.deviations.deviation import Deviation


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
    ignore = tuple(dict.fromkeys((*ignore, *unread)))
    plays: dict[tuple[int, ...], Mapping[str, Trace]] = {}

    def compare(passed: Sequence[Deviation]) -> Finding:
        left_out = (*ignore, *(field for it in passed for field in it.fields))
        if (masks := digest_masks(parse_masks(left_out))) not in plays:
            plays.clear()
            traces = play_all(played, targets, progress, left_out)
            plays[masks] = {name: _first_tics(trace, tics) for name, trace in traces.items()}
        finding = judge_traces(played, plays[masks], ignore=left_out, targets=targets)
        return replace(finding, acceptance=acceptance, passed=tuple(passed))

    finding = _past_deviations(compare, targets, acceptance)
    if acceptance.sync_only:
        _require_sync_columns(finding)
    return explaining.explain(finding, targets.values()) if explain else finding


def _first_tics(trace: Trace, tics: int | None) -> Trace:
    """A trace written earlier knows nothing of the demo being cut."""
    if tics is None or trace.tics <= tics:
        return trace
    return replace(trace, rows=between_tics(trace.rows, 0, tics))


def _past_deviations(
    compare: Callable[[Sequence[Deviation]], Finding],
    targets: Mapping[str, Target],
    acceptance: Acceptance,
) -> Finding:
    """The first failure that cannot be passed. If there is none, the first that was passed."""
    passed = _met_before(targets, acceptance)
    first_passed = None
    while (finding := compare(passed)).verdict is not Verdict.AGREE:
        if not (found := recognise(finding, targets, passed)):
            break
        finding = _named(finding, found)
        deviation = found.deviation
        is_in_the_way = finding.verdict.is_failure and deviation not in passed
        if not (is_in_the_way and acceptance.goes_past(deviation)):
            break
        first_passed = first_passed or finding
        passed.append(deviation)
    if first_passed and not finding.verdict.is_failure and first_passed.impact is Impact.STATE:
        return replace(first_passed, rest=finding)
    return finding


def _met_before(targets: Mapping[str, Target], acceptance: Acceptance) -> list[Deviation]:
    """A plain deviation needs no recognising, so its fields can be left out from the start."""
    if not acceptance.met:
        return []
    listed = {it: None for t in targets.values() for it in listed_deviations(t, acceptance.own)}
    return [it for it in listed if it.is_plain and it.name in acceptance.met]


def _named(finding: Finding, found: Recognised) -> Finding:
    """The cause of an `undefined` result stays the engine's event."""
    finding = replace(finding, deviation=found.deviation, deviating=found.side)
    if finding.verdict in (Verdict.UNDEFINED, Verdict.UNSUPPORTED):
        return finding
    died = finding.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
    message = finding.message if died else found.deviation.cause
    return replace(finding, cause=found.deviation.name, message=message)


def _require_sync_columns(finding: Finding) -> None:
    """Or --sync-only would accept anything."""
    own, *others = finding.traces.values()
    played = [it for it in others if len(it.rows)] if len(own.rows) else []
    if played and not any(sync_columns(own, it, finding.left_out) for it in played):
        cause = "--sync-only needs a position, the random index or the level, and none is compared"
        raise InputError(finding.target, cause)
