"""A forked case must equal a fresh process, whatever the server has played before."""

from dataclasses import replace

from fresh_port import FreshPortTarget

from ticdiff.case import cut_case
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.trace import Ending
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.targets.ports.port_processes import MAX_PROCESSES
from ticdiff.targets.ports.served_case import split_case

IDLE, USE = Ticcmd(), Ticcmd(buttons=2)
DEMON = 3002
NIGHTMARE = 4


def check_equal_to_fresh(server, cases, assert_same):
    with FreshPortTarget(server.port, server.runner) as fresh:
        for case in cases:
            detail = range(case.demo.tics + 1) if case.demo.tics < 100 else None
            assert_same(server.play(case, detail=detail), fresh.play(case, detail=detail))


def test_generated_cases_equal_fresh_runs(any_port, engine, assert_same):
    source = CaseSource([tiny_iwad(True), tiny_iwad(False)], 7)
    # After an event even two fresh runs may differ.
    cases = [case for case in (source.draw() for _ in range(40)) if not engine.play(case).events]
    assert len(cases) > 30
    assert len({split_case(case).key for case in cases}) < len(cases) / 2
    # Two runs that never began would be equal too.
    assert sum(any_port.play(case).ending is Ending.FINISHED for case in cases) > 30
    check_equal_to_fresh(any_port, cases, assert_same)


def test_maps_with_the_same_textures_share_a_server(any_port, assert_same):
    source = CaseSource([tiny_iwad(True)], 7, ["specials"])
    drawn = (source.draw() for _ in range(100))
    cases = [case for case in drawn if "TEXTURE1" in case.files[0].index]
    assert len({split_case(case).key for case in cases}) == 1 < len(cases)
    check_equal_to_fresh(any_port, cases, assert_same)


def test_nothing_is_left_over_from_start_up_or_an_earlier_case(any_port, room, assert_same):
    """The first case is also the one that the server starts up with."""
    chase = [(60, IDLE)], [(64, 64, DEMON)]
    cases = [
        # Nightmare halves the demons' state durations in place.
        room(*chase, skill=NIGHTMARE, in_game=(1, 1, 1, 1), version=111, console_player=2),
        room(*chase),
        room([(2, IDLE), (2, USE)] * 15, maps=("MAP01", "MAP02")),
        # This one goes on to the IWAD's own MAP02, and the next to its MAP01.
        room([(2, IDLE), (2, USE)] * 15),
        room([(5, IDLE)], maps=("MAP07",)),
    ]
    assert len({split_case(case).key for case in cases}) == 1
    check_equal_to_fresh(any_port, cases, assert_same)


def test_a_map_that_the_iwad_lacks_equals_a_fresh_run(any_port, room, assert_same):
    case = room([(5, IDLE)], maps=("MAP33",), map=33)
    assert any_port.play(case).tics == 5
    check_equal_to_fresh(any_port, [case], assert_same)


def test_a_server_outlives_a_case_that_crashes(local_ports, segfaulting_case, load, assert_same):
    chocolate = local_ports["chocolate"]
    shorter = cut_case(segfaulting_case, 10)
    cases = [segfaulting_case, shorter, load("deviations/plats_31"), load("tricks/run")]
    assert [chocolate.play(case).ending for case in cases] == [Ending.CRASH, Ending.FINISHED] * 2
    check_equal_to_fresh(chocolate, cases, assert_same)


def test_more_patches_than_servers_each_take_effect(port, room, patch, frame):
    case = replace(room([(1, IDLE)]), iwad=tiny_iwad(True))
    for health in [*range(1, MAX_PROCESSES + 3), 1]:
        trace = port.play(replace(case, deh=patch(f"Misc 0\nInitial Health = {health}")))
        assert frame(trace.rows).health[0] == health


def test_a_stale_pointer_leads_to_the_same_place_whatever_case_came_first(local_ports, load):
    """PrBoom+ reads a freed body here, and keeps the demo that it starts with on its heap."""
    prboom, case = local_ports["prboom"], load("engine/stale-corpse-queue")
    traces = set()
    for tics in range(1, 10):
        prboom.stop_server(case)
        prboom.play(cut_case(case, tics))
        traces.add(prboom.play(case).rows.rows().tobytes())
    assert len(traces) == 1
