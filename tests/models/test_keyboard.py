"""The keyboard model against demos that Chocolate Doom records from scripted keys."""

from itertools import chain, combinations, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from keyboard import setups
from preloads.keys import record

from ticdiff.formats.demo import Ticcmd, pack_ticcmds
from ticdiff.generate.inputs.human import controls, human_ticcmds
from ticdiff.models.keyboard import (
    WEAPON_KEYS,
    Controls,
    Key,
    Keyboard,
    Setup,
    Sr50Repair,
    ticcmds,
    why_impossible,
)
from ticdiff.studies.strategy_examples import examples

SIDEWAYS_KEYS = (Key.LEFT, Key.RIGHT, Key.STRAFE_LEFT, Key.STRAFE_RIGHT, Key.STRAFE, Key.RUN)
SR40 = (Key.RUN, Key.FORWARD, Key.STRAFE_RIGHT)
SR50 = (*SR40, Key.STRAFE, Key.RIGHT)


def hold(tics, *keys, mouse_x=0, mouse_y=0):
    return [Controls(frozenset(keys), mouse_x, mouse_y)] * tics


def chords(keys):
    return chain.from_iterable(combinations(keys, size) for size in range(len(keys) + 1))


def first(*keys, repair=None, **mouse):
    return ticcmds(hold(1, *keys, **mouse), Setup(repair=repair))[0]


@pytest.fixture
def recorded(local_ports, freedoom2, load):
    """What Chocolate Doom records for some controls, once it is known to equal the model."""
    (room,) = load("tricks/run").files

    def recorded(run, setup=None):
        setup = setup or Setup()
        demo = record(local_ports["chocolate"], freedoom2, room, run, setup)
        assert demo.body == pack_ticcmds(ticcmds(run, setup), setup.long_tics)
        return list(demo.ticcmds())

    return recorded


@pytest.mark.differential
class TestAgainstChocolate:
    def test_generated_sequences_give_the_same_bytes(self, recorded):
        sequences = islice(examples(st.tuples(controls(pause=True), setups()), seed=1), 30)
        assert sum(len(recorded(run, setup)) for run, setup in sequences) > 3000

    def test_sr50_is_a_strafe_key_plus_a_turn_key_under_the_toggle(self, recorded):
        assert recorded(hold(1, *SR40) + hold(1, *SR50)) == [Ticcmd(50, 40), Ticcmd(50, 50)]

    def test_turning_is_slow_for_five_tics(self, recorded):
        run = recorded(hold(7, Key.LEFT, Key.RUN), Setup(long_tics=True))
        assert [ticcmd.turn for ticcmd in run] == [320] * 5 + [1280] * 2

    def test_a_plain_demo_adds_small_turns_up(self, recorded):
        assert [ticcmd.turn for ticcmd in recorded(hold(8, mouse_x=-8))] == [0, 256, 0, 0] * 2

    @pytest.mark.parametrize("button", [Key.MOUSE_FORWARD, Key.MOUSE_STRAFE])
    def test_only_a_quick_double_click_presses_use(self, recorded, button):
        clicks = [hold(30) + hold(3, button) + hold(gap) + hold(3, button) for gap in (3, 25)]
        run = recorded(clicks[0] + clicks[1])
        assert [tic for tic, ticcmd in enumerate(run) if ticcmd.buttons] == [36]

    def test_the_lowest_weapon_key_wins_and_pause_replaces_all_buttons(self, recorded):
        run = hold(1, Key.WEAPON_3, Key.WEAPON_7) + hold(2, Key.PAUSE, Key.FIRE)
        assert [ticcmd.buttons for ticcmd in recorded(run)] == [0x14, 0x81, 0x01]


@pytest.mark.parametrize("repair", Sr50Repair)
def test_a_repair_takes_sr50_from_every_chord_and_leaves_sr40(repair):
    assert max(first(*keys).side for keys in chords(SIDEWAYS_KEYS)) == 50
    assert max(abs(first(*keys, repair=repair).side) for keys in chords(SIDEWAYS_KEYS)) == 40
    assert first(*SR40, repair=repair) == first(*SR40)


def test_only_the_cap_stops_sr50_by_mouse():
    sides = {it: first(Key.RUN, Key.STRAFE, mouse_x=99, repair=it).side for it in Sr50Repair}
    assert sides == {Sr50Repair.ONE_WAY_TO_STRAFE: 50, Sr50Repair.SIDE_CAP: 40}


def test_a_move_is_called_impossible_exactly_when_no_input_gives_it():
    reached = {
        (ticcmd.side, bool(ticcmd.turn))
        for keys in chords(SIDEWAYS_KEYS)
        for mouse_x in range(-60, 61)
        for ticcmd in [first(*keys, mouse_x=mouse_x)]
    }
    allowed = {
        (side, bool(turn))
        for side in range(-128, 128)
        for turn in (0, 256)
        if why_impossible(Ticcmd(0, side, turn)) is None
    }
    assert allowed == reached
    assert {n for n in range(-128, 128) if why_impossible(Ticcmd(n)) is None} == {
        first(mouse_y=n).forward for n in range(-128, 128)
    }


def test_buttons_are_called_impossible_unless_keys_or_the_save_menu_give_them():
    keys = (Key.FIRE, Key.USE, Key.PAUSE, *WEAPON_KEYS)
    reached = {Keyboard().ticcmd(Controls(frozenset(chord))).buttons for chord in chords(keys)}
    saves = {0x82, 0x86, 0x8A, 0x8E, 0x92, 0x96}
    assert {n for n in range(256) if why_impossible(Ticcmd(buttons=n)) is None} == reached | saves


def test_turning_during_sr50_is_named():
    assert "turns while strafing at 50" in why_impossible(Ticcmd(50, -50, 256))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(human_ticcmds(min_tics=40, max_tics=90))
def test_human_input_has_the_length_asked_for_and_is_possible(run):
    assert 40 <= len(run) <= 90
    assert not any(map(why_impossible, run))


def test_a_turbo_that_overflows_the_ticcmd_is_refused():
    with pytest.raises(ValueError, match="from 10 to 255"):
        Setup(turbo=400)
