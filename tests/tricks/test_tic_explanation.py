"""The explanation of one tic adds up to what a port does on it."""

from dataclasses import replace

import pytest

from ticdiff.formats.demo import Ticcmd, pack_ticcmds
from ticdiff.tricks.phrases import game_time, parse_game_time
from ticdiff.tricks.tic_explanation import explain_tic, tic_at, tic_sentences

PAUSE = Ticcmd(buttons=0x81)


@pytest.mark.parametrize("stem", ["void-glide", "elastic-collision", "thingrun", "air-control"])
def test_the_moves_that_succeed_add_up_to_the_ports_move(stem, load, chocolate):
    case = load(f"tricks/{stem}")
    rows = chocolate.play(case).rows
    states = rows.rows()[:, [rows.columns.index(it) for it in ("x", "y", "momx", "momy")]]
    for tic in range(2, case.demo.tics + 1, 2):
        (explanation,) = explain_tic(case, tic)
        made = [move for move in explanation.as_json()["moves"] if move["made"]]
        x, y, momx, momy = states[tic - 2]
        x, y = x + sum(move["dx"] for move in made), y + sum(move["dy"] for move in made)
        assert [x, y] == list(states[tic - 1][:2])
        if player_move := explanation.player_move:
            assert (momx + player_move.thrust_x, momy + player_move.thrust_y) == (
                player_move.uncapped_x,
                player_move.uncapped_y,
            )
            assert [player_move.final_x, player_move.final_y] == list(states[tic - 1][2:])


@pytest.mark.parametrize(
    ("stem", "tic", "phrases"),
    [
        (
            "item-bump",
            40,
            ["Thrust", "line 3, a wall", "although it fails", "Approach", "Friction"],
        ),
        (
            "void-glide",
            40,
            ["two halves", "gives up", "Along y alone", "Second half", "void-glide"],
        ),
        ("void-glide", 41, ["capped at 30"]),
        ("thingrun", 50, ["blocked by barrel", "finds no wall", "This is"]),
        ("momentum-preservation", 100, ["Approach", "cannot reach the wall"]),
        ("momentum-preservation-fence", 100, ["which is impassable"]),
        ("air-control", 50, ["No thrust: ", "no friction off the ground", "above the floor"]),
        ("line-skip-south-control", 57, ["sets off its special 97", "teleported"]),
        ("line-skip-south-control", 60, ["no move is tried"]),
        ("line-skip-east-wallrun", 13, ["No keyboard gives this"]),
        ("monster-door-control", 100, ["which is shut"]),
    ],
)
def test_the_steps_are_told_in_order(stem, tic, phrases, load):
    text = "\n".join(tic_sentences(load(f"tricks/{stem}"), tic))
    for phrase in phrases:
        assert phrase in text
        text = text.partition(phrase)[2]


def test_a_tic_that_the_demo_lacks_has_no_explanation(load):
    assert tic_sentences(load("tricks/run"), 151) == tic_sentences(load("tricks/run"), 0) == []


def test_the_clock_stands_still_during_a_pause(load):
    case = load("tricks/run")
    ticcmds = [Ticcmd()] * 10 + [PAUSE] + [Ticcmd()] * 19 + [PAUSE] + [Ticcmd()] * 40
    case = replace(case, demo=replace(case.demo, body=pack_ticcmds(ticcmds)))
    assert tic_at(case, "MAP01", 35) == 55
    assert "paused" in tic_sentences(case, 20)[1]


def test_a_printed_time_names_its_own_tic():
    assert all(parse_game_time(game_time(tics)) == tics for tics in range(5000))
