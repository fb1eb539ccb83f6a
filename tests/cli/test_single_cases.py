"""`diff`, `trace`, `stats` and `convert` on one demo."""

import csv
import hashlib
import io
import json
import subprocess
import sys

import pytest

WRONG = ("--target", "python+split-negative")


@pytest.fixture
def case(cases, freedoom2):
    """A southward run, which the engine with `split-negative` gets wrong."""
    return cases / "tricks/line-skip-south.lmp", "--file", cases / "tricks/line-skip-south.wad"


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.differential
def test_agreement_shows_the_wads_the_exit_and_a_warning(cli, case, ports):
    result = cli("diff", *case)
    assert result.exit_code == 0
    assert result.stdout.startswith("agree: python equals chocolate and prboom for 66 tics")
    assert (
        f"line-skip-south.wad  sha256 {hashlib.sha256(case[2].read_bytes()).hexdigest()}"
        in result.stdout
    )
    assert "reaches no exit" in result.stdout
    assert "default IWAD" in result.stderr


def test_a_mismatch_exits_1_and_names_its_first_difference(cli, case):
    recorded = case[0].with_suffix(".csv")
    result = cli("diff", *case, *WRONG, "--against", f"csv:{recorded}", "--json")
    first = result.json["first"]
    assert (result.exit_code, result.json["verdict"], first["object"]) == (
        1,
        "mismatch",
        "player 0",
    )
    row = table(recorded.read_text())[first["tic"] - 1]
    assert (
        first["values"][f"csv:{recorded}"] == int(row[first["field"]]) != first["values"][WRONG[1]]
    )
    earlier = cli("diff", *case, *WRONG, "--against", f"csv:{recorded}", "--tics", first["tic"] - 1)
    assert earlier.exit_code == 0


@pytest.mark.differential
@pytest.mark.parametrize(
    ("name", "verdict"), [("voodoo_run_frame", "references-disagree"), ("plats_31", "undefined")]
)
def test_where_nobody_is_to_blame_the_status_is_3(cli, stem_of, ports, name, verdict):
    stem = stem_of(f"deviations/{name}")
    result = cli("diff", f"{stem}.lmp", "--file", f"{stem}.wad", "--json")
    assert (result.exit_code, result.json["verdict"]) == (3, verdict)
    assert result.json["cause"]


def test_a_shrunk_finding_can_be_played_again_from_its_folder(cli, case, tmp_path):
    against = ("--against", "python")
    result = cli("diff", *case, *WRONG, *against, "--shrink", "--out", tmp_path, "--json").json
    assert result["shrunk"]["tics"] < result["tics"]
    again = cli("diff", result["path"], *WRONG, *against, "--json")
    assert (again.exit_code, again.json["first"]) == (
        1,
        again.json["first"] | result["shrunk"]["first"],
    )
    fixed = cli("diff", result["path"], *against)
    assert fixed.exit_code == 0
    assert "the finding was made with --target python+split-negative" in fixed.stderr


def test_a_trace_has_the_columns_and_values_that_chocolate_recorded(cli, case):
    result = cli("trace", *case)
    recorded = table(case[0].with_suffix(".csv").read_text())
    assert result.stdout.startswith("tic,player,x,y,z,momx,momy,momz,angle,health,rng,")
    assert [{name: row[name] for name in recorded[0]} for row in table(result.stdout)] == recorded


@pytest.mark.differential
def test_a_ports_trace_and_things_can_be_compared_later(cli, case, chocolate, tmp_path):
    rows, things = tmp_path / "a.csv", tmp_path / "b.csv"
    assert not cli("trace", *case, "--target", "chocolate", "-o", rows, "--things", things).stdout
    assert table(things.read_text())[0]["tic"] == "0"
    result = cli("diff", *case, "--against", f"csv:{rows},{things}", "--json").json
    assert result["verdict"] == "agree"
    assert {"things_v1", "things.state"} <= set(result["compared"])


def test_the_random_draws_add_up_to_chocolates_index(cli, cases, freedoom2):
    stem = cases / "tricks/monster-door"
    calls = table(cli("trace", f"{stem}.lmp", "--file", f"{stem}.wad", "--rng").stdout)
    for row in table(stem.with_suffix(".csv").read_text()):
        assert sum(int(call["tic"]) <= int(row["tic"]) for call in calls) % 256 == int(row["rng"])
    assert "P_SpawnMobj" in {call["caller"] for call in calls}


@pytest.mark.differential
def test_stats_are_chocolates(cli, shared, chocolate):
    corpus = shared / "corpus"
    wads = ("--iwad", corpus / "miniwad/miniwad.wad", "--file", corpus / "mm/mm_allup.zip/mm.wad")
    expected = (corpus / "mm/mm01-043.txt").read_text()
    for target in ("python", "chocolate"):
        assert (
            cli("stats", corpus / "mm/mm01-043.lmp", *wads, "--target", target).stdout == expected
        )


def test_an_edited_text_demo_can_be_played(cli, case, tmp_path):
    text = tmp_path / "demo.txt"
    cli("convert", case[0], text)
    text.write_text(text.read_text() + "4x 0 0 0\n")
    assert cli("trace", text, *case[1:], "--json").json["tics"] == 70


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("diff absent.lmp", "absent.lmp: no such file"),
        ("diff a.lmp --file absent.wad", "absent.wad: no such file"),
        ("diff a.lmp --iwad absent.wad", "absent.wad: no such file"),
        ("diff a.lmp --file cut.wad", "cut.wad: the WAD is truncated"),
        ("diff a.lmp --file a.lmp", "a.lmp: not a WAD"),
        ("diff a.lmp --file .", ".: this is a folder"),
        ("diff a.lmp --deh a.lmp", "a.lmp: not a DeHackEd patch"),
        ("diff DEMO9", "DEMO9: no such file, and no such lump in freedoom2.wad"),
        ("diff a.lmp --gameversion boom", "boom: no such game version"),
        ("diff a.lmp --target boom", "boom: no such target"),
        ("diff a.lmp --ignore speed", "speed: no such column"),
        ("diff a.lmp --out a.lmp", "a.lmp: --out needs a folder"),
        ("diff a.lmp --target csv:a.csv --shrink", "csv:a.csv: --shrink must play"),
        ("diff a.lmp --baseline absent.json", "absent.json: no such baseline"),
        ("trace a.lmp -o a.lmp", "a.lmp: this command already reads"),
        ("trace a.lmp -o cut.wad/x.csv", "x.csv: cannot be written"),
        ("stats [red]\x1b.lmp", "[red]\\x1b.lmp: no such file"),
        ("convert a.lmp a.lmp", "a.lmp: it is the input too"),
        ("example a.lmp", "a.lmp: it exists already"),
    ],
)
def test_bad_input_is_one_message_and_status_2(
    cli, case, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.lmp").write_bytes(case[0].read_bytes())
    (tmp_path / "cut.wad").write_bytes(case[2].read_bytes()[:300])
    result = cli(*arguments.split())
    (error,) = (line for line in result.stderr.splitlines() if not line.startswith("warning:"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in error
    assert (tmp_path / "a.lmp").read_bytes() == case[0].read_bytes()


def test_with_json_an_error_is_a_json_value_too(cli):
    assert cli("diff", "absent.lmp", "--json").json == {"error": "absent.lmp: no such file"}


@pytest.mark.parametrize("arguments", [["--help"], ["diff", "--help"], ["stats", "DEMO1"]])
def test_help_and_stats_load_no_heavy_library(arguments, freedoom2):
    code = (
        "import json, sys; from ticdiff.cli.app import run;"
        "assert run(sys.argv[1:]) == 0; print(json.dumps([*sys.modules]))"
    )
    iwad = ["--iwad", freedoom2.path] if "stats" in arguments else []
    output = subprocess.check_output([sys.executable, "-c", code, *arguments, *iwad], text=True)
    heavy = {"docker", "hypothesis", "jinja2", "numpy", "omg", "pandas", "pytest", "rich"}
    assert not heavy & set(json.loads(output.splitlines()[-1]))
