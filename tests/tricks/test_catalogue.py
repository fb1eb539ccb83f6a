"""The 14 tricks work in the engine and in both ports, and their controls do not."""

from dataclasses import replace

import pytest
from trick_starts import TRICK_BY_NAME

from ticdiff.case import cut_case
from ticdiff.errors import InputError
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.tricks.catalogue import TRICKS
from ticdiff.tricks.feedback_labels import TRICK_LABELS
from ticdiff.tricks.play_catalogue import run_trials, top_speeds

# As both ports give them.
TOP_SPEEDS = {"run": 16.666169, "strafe": 13.333177, "sr40": 21.343252, "sr50": 23.569760}


class Altered:
    """A target whose traces are changed on their way out."""

    name = "altered"

    def __init__(self, target, change):
        self.play = lambda case: change(target.play(case))


def only_columns(trace, *names):
    table = Table(names)
    table.extend(trace.rows.rows()[:, [trace.rows.columns.index(name) for name in names]])
    return Trace(table)


@pytest.mark.parametrize("name", ["engine", "chocolate", "prboom"])
def test_every_trick_works_and_no_control_does(name, request, freedoom2):
    trials = run_trials(request.getfixturevalue(name), freedoom2)
    assert [(it.attempt.succeeds, it.control.succeeds, it.problem) for it in trials] == [
        (True, False, "")
    ] * 14
    assert top_speeds(trials) == pytest.approx(TOP_SPEEDS, abs=1e-6)


def test_the_catalogue_needs_no_game_data(engine):
    assert all(trial.is_vanilla for trial in run_trials(engine, tiny_iwad()))


def test_each_trick_has_a_label():
    assert {f"trick:{trick.name}" for trick in TRICKS} == TRICK_LABELS


def test_a_run_that_was_cut_short_shows_no_trick(engine):
    # The sergeant has not fired by then, so the trace alone would pass.
    trick = TRICK_BY_NAME["sleeping-sergeant"]
    control = trick.control(tiny_iwad())
    assert not trick.works(control, engine.play(cut_case(control, 5)))


def test_a_crash_is_named_and_is_no_success(engine):
    crashing = Altered(
        engine, lambda it: replace(it, ending=Ending.CRASH, message="log\nsignal 11")
    )
    trials = run_trials(crashing, tiny_iwad())
    assert {(it.attempt.succeeds, it.problem) for it in trials} == {(False, "crash: signal 11")}


def test_a_trace_of_places_alone_is_judged_as_far_as_it_can_be(engine):
    sparse = Altered(engine, lambda trace: only_columns(trace, "tic", "x", "y"))
    trials = run_trials(sparse, tiny_iwad())
    assert {it.trick.name: it.problem.split()[-1] for it in trials if not it.is_vanilla} == {
        "item-bump": "health",
        "air-control": "z",
        "momentum-preservation": "momx",
        "sleeping-sergeant": "health",
    }


def test_an_iwad_with_episodes_is_refused():
    with pytest.raises(InputError, match="MAP01"):
        TRICKS[0].case(tiny_iwad(commercial=False))
