"""The page that sums up a run."""

from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup

from ticdiff.case import first_map
from ticdiff.compare.verdict import Verdict
from ticdiff.report.map_svg import Drawing
from ticdiff.report.summary import IndexEntry, Summary
from ticdiff.report.templating import counted, render
from ticdiff.report.trace_excerpt import find_level

_FAILURES = frozenset(verdict.value for verdict in Verdict if verdict.is_failure)
_MOST_PICTURES = 48
_MOST_PICTURE_LINES = 1500
_GROUP_TITLES = {
    "line": "Line specials",
    "sector": "Sector specials",
    "monster": "Monsters",
    "weapon": "Weapons",
    "pickup": "Pickups",
    "trick": "Tricks",
    "rare": "Rare events",
}


class LabelGroup(NamedTuple):
    """The labels that share a prefix: the cases that met each, and those that none met."""

    title: str
    reached: dict[str, int]
    missed: list[str]


def index_page(summary: Summary) -> str:
    """One offline HTML file that links to the pages of the findings."""
    entries = sorted(summary.findings, key=lambda e: (e.closed, e.verdict not in _FAILURES))
    pictures = [_picture(entry) for entry in entries[:_MOST_PICTURES]]
    pictures += [None] * (len(entries) - len(pictures))
    return render(
        "index.html",
        summary=summary,
        outcome=_outcome(summary),
        verdicts={verdict.value: summary.verdicts.get(verdict, 0) for verdict in Verdict},
        entries=list(zip(entries, pictures, strict=True)),
        duration=_duration(summary.seconds),
        groups=_groups(summary),
    )


def _outcome(summary: Summary) -> tuple[str, str, str]:
    """A tone, a word and a headline. A run in which nothing agreed is never a clean one."""
    cases = counted(summary.cases, "case")
    agreed = summary.verdicts.get(Verdict.AGREE, 0)
    if failed := sum(summary.verdicts.get(name, 0) for name in _FAILURES) - summary.accepted:
        return "bad", "differs", f"{failed:,} of {cases} failed"
    failing = (it for it in summary.findings if it.verdict in _FAILURES and not it.accepted)
    if standing := sum(not it.closed for it in failing):
        return "bad", "differs", f"{counted(standing, 'earlier finding')} not yet fixed"
    if summary.accepted and not summary.incomplete:
        return "good", "accepted", f"{summary.accepted:,} of {cases} differ in an accepted way"
    if not agreed:
        headline = f"None of {cases} agreed" if summary.cases else "No case was compared"
        return "unsure", "inconclusive", headline
    if summary.incomplete:
        return "unsure", "incomplete", f"{agreed:,} of {cases} agree, but the run is incomplete"
    if agreed < summary.cases:
        return "good", "no mismatch", f"{agreed:,} of {cases} agree, and none failed"
    return "good", "agree", f"No difference in {cases}"


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _picture(entry: IndexEntry) -> Markup | None:
    if entry.case is None:
        return None
    level = find_level(entry.case, first_map(entry.case))
    if level is None or len(level.lines) > _MOST_PICTURE_LINES:
        return None
    drawing = Drawing(level, "The finding's map")
    for thing in level.things:
        drawing.box((thing.x, thing.y), series=0 if 1 <= thing.type <= 4 else None)
    return drawing.svg(width=320, height=180)


def _natural(name: str) -> tuple[int, str]:
    return int(name) if name.isdecimal() else 0, name


def _groups(summary: Summary) -> list[LabelGroup]:
    groups: dict[str, LabelGroup] = {}
    members = defaultdict(list)
    for label in {*summary.reachable, *summary.reached}:
        prefix, _, name = label.partition(":")
        members[prefix].append((name or prefix, summary.reached.get(label, 0)))
    for prefix in [*_GROUP_TITLES, *sorted(members)]:
        counts = sorted(members[prefix], key=lambda member: _natural(member[0]))
        if counts:
            groups[prefix] = LabelGroup(
                _GROUP_TITLES.get(prefix, f"{prefix.capitalize()}s"),
                {name: count for name, count in counts if count},
                [name for name, count in counts if not count],
            )
    return list(groups.values())
