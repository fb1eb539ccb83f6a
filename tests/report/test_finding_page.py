"""The finding page for every kind of finding, however large or odd."""

import base64
import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from ticdiff.compare import Verdict, judge_traces
from ticdiff.compare.finding import RandomDraw
from ticdiff.formats.demo import Demo
from ticdiff.formats.level import parse_level
from ticdiff.formats.trace import COLUMNS, SECTOR_COLUMNS, Ending, Event, Table, Trace
from ticdiff.formats.wad import pack_wad, parse_wad
from ticdiff.report import finding_page
from ticdiff.report.downloads import case_files, command_for
from ticdiff.report.trace_excerpt import Excerpt

MARKUP = """</script></pre><img src=x onerror="alert('run')">{{ 7*7 }}&amp;"""


def test_what_users_write_stays_text(show, case, recorded, table_of):
    wad = replace(case.files[0], name=f"wad{MARKUP}")
    case = replace(case, name=f"demo\udcff{MARKUP}", files=(wad,))
    crashed = Trace(table_of(recorded[:20]), Ending.CRASH, f"stderr{MARKUP}")
    traces = {f"cmd:{MARKUP}": crashed, "chocolate": Trace(table_of(recorded))}
    finding = replace(
        judge_traces(case, traces),
        cause=f"cause{MARKUP}",
        events=(Event(90, "event", f"detail{MARKUP}"),),
        callers=(RandomDraw(f"caller{MARKUP}", 1),),
        ignored=(f"column{MARKUP}",),
    )
    page = show(finding_page(finding, command=[MARKUP], notes=[f"note{MARKUP}"]))
    assert page.locator("img").count() == 0
    words = page.text_content("main")
    for source in ("wad", "cmd:", "stderr", "cause", "detail", "caller", "column", "note"):
        assert source + MARKUP in words
    assert page.text_content("#fields th.right") == f"cmd:{MARKUP}"


@pytest.mark.parametrize(
    ("tics", "ending", "headline"),
    [
        (91, Ending.FINISHED, "No difference in 91 tics"),
        (30, Ending.FINISHED, "Tic 31: the target has stopped"),
        (30, Ending.TIMEOUT, "Tic 31: the target has stopped"),
        (30, Ending.UNSUPPORTED, "Tic 31: the target has stopped"),
        (0, Ending.CRASH, "Tic 1: the target has stopped"),
    ],
)
def test_every_ending_has_a_working_page(show, case, recorded, table_of, tics, ending, headline):
    message = "" if ending is Ending.FINISHED else "flood\n" * 100_000 + "last words"
    mine = Trace(table_of(recorded[:tics]), ending, message)
    html = finding_page(judge_traces(case, {"mine": mine, "chocolate": Trace(table_of(recorded))}))
    assert len(html) < 200_000
    page = show(html)
    assert page.inner_text("h1") == headline
    assert ("last words" in page.inner_text("main")) == bool(message)
    assert page.locator("[data-layer=players] .box.s1").count() == 1


def test_a_trace_with_one_column_and_no_position(show, case, recorded, table_of):
    bare = recorded[["tic", "rng"]].assign(rng=recorded.rng + (recorded.tic > 9))
    traces = {"mine": Trace(table_of(bare)), "chocolate": Trace(table_of(recorded))}
    page = show(finding_page(judge_traces(case, traces)))
    assert page.locator("#fields tr.differs th").all_inner_texts() == ["≠ rng"]
    assert page.locator("[data-layer=players] .box").count() == 1


def test_a_map_that_cannot_be_read_leaves_the_paths(show, finding):
    broken = parse_wad(pack_wad([("MAP01", b"")]), "broken.wad")
    page = show(finding_page(replace(finding, case=replace(finding.case, files=(broken,)))))
    assert "MAP01 could not be read" in page.text_content("#map")
    assert page.locator("[data-layer=players] .box").count() == 3


def test_a_port_that_reports_a_million_sectors_is_cut_short(finding):
    """As Chocolate Doom does after the intercepts overrun."""
    sectors = Table(SECTOR_COLUMNS)
    rows = np.zeros((1_000_000, len(SECTOR_COLUMNS)), "<i4")
    rows[:, 0], rows[:, 1] = 40, np.arange(len(rows))
    sectors.write(rows.tobytes())
    details = {"chocolate": replace(finding.traces["chocolate"], sectors=sectors)}
    assert len(finding_page(replace(finding, details=details))) < 200_000


def test_the_deciding_tic_is_told_step_by_step(show, finding, recorded):
    steps = show(finding_page(finding)).locator("#steps li").all_inner_texts()
    assert any("split into two halves" in step for step in steps)
    ending = next(step for step in steps if step.startswith("The tic ends at"))
    place = [float(number) for number in re.findall(r"-?\d+\.?\d*", ending)[:2]]
    assert place == pytest.approx([recorded.x[39] / 65536, recorded.y[39] / 65536], abs=0.01)


def test_the_same_finding_gives_the_same_page(finding):
    assert finding_page(finding) == finding_page(finding)


@pytest.mark.parametrize(("players", "columns"), [(1, COLUMNS), (4, COLUMNS[:11])])
def test_a_mismatch_at_the_end_of_180000_tics_is_under_5_mb(show, case, players, columns):
    """The worst case: values, inputs and large PWADs that are noise, and so do not compress."""
    tics, noisy_rows = 180_000, 5000 * players
    chance = np.random.default_rng(1)
    body = chance.integers(0, 128, tics * 4 * players, np.uint8).tobytes()
    demo = Demo(map=12, in_game=(1,) * players + (0,) * (4 - players), body=body)
    sizes = (1_300_000, 3_000_000)
    wads = [parse_wad(pack_wad([("NOISE", chance.bytes(n))]), f"{n}.wad") for n in sizes]
    case = replace(case, demo=demo, files=tuple(wads))

    rows = np.zeros((tics * players, len(columns)), "<i4")
    rows[-noisy_rows:] = chance.integers(0, 2**26, (noisy_rows, len(columns)))
    rows[:, 0], rows[:, 1] = np.divmod(np.arange(len(rows)) + players, players)
    if "map" in columns:
        rows[:, columns.index("game_state") : columns.index("map") + 1] = 0, 1, 12
    theirs, ours = Trace(Table(columns)), Trace(Table(columns))
    theirs.rows.write(rows.tobytes())
    rows[-players, columns.index("x")] += 1
    ours.rows.write(rows.tobytes())
    # Under the engine's name, or the engine would play all of this for its events.
    traces = {"python": ours, "chocolate": theirs, "prboom": theirs}
    finding = judge_traces(case, traces)
    assert (finding.verdict, finding.first.tic) == (Verdict.MISMATCH, tics)

    html = finding_page(finding, tic_steps=())
    assert len(html.encode()) < 5_000_000
    page = show(html)
    assert page.input_value("#tic") == "180000"
    assert page.locator("#fields tr.differs th").all_inner_texts() == ["≠ x"]
    assert "of 180,000" in page.inner_text("#extent")
    assert "Not included" in page.inner_text(".file:has-text('3000000.wad')")
    if players == 1:
        link = page.get_attribute("a[download='wallrun.lmp.zip']", "href")
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(link.partition(",")[2])))
        assert archive.read("wallrun.lmp") == demo.playable_bytes()


def test_a_file_whose_name_starts_with_a_dash_is_no_option(finding, cli, tmp_path, monkeypatch):
    wad = replace(finding.case.files[0], name="--json.wad")
    case = replace(finding.case, name="-run.lmp", files=(wad,))
    files = case_files(case)
    monkeypatch.chdir(tmp_path)
    for name, data in filter(None, (file.download for file in files)):
        (tmp_path / name).write_bytes(data)
    again = replace(finding, case=case, target="python", references=("chocolate",))
    _, *words = command_for(again, files)
    assert {"./-run.lmp", "./--json.wad"} <= set(words)
    assert cli(*words, "--json").json["verdict"] == "agree"


def test_the_page_shows_the_options_that_a_port_needs(finding):
    assert "Port options" not in finding_page(finding)
    demo = replace(finding.case.demo, solo_net=True, spechit_base=1234)
    html = finding_page(replace(finding, case=replace(finding.case, demo=demo)))
    assert re.search("(?s)Port options.{0,40}-solo-net -spechit 1234", html)


@pytest.mark.parametrize("columns", [{}, {"episode": 1, "map": 1}])
def test_a_map_that_a_patch_renames_is_the_one_shown(case, recorded, table_of, columns):
    (wad,) = case.files
    lumps = [(it.name.replace("MAP", "LEV"), wad.read(n)) for n, it in enumerate(wad.lumps)]
    patch = b"Patch File for DeHackEd v3.0\nText 6 6\nmap0%ilev0%i"
    renamed = replace(case, files=(parse_wad(pack_wad(lumps), "a.wad"),), deh=patch)
    traces = dict.fromkeys(("mine", "chocolate"), Trace(table_of(recorded.assign(**columns))))
    excerpt = Excerpt(judge_traces(renamed, traces))
    assert excerpt.map_names == {0: "LEV01"}
    assert excerpt.level.lines == parse_level(wad, "MAP01").lines
