"""The table of `make bench`, on made-up values: no test times anything."""

import sys

from ratios import RUNS_KEPT, History, Ratio, row

COST = Ratio("cost", float, 1)
GAIN = Ratio("gain", float, 2, higher_is_better=True)


def note(ratio, value, history):
    return row(ratio._replace(measure=lambda: value), history).split("|")[-2].strip()


def test_a_ratio_that_is_a_tenth_worse_than_usual_is_flagged():
    def history():
        return History(runs={"cost": [0.5, 0.5, 0.9], "gain": [10.0]})

    assert [note(COST, it, history()) for it in (0.3, 0.54, 0.56)] == [
        *("", ""),
        "**slipped** from 0.5",
    ]
    assert [note(GAIN, it, history()) for it in (12, 9.1, 8.9)] == [
        *("", ""),
        "**slipped** from 10",
    ]


def test_a_first_run_is_held_only_to_the_aim():
    assert [note(it, 1.5, History()) for it in (COST, GAIN)] == ["misses its aim"] * 2
    assert note(COST, 1, History()) == note(GAIN, 2, History()) == ""


def test_the_history_keeps_the_latest_runs():
    history = History()
    for value in range(1, 11):
        note(COST, value, history)
    assert history.runs == {"cost": [*range(11 - RUNS_KEPT, 11)]}


def test_a_measure_that_fails_has_a_row_and_no_history():
    history = History()
    line = row(COST._replace(measure=lambda: sys.exit("it\ncrashed")), history)
    assert (line, history.runs) == ("| cost | | at most 1 | **failed**: it crashed |", {})
