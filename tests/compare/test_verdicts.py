"""The rules of the verdicts, on traces made to order."""

import tracemalloc

import numpy as np
import pytest

from ticdiff.case import Case
from ticdiff.compare import NoReferenceError, judge_traces, trace_judging
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo
from ticdiff.formats.trace import COLUMNS, DIGESTS, Ending, Table, Trace
from ticdiff.formats.undefined_event import Event
from ticdiff.generate.iwad import tiny_iwad

TICS = 30
CRASH, TIMEOUT, UNSUPPORTED = Ending.CRASH, Ending.TIMEOUT, Ending.UNSUPPORTED


def run(*, leaves=None, by=1, tics=TICS, ending=Ending.FINISHED, field="x", columns=COLUMNS):
    """A run that from tic `leaves` on is off the common course `by` some amount."""
    rows = np.zeros((tics, len(columns)), np.int64)
    rows[:, 0] = np.arange(1, tics + 1)
    if leaves:
        rows[leaves - 1 :, columns.index(field)] = by
    table = Table(columns)
    table.extend(rows)
    return Trace(table, ending, "why" if ending is not Ending.FINISHED else "")


@pytest.fixture
def judged(monkeypatch):
    def judged(target, *references, name="mine", event=None, ignore=(), **about):
        events = (Event(event, "overrun", "a detail", **about),) if event else ()

        class Engine:
            def play(self, case):
                return Trace(Table(COLUMNS), events=events)

        monkeypatch.setattr(trace_judging, "plain_engine", Engine)
        own = Trace(target.rows, target.ending, target.message, events=events * (name == "python"))
        traces = {name: own, **dict(zip(("chocolate", "prboom"), references, strict=False))}
        return judge_traces(Case(tiny_iwad(), Demo()), traces, ignore=ignore)

    return judged


RULES = {
    "all equal": ({}, {}, {}, None, "agree", None),
    "all equal through an event": ({}, {}, {}, 10, "agree", None),
    "the target leaves both": ({"leaves": 7}, {}, {}, None, "mismatch", 7),
    "on the last tic": ({"leaves": TICS}, {}, {}, None, "mismatch", TICS),
    "the target stops early": ({"tics": 20}, {}, {}, None, "mismatch", 21),
    "the target goes on": ({"tics": 31}, {}, {}, None, "mismatch", 31),
    "the target is empty": ({"tics": 0}, {}, {}, None, "mismatch", 1),
    "it leaves one, then the other": ({"leaves": 20}, {"leaves": 5}, {}, None, "mismatch", 20),
    "it crashes": ({"tics": 9, "ending": CRASH}, {}, {}, None, "crash", 10),
    "it crashes at the very end": ({"ending": CRASH}, {}, {}, None, "crash", None),
    "it hangs": ({"tics": 0, "ending": TIMEOUT}, {}, {}, None, "timeout", 1),
    "it is wrong, then crashes": ({"leaves": 3, "ending": CRASH}, {}, {}, None, "crash", 3),
    "it is wrong, then fails where the references do": (
        *({"leaves": 3, "tics": 9, "ending": CRASH}, *[{"tics": 9, "ending": CRASH}] * 2),
        *(None, "mismatch", 3),
    ),
    "it follows the first": ({}, {}, {"leaves": 4}, None, "references-disagree", 4),
    "it follows the second": ({}, {"leaves": 4}, {}, None, "references-disagree", 4),
    "one fails": ({}, {"tics": 5, "ending": CRASH}, {}, None, "references-disagree", 6),
    "it follows the one that failed": (
        *({"tics": 5, "ending": CRASH}, {"tics": 5, "ending": CRASH}, {}),
        *(None, "crash", 6),
    ),
    "it differs on the event's tic": ({"leaves": 10}, {}, {}, 10, "undefined", 10),
    "it differs just before": ({"leaves": 9}, {}, {}, 10, "mismatch", 9),
    "it crashes after an event": ({"tics": 15, "ending": CRASH}, {}, {}, 10, "undefined", 16),
    "references differ after an event": ({}, {}, {"leaves": 12}, 10, "undefined", 12),
    "references part before one": ({}, {}, {"leaves": 5}, 10, "references-disagree", 5),
    "it follows one up to the event": ({"leaves": 12}, {}, {"leaves": 5}, 10, "undefined", 12),
    "it lacks a feature": ({"tics": 8, "ending": UNSUPPORTED}, {}, {}, None, "unsupported", 9),
    "it is wrong before that": (
        *({"leaves": 8, "tics": 8, "ending": UNSUPPORTED}, {}, {}),
        *(None, "mismatch", 8),
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_verdict(judged, rule):
    *runs, event, verdict, tic = RULES[rule]
    finding = judged(*(run(**options) for options in runs), event=event)
    assert (finding.verdict, finding.first and finding.first.tic) == (verdict, tic)
    assert finding.cause == {"undefined": "overrun", "unsupported": "why"}.get(verdict, "")


@pytest.mark.parametrize(
    ("event", "verdict"), [(None, "mismatch"), (5, "mismatch"), (4, "undefined")]
)
def test_the_engine_must_follow_chocolate_whatever_prboom_does(judged, event, verdict):
    assert judged(run(), run(leaves=4), run(), name="python", event=event).verdict == verdict


NO_CAMERA = tuple(name for name in COLUMNS if name != "view_z")


@pytest.mark.parametrize("prboom_leaves", [None, 4, 20])
def test_a_reference_does_not_excuse_a_column_that_it_lacks(judged, prboom_leaves):
    prboom = run(leaves=prboom_leaves, columns=NO_CAMERA)
    finding = judged(run(leaves=7, field="view_z"), run(), prboom)
    assert (finding.verdict, finding.first.tic, finding.first.field) == ("mismatch", 7, "view_z")


@pytest.mark.parametrize("field", [name for name in COLUMNS[2:] if name not in DIGESTS])
def test_an_event_in_a_sector_excuses_no_difference_that_begins_elsewhere(judged, field):
    finding = judged(run(leaves=12, field=field), run(), run(), event=10, touched=("sector 3",))
    assert (finding.verdict, finding.first.tic) == ("mismatch", 12)


@pytest.mark.parametrize(
    ("touched", "field", "verdict"),
    [
        ("sector 3", "sectors_v1", "undefined"),
        ("sector 3", "things_v1", "mismatch"),
        ("thing 3", "things_v1", "undefined"),
        ("thing 3", "sectors_v1", "mismatch"),
        ("player 0", "angle", "undefined"),
        ("player 1", "angle", "mismatch"),
    ],
)
def test_an_event_excuses_what_it_touched(judged, touched, field, verdict):
    assert (
        judged(run(leaves=12, field=field), run(), event=10, touched=(touched,)).verdict == verdict
    )


def test_an_event_excuses_a_trace_that_cannot_show_what_it_touched(judged):
    target = run(leaves=12, field="z", columns=COLUMNS[:11])
    assert judged(target, run(), event=10, touched=("sector 3",)).verdict == "undefined"


@pytest.mark.parametrize("name", ["python", "mine"])
@pytest.mark.parametrize("stops_after", [9, 20, None])
def test_an_abort_holds_only_if_chocolate_stops_on_that_tic(judged, name, stops_after):
    chocolate = run(tics=stops_after, ending=CRASH) if stops_after else run()
    finding = judged(run(tics=9, ending=CRASH), chocolate, run(), name=name, event=10, aborts=True)
    wrong = "mismatch" if name == "python" else "crash"
    assert finding.verdict == ("undefined" if stops_after == 9 else wrong)


@pytest.mark.parametrize("reference", [{"tics": 0}, {"tics": 9, "ending": CRASH}])
def test_a_reference_that_did_not_run_is_agreed_with_by_nothing(judged, reference):
    with pytest.raises(NoReferenceError, match="chocolate"):
        judged(run(**reference), run(**reference))


def test_the_first_difference_gives_every_traces_value(judged):
    first = judged(run(leaves=7, by=-5, field="momy"), run(), run(tics=3, ending=CRASH)).first
    assert (first.object, first.field) == ("player 0", "momy")
    assert first.values == {"mine": -5, "chocolate": 0, "prboom": None}


@pytest.mark.parametrize("field", COLUMNS[2:])
def test_every_shared_column_is_compared(judged, field):
    fewer = tuple(name for name in COLUMNS if name != ("bob" if field == "view_z" else "view_z"))
    assert judged(run(leaves=7, field=field), run(columns=fewer)).first.field == field


def test_an_ignored_column_is_left_out_and_listed(judged):
    finding = judged(run(leaves=7, field="bob"), run(), ignore=["bob"])
    assert (finding.verdict, finding.ignored) == ("agree", ("bob",))
    assert "bob" not in finding.compared


def test_comparing_no_column_is_an_error(judged):
    with pytest.raises(InputError, match="shares no column"):
        judged(run(columns=("tic", "player", "x")), run(), ignore=["x"])


def test_one_bug_has_one_signature_wherever_it_shows(judged):
    signatures = [
        judged(run(leaves=tic, by=tic, field=field), run()).signature
        for tic, field in [(3, "x"), (9, "momy"), (3, "health")]
    ]
    assert signatures[0] == signatures[1] != signatures[2]


def test_memory_does_not_grow_with_the_demo(judged):
    def peak(tics):
        runs = run(tics=tics, leaves=tics), run(tics=tics)
        tracemalloc.start()
        assert judged(*runs).first.tic == tics
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(10)
    assert peak(40 * 4096) < 1.2 * peak(5 * 4096)
