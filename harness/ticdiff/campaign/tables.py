"""A campaign's tables, as DataFrames: its verdicts with their causes, and its bugs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ticdiff.campaign.findings import Bug
from ticdiff.campaign.tally import Tally
from ticdiff.compare import Verdict

if TYPE_CHECKING:
    import pandas as pd


def verdict_table(tally: Tally) -> "pd.DataFrame":
    """For every verdict, its `cases`, and its `causes` with their counts, the commonest first."""
    import pandas as pd

    rows = [(*result, cases) for result, cases in tally.results.items()]
    results = pd.DataFrame(rows, columns=["verdict", "cause", "cases"]).astype({"cases": int})
    names = [verdict.value for verdict in Verdict]
    table = results.groupby("verdict")[["cases"]].sum().reindex(names, fill_value=0)
    named = results[results["cause"] != ""].sort_values("cases", ascending=False, kind="stable")
    causes = {
        name: it["cases"].to_dict() for name, it in named.set_index("cause").groupby("verdict")
    }
    return table.assign(causes=pd.Series({name: causes.get(name, {}) for name in names}))


def bug_table(bugs: Iterable[Bug]) -> "pd.DataFrame":
    """For each bug, its finding in words, its count of cases, and the size of its stored case."""
    import pandas as pd

    return pd.DataFrame(
        {
            "finding": "; ".join([bug.item.record.summary, *bug.item.record.doing]),
            "cases": bug.cases,
            **bug.item.record.size._asdict(),
            "state": ", ".join(bug.item.tags),
            "folder": bug.item.name,
        }
        for bug in bugs
    )
