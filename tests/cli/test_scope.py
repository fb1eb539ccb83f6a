"""Whatever reports agreement says what it compared and what it left out."""

import json
import shlex
import shutil
import sys
import zipfile

import pytest

from ticdiff.compare.scope import STATE_COLUMNS

KEEP_X = """
import contextlib, io, sys
from ticdiff.cli.app import run
demo, iwad, trace, *files = sys.argv[1:]
run(["trace", demo, "--iwad", iwad, "-o", trace, *(f"--file={name}" for name in files)])
rows = [line.split(",")[:3] for line in open(trace).read().splitlines()[1:]]
open(trace, "w").write("tic,player,x,hp\\n" + "".join(",".join(row) + ",0\\n" for row in rows))
"""


def left_out(result, kind):
    """By reason, the names of what was left out, or how many there are if they have none."""
    groups = {}
    for it in result["scope"]["left_out"]:
        if it["kind"] == kind:
            groups.setdefault(it["why"], []).append(it["name"] or it["count"])
    return groups


@pytest.fixture
def here(cases, freedoom2, tmp_path, monkeypatch):
    """A folder with a demo, its map and Chocolate's trace of it."""
    for path in (cases / "tricks").glob("run.*"):
        shutil.copyfile(path, tmp_path / path.name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def diff(cli, here):
    return lambda *words: cli("diff", *words, "--file", "run.wad", "--iwad", "freedoom2.wad")


@pytest.fixture
def only_x(tmp_path):
    (tmp_path / "engine.py").write_text(KEEP_X)
    program = shlex.join([sys.executable, str(tmp_path / "engine.py")])
    return f"cmd:{program} {{demo}} {{iwad}} {{trace}} {{files}}"


def test_a_whole_comparison_leaves_out_nothing(diff):
    said = diff("run.lmp", "--against", "python").stdout
    assert "player 0; 150 tics" in said
    assert "files: run.lmp, freedoom2.wad, run.wad" in said
    assert "left out   nothing" in said


def test_tics_and_columns_left_out_on_request_are_named_everywhere(diff, here):
    words = ["run.lmp", "--against", "python", "--tics", 40, "--ignore", "bob"]
    result = diff(*words, "--json", "--out", "out").json
    assert (result["scope"]["tics"], "bob" in result["scope"]["columns"]) == (40, False)
    assert left_out(result, "tics") == {"past the tics asked for": [110]}
    assert left_out(result, "columns") == {"ignored": ["bob"]}
    (page,) = here.glob("out/findings/*/index.html")
    for said in diff(*words).stdout, page.read_text("utf-8"):
        assert "past the tics asked for: 110 tics" in said
        assert "ignored: bob" in said


def test_a_column_that_one_reference_lacks_is_named_with_that_reference(diff):
    result = diff("run.lmp", "--against", "python", "--against", "csv:run.csv", "--json").json
    assert set(result["scope"]["columns"]) == set(STATE_COLUMNS)
    (lacking,) = left_out(result, "columns").items()
    assert (lacking[0], "view_z" in lacking[1]) == ("missing from csv:run.csv", True)
    assert "run.csv" in result["scope"]["files"]


def test_a_trace_of_one_player_says_nothing_of_the_others(cli, here):
    (here / "coop.txt").write_text("ticdiff-demo 1\nin_game 1 1 0 0\n5x 0 0 0 | 50 0 0\n")
    (here / "one.csv").write_text("tic,map,hp\n" + "".join(f"{n},1,9\n" for n in range(1, 6)))
    words = ["diff", "coop.txt", "--target", "csv:one.csv", "--against", "python"]
    result = cli(*words, "--json").json
    assert (result["verdict"], result["scope"]["players"]) == ("agree", [0])
    assert left_out(result, "players") == {"missing from the target": ["1"]}
    said = cli(*words).stdout
    assert "missing from the target: player 1" in said
    assert "unknown to ticdiff: hp" in said


def test_a_table_of_things_without_rows_compares_no_tic_of_things(diff, here):
    (here / "run.things.csv").write_text("tic,thing,x\n")
    result = diff("run.lmp", "--target", "csv:run.csv", "--against", "python", "--json").json
    assert left_out(result, "tics") == {"missing from a table of things": [150]}


def test_a_folder_plays_zips_text_and_links_and_names_what_it_skips(cli, diff, here):
    demos = here / "demos"
    for folder in demos / ".old", here / "more":
        folder.mkdir(parents=True)
        shutil.copy("run.lmp", folder)
    cli("convert", "run.lmp", demos / "typed.txt")
    (demos / "notes.txt").write_text("My best runs")
    for name, target in {"more": "../more", "loop": ".", "gone": "nowhere"}.items():
        (demos / name).symlink_to(target)
    with zipfile.ZipFile(demos / "two.zip", "w") as archive:
        for name in "A.LMP", "b.lmp":
            archive.write("run.lmp", name)
    result = diff("demos", "--against", "python", "--json", "--out", "out").json
    played = ["two.zip/A.LMP", "two.zip/b.lmp", "typed.txt", "more/run.lmp"]
    assert (result["verdicts"], result["scope"]["files"]) == ({"agree": 4}, played)
    assert left_out(result, "files") == {
        "skipped as hidden": ["demos/.old"],
        "skipped as a broken link": ["demos/gone"],
        "skipped as no demo": ["demos/notes.txt"],
    }
    assert "skipped as no demo: demos/notes.txt" in (here / "out/index.html").read_text("utf-8")


def test_a_damaged_zip_in_a_folder_is_no_pass(diff, here):
    (here / "cut.zip").write_bytes(b"PK\x03\x04 and no more")
    result = diff(".", "--against", "python", "--json")
    assert (result.exit_code, result.json["verdicts"]) == (2, {"error": 1, "agree": 1})
    assert left_out(result.json, "files")["could not be compared"] == ["cut.zip"]


def test_demos_of_one_name_get_the_traces_of_their_own_subfolders(diff, cases, here):
    for folder, name in {"e1": "run", "e2": "strafe"}.items():
        for root, suffix in {"demos": ".lmp", "traces": ".csv"}.items():
            (here / root / folder).mkdir(parents=True)
            shutil.copyfile(cases / f"tricks/{name}{suffix}", here / root / folder / f"run{suffix}")
    assert diff("demos", "--against", "csv:traces", "--json").json["verdicts"] == {"agree": 2}


def test_a_manifest_names_the_demos_that_it_lacks_and_a_misspelt_key(cli, here):
    shutil.copy("run.lmp", "new.lmp")
    for name, health in {"a.deh": 50, "b.deh": 100}.items():
        patch = f"Patch File for DeHackEd v3.0\n\nMisc 0\nInitial Health = {health}\n"
        (here / name).write_text(patch)
    entry = {"demo": "run.lmp", "files": "run.wad", "game_version": "final"}
    orders = [["a.deh", "b.deh"], ["b.deh", "a.deh"]]
    (here / "manifest.json").write_text(json.dumps([{**entry, "deh": it} for it in orders]))
    result = cli("diff", ".", "--against", "csv:run.csv", "--json")
    assert [it["verdict"] for it in result.json["results"]] == ["agree", "mismatch"]
    assert left_out(result.json, "files") == {"not in the manifest": ["new.lmp"]}
    assert '"game_version" is ignored; is it meant to be "gameversion"?' in result.stderr


def test_findings_played_in_another_target_say_which_they_were_made_with(cli, diff):
    diff("run.lmp", "--target", "python+wallrun", "--against", "python", "--out", "out")
    result = cli("diff", "out/findings", "--against", "python", "--json")
    for said in result.stderr, result.json["warnings"][0]:
        assert "made with --target python+wallrun --against python" in said


def test_a_pages_commands_do_not_take_a_name_for_an_option(diff, here):
    shutil.copy("run.lmp", "-run.lmp")
    diff("./-run.lmp", "--against", "python", "--out=-out")
    (page,) = (path.read_text("utf-8") for path in here.glob("-out/findings/*/index.html"))
    assert "ticdiff diff ./-run.lmp" in page
    assert "ticdiff diff ./-out/findings/" in page


def test_a_campaign_says_it_in_every_form(cli, only_x, tmp_path):
    words = ["--target", only_x, "--against", "python", "--features", "movement", "--jobs", 1]
    words += ["--seed", 1, "--cases", 1, "--out", tmp_path, "--summary", tmp_path / "sum.md"]
    result = cli("fuzz", *words)
    assert result.exit_code == 0
    assert "compared   x\n" in result.stdout
    saved = [(tmp_path / name).read_text("utf-8") for name in ("sum.md", "index.html")]
    for said in result.stdout, *saved:
        assert "unknown to ticdiff: hp" in said
        assert "missing from the target: y, z" in said
        assert "never generated: specials" in said


def test_the_graded_suite_says_it_in_every_form(cli, only_x, tmp_path):
    result = cli(
        "conform", "--target", only_x, "--case", "walking/step", "--out", tmp_path, "--json"
    )
    assert result.json["scope"]["columns"] == {"x": 1}
    assert result.json["scope"]["files"] == ["walk/step"]
    assert "walk/stand" in left_out(result.json, "files")["not chosen"]
    for name in "index.html", "junit.xml":
        assert "unknown to ticdiff: hp" in (tmp_path / name).read_text("utf-8")


def test_a_trick_names_the_few_columns_that_its_test_reads(cli):
    rows = {row["trick"]: row for row in cli("tricks", "--json").json}
    assert rows["sleeping-sergeant"]["scope"]["columns"] == {"health": 2}
    assert "health" in left_out(rows["sr40"], "columns")["not read by the trick's test"]
