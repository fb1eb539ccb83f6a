"""`ticdiff explain`."""

import json
import re
from dataclasses import replace

import pytest

from engine.halls import FIRE, IDLE, ROOM, RUN, USE, hall, ring
from ticdiff import Ticcmd, load_case
from ticdiff.case import cut_case
from ticdiff.formats.demo import pack_ticcmds
from ticdiff.tricks.phrases import place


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
        (["--thing", "1"], "--tic or --at"),
        (["--tic", "1", "--thing", "9"], "no thing 9 on tic 1"),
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


def test_the_tic_that_ends_a_level_says_how(cli, saved):
    switch = [it.flipped() for it in ring(80, 20, 120, 120, 1, 0, special=11)]
    case = hall([(1, IDLE), (2, USE)], switch, [ROOM._replace(ceiling=0)])
    told = cli("explain", *saved(case), "--tic", 2).stdout
    assert "Input: use." in told
    assert re.search(r"uses line \d, whose special 11 ends the level\.\n.*Player 0 ends the", told)
    (as_json,) = cli("explain", *saved(case), "--tic", 2, "--json").json
    assert [it["event"] for it in as_json["log"]] == ["use", "exit"]


def test_a_tic_is_centred_on_a_thing(cli, freedoom2, chocolate):
    told = cli("explain", "DEMO1", "--iwad", freedoom2.path, "--tic", 206, "--thing", 360).stdout
    trace = chocolate.play(cut_case(load_case("DEMO1", freedoom2), 206), detail=range(206, 207))
    (thing,) = trace.things.frame().query("thing == 360").itertuples()
    _, begins, draws, elsewhere, ends = told.splitlines()
    assert "Shotgun guy 360 begins the tic" in begins
    assert f"in A_Chase (the random index is then {trace.frame().rng.iloc[-1]})" in draws
    assert "Elsewhere, chaingunner 9 draws" in elsewhere
    assert f"ends the tic with position {place(thing.x, thing.y)}" in ends


def test_an_invulnerable_player_is_pushed_and_not_hurt(cli, saved, chocolate):
    things = [(60, 70, 2022), (150, 70, 2035)]
    case = hall([(2, RUN), (18, IDLE), (80, FIRE)], things=things)
    assert set(chocolate.play(case).frame().health) == {100}
    (blast,) = cli("explain", *saved(case), "--trick", "blast-boost", "--json").json
    assert (blast["damage"], "damage" in blast["text"]) == (0, False)
    assert not re.search(
        "(?i)damage of|hurts player", cli("explain", *saved(case), "--tic", blast["tic"]).stdout
    )


def test_a_long_list_leads_with_the_glide_and_sums_up_the_straferuns(
    cli, load, stem_of, freedoom2, tmp_path
):
    glide = load("tricks/skip-glide")
    to_and_fro = [Ticcmd(50, 40)] * 26 + [IDLE] * 25 + [Ticcmd(-50, -40)] * 26 + [IDLE] * 25
    inputs = glide.ticcmds()[:28] + [IDLE] * 30 + [Ticcmd(turn=7168)] + to_and_fro * 8
    demo = tmp_path / "long.lmp"
    demo.write_bytes(replace(glide.demo, body=pack_ticcmds(inputs)).to_bytes())
    case = [demo, "--iwad", freedoom2.path, "--file", f"{stem_of('tricks/skip-glide')}.wad"]
    straferuns = [it for it in cli("explain", *case, "--json").json if it["trick"] == "sr40"]
    lines = cli("explain", *case).stdout.splitlines()
    assert len(straferuns) > 12 > len(lines)
    assert "shortcut  skip-glide" in lines[1]
    gained = round(sum(it["tics_gained"] for it in straferuns))
    assert [str(len(straferuns)), "sr40", f"+{gained}", "tics"] in [line.split() for line in lines]
    assert cli("explain", *case, "--all").stdout.count(" sr40 ") == len(straferuns)
