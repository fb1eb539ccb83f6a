"""A result's impact and its known deviations, in words."""

from collections.abc import Iterator, Mapping

from ticdiff.compare.finding import Finding
from ticdiff.compare.impact import Impact


def deviation_rows(
    finding: Finding, names: Mapping[str, str] | None = None
) -> Iterator[tuple[str, str]]:
    """Labelled sentences, for the terminal and for the page."""
    if finding.impact is Impact.DESYNC:
        yield "impact", f"desync: play differs from tic {finding.desync_tic:,} on"
    elif finding.impact is Impact.STATE:
        equal = ", ".join(finding.sync_columns)
        yield (
            "impact",
            f"state: equal to the end in {equal}" if equal else "state: sync is not compared",
        )
    deviation = finding.deviation
    if deviation:
        where = f", in {deviation.function}" if deviation.function else ""
        side = (names or {}).get(finding.deviating, finding.deviating)
        known = f"{deviation.name} is a known deviation of {side}{where}"
        yield "known", " ".join(filter(None, [known, deviation.link]))
        if not finding.accepted and not finding.rest and deviation.can_be_passed:
            yield "", f"--allow {deviation.name} compares the rest without its fields"
    if others := [it.name for it in finding.deviations if it is not deviation]:
        yield "passed", ", ".join(others)
    if finding.accepted:
        why = "this deviation is allowed" if finding.is_allowed else "only a desync fails"
        yield "accepted", why
