"""A campaign in a few lines of Markdown, for a CI job's summary."""

import re

from ticdiff.campaign.outcome import Outcome
from ticdiff.compare.description import scope_phrases


def markdown_summary(outcome: Outcome) -> str:
    plan, tally = outcome.plan, outcome.tally
    result = {0: "passed", 1: "failed", 2: "is incomplete"}[outcome.exit_code]
    lines = [
        f"## {_text(plan.target)} against {_text(' and '.join(plan.references))} {result}",
        "",
        f"{tally.cases:,} cases and {tally.tics:,} tics in {outcome.seconds:,.0f} s,"
        f" with seed {outcome.seed}.",
        *map(_text, outcome.notes()),
        "",
        *(
            f"- {label.capitalize()}: {_text('; '.join(phrases))}"
            for label, phrases in scope_phrases(outcome.scope).items()
        ),
        "",
        _row("Verdict", "Cases", "Causes"),
        "|---|--:|---|",
    ]
    for verdict, count in outcome.verdicts.items():
        causes = (f"{name} ({n:,})" for name, n in outcome.causes.get(verdict, {}).items())
        lines.append(_row(verdict, f"{count:,}", ", ".join(causes)))
    if outcome.findings:
        lines += ["", _row("Finding", "Cases", "Tics", "Lines", "Things", "State", "Folder")]
        lines.append("|---|--:|--:|--:|--:|---|---|")
    for bug in outcome.bugs:
        item, record, size = bug.item, bug.item.record, bug.item.record.size
        numbers = (f"{n:,}" for n in (bug.cases, size.tics, size.lines, size.things))
        words = "; ".join([record.summary, *record.doing])
        lines.append(_row(words, *numbers, ", ".join(outcome.tags(item)), item.name))
    return "\n".join(lines) + "\n"


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@!]", r"\\\g<0>", " ".join(text.split()))
