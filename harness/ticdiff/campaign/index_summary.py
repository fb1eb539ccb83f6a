"""What a campaign's index page shows of its outcome."""

from ticdiff.campaign.campaign_outcome import Outcome
from ticdiff.campaign.finding_folder import FINDINGS, PAGE
from ticdiff.campaign.findings import Bug, Status, StoredFinding
from ticdiff.errors import InputError
from ticdiff.generate.features import FEATURES
from ticdiff.loading.wad_refs import WadCache
from ticdiff.report import IndexEntry, Summary

_MOST_LINES_DRAWN = 400


def index_summary(outcome: Outcome, wad_cache: WadCache) -> Summary:
    from ticdiff.engine.observe.labels import REACHABLE
    from ticdiff.tricks.feedback_labels import TRICK_LABELS

    plan, totals = outcome.plan, outcome.totals
    facts = {
        "Seed": str(outcome.seed),
        "Features": ", ".join(name for name in FEATURES if name in plan.features),
        "WADs": ", ".join(ref.name for ref in (*plan.iwads, *plan.files)),
        "Workers": str(outcome.workers),
        "Kept cases": f"{outcome.corpus_size:,}",
    }
    if plan.runner != "auto":
        facts["Runner"] = plan.runner
    if totals.runs > 1:
        facts[f"All {totals.runs} runs"] = f"{totals.cases:,} cases, {totals.tics:,} tics"
    closed = [it for it in outcome.items if it.status in (Status.FIXED, Status.UNCHECKED)]
    return Summary(
        plan.target,
        plan.references,
        outcome.tally.cases,
        outcome.tally.tics,
        outcome.seconds,
        outcome.verdicts,
        [_entry(bug, wad_cache) for bug in outcome.bugs + [Bug(item, []) for item in closed]],
        outcome.command,
        outcome.causes,
        outcome.tally.reached,
        REACHABLE | TRICK_LABELS,
        facts,
        outcome.notes(),
        outcome.scope,
        accepted=outcome.tally.accepted,
        incomplete=bool(outcome.error or outcome.doubts),
    )


def _entry(bug: Bug, wad_cache: WadCache) -> IndexEntry:
    record, size = bug.item.record, bug.item.record.size
    try:
        case = record.packed.unpack(wad_cache) if size.lines <= _MOST_LINES_DRAWN else None
    except InputError:
        case = None
    return IndexEntry(
        record.verdict,
        record.summary,
        _page(bug.item),
        bug.cases,
        size.tics,
        size.lines,
        size.things,
        case,
        bug.item.tags,
        {_page(item): item.record.summary for item in bug.duplicates},
        closed=not bug.item.is_open,
        doing=record.doing,
        accepted=bug.item.accepted,
    )


def _page(item: StoredFinding) -> str:
    return f"{FINDINGS}/{item.name}/{PAGE}"
