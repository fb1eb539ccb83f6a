"""A campaign in a few lines of Markdown, for a CI job's summary."""

from ticdiff.campaign.campaign_outcome import Outcome
from ticdiff.campaign.tables import bug_table, verdict_table
from ticdiff.compare.scope_description import scope_phrases
from ticdiff.report.markdown_text import escaped


def markdown_summary(outcome: Outcome) -> str:
    plan, tally = outcome.plan, outcome.tally
    result = {0: "passed", 1: "failed", 2: "is incomplete"}[outcome.exit_code]
    if outcome.exit_code == 0 and outcome.changes and outcome.changes.never_ran:
        result = "passed, but never ran the change"
    lines = [
        f"## {escaped(plan.target)} against {escaped(' and '.join(plan.references))} {result}",
        "",
        f"{tally.cases:,} cases and {tally.tics:,} tics in {outcome.seconds:,.0f} s,"
        f" with seed {outcome.seed}.",
        "",
        *(f"- {escaped(note)}" for note in outcome.notes()),
        *(
            f"- {label.capitalize()}: {escaped('; '.join(phrases))}"
            for label, phrases in scope_phrases(outcome.scope).items()
        ),
        "",
        _row("Verdict", "Cases", "Causes"),
        "|---|--:|---|",
    ]
    for verdict, count, causes in verdict_table(tally).itertuples():
        lines.append(_row(verdict, count, ", ".join(f"{it} ({n:,})" for it, n in causes.items())))
    if outcome.bugs:
        bugs = bug_table(outcome.bugs).drop(columns="sectors")
        lines += ["", _row(*bugs.columns.str.capitalize()), "|---|--:|--:|--:|--:|---|---|"]
        lines += (_row(*cells) for cells in bugs.itertuples(index=False))
    return "\n".join(lines) + "\n"


def _row(*cells: str | int) -> str:
    texts = (escaped(cell) if isinstance(cell, str) else f"{cell:,}" for cell in cells)
    return f"| {' | '.join(texts)} |"
