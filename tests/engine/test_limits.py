"""Vanilla's fixed arrays and stale memory, on both sides of each limit."""

from dataclasses import replace

import pytest

from ticdiff import Case, Ticcmd
from ticdiff.formats.demo import Demo, pack_ticcmds
from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.trace import Ending
from ticdiff.generate.blueprint import Blueprint, Line

pytestmark = pytest.mark.differential

TWO_SIDED = 4
ROOM = MapSector(0, 256, "FLOOR4_8", "CEIL3_5", 160, 0, 0)
IDLE, RUN, FIRE = Ticcmd(), Ticcmd(forward=50), Ticcmd(buttons=1)


def ring(left, bottom, right, top, front, back=-1, **more):
    corners = [(left, bottom), (left, top), (right, top), (right, bottom)]
    flags = 1 if back < 0 else TWO_SIDED
    return [Line(*corners[i - 1], *corners[i], front, back, flags, **more) for i in range(4)]


@pytest.fixture
def hall(freedoom2):
    """A long room with a player at its west end, facing east."""

    def make(inputs, lines=(), sectors=(), things=(), room=ROOM, **demo):
        spots = [MapThing(x, y, 0, kind, 7) for x, y, kind in [(40, 70, 1), *things]]
        walls = [*ring(0, 0, 2000, 500, 0), *lines]
        blueprint = Blueprint(tuple(walls), (room, *sectors), tuple(spots))
        body = pack_ticcmds(ticcmd for tics, ticcmd in inputs for _ in range(tics))
        return Case(freedoom2, Demo(body=body, **demo), (blueprint.to_wad(),))

    return make


def tripwire(x, special, tag=0):
    return Line(x, 10, x, 130, 0, 0, TWO_SIDED, special, tag)


def event_names(trace):
    return [event.name for event in trace.events]


@pytest.mark.parametrize("count", [8, 9, 10, 12, 14, 20])
def test_touching_many_special_lines_overruns_as_in_dos(hall, follows_chocolate, count):
    wires = [tripwire(200 + x, 92, 9) for x in range(count)]
    step = ring(215, 140, 300, 200, 1, 0)
    trace = follows_chocolate(hall([(40, RUN)], wires + step, [ROOM._replace(tag=9)]))
    assert ("rare:spechit-overrun" in trace.reached) == (count > 8)
    assert not trace.events


@pytest.mark.parametrize(("count", "ghosts"), [(120, False), (140, False), (160, True)])
def test_a_shot_through_many_things_overruns_as_in_dos(hall, follows_chocolate, count, ghosts):
    candles = [(200 + 10 * n, 70, 34) for n in range(count)]
    trace = follows_chocolate(hall([(20, IDLE), (8, FIRE), (170, RUN)], things=candles))
    assert ("rare:all-ghosts" in trace.reached) == ghosts
    assert not trace.events


@pytest.mark.parametrize("count", [20, 21, 22, 23])
def test_a_floor_rises_among_22_higher_neighbours_at_most(hall, follows_chocolate, count):
    shelves = [ROOM._replace(floor=8 + n) for n in range(count)]
    edges = [Line(500 + 20 * n, 300, 500 + 20 * n, 320, 0, n + 1, TWO_SIDED) for n in range(count)]
    case = hall([(60, RUN)], [tripwire(100, 119, 5), *edges], shelves, room=ROOM._replace(tag=5))
    trace = follows_chocolate(case, Ending.CRASH if count > 22 else Ending.FINISHED)
    assert event_names(trace) == ["too-many-neighbours"] * (count > 22)


@pytest.mark.parametrize("count", [30, 31])
def test_the_31st_crusher_cannot_be_stopped(hall, follows_chocolate, count):
    boxes = [
        line for n in range(count) for line in ring(50 * n + 9, 400, 50 * n + 40, 440, n + 1, 0)
    ]
    wires = [tripwire(100, 25, 5), tripwire(300, 57, 5)]
    trace = follows_chocolate(hall([(70, RUN)], boxes + wires, [ROOM._replace(tag=5)] * count))
    assert ("rare:unlisted-ceiling" in trace.reached) == (count > 30)


@pytest.mark.parametrize("count", [16, 17])
def test_the_17th_pressed_button_aborts(hall, follows_chocolate, count):
    switch = ("-", "-", "SW1BRCOM")
    targets = [tripwire(200 + 20 * n, 46, 5)._replace(front_textures=switch) for n in range(count)]
    case = hall([(20, IDLE), (60, FIRE)], targets)
    trace = follows_chocolate(case, Ending.CRASH if count > 16 else Ending.FINISHED)
    assert event_names(trace) == ["too-many-buttons"] * (count > 16)


def test_a_missing_texture_aborts_before_the_first_tic(hall, follows_chocolate):
    case = hall([(5, IDLE)], room=ROOM._replace(floor_flat="NOSUCH"))
    assert event_names(follows_chocolate(case, Ending.CRASH)) == ["missing-texture"]


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("door_one_sided", "one-sided-door"),
        ("plats_31", "too-many-lifts"),
        ("scrollers_65", "too-many-scrollers"),
        ("unknown_thing", "unknown-thing"),
        ("unknown_sector_special", "unknown-sector"),
    ],
)
def test_the_engine_aborts_on_the_tic_that_chocolate_doom_does(
    load, follows_chocolate, name, event
):
    assert event_names(follows_chocolate(load(f"ports/{name}"), Ending.CRASH)) == [event]


@pytest.mark.parametrize(
    "name", ["donut_null_sector", "missing_back_side", "voodoo_run_frame", "dead_save_button"]
)
def test_what_chocolate_doom_emulates_is_no_event(load, follows_chocolate, name):
    assert not follows_chocolate(load(f"ports/{name}")).events


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("raise_plat_blocked", "lift-bottom"),
        ("lower_and_change", "floor-special"),
        ("intercepts_400", "intercepts-overflow"),
    ],
)
def test_all_is_defined_up_to_an_event(load, engine, follows_chocolate, name, event):
    case = load(f"ports/{name}")
    first = engine.play(case).events[0]
    assert first.name == event
    before = case.demo.body[: (first.tic - 1) * case.demo.tic_size]
    assert not follows_chocolate(replace(case, demo=replace(case.demo, body=before))).events


def test_states_that_never_end_abort_instead_of_hanging(hall, engine):
    patch = b"Patch File for DeHackEd v3.0\n\nFrame 13\nDuration = 0\nNext frame = 16\n"
    trace = engine.play(replace(hall([(30, FIRE)]), deh=patch))
    assert (trace.ending, event_names(trace)) == (Ending.CRASH, ["endless-states"])


def test_a_ring_of_things_on_which_chocolate_doom_hangs_is_an_event(load, engine):
    case = load("engine/ring_of_things")
    trace = engine.play(case)
    assert (trace.tics, event_names(trace)[0]) == (case.demo.tics, "endless-cell")
