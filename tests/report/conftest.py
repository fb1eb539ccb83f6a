"""A real browser, and findings made by tampering with a trace that Chocolate Doom recorded."""

import os
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from ticdiff.compare import judge_traces
from ticdiff.formats.trace import Table, Trace


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def tab(browser):
    """Opening a tab costs more than most of these tests, so they share one."""
    return browser.new_page(offline=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page. The test fails if the page logs anything, throws or fetches anything."""
    path, trouble = tmp_path / "page.html", []

    def show(html, *, scheme="light", width=1280, scripts=True):
        path.write_text(html, encoding="utf-8")
        page = tab if scripts else tab.context.browser.new_page(java_script_enabled=False)
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(path.as_uri())
        if scripts:
            page.wait_for_selector("[aria-busy]", state="detached")
        return page

    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error.stack),
        "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
        "request": lambda sent: sent.url == path.as_uri() or trouble.append(sent.url[:200]),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []


@pytest.fixture(scope="session")
def table_of():
    def table_of(frame):
        table = Table(frame.columns)
        table.extend(frame.to_numpy())
        return table

    return table_of


@pytest.fixture
def recorded(cases):
    """Chocolate's 91 tics of the wallrun."""
    return pd.read_csv(cases / "tricks" / "wallrun.csv")


@pytest.fixture
def case(load):
    return replace(load("tricks/wallrun"), name="wallrun.lmp")


@pytest.fixture
def finding(case, recorded, table_of):
    """A target whose x is 8 map units off from tic 40, and whose momy is off from tic 45."""
    wrong = recorded.copy()
    wrong.loc[wrong.tic >= 40, "x"] += 8 << 16
    wrong.loc[wrong.tic >= 45, "momy"] -= 1
    traces = {"mine": wrong, "chocolate": recorded, "prboom": recorded}
    return judge_traces(case, {name: Trace(table_of(frame)) for name, frame in traces.items()})
