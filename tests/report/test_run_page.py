"""The page of `ticdiff view`, in a browser. Times and places are Chocolate Doom's."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.halls import IDLE, RUN, USE, cross_line, hall
from ticdiff import Ticcmd, load_case
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.runs.view import tables
from ticdiff.runs.view.splits import largest_gains, leads

pytestmark = pytest.mark.differential

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial-demos.md"


def race(*inputs):
    return hall(inputs, [cross_line(1500, 52)], things=[(300, 70, 2001), (900, 400, 3001, 180)])


def exit_tic(port, case):
    rows = port.play(case).frame()
    return int(rows[rows.game_state == 1].tic.min()) - 1


def field(page, name):
    return page.locator(f"#fields tr[data-field={name}] td").all_inner_texts()


@pytest.fixture
def view(cli, show, tmp_path):
    def run(*arguments):
        result = cli("view", *arguments, "-o", tmp_path / "view.html", "--json")
        assert result.exit_code == 0, result.stderr
        return result.json, show((tmp_path / "view.html").read_text("utf-8"))

    return run


def test_two_runs_show_their_splits_and_where_one_gains(view, saved, chocolate):
    quick, slow = race((130, RUN)), race((60, RUN), (40, IDLE), (90, RUN))
    lead = exit_tic(chocolate, slow) - exit_tic(chocolate, quick)
    result, page = view(*saved(quick, "<i>quick"), "--versus", saved(slow, "slow")[0])
    (level,) = result["levels"]
    assert (result["lead"], level["tics"]) == (lead, exit_tic(chocolate, quick))
    assert [(it["what"], it["other_time"] - it["time"]) for it in level["splits"]] == [
        ("takes the shotgun", 0),
        ("exit", lead),
    ]
    assert sum(it["tics"] for it in level["gains"]) == lead
    assert page.inner_text("h1") == f"<i>quick.lmp is {lead} tics faster than slow.lmp"
    page.click(".splits tr[data-tic]")
    assert (page.input_value("#tic"), field(page, "lead")) == (
        str(level["splits"][0]["time"]),
        ["0", "\N{EN DASH}"],
    )
    page.fill("#tic", "90")
    page.keyboard.press("Enter")
    places = [chocolate.play(case).frame().x[89] / 65536 for case in (quick, slow)]
    assert field(page, "x") == [f"{x:.5f}" for x in places]
    assert page.locator("#input div").all_inner_texts()[1] == "slow.lmp: forward 0, side 0, turn 0"


def test_a_run_from_boom_on_has_a_page(view, saved, dsda):
    case = race((130, RUN))
    case = replace(case, demo=with_options(case.demo, default_options(21)))
    result, page = view(*saved(case))
    assert [it["tics"] for it in result["levels"]] == [exit_tic(dsda, case)]
    assert page.query_selector(".splits tr[data-tic]")


def test_a_pause_is_no_loss(view, saved):
    pause = (1, Ticcmd(buttons=0x81))
    paused = race((10, RUN), pause, (40, IDLE), (1, RUN._replace(buttons=0x81)), (130, RUN))
    result, page = view(*saved(paused), "--versus", saved(race((130, RUN)), "other")[0])
    (level,) = result["levels"]
    assert (result["lead"], level["gains"], level["exit_tic"] - level["tics"]) == (0, [], 41)
    assert all(it["time"] == it["other_time"] for it in level["splits"])
    assert page.inner_text("h1").endswith("take the same time")


def test_each_level_has_its_explorer_and_things_may_be_sampled(view, saved, chocolate, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_ROWS", 200)
    presses = [(1, USE), (9, IDLE)] * 4
    case = race((110, RUN), *presses, (30, IDLE), (40, Ticcmd(25)))
    wad = case.files[0]
    lumps = [(it.name, wad.read(at)) for at, it in enumerate(wad.lumps)]
    case = replace(
        case, files=(parse_wad(pack_wad([*lumps, ("MAP02", b""), *lumps[1:]]), "two.wad"),)
    )
    result, page = view(*saved(case))
    assert [it["map"] for it in result["levels"]] == ["MAP01", "MAP02"]
    with page.expect_event("load"):
        page.click("#levels >> text=MAP02")
    page.wait_for_selector("[aria-busy]", state="detached")
    start = result["levels"][1]["first_tic"]
    step = int(re.search(r"once in (\d+) tics", page.inner_text("#extent"))[1])
    tic = start + 8 * step
    things = chocolate.play(case, detail=range(tic, tic + 1)).things.frame()
    page.select_option("#object", label="thing 2 (imp)")
    page.fill("#tic", str(tic + step - 1))
    page.keyboard.press("Enter")
    assert (
        field(page, "x") == [f"{things[things.thing == 2].x.item() / 65536:.5f}"] != ["900.00000"]
    )


def test_a_lead_is_found_where_it_is_won():
    path = np.arange(700) * 10 + 0j
    waiting = np.concatenate([path[:300], np.full(25, path[299]), path[300:]])
    lead = leads(path, waiting, same_end=True)
    assert (set(lead[:299]), set(lead[300:])) == ({0}, {25})
    (gain,) = largest_gains(lead, range(1, 701))
    assert (gain.tics, gain.first_tic <= 300 <= gain.last_tic) == (25, True)
    assert leads(waiting, path, same_end=True)[-2] == -25
    assert set(leads(path[:200], waiting, same_end=False)) == {0}


def test_a_page_without_scripts_draws_the_route(cli, saved, show, tmp_path):
    cli("view", *saved(race((130, RUN))), "-o", tmp_path / "view.html")
    page = show((tmp_path / "view.html").read_text("utf-8"), scripts=False)
    assert page.locator("noscript path.route").count() == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--map", 7], "does not play MAP07"), (["--versus", "nothing.lmp"], "nothing.lmp")],
)
def test_bad_options_get_one_message(cli, saved, tmp_path, options, cause):
    result = cli("view", *saved(race((9, RUN))), "-o", tmp_path / "view.html", *options)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def tutorial_commands(heading):
    section = TUTORIAL.read_text("utf-8").partition(heading)[2].partition("\n## ")[0]
    return [
        shlex.split(line) for line in re.findall(r"^(?:\$ )?ticdiff (.+)", section, re.MULTILINE)
    ]


def test_the_tutorials_page_shows_the_faster_start(
    cli, show, freedoom2, chocolate, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for command in tutorial_commands("## 2.") + tutorial_commands("## 3."):
        assert cli(*command).exit_code == 0
    traces = (chocolate.play(load_case(it, freedoom2)).frame() for it in ("faster.lmp", "DEMO4"))
    new, old = (rows[rows.weapons & 8 != 0].tic.min() for rows in traces)
    page = show(Path("race.html").read_text("utf-8"))
    row = page.locator(".splits tr", has_text="takes the chaingun")
    assert row.locator("td").last.inner_text() == f"+{old - new}"
    row.click()
    assert (page.input_value("#tic"), field(page, "lead")[0]) == (str(new), str(old - new))


def test_the_tutorials_sooner_exit_works_on_a_real_speedrun(
    cli, show, shared, chocolate, tmp_path, monkeypatch
):
    from corpus import corpus

    monkeypatch.chdir(tmp_path)
    entry = next(it for it in corpus() if it.listing.name == "mm/mm10-025.lmp")
    old = entry.case()
    Path("run.lmp").write_bytes(old.demo.to_bytes())
    for command in tutorial_commands("## 4."):
        words = [entry.listing.iwad if word == "doom2.wad" else word for word in command]
        words += ["--file", *entry.listing.files, *["--time", 5] * (words[0] == "solve")]
        assert cli(*words).exit_code == 0
    saved = exit_tic(chocolate, old) - exit_tic(
        chocolate, load_case("faster.lmp", old.iwad, old.files)
    )
    page = show(Path("race.html").read_text("utf-8"))
    assert re.fullmatch(f"faster.lmp is {saved} tics? faster than run.lmp", page.inner_text("h1"))
