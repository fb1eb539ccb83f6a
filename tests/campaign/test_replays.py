"""An old finding is fixed only when its replay agrees."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from campaign.fakes import Faulty, open_faulty, open_repaired, plan_for, run
from ticdiff.campaign.finding_record import read_record
from ticdiff.compare.baseline import Baseline
from ticdiff.errors import UnreadableTraceError
from ticdiff.formats.trace import COLUMNS, Ending, Table, Trace

TARGET = "cmd:mine+slow_left"


@pytest.fixture
def finding(tmp_path):
    """The folder of an open finding."""
    run(plan_for(TARGET, tmp_path), findings=1)
    (folder,) = tmp_path.glob("findings/*")
    return folder


def repaired_except(finding, mishap):
    """Opens a target that is right on every case but the finding's."""
    demo = read_record(finding).packed.demo

    class Repaired(Faulty):
        def play(self, case, **options):
            return mishap() if case.demo.playable_bytes() == demo else super().play(case, **options)

    return lambda name, *rest, **options: (
        Repaired(name, ()) if name == TARGET else open_faulty(name, *rest, **options)
    )


def unsupported():
    return Trace(Table(COLUMNS), Ending.UNSUPPORTED, "doors")


def unreadable():
    raise UnreadableTraceError(TARGET, "line 2: x is 'nan'", [b"tic,x\n1,nan\n"])


def test_a_replay_that_is_unsupported_fixes_nothing(finding, tmp_path):
    plan = plan_for(TARGET, tmp_path, opener=repaired_except(finding, unsupported))
    outcome = run(plan, cases=2)
    assert (outcome.exit_code, +Counter(outcome.verdicts)) == (2, {"agree": 2})
    assert not read_record(finding).fixed
    assert "lacks doors" in outcome.to_json()["unchecked"][0]["why"]
    assert "the run is incomplete" in (tmp_path / "index.html").read_text("utf-8")
    baseline = Baseline(tmp_path / "known.json", {read_record(finding).signature})
    assert run(plan, cases=2, baseline=baseline).exit_code == 0


def test_a_failure_is_not_overwritten_when_its_references_come_to_differ(tmp_path):
    plan = plan_for("slow_left", tmp_path, references=("twin", "other"))
    (item,) = run(plan, findings=1).findings

    def opener(name, *_, **__):
        return Faulty(name, ["slow_left"] * (name != "twin"))

    outcome = run(replace(plan, opener=opener), cases=0)
    assert read_record(outcome.folder_of(item)) == item.record
    assert "its verdict is now references-disagree" in outcome.reason_not_to_pass


def test_a_replay_that_cannot_be_read_keeps_the_finding_and_gains_the_trace(finding, tmp_path):
    before = read_record(finding)
    plan = plan_for(TARGET, tmp_path, opener=repaired_except(finding, unreadable))
    assert run(plan, cases=2).exit_code == 2
    assert read_record(finding) == before
    assert (finding / "unreadable.csv").read_bytes() == b"tic,x\n1,nan\n"
    assert run(replace(plan, opener=open_repaired), cases=2).exit_code == 0
    assert read_record(finding).fixed


@pytest.mark.parametrize(
    "damage", [{"iwad": {"name": "gone.wad", "sha256": "0" * 64}}, {"tics": []}]
)
def test_a_finding_that_cannot_be_opened_is_no_pass(finding, tmp_path, damage):
    record = finding / "finding.json"
    stored = json.loads(record.read_text())
    changed = {key: stored[key] | value if value else value for key, value in damage.items()}
    record.write_text(json.dumps(stored | changed))
    outcome = run(plan_for(TARGET, tmp_path, opener=open_repaired), cases=2)
    assert (outcome.exit_code, +Counter(outcome.verdicts)) == (2, {"agree": 2})
    assert finding.name in outcome.reason_not_to_pass
