import json
import shlex
import sys
from xml.etree import ElementTree

import pytest
from conformance.packing import pack_suite

from ticdiff.formats.csv_reader import read_trace
from ticdiff.generate.features import FEATURES
from ticdiff.studies.conform.grading import select
from ticdiff.studies.conform.suite import GRADES, load_suite, unpack_suite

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
    assert list(dict.fromkeys(it.grade for it in suite)) == list(GRADES)
    assert len({it.name for it in suite}) == len(suite)
    for it in suite:
        last = FEATURES.index(it.grade) if it.grade in FEATURES else 0
        assert it.features <= set(FEATURES[: last + 1]), it.name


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
    assert (result.exit_code, marks["walking/stand"]) == (1, "passed")
    first = result.json["fix_first"]
    assert (first["name"], first["first"]["tic"], first["first"]["field"]) == (
        "walking/step",
        1,
        "x",
    )
    assert "momx" in result.json["uncompared"]
    assert cli("diff", first["path"], "--target", target, "--against", "python").exit_code == 1

    junit = ElementTree.parse(tmp_path / "junit.xml").getroot()
    failed = [case.get("name") for case in junit.iter("testcase") if len(case)]
    assert [f"walking/{name}" for name in failed] == [n for n in marks if marks[n] == "failed"]
    assert junit.get("failures") == str(len(failed))
    assert 'href="cases/walking-step/index.html"' in (tmp_path / "index.html").read_text()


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
    assert [entry["name"] for entry in entries] == ["walking/walk", patched.name]
    for entry in entries:
        assert read_trace(tmp_path / entry["trace"]).tics == entry["tics"]
        arguments = [tmp_path / entry["demo"], "--iwad", tmp_path / entry["iwad"]]
        arguments += ["--file", tmp_path / entry["files"][0], "--gameversion", entry["gameversion"]]
        arguments += ["--deh", tmp_path / entry["deh"]] if entry["deh"] else []
        arguments += ["--against", f"csv:{tmp_path / entry['trace']}"]
        assert cli("diff", *map(str, arguments)).exit_code == 0
