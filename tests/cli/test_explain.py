"""`ticdiff explain`."""

import json

import pytest


@pytest.fixture
def explain(cli, stem_of, freedoom2):
    def run(stem, *options):
        demo, wad = (f"{stem_of(stem)}{suffix}" for suffix in (".lmp", ".wad"))
        return cli("explain", demo, "--iwad", freedoom2.path, "--file", wad, *options)

    return run


def test_an_entry_has_its_time_player_place_line_and_gain(explain):
    result = explain("tricks/line-skip-south", "--json", "--trick", "line-skip")
    (entry,) = result.json
    expected = {"tic": 58, "trick": "line-skip", "map": "MAP01", "time": "0:01.66", "player": 0}
    assert result.exit_code == 0
    assert entry.items() >= (expected | {"line": 6, "unit": "units"}).items()
    # In the ports the move goes from 3.99 before the line to 19.49 behind it.
    assert (entry["y"], entry["gain"]) == pytest.approx((-1196.01, 3.49), abs=0.01)


def test_the_list_ends_with_a_count(explain):
    lines = explain("tricks/line-skip-east-wallrun").stdout.splitlines()
    assert lines[-1] == "1 impossible-input, 1 wallrun, 1 sr50, 1 line-skip"


def test_a_demo_without_tricks_says_so(explain):
    assert explain("tricks/run").stdout == "No tricks in 150 tics.\n"
    assert explain("tricks/run", "--json").json == []


def test_misses_are_listed_apart(explain):
    (miss,) = explain("tricks/squeeze-glide-control", "--misses", "--json").json
    assert miss.keys() >= {"tic", "trick", "gap", "closest_tic", "offset", "drift", "reason"}
    assert explain("tricks/squeeze-glide-control", "--json", "--trick", "squeeze-glide").json == []


@pytest.mark.parametrize("where", [["--map", "1"], ["--map", "map01"], []])
def test_a_time_on_a_map_names_a_tic(explain, where):
    told = explain("tricks/item-bump", "--tic", "35").stdout
    assert told.startswith("Tic 35, MAP01 at 0:01.00, player 0\n   1. Input: forward 50.")
    assert explain("tricks/item-bump", *where, "--at", "0:01").stdout == told


def test_a_demo_at_which_vanilla_aborts_is_explained_up_to_there(explain):
    result = explain("deviations/door_one_sided", "--json")
    assert (result.exit_code, result.json) == (0, [])
    assert "vanilla aborts on tic" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tic", "151"], "no tic 151"),
        (["--at", "1:00"], "MAP01 lasts only 0:04.29"),
        (["--at", "soon"], "not a time"),
        (["--map", "2", "--at", "0:01"], "does not play MAP02"),
        (["--map", "2"], "does not play MAP02"),
        (["--map", "x"], "not a map"),
        (["--tic", "1", "--at", "0:01"], "--tic"),
        (["--tic", "1", "--misses"], "--misses"),
        (["--trick", "moonwalk"], "moonwalk"),
        (["--player", "1"], "no player 1"),
    ],
)
def test_bad_options_get_one_message(explain, options, cause):
    result = explain("tricks/run", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_real_speedrun_of_several_levels_is_explained(cli, shared):
    corpus = shared / "corpus"
    listed = json.loads((corpus / "manifest.json").read_bytes())
    run = next(it for it in listed if it["demo"].startswith("cydreams/"))
    files = [word for name in run["files"] for word in ("--file", corpus / name)]
    iwad = corpus / run["iwad"] if "/" in run["iwad"] else run["iwad"]
    case = [corpus / run["demo"], "--iwad", iwad, *files, "--deh", corpus / run["deh"]]
    entries = cli("explain", *case, "--map", "3", "--trick", "sr40,sr50", "--json").json
    assert {entry["map"] for entry in entries} == {"MAP03"}
    (told,) = cli("explain", *case, "--map", "3", "--at", entries[0]["time"], "--json").json
    assert told["tic"] == entries[0]["tic"]
    assert entries[0]["trick"] in [entry["trick"] for entry in told["tricks"]]
