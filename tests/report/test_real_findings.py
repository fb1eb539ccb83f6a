"""Pages of findings from the engine and the ports, as `ticdiff diff` writes them."""

import shlex
from dataclasses import replace

import pytest

from ticdiff.compare import judge
from ticdiff.report import finding_page
from ticdiff.targets.python import EngineTarget

pytestmark = pytest.mark.differential


def test_the_page_alone_reproduces_the_finding(show, cli, load, chocolate, tmp_path, monkeypatch):
    targets = [EngineTarget("python+split-negative"), chocolate]
    finding = judge(load("tricks/wallrun-control"), targets[0], targets[1:], ignore=["x"])
    page = show(finding_page(finding, replay=targets))
    for link in page.locator("a[download]").all():
        with page.expect_download() as download:
            link.click()
        download.value.save_as(tmp_path / download.value.suggested_filename)

    monkeypatch.chdir(tmp_path)
    result = cli(*shlex.split(page.inner_text("#from-files pre"))[1:], "--json")
    assert result.exit_code == 1
    assert finding.first.to_json().items() <= result.json["first"].items()


def test_a_sector_that_differs_is_outlined_and_plotted(show, load, chocolate):
    class Brighter:
        """Chocolate Doom, but for the light of sector 0 from tic 20."""

        name = "brighter"

        def play(self, case, *, detail=None, progress=None):
            trace = chocolate.play(case, detail=detail)
            return replace(
                trace,
                rows=raised(trace.rows, "sectors_v1"),
                sectors=trace.sectors and raised(trace.sectors, "light"),
            )

    def raised(table, column):
        rows, copy = table.rows(), type(table)(table.columns)
        rows[(rows[:, 0] >= 20) & (rows[:, 1] == 0), table.columns.index(column)] += 1
        copy.extend(rows)
        return copy

    finding = judge(load("tricks/wallrun"), Brighter(), [chocolate])
    page = show(finding_page(finding, replay=[Brighter(), chocolate]))
    assert page.inner_text("h1") == "Tic 20: sector 0 differs in light"
    assert page.locator("#fields tr.differs th").all_inner_texts() == ["≠ light"]
    assert page.locator("#charts [data-field=light]").count() == 1
    assert page.locator("#map .disputed").count() == 1
    page.keyboard.press("ArrowLeft")
    assert page.locator("#map .disputed").count() == 0
