import json
import shlex
import sys
from pathlib import Path

import pytest
from corpus_cases import corpus_cases

from ticdiff.campaign.planning import GameOptions, make_plan
from ticdiff.errors import InputError

PROGRAM = f"cmd:{shlex.quote(sys.executable)} {{demo}} {{trace}}"


def fuzz(cli, out, *arguments):
    return cli("fuzz", "--jobs", "1", "--seed", "1", "--out", str(out), "--json", *arguments)


@pytest.mark.differential
def test_the_engine_agrees_with_both_ports(cli, tmp_path, runner):
    result = fuzz(cli, tmp_path, "--cases", "60", "--runner", runner)
    assert (result.exit_code, result.json["cases"]) == (0, 60)
    assert result.json["verdicts"]["agree"] >= 50


def test_a_repair_is_found_shrunk_reproduced_and_excused_without_any_port(cli, tmp_path):
    arguments = ["--target", "python+split-negative", "--against", "python"]
    search = [*arguments, "--features", "movement", "--cases", "200", "--stop-after", "1"]
    result = fuzz(cli, tmp_path, *search, "--summary", str(tmp_path / "summary.md"))
    (finding,) = result.json["findings"]
    assert (result.exit_code, finding["verdict"], finding["shrunk"]) == (1, "mismatch", True)
    assert Path(finding["path"]).name in (tmp_path / "summary.md").read_text()

    again = cli("diff", finding["path"], *arguments, "--json")
    assert (again.exit_code, again.json["first"]["tic"]) == (1, finding["tics"])

    baseline = tmp_path / "known.json"
    fuzz(
        cli, tmp_path, *arguments, "--cases", "0", "--baseline", str(baseline), "--update-baseline"
    )
    assert json.loads(baseline.read_text())["known"] == [finding["signature"]]


def test_a_users_own_map_gets_new_inputs_and_is_not_copied(cli, cases, tmp_path):
    own = cases / "tricks/wallrun.wad"
    result = fuzz(cli, tmp_path, "--against", "python", "--file", str(own), "--cases", "10")
    assert (result.exit_code, result.json["cases"]) == (0, 10)
    assert {case.files[0].path for case in corpus_cases(tmp_path)} == {own.resolve()}


def test_a_crash_that_names_its_scratch_file_is_one_finding(cli, tmp_path):
    program = shlex.join([sys.executable, "-S", "-c", "import sys; sys.exit(sys.argv[1])"])
    target = ["--target", f"cmd:{program} {{demo}} {{iwad}} {{files}}", "--against", "python"]
    result = fuzz(cli, tmp_path, *target, "--cases", "3", "--shrink-time", "0")
    assert [(it["verdict"], it["count"]) for it in result.json["findings"]] == [("crash", 3)]


def test_a_command_is_planned_no_case_that_needs_a_placeholder_it_lacks(tmp_path):
    plan, _ = make_plan(f"{PROGRAM} {{iwad}} {{files}}", ["python"], GameOptions(), tmp_path)
    assert ("versions" in plan.features, plan.patches, plan.own_maps) == (False, False, False)
    assert make_plan(f"{PROGRAM} {{iwad}}", ["python"], GameOptions(), tmp_path)[0].own_maps
    with pytest.raises(InputError, match="gameversion"):
        make_plan(PROGRAM, ["python"], GameOptions(features="versions"), tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--features", "flying"], "'flying' is not a feature"),
        (["--target", "csv:old.csv"], "cannot play new cases"),
        (["--target", "python+nothing"], "no repair is called"),
        (["--file", "absent.wad"], "absent.wad"),
        (["--gameversion", "final"], "your own maps"),
    ],
)
def test_bad_input_gets_one_message(cli, tmp_path, arguments, message):
    result = fuzz(cli, tmp_path, "--against", "python", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
