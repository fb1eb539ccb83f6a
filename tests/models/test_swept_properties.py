"""What holds of swept collision on any map. benchmarks/swept.py runs the same checks at length."""

import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from swept_broad_phase import search_both_ways
from swept_containment import at_full_tilt, audit

from models import rooms
from models.rooms import case_of, corridor, room, sector, square, thing
from ticdiff.engine.core.fixed import UNIT
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.trace import Ending
from ticdiff.generate import human_ticcmds
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading import load_case
from ticdiff.studies.strategy_examples import examples
from ticdiff.targets.registry import open_target

SWEPT = open_target("swept")


def test_a_player_never_ends_a_tic_in_a_wall_or_beyond_one(freedoom2):
    source = CaseSource([freedoom2], seed=6, patches=False)
    counts = Counter()
    for number in range(300):
        case = source.draw()
        found = audit(SWEPT, at_full_tilt(case) if number % 2 else case)
        assert not found.breaches, f"case {number}"
        counts += found.counts
    assert counts["at a wall"] > 20_000
    assert counts["at the cap"] > 500


def test_the_same_check_catches_vanillas_void_glide(engine, load):
    case = load("tricks/void-glide")
    assert audit(engine, case).breaches
    assert not audit(SWEPT, case).breaches


def test_the_broad_phase_misses_nothing_that_brute_force_finds(freedoom2):
    source = CaseSource([freedoom2], seed=7, patches=False)
    dice = random.Random(7)
    counts = search_both_ways(load_case("DEMO1", freedoom2), dice, sweeps=1000)
    for _ in range(50):
        counts += search_both_ways(source.draw(), dice, sweeps=30)
    assert counts["missed"] == 0
    assert min(counts[f"{kind} hits"] for kind in ("point", "ray", "box", "thing")) > 100
    assert counts["lines offered"] < counts["lines in all"] / 20


@pytest.mark.parametrize("iwad", ["freedoom1", "freedoom2"])
@pytest.mark.parametrize("demo", ["DEMO1", "DEMO2", "DEMO3", "DEMO4"])
def test_freedooms_demos_play_to_their_end(request, iwad, demo):
    case = load_case(demo, request.getfixturevalue(iwad))
    trace = SWEPT.play(case)
    assert (trace.ending, trace.tics) == (Ending.FINISHED, case.demo.tics)


@pytest.mark.differential
class TestUntouched:
    """Every column of the trace is compared, the digest of all things included."""

    def test_human_input_in_the_open_is_vanilla_up_to_the_first_split(self, freedoom2, chocolate):
        field = room(square(8000), thing(rooms.PLAYER, 0, 0))
        compared = 0
        for ticcmds in islice(examples(human_ticcmds(100, 300), seed=3), 25):
            case = case_of(freedoom2, field, ticcmds)
            table = chocolate.play(case).rows
            vanilla = table.rows()
            moves = np.diff(vanilla[:, [table.columns.index(it) for it in "xy"]], axis=0)
            whole = np.argmax([*(moves >= 15 * UNIT).any(axis=1), True]) + 1
            assert np.array_equal(SWEPT.play(case).rows.rows()[:whole], vanilla[:whole])
            compared += whole
        assert compared > 500

    def test_the_cap_is_vanillas_where_it_does_not_split(self, freedoom2, chocolate):
        field = room(square(8000), thing(rooms.PLAYER, 0, 0, 270))
        case = case_of(freedoom2, field, [Ticcmd(127, 127)] * 100)
        assert np.array_equal(SWEPT.play(case).rows.rows(), chocolate.play(case).rows.rows())

    def test_steps_falls_monsters_and_fireballs_are_vanillas(self, freedoom2, chocolate):
        monsters = [(rooms.IMP, 3000, 700), (rooms.DEMON, 3500, 0), (rooms.CACODEMON, 3000, -700)]
        things = [thing(rooms.PLAYER, 0, 0), *(thing(*it, 180) for it in monsters)]
        sectors = [sector(height, 600) for height in (0, 16, 32, -100, -110)]
        field = corridor([-500, 100, 200, 300, 2800, 5000], sectors, *things, half_width=3000)
        case = case_of(freedoom2, field, [Ticcmd(25, buttons=1)] * 200)
        swept = SWEPT.play(case)
        assert {"monster:imp", "monster:demon", "monster:cacodemon"} <= swept.reached
        assert np.array_equal(swept.rows.rows(), chocolate.play(case).rows.rows())

    def test_a_split_move_loses_one_bit_in_vanilla_only(self, chocolate, load):
        case = load("tricks/run")
        table = chocolate.play(case).rows
        x = table.columns.index("x")
        lost = np.diff(SWEPT.play(case).rows.rows()[:, x] - table.rows()[:, x])
        assert set(lost) == {0, 1}
