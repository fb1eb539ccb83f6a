"""The page that sums up a run."""

from dataclasses import replace

import pytest

from ticdiff.report import IndexEntry, Summary, index_page

CLEAN = Summary("python", ("chocolate", "prboom"), 2000, 612_345, 50.0, {"agree": 2000})


@pytest.mark.parametrize(
    ("verdicts", "badge", "headline"),
    [
        ({"agree": 2000}, "✓ agree", "No difference in 2,000 cases"),
        ({"agree": 9, "undefined": 1}, "✓ no mismatch", "9 of 10 cases agree, and none failed"),
        ({"agree": 7, "mismatch": 2, "timeout": 1}, "✕ differs", "3 of 10 cases failed"),
        ({"unsupported": 10}, "? inconclusive", "None of 10 cases agreed"),
        ({}, "? inconclusive", "No case was compared"),
    ],
)
def test_only_agreement_is_shown_as_agreement(verdicts, badge, headline):
    summary = replace(CLEAN, cases=sum(verdicts.values()), seconds=0, verdicts=verdicts)
    assert f">{badge}</span>\n<h1>{headline}</h1>" in index_page(summary)


@pytest.mark.parametrize(
    ("closed", "headline"),
    [(False, "1 earlier finding not yet fixed"), (True, "No difference in 2,000 cases")],
)
def test_a_resumed_run_is_clean_only_once_its_old_findings_pass(closed, headline):
    summary = replace(CLEAN, findings=[IndexEntry("mismatch", "x differs", "", closed=closed)])
    assert f"<h1>{headline}</h1>" in index_page(summary)


def test_a_clean_run_shows_its_counts_and_what_it_never_reached(show):
    labels = ["line:11", "line:2", "line:97", "monster:imp"]
    page = show(index_page(replace(CLEAN, reached={"line:97": 1200}, reachable=labels)))
    figures = ["2,000", "612,345", "50.0 s", "40.0", "0"]
    assert page.locator(".figures dd").all_inner_texts() == figures
    assert page.locator("#verdicts tbody tr").count() == 7
    assert page.locator("#reach summary .number").all_inner_texts() == ["1 of 3", "0 of 1"]
    assert page.locator(".missed .chip").all_inner_texts() == ["2", "11", "imp"]
    assert page.inner_text(".met .chip").split() == ["97", "\N{MULTIPLICATION SIGN}1,200"]


def test_failures_come_first_and_link_to_their_pages(show, case, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    entries = [
        IndexEntry(
            "undefined", markup, "javascript:alert(1)", tags=[markup], symptoms={"b.html": markup}
        ),
        IndexEntry("mismatch", "x differs", "a #1?/index.html", 12, tics=40, lines=1, case=case),
    ]
    verdicts = {"mismatch": 12, "undefined": 1}
    summary = replace(CLEAN, target=markup, verdicts=verdicts, findings=entries)
    page = show(index_page(replace(summary, causes={"undefined": {markup: 1}})))
    assert page.locator("img").count() == 0
    cards = page.locator("#findings .card")
    assert "Seen in 12 cases · 40 tics · 1 line" in cards.first.inner_text()
    assert cards.first.locator("svg .wall").count() == 1
    assert page.locator("#findings a").evaluate_all("links => links.map(link => link.href)") == [
        (tmp_path / "a #1?" / "index.html").as_uri(),
        (tmp_path / "javascript:alert(1)").as_uri(),
        (tmp_path / "b.html").as_uri(),
    ]
