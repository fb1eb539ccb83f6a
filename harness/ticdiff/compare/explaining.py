"""Following a difference up to its object, its random draws and its symptom."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ticdiff.case import cut_case
from ticdiff.compare.divergence import table_difference
from ticdiff.compare.finding import Difference, Finding, RandomDraw
from ticdiff.compare.playing import by_label, in_detail, plain_engine
from ticdiff.compare.suspect_steps import observe
from ticdiff.compare.verdict import Verdict
from ticdiff.formats.tic_rows import between_tics
from ticdiff.formats.trace import DIGESTS
from ticdiff.targets.base import Target


def explain(
    finding: Finding, targets: Iterable[Target], ignore: Collection[str] | None = None
) -> Finding:
    """Follow a difference up: name its object, and what the game was doing.

    `targets` are the finding's target and references, still open. `ignore` is by default what
    its comparison left out.
    """
    ignore, labelled = finding.left_out if ignore is None else ignore, by_label(targets)
    if first := finding.first:
        if _rng_differs(finding, first.tic) and "rng" not in ignore:
            finding = replace(finding, callers=_callers(finding, first.tic))
        finding = _with_details(finding, first, labelled, ignore)
    wanted = is_reportable(finding) or finding.is_allowed
    return replace(finding, symptom=observe(finding, ignore)) if wanted else finding


def is_reportable(finding: Finding) -> bool:
    """Whether the target left vanilla unallowed, or the ports differ in a new way."""
    if finding.verdict is Verdict.REFERENCES_DISAGREE:
        is_news = not finding.cause or finding.deviating == finding.target
    else:
        is_news = finding.verdict.is_failure
    return is_news and not finding.is_allowed


def _rng_differs(finding: Finding, tic: int) -> bool:
    tables = [finding.traces[name].rows for name in finding.between or ()]
    rows = [between_tics(table, tic, tic) for table in tables if "rng" in table.columns]
    return len({table.rows()[0, table.columns.index("rng")] for table in rows if len(table)}) > 1


def _callers(finding: Finding, tic: int) -> tuple[RandomDraw, ...]:
    from ticdiff.engine.core import recorder
    from ticdiff.targets.engine_setup import log_entries

    playback = plain_engine().playback(cut_case(finding.case, tic))
    return tuple(
        RandomDraw(it.detail, it.rng, f"{it.actor} {it.actor_number}".removesuffix(" -1").strip())
        for it in log_entries(playback, range(tic, tic + 1), recorder.DRAW)
    )


def _with_details(
    finding: Finding, first: Difference, targets: Mapping[str, Target], ignore: Collection[str]
) -> Finding:
    assert finding.between is not None
    digests = [name for name in DIGESTS if name in first.fields]
    details = in_detail(finding.case, finding.traces, targets if digests else {}, first.tic, ignore)
    inner = (table_difference(details, *finding.between, k, ignore) for k in ("sector", "thing"))
    named = [
        replace(difference, fields=first.fields)
        for difference in inner
        if difference and difference.tic == first.tic and not _repeats(difference, first)
    ]
    if first.field in DIGESTS and named:
        first = named.pop(0)
    return replace(finding, first=first, related=tuple(named), details=details if digests else {})


def _repeats(inner: Difference, first: Difference) -> bool:
    """Whether a thing's difference says only what the first difference said."""
    is_player = first.kind == "player" and inner.thing_type == 0
    return inner.field == first.field and (is_player or inner.object == first.object)
