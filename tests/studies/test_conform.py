import itertools
import json
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest
from conformance.packing import pack_suite

from ticdiff.compare.scope import STATE_COLUMNS
from ticdiff.formats.csv_reader import read_trace
from ticdiff.generate.features import FEATURES
from ticdiff.studies.conform.grading import select
from ticdiff.studies.conform.ladder import GRADES, RUNGS
from ticdiff.studies.conform.suite import load_suite, unpack_suite

STATUE = """\
import sys
tics = (len(open(sys.argv[1], "rb").read()) - 14) // 4
print("tic,x,y")
for tic in range(1, tics + 1):
    print(f"{tic},0,0")
"""


@pytest.fixture(scope="module")
def suite():
    return load_suite()


@pytest.fixture
def conform(cli, tmp_path):
    return lambda *arguments: cli("conform", "--out", str(tmp_path), *map(str, arguments))


def command(tmp_path, source, placeholders="{demo} {files}"):
    script = tmp_path / "engine.py"
    script.write_text(source)
    return f"cmd:{shlex.join([sys.executable, '-S', str(script)])} {placeholders}"


def test_the_engine_passes_every_case(conform, suite):
    result = conform("--json")
    assert (result.exit_code, result.json["passed"]) == (0, len(suite))
    assert result.json["uncompared"] == []


@pytest.mark.differential
@pytest.mark.parametrize("port", ["chocolate", "prboom"])
def test_the_ports_still_do_what_was_recorded(conform, suite, port):
    result = conform("--target", port, "--runner", "local", "--json")
    assert (result.exit_code, result.json["passed"]) == (0, len(suite))


def test_a_case_needs_no_feature_that_comes_after_its_grade(suite):
    assert {it.grade for it in suite} == set(GRADES)
    assert len({it.name for it in suite}) == len(suite)
    for it in suite:
        last = FEATURES.index(it.grade) if it.grade in FEATURES else 0
        assert it.features <= set(FEATURES[: last + 1]), it.name


def test_the_cases_climb_the_ladder(suite):
    ladder = list(RUNGS)
    assert [rung for rung, _ in itertools.groupby(it.rung for it in suite)] == ladder
    assert ladder[:5] == ["walk", "wall", "slide", "step", "fall"]


def test_features_keep_an_unfinished_engine_to_what_it_has(suite):
    chosen = select(suite, {"movement", "weapons"}, ())
    assert {it.grade for it in chosen} == {"walking", "movement", "tricks", "weapons"}
    assert all(len(it.case.demo.players) == 1 and it.case.deh is None for it in chosen)


def test_the_suite_survives_packing(suite):
    some = [*suite[:3], *suite[-3:], *[it for it in suite if it.case.deh][:1]]
    assert unpack_suite(pack_suite(some)) == some


def test_the_first_thing_to_fix_is_the_simplest_failure(conform, cli, tmp_path):
    target = command(tmp_path, STATUE)
    result = conform("--target", target, "--case", "walking/s[t]*", "--json")
    marks = {it["name"]: it["result"] for it in result.json["results"]}
    assert (result.exit_code, marks["walk/stand"]) == (1, "passed")
    first = result.json["fix_first"]
    assert (first["name"], first["first"]["tic"], first["first"]["field"]) == (
        "walk/step",
        1,
        "x",
    )
    assert "momx" in result.json["uncompared"]
    assert cli("diff", first["path"], "--target", target, "--against", "python").exit_code == 1

    junit = ElementTree.parse(tmp_path / "junit.xml").getroot()
    failed = [case.get("name") for case in junit.iter("testcase") if len(case)]
    assert [f"walk/{name}" for name in failed] == [n for n in marks if marks[n] == "failed"]
    assert junit.get("failures") == str(len(failed))
    assert 'href="cases/walk-step/index.html"' in (tmp_path / "index.html").read_text()


def test_a_baseline_lets_only_new_failures_fail(conform, tmp_path):
    chosen = ["--case", "walking", "--baseline", tmp_path / "known.json"]
    repaired = ["--target", "python+split-negative"]
    assert conform(*repaired, *chosen, "--update-baseline").exit_code == 0
    result = conform(*repaired, *chosen, "--json")
    assert (result.exit_code, result.json["known"] > 0) == (0, True)
    assert conform("--target", "python+strafe-cap", *chosen).exit_code == 1


def test_a_target_that_lacks_a_feature_neither_passes_nor_fails(conform, tmp_path):
    source = "import sys; sys.exit('ticdiff: unsupported: <b>walking</b>')"
    result = conform("--target", command(tmp_path, source), "--case", "walking/walk", "--json")
    assert (result.exit_code, result.json["unsupported"], result.json["passed"]) == (3, 1, 0)
    assert "<b>walking</b> " not in (tmp_path / "index.html").read_text().replace("<br>", " ")


def test_a_run_that_played_nothing_does_not_pass(conform, tmp_path):
    result = conform("--target", command(tmp_path, STATUE, "{demo}"), "--case", "walking")
    assert result.exit_code == 2
    assert "no {files}" in result.stderr


def test_a_target_that_always_hangs_is_given_up_on(conform, tmp_path):
    target = command(tmp_path, "import time; time.sleep(60)")
    result = conform(
        "--target", target, "--case", "walking", "--timeout", 0.1, "--jobs", 1, "--json"
    )
    assert (result.exit_code, result.json["failed"]) == (1, 3)
    assert result.json["skipped"] == result.json["cases"] - 3


def test_a_name_that_matches_nothing_is_refused(conform):
    result = conform("--case", "flying")
    assert (result.exit_code, "flying" in result.stderr) == (2, True)


def test_exported_files_play_as_their_traces_say(conform, cli, tmp_path, suite):
    patched = next(it for it in suite if it.case.deh)
    assert (
        conform("--export", tmp_path, "--case", "walking/walk", "--case", patched.name).exit_code
        == 0
    )
    entries = json.loads((tmp_path / "manifest.json").read_text())
    assert [entry["name"] for entry in entries] == ["walk/walk", patched.name]
    for entry in entries:
        assert read_trace(tmp_path / entry["trace"]).tics == entry["tics"]
        arguments = [tmp_path / entry["demo"], "--iwad", tmp_path / entry["iwad"]]
        arguments += ["--file", tmp_path / entry["files"][0], "--gameversion", entry["gameversion"]]
        arguments += ["--deh", tmp_path / entry["deh"]] if entry["deh"] else []
        arguments += ["--against", f"csv:{tmp_path / entry['trace']}"]
        assert cli("diff", *map(str, arguments)).exit_code == 0


def test_every_case_has_a_name_and_a_sentence_in_dooms_terms(suite):
    for it in suite:
        assert re.fullmatch(r"[a-z-]+/[a-z0-9]+(-[a-z0-9]+)*", it.name), it.name
        assert re.fullmatch(r"[A-Z].{9,}\.", it.about), it.name
        assert not re.search(r"/state-\d|\w\.\w|[a-z]_[a-z]", it.name + " " + it.about), it.name
        assert it.read, it.name
        assert all(re.fullmatch(r"[A-Z]+_\w+|FixedDiv", function) for function in it.read), it.name


def test_old_names_still_choose_their_cases(suite):
    assert len({it.alias for it in suite if it.alias}) == 1119
    (by_alias,) = select(suite, FEATURES, ["movement/rays-init"])
    assert select(suite, FEATURES, [by_alias.name.upper()]) == [by_alias]
    assert (
        len(select(suite, FEATURES, ["specials"]))
        == len(select(suite, FEATURES, ["specials/*"]))
        == 430
    )


def test_a_baseline_of_old_names_holds_and_is_updated(conform, tmp_path):
    baseline = tmp_path / "known.json"
    known = ["walking/step: mismatch on tic 1, player 0 x"]
    baseline.write_text(json.dumps({"format": 1, "known": known}))
    options = ["--target", command(tmp_path, STATUE), "--case", "walk/step", "--baseline", baseline]
    assert conform(*options, "--json").json["known"] == 1
    conform(*options, "--update-baseline")
    assert json.loads(baseline.read_text())["known"] == [known[0].replace("walking", "walk")]


def test_a_case_that_the_columns_cannot_show_is_not_checked(conform):
    blind = [word for column in STATE_COLUMNS[2:] for word in ("--ignore", column)]
    result = conform(*blind, "--case", "pickup", "--case", "wall", "--json")
    marks = {
        it["rung"]: (it["passed"], it["not_checked"] == it["cases"]) for it in result.json["rungs"]
    }
    assert (result.exit_code, marks) == (0, {"wall": (3, False), "pickup": (0, True)})
    needed = {it["name"]: it["needs_column"] for it in result.json["results"]}
    assert needed["pickup/one-health-bonus"] == "health"
    nothing = conform(*blind, "--case", "pickup/one-health-bonus")
    assert (nothing.exit_code, "needs health" in nothing.stderr) == (2, True)


def test_failures_are_put_down_to_the_part_that_is_missing(conform, tmp_path):
    chosen = ["--case", "walk", "--case", "wall", "--case", "step"]
    result = conform("--target", command(tmp_path, STATUE), *chosen, "--json")
    cause = result.json["causes"][0]
    assert (cause["rung"], cause["missing"]) == ("walk", True)
    assert {"wall/east", "step/up-8"} < set(cause["cases"])


def test_one_bug_is_one_cause_on_whatever_rungs_it_shows(conform):
    chosen = [word for rung in ("slide", "corner", "trick", "light") for word in ("--case", rung)]
    text = conform("--target", "python+wallrun", *chosen).stdout
    assert re.search(r"Failures by cause\n +\d+  slide goes wrong: .*P_SlideMove.*\n\n", text)
    assert "Fix this first: slide." in text
    assert "Read P_SlideMove" in text


def test_explain_and_view_open_a_cases_folder(conform, cli, tmp_path):
    failed = conform("--target", command(tmp_path, STATUE), "--case", "slide/head-on", "--json")
    conform("--export", tmp_path / "all", "--case", "slide/head-on")
    for folder in failed.json["fix_first"]["path"], tmp_path / "all/slide/head-on":
        assert "is blocked by line 2, a wall" in cli("explain", folder, "--tic", 14).stdout
        assert cli("view", folder, "-o", tmp_path / "view.html").exit_code == 0
    result = cli("explain", tmp_path / "all")
    assert (result.exit_code, "name a demo" in result.stderr) == (2, True)
