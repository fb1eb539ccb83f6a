"""Vanilla's fixed arrays and stale memory, on both sides of each limit."""

import pytest

from engine.halls import FIRE, IDLE, ROOM, RUN, TWO_SIDED, cross_line, hall, ring
from ticdiff.formats.trace import Ending
from ticdiff.generate.levels.editable_map import MapLine

pytestmark = pytest.mark.differential


def event_names(trace):
    return [event.name for event in trace.events]


@pytest.mark.parametrize("count", [8, 9, 10, 12, 14, 20])
def test_touching_many_special_lines_overruns_as_in_dos(follows_chocolate, count):
    wires = [cross_line(200 + x, 92, 9) for x in range(count)]
    step = ring(215, 140, 300, 200, 1, 0)
    trace = follows_chocolate(hall([(40, RUN)], wires + step, [ROOM._replace(tag=9)]))
    assert ("rare:spechit-overrun" in trace.reached) == (count > 8)
    assert not trace.events


@pytest.mark.parametrize(("count", "ghosts"), [(120, False), (140, False), (160, True)])
def test_a_shot_through_many_things_overruns_as_in_dos(follows_chocolate, count, ghosts):
    candles = [(200 + 10 * n, 70, 34) for n in range(count)]
    trace = follows_chocolate(hall([(20, IDLE), (8, FIRE), (170, RUN)], things=candles))
    assert ("rare:all-ghosts" in trace.reached) == ghosts
    assert not trace.events


@pytest.mark.parametrize("count", [20, 21, 22, 23])
def test_a_floor_rises_among_22_higher_neighbours_at_most(follows_chocolate, count):
    shelves = [ROOM._replace(floor=8 + n) for n in range(count)]
    edges = [
        MapLine(500 + 20 * n, 300, 500 + 20 * n, 320, 0, n + 1, TWO_SIDED) for n in range(count)
    ]
    case = hall([(60, RUN)], [cross_line(100, 119, 5), *edges], shelves, room=ROOM._replace(tag=5))
    trace = follows_chocolate(case, Ending.CRASH if count > 22 else Ending.FINISHED)
    assert event_names(trace) == ["too-many-neighbours"] * (count > 22)


@pytest.mark.parametrize("count", [30, 31])
def test_the_31st_crusher_cannot_be_stopped(follows_chocolate, count):
    boxes = [
        line for n in range(count) for line in ring(50 * n + 9, 400, 50 * n + 40, 440, n + 1, 0)
    ]
    wires = [cross_line(100, 25, 5), cross_line(300, 57, 5)]
    trace = follows_chocolate(hall([(70, RUN)], boxes + wires, [ROOM._replace(tag=5)] * count))
    assert ("rare:unlisted-ceiling" in trace.reached) == (count > 30)


@pytest.mark.parametrize("count", [16, 17])
def test_the_17th_pressed_button_aborts(follows_chocolate, count):
    switch = ("-", "-", "SW1BRCOM")
    targets = [
        cross_line(200 + 20 * n, 46, 5)._replace(front_textures=switch) for n in range(count)
    ]
    case = hall([(20, IDLE), (60, FIRE)], targets)
    trace = follows_chocolate(case, Ending.CRASH if count > 16 else Ending.FINISHED)
    assert event_names(trace) == ["too-many-buttons"] * (count > 16)


def test_a_missing_texture_aborts_before_the_first_tic(follows_chocolate):
    case = hall([(5, IDLE)], room=ROOM._replace(floor_flat="NOSUCH"))
    assert event_names(follows_chocolate(case, Ending.CRASH)) == ["missing-texture"]


@pytest.mark.parametrize(
    "name",
    [
        *("ports/donut_null_sector", "ports/missing_back_side"),
        *("deviations/voodoo_run_frame", "deviations/dead_save_button"),
    ],
)
def test_what_chocolate_doom_emulates_is_no_event(load, follows_chocolate, name):
    assert not follows_chocolate(load(name)).events
