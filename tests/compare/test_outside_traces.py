"""Traces from outside are compared whole, and cost no more than they hold."""

from dataclasses import replace

import pytest

from ticdiff.compare import judge
from ticdiff.errors import InputError
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.demo import Demo
from ticdiff.formats.tic_rows import distinct_values
from ticdiff.formats.trace import Table

pytestmark = pytest.mark.differential


class Stored:
    def __init__(self, name, rows, things=None):
        self.name, self._trace = name, OutsideTrace(rows, things=things, source=name)

    def play(self, case, **options):
        return self._trace


def only(table, tics):
    rows, kept = table.rows(), Table(table.columns, wide=True)
    kept.extend(rows[[tic in tics for tic in rows[:, 0]]])
    return kept


@pytest.mark.parametrize("tics", [[1], [150], range(1, 150), range(2, 151, 2), [1, 150]])
def test_two_traces_with_the_same_tics_missing_do_not_agree(load, chocolate, tics):
    case = load("tricks/run")
    rows = only(chocolate.play(case).rows, tics)
    with pytest.raises(InputError, match=r"theirs: it has tic.* has 150"):
        judge(case, Stored("ours", rows), [Stored("theirs", rows)])


def test_a_reference_lists_things_only_near_the_tics_that_the_target_lists(load, chocolate):
    case = replace(load("tricks/run"), demo=Demo(body=bytes(4 * 3000)))
    whole, tics = chocolate.play(case, detail=range(3001)), [0, 2, 1500, 3000]
    finding = judge(case, Stored("ours", whole.rows, only(whole.things, tics)), [chocolate])
    assert finding.verdict == "agree"
    assert distinct_values(finding.traces["chocolate"].things, "tic") == [0, 1, 2, 1500, 3000]

    rows = only(whole.things, tics).rows()
    rows[-1, whole.things.columns.index("health")] += 1
    wrong = Table(whole.things.columns, wide=True)
    wrong.extend(rows)
    first = judge(case, Stored("ours", whole.rows, wrong), [chocolate]).first
    assert (first.tic, first.object, first.field) == (3000, "thing 0", "health")
