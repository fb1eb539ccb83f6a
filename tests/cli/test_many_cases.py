"""`diff` on a folder or a manifest, with a baseline."""

import json
import shlex
import shutil
import sys

import pytest


@pytest.fixture
def folder(cases, freedoom2, tmp_path):
    """Three demos, each beside its map and Chocolate's trace of it."""
    folder = tmp_path / "demos"
    folder.mkdir()
    for name in ("run", "strafe", "wallrun"):
        for path in (cases / "tricks").glob(f"{name}.*"):
            shutil.copyfile(path, folder / path.name)
    return folder


@pytest.fixture
def diff(cli, folder):
    def diff(*options, path=folder):
        return cli("diff", path, "--target", f"csv:{folder}", "--against", "python", *options)

    return diff


def spoil(path, tic):
    """Change the random index of one row."""
    lines = path.read_text().splitlines()
    lines[tic] += "1"
    path.write_text("\n".join(lines))


def test_each_demo_is_played_on_the_map_of_its_name(diff):
    result = diff("--json")
    assert (result.exit_code, result.json["verdicts"]) == (0, {"agree": 3})
    assert [r["wads"][1]["name"] for r in result.json["results"]] == [
        "run.wad",
        "strafe.wad",
        "wallrun.wad",
    ]


def test_a_manifests_paths_start_at_its_own_folder(diff, folder):
    manifest = folder.parent / "list.json"
    entry = {"demo": "demos/run.lmp", "iwad": "freedoom2.wad", "files": ["demos/run.wad"]}
    manifest.write_text(json.dumps([entry]))
    result = diff("--json", path=manifest)
    assert (result.json["verdicts"], result.json["tics"], result.stderr) == ({"agree": 1}, 150, "")


def test_one_mismatch_fails_the_run_and_gets_a_page(diff, folder, tmp_path):
    spoil(folder / "strafe.csv", 9)
    result = diff("--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "2 agree, 1 mismatch" in result.stdout
    (page,) = (tmp_path / "out/findings").glob("*/index.html")
    assert f"findings/{page.parent.name}/" in (tmp_path / "out/index.html").read_text("utf-8")


def test_one_bad_file_fails_the_run_but_does_not_stop_it(diff, folder):
    (folder / "run.lmp").write_bytes(b"")
    result = diff("--json")
    assert (result.exit_code, result.json["verdicts"]) == (2, {"error": 1, "agree": 2})
    assert "run.lmp: the file is empty" in result.stderr


def test_a_folder_without_demos_is_no_success(diff, tmp_path):
    (tmp_path / "empty").mkdir()
    assert diff(path=tmp_path / "empty").exit_code == 2


def test_only_differences_that_the_baseline_lacks_fail(diff, folder, cases, tmp_path):
    baseline = ("--baseline", tmp_path / "known.json")
    spoil(folder / "run.csv", 20)
    assert diff(*baseline, "--update-baseline").exit_code == 0
    known = diff(*baseline, "--json")
    assert (known.exit_code, known.json["verdicts"]) == (0, {"mismatch": 1, "agree": 2})

    spoil(folder / "run.csv", 10)
    assert diff(*baseline).exit_code == 1, "the same demo now goes wrong sooner"

    shutil.copyfile(cases / "tricks/run.csv", folder / "run.csv")
    assert "no longer so: run.lmp: mismatch on tic 20" in diff(*baseline).stdout
    spoil(folder / "strafe.csv", 20)
    assert diff(*baseline).exit_code == 1, "the same difference, in another demo"

    diff(*baseline, "--update-baseline")
    assert json.loads(baseline[1].read_text())["known"] == [
        "strafe.lmp: mismatch on tic 20, game rng"
    ]


@pytest.mark.parametrize(
    ("verdict", "words"), [("unsupported", "{demo} {trace}"), ("crash", "{demo} {trace} {files}")]
)
def test_only_agreement_takes_an_entry_from_the_baseline(cli, diff, folder, verdict, words):
    path = folder.parent / "known.json"
    options = ("--baseline", path, "--update-baseline")
    spoil(folder / "run.csv", 20)
    diff(*options)
    target = f"cmd:{shlex.quote(sys.executable)} -c pass {words}"
    result = cli("diff", folder, "--target", target, "--against", "python", "--json", *options)
    assert result.json["verdicts"] == {verdict: 3}
    assert [it["superseded"] for it in result.json["results"]] == [[]] * 3
    assert "run.lmp: mismatch on tic 20, game rng" in json.loads(path.read_text())["known"]


def test_an_ignored_column_is_left_out_and_the_result_says_so(diff, folder):
    spoil(folder / "run.csv", 20)
    result = diff("--ignore", "RNG")
    assert result.exit_code == 0
    assert "ignored: rng" in result.stdout
