"""`ticdiff solve`. What it writes is played in Chocolate Doom."""

import itertools
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from engine.halls import IDLE, ROOM, RUN, USE, cross_line, hall, ring
from ticdiff import Ticcmd, load_case
from ticdiff.formats.demo import pack_ticcmds
from ticdiff.models.keyboard import why_impossible
from ticdiff.runs.solve.choices import Choices, Device
from ticdiff.runs.solve.goal import Best, Condition, parse_goal

pytestmark = pytest.mark.differential

UNIT = 65536
WALK = Ticcmd(25)
EXIT = [cross_line(500, 52)]
SLOW_RUN = hall([(80, WALK), (20, IDLE), (1, USE), (20, IDLE)], EXIT)


@pytest.fixture
def solve(cli, saved, tmp_path, chocolate):
    """Gives the result, the new case, and its trace in the port."""

    def run(case, *options, seconds=1.5):
        arguments, out = saved(case) if not isinstance(case, list) else case, tmp_path / "new.lmp"
        more = ["--time", seconds, "--jobs", 1, "--json"]
        result = cli("solve", *arguments, "-o", out, *more, *options)
        assert result.exit_code == int(not result.json["found"]), result.stderr
        if not result.json["found"]:
            assert not out.exists()
            return result.json, None, None
        new = load_case(out, arguments[2], [arguments[4]])
        return result.json, new, chocolate.play(new).frame()

    return run


def exit_tic(rows):
    return int(rows[rows.game_state == 0].tic.max())


def test_a_sooner_exit_is_spliced_in_and_the_rest_still_syncs(solve, chocolate):
    before = exit_tic(chocolate.play(SLOW_RUN).frame())
    result, new, rows = solve(SLOW_RUN, "--goal", "exit", "--from", 20, seconds=3)
    assert (result["tic_before"], result["to"]) == (before, before)
    assert (
        10 < result["tics_saved"] == before - exit_tic(rows) == SLOW_RUN.demo.tics - new.demo.tics
    )
    assert new.ticcmds()[:19] == SLOW_RUN.ticcmds()[:19]
    assert new.ticcmds()[exit_tic(rows) :] == SLOW_RUN.ticcmds()[before:]
    assert (result["rest"]["syncs"], result["confirmed"]) == (True, {"chocolate": True})
    assert max(abs(speed) for it in new.ticcmds() for speed in it[:2]) <= 50


def test_a_door_and_a_switch_are_worked_sooner(solve, chocolate):
    door = [it.flipped() for it in ring(200, 1, 216, 499, 1, 0, special=117)]
    switch = [it.flipped() for it in ring(400, 40, 416, 100, 2, 0, special=11)]
    inputs = [(40, WALK), (1, USE), (60, WALK), (1, USE), (5, IDLE)]
    case = hall(inputs, [*door, *switch], [ROOM._replace(ceiling=0)] * 2)
    before = exit_tic(chocolate.play(case).frame())
    result, _, rows = solve(case, "--goal", "exit", seconds=3)
    assert 30 < result["tics_saved"] == before - exit_tic(rows)


def test_a_stretch_before_the_exit_keeps_the_inputs_after_it(solve, chocolate):
    before = exit_tic(chocolate.play(SLOW_RUN).frame())
    result, new, rows = solve(SLOW_RUN, "--goal", "exit", "--from", 5, "--to", 20, seconds=3)
    assert 0 < result["tics_saved"] == before - exit_tic(rows)
    assert new.ticcmds()[20 : exit_tic(rows)] == [WALK] * (exit_tic(rows) - 20)
    assert result["rest"]["syncs"]


def test_the_brute_force_follows_a_player_who_is_far_ahead(solve, chocolate):
    best = exit_tic(chocolate.play(hall([(4, WALK), (16, RUN), (80, WALK)], EXIT)).frame())
    options = ["--goal", "exit", "--from", 5, "--to", 20, "--range", "forward=50"]
    result, _, rows = solve(SLOW_RUN, *options, seconds=60)
    assert (result["exhausted"], exit_tic(rows)) == (True, best)


def test_recorded_inputs_need_not_be_a_keyboards(solve):
    case = hall([(5, Ticcmd(31)), (80, WALK)], EXIT)
    options = ["--goal", "exit", "--from", 1, "--range", "20-22: forward=25,49,50", "--keyboard"]
    _, new, _ = solve(case, *options, seconds=60)
    assert [it.forward for it in new.ticcmds()[:23]] == [31] * 5 + [25] * 14 + [50] * 3 + [25]


def test_a_pause_is_no_time_to_save(solve, chocolate):
    pause = WALK._replace(buttons=0x81)
    case = hall([(30, WALK), (1, pause), (40, IDLE), (1, pause), (60, WALK)], EXIT)
    result, _, rows = solve(case, "--goal", "exit", "--from", 20, seconds=3)
    assert (
        result["tics_saved"]
        == chocolate.play(case).frame().level_time.max() - rows.level_time.max()
    )


def test_the_latest_tic_and_the_nearest_angle_can_be_asked_for(solve):
    options = [
        "--from",
        1,
        "--to",
        30,
        "--range",
        "1-4: forward=0,25",
        "--goal",
        "x < 100, max tic",
    ]
    result, new, _ = solve(SLOW_RUN, *options, seconds=60)
    assert (result["tic"] - result["tic_before"], new.ticcmds()[:4]) == (4, [IDLE] * 4)
    options = ["--from", 1, "--to", 1, "--range", "turn=-2..2", "--goal", "angle near 359.9"]
    _, _, rows = solve(hall([(1, Ticcmd(turn=512))]), *options, seconds=60)
    assert rows.angle[0] == 0


def test_a_new_category_and_a_port_that_differs_are_reported(cli, saved, tmp_path):
    stroll = hall([(80, WALK)], EXIT, things=[(1900, 450, 3001)], skill=3)
    options = ["--goal", "exit", "--from", 1, "--to", 20, "--range", "1-3: forward=50 side=-50"]
    ports = ["--against", "chocolate", "--against", "python+strafe-cap"]
    result = cli("solve", *saved(stroll), *options, *ports, "-o", tmp_path / "new.lmp")
    assert result.exit_code == 1
    assert "the category was Stroller, and is now Pacifist" in result.stdout
    assert "chocolate plays it the same\n  check      FAILED: " in result.stdout


@pytest.mark.parametrize("device", ["--keyboard", "--mouse"])
def test_only_inputs_that_the_device_can_make_are_used(solve, device):
    _, new, rows = solve(
        hall([]), "--goal", "at 300 400", "--from", 1, "--to", 90, device, seconds=30
    )
    assert abs(rows.iloc[-1][["x", "y"]] / UNIT - [300, 400]).max() <= 16
    assert [why_impossible(it) for it in new.ticcmds()] == [None] * new.demo.tics
    if device == "--keyboard":
        assert {abs(it.forward) for it in new.ticcmds()} <= {0, 25, 50}
        assert max(abs(it.turn) for it in new.ticcmds()[:5]) <= 512
        assert max(abs(it.turn) for it in new.ticcmds()) <= 1536


def test_keys_turn_slowly_at_first():
    def turns(held):
        choices = Choices(None, Device.KEYBOARD, (held, 0), True)
        return {turn for turn in range(-2000, 2000) if choices.allows(Ticcmd(turn=turn))}

    assert turns(0) == {-320, 0, 320}
    assert turns(5) == {-1280, -640, 0, 640, 1280}


@pytest.mark.parametrize(
    ("trick", "goal"),
    [("skip-glide", "x < -50, y < -50"), ("squeeze-glide", "at 400 40")],
)
def test_a_glide_is_found_from_only_the_map_and_the_start(
    solve, load, freedoom2, stem_of, tmp_path, trick, goal
):
    start = tmp_path / "start.lmp"
    start.write_bytes(replace(load(f"tricks/{trick}").demo, body=b"").to_bytes())
    arguments = [start, "--iwad", freedoom2.path, "--file", f"{stem_of(f'tricks/{trick}')}.wad"]
    _, _, rows = solve(arguments, "--goal", goal, "--from", 1, "--to", 100, seconds=60)
    last = rows.iloc[-1]
    assert all(it.holds(last[it.column]) for it in parse_goal([goal]).conditions)


def test_a_missed_glide_is_made(solve, cli, freedoom2, stem_of, tmp_path):
    stem = stem_of("tricks/squeeze-glide-aligned-control")
    wads = ["--iwad", freedoom2.path, "--file", f"{stem}.wad"]
    result, _, rows = solve(
        [f"{stem}.lmp", *wads], "--goal", "glide", "--from", 1, "--to", 40, seconds=60
    )
    assert rows.x[result["tic"] - 1] > 232 * UNIT
    assert "squeeze-glide" in cli("explain", tmp_path / "new.lmp", *wads).stdout


def test_a_coordinate_is_met_to_the_fraction_by_any_player(solve):
    case = hall([(40, IDLE)], things=[(40, 300, 2)], in_game=(1, 1, 0, 0))
    goal = ["--goal", "y = 333.33333", "--goal", "x>100", "--player", 1]
    result, new, rows = solve(case, *goal, "--from", 3, "--to", 40, seconds=60)
    (row,) = rows[(rows.tic == result["tic"]) & (rows.player == 1)].itertuples()
    assert (row.y, row.x > 100 * UNIT) == (round(333.33333 * UNIT), True)
    assert (new.ticcmds(0), new.demo.tics) == (case.ticcmds(0), 40)
    assert (result["rest"]["syncs"], result["rest"]["desync_tic"]) == (False, result["tic"] + 1)


def test_a_line_is_skipped(solve, freedoom2, stem_of):
    stem = stem_of("tricks/line-skip-south-control")
    arguments = [f"{stem}.lmp", "--iwad", freedoom2.path, "--file", f"{stem}.wad"]
    goal = ["--goal", "skip 6 and y < -1250", "--from", 40, "--to", 66]
    result, _, rows = solve(arguments, *goal, seconds=60)
    assert rows.y[result["tic"] - 1] < -1250 * UNIT
    assert rows.y[: result["tic"]].diff().abs().max() < 50 * UNIT


def test_the_brute_force_finds_the_best_that_the_port_finds(solve, chocolate):
    case = hall([(12, RUN)], things=[(110, 90, 30)])
    choices = [Ticcmd(50, side, turn << 8) for side in (-40, 40) for turn in (-8, 8)]

    def final_y(inputs):
        body = pack_ticcmds([RUN] * 9 + list(inputs))
        return chocolate.play(replace(case, demo=replace(case.demo, body=body))).frame().y.iloc[-1]

    best = min(map(final_y, itertools.product(choices, repeat=3)))
    options = ["--goal", "min y, tic == 12", "--range", "side=-40,40 turn=-8,8", "--jobs", 2]
    result, _, rows = solve(case, *options, "--from", 10, "--to", 12, seconds=60)
    assert (result["exhausted"], result["value"], rows.y.iloc[-1]) == (True, best, best)


def test_equal_states_are_merged_and_an_empty_range_is_proved_empty(solve):
    options = ["--goal", "health < 100", "--range", "1-9: turn=-1..1", "--from", 1, "--to", 9]
    result, _, _ = solve(hall([(9, IDLE)]), *options, seconds=60)
    # After n tics there are 2n + 1 angles, where there are 3 ** n sequences.
    assert (result["exhausted"], result["tried"]) == (True, 3 * sum(2 * n + 1 for n in range(9)))


def test_a_goal_that_the_demo_meets_changes_nothing(solve):
    result, new, _ = solve(SLOW_RUN, "--goal", "x > 100", "--from", 1, "--to", 60)
    assert (result["tried"], new.demo) == (0, SLOW_RUN.demo)


def test_lost_items_are_reported(solve):
    inputs = [(1, Ticcmd(turn=8192)), (30, WALK), (1, Ticcmd(turn=-12288)), (90, WALK)]
    case = hall(inputs, EXIT, things=[(150, 180, 2014)])
    result, _, rows = solve(case, "--goal", "exit", "--from", 1, seconds=3)
    assert (result["rest"]["losses"], rows["items"].max()) == ({"items": 1}, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_keeps_the_best_result(saved, tmp_path, chocolate):
    out = tmp_path / "new.txt"
    options = ["--goal", "exit", "--time", "600", "--jobs", "2", "--against", "python", "--json"]
    command = [sys.executable, "-m", "ticdiff", "solve", *saved(SLOW_RUN), "-o", out, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        next(line for line in process.stderr if "sooner" in line)
        os.killpg(process.pid, signal.SIGINT)
        printed, said = process.communicate(timeout=60)
    result = json.loads(printed)
    assert (process.returncode, result["interrupted"], "Traceback" in said) == (130, True, False)
    new = replace(SLOW_RUN, demo=load_case(out, SLOW_RUN.iwad, SLOW_RUN.files).demo)
    assert exit_tic(chocolate.play(new).frame()) == result["tic"] < result["tic_before"]


@pytest.mark.parametrize(
    "text",
    [
        "x>=1.5,y<raw:-3,max speed",
        "X >= +1.50 AND y < raw: -3 && MAX:speed",
        " x>=1.5; y<raw:-3 ,max speed, ",
    ],
)
def test_a_goal_is_read_as_people_type_it(text):
    goal = parse_goal([text])
    assert goal.conditions == [Condition("x", ">=", 98304), Condition("y", "<", -3)]
    assert goal.best == Best("speed", "max")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--goal", "win"], "'win' is not a goal"),
        (["--goal", "helth > 5"], "is it health?"),
        (["--goal", "x > 8388608"], "raw:8388608"),
        (["--goal", "health > 0.5"], "whole number"),
        (["--goal", "max x, min y"], "only one"),
        (["--goal", "angle > -5"], "angle near 0"),
        (["--goal", "have sword"], "red-card"),
        (["--goal", "skip 0"], "no line 0 with a special"),
        (["--goal", "glide"], "no glide is tried"),
        (["--goal", "exit", "--from", 500, "--to", 510], "no tic 500"),
        (["--goal", "exit", "--from", 30, "--to", 20], "comes before"),
        (["--goal", "exit", "--from", 1, "--to", 9000], "the limit is 2,100"),
        (["--goal", "exit", "--from", 90, "--to", 95], "between two levels"),
        (["--goal", "exit", "--from", 90], "give --to"),
        (["--goal", "exit", "--player", 2], "no player 2"),
        (["--goal", "exit", "--range", "900: forward=1"], "within tics"),
        (["--goal", "exit", "--range", "forward=1..200"], "from -127 to 127"),
        (["--goal", "exit", "--range", "speed=3"], "is not a range"),
        (["--goal", "exit", "--range", "buttons=jump"], "no button"),
    ],
)
def test_bad_options_get_one_message(cli, saved, tmp_path, options, cause):
    result = cli("solve", *saved(SLOW_RUN), "-o", tmp_path / "new.lmp", *options)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_a_file_that_cannot_be_written_is_refused_before_the_search(cli, saved, tmp_path):
    arguments = saved(SLOW_RUN)
    for out, cause in (arguments[0], "already reads"), (arguments[0] / "x", "cannot be written"):
        result = cli("solve", *arguments, "--goal", "exit", "--time", 600, "-o", out)
        assert (result.exit_code, cause in result.stderr) == (2, True)
