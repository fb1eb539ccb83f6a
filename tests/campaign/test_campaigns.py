import errno
import json
import os
import signal
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from corpus_cases import corpus_cases

from campaign.fakes import Listener, open_repaired, plan_for, run
from ticdiff.campaign.finding_record import read_record
from ticdiff.campaign.findings import Status
from ticdiff.campaign.folder import Folder
from ticdiff.campaign.fuzz_corpus import pack_corpus, read_corpus
from ticdiff.campaign.markdown import markdown_summary
from ticdiff.errors import InputError
from ticdiff.formats import atomic


def stored(out):
    return {path.name: read_record(path) for path in (out / "findings").glob("*")}


def test_a_clean_campaign_plays_the_cases_asked_for_and_writes_its_index(tmp_path):
    outcome = run(plan_for("twin", tmp_path), cases=25)
    assert outcome.exit_code == 0
    assert +Counter(outcome.verdicts) == {"agree": 25}
    assert outcome.to_json()["findings"] == []
    assert f"{outcome.tally.tics:,}" in (tmp_path / "index.html").read_text()


def test_a_campaign_in_which_nothing_agreed_does_not_pass(tmp_path):
    assert run(plan_for("twin", tmp_path), cases=0).exit_code == 2


def test_a_seed_repeats_in_an_empty_folder_and_a_resumed_run_moves_on(tmp_path):
    first, same = (run(plan_for("twin", tmp_path / name), cases=10) for name in "ab")
    resumed = run(plan_for("twin", tmp_path / "a"), cases=10)
    assert first.tally == same.tally != resumed.tally
    totals = json.loads((tmp_path / "a/campaign.json").read_text())
    assert (totals["runs"], totals["cases"]) == (2, 20)


@pytest.mark.parametrize("own_maps", [True, False])
def test_a_campaign_plays_nothing_that_hypothesis_did_not_draw(tmp_path, refuse_to_draw, own_maps):
    played = []
    plan = replace(plan_for("twin", tmp_path), own_maps=own_maps)
    listener = Listener(lambda _, outcome: played.append(outcome.tally.cases))
    with pytest.raises(RuntimeError, match="drawing is refused"):
        run(plan, listener=listener)
    assert set(played) == {0}


def test_hypothesis_is_the_first_to_shrink_a_new_finding(tmp_path, monkeypatch):
    monkeypatch.setattr("ticdiff.shrink.PASSES", ())
    monkeypatch.setattr("ticdiff.shrink.INPUT_PASSES", ())
    plan = replace(plan_for("slow_left", tmp_path), own_maps=False)
    [finding] = run(plan, cases=1000, findings=1, shrink=3000).findings
    assert finding.record.size == (1, 4, 1, 1)


def test_the_search_can_stop_at_the_first_finding(tmp_path):
    outcome = run(plan_for("slow_left", tmp_path), cases=1000, findings=1)
    assert outcome.verdicts["mismatch"] == len(outcome.findings) == 1


def test_a_resumed_campaign_replays_its_findings_and_shrinks_them_in_place(tmp_path):
    plan = plan_for("slow_left", tmp_path)
    run(plan)
    ((name, raw),) = stored(tmp_path).items()
    outcome = run(plan, cases=0, shrink=20)
    assert outcome.exit_code == 1
    assert [item.status for item in outcome.findings] == [Status.AGAIN]
    ((same_name, small),) = stored(tmp_path).items()
    assert (same_name, small.count, small.shrunk) == (name, raw.count, True)
    assert small.size.tics == 1 < raw.size.tics


def test_a_fixed_finding_stays_as_a_regression_case(tmp_path):
    run(plan_for("slow_left", tmp_path))
    repaired = run(plan_for("slow_left", tmp_path, opener=open_repaired), cases=3)
    assert (repaired.exit_code, len(repaired.to_json()["fixed"])) == (0, 1)
    assert [record.fixed for record in stored(tmp_path).values()] == [True]
    assert run(plan_for("slow_left", tmp_path), cases=0).exit_code == 1
    assert [record.fixed for record in stored(tmp_path).values()] == [False]


def test_the_findings_of_another_target_are_replayed_but_never_changed(tmp_path):
    run(plan_for("slow_left", tmp_path))
    before = stored(tmp_path)
    assert run(plan_for("twin", tmp_path), cases=3).exit_code == 0
    assert stored(tmp_path) == before
    assert run(plan_for("slow_left+renamed", tmp_path), cases=0).exit_code == 1
    assert before.items() < stored(tmp_path).items()


def test_a_damaged_finding_is_named_and_left_alone(tmp_path):
    run(plan_for("slow_left", tmp_path))
    (record,) = tmp_path.glob("findings/*/finding.json")
    record.write_text("{")
    listener = Listener()
    run(plan_for("slow_left", tmp_path), cases=0, listener=listener)
    assert any(str(record) in note for note in listener.notes)
    assert record.read_text() == "{"


def test_references_that_part_make_a_finding_that_does_not_blame_the_target(tmp_path):
    outcome = run(plan_for("python", tmp_path, references=["twin", "slow_left"]))
    assert outcome.exit_code == 0
    assert [it["kind"] for it in outcome.to_json()["findings"]] == ["port-difference"]


def test_a_crashing_target_is_a_finding_and_the_search_goes_on(tmp_path):
    outcome = run(plan_for("fragile", tmp_path))
    assert outcome.tally.cases == 30
    assert [(it.record.verdict, it.record.count) for it in outcome.findings] == [
        ("crash", outcome.verdicts["crash"])
    ]


def test_a_reference_that_plays_nothing_ends_the_campaign_with_its_words(tmp_path):
    outcome = run(plan_for("python", tmp_path, references=["dead"]))
    assert outcome.exit_code == 2
    assert "Segmentation fault" in outcome.error


def test_kept_cases_are_inherited_only_by_campaigns_with_the_same_features(tmp_path):
    weapons = plan_for("twin", tmp_path, features=frozenset({"weapons"}))
    kept = run(weapons, cases=15).corpus_size
    assert run(weapons, cases=0).corpus_size == kept == len(list(corpus_cases(tmp_path))) > 0
    assert run(plan_for("twin", tmp_path), cases=0).corpus_size == 0


def test_a_corpus_without_choices_leaves_its_labels_to_cases_that_can_be_varied(tmp_path):
    plan = plan_for("twin", tmp_path)
    size = run(plan, cases=15).corpus_size
    for path in tmp_path.glob("kept/*/*.zip"):
        path.write_bytes(pack_corpus([it._replace(choices=()) for it in read_corpus(path)]))
    (tmp_path / "campaign.json").unlink()  # So that the seed gives the same cases again.
    assert run(plan, cases=15).corpus_size == 2 * size > 0


def test_ctrl_c_ends_the_campaign_with_its_findings_and_its_index(tmp_path):
    def interrupt(phase, outcome):
        if outcome.findings:
            os.kill(os.getpid(), signal.SIGINT)

    outcome = run(plan_for("slow_left", tmp_path), 10**6, shrink=20, listener=Listener(interrupt))
    assert outcome.interrupted
    assert [record.shrunk for record in stored(tmp_path).values()] == [False]
    assert "was interrupted" in (tmp_path / "index.html").read_text()


def test_a_full_disk_ends_the_campaign_but_keeps_the_finding_in_hand(tmp_path, monkeypatch):
    create = atomic._synced

    def create_unless_full(path: Path):
        if path.name == "case.lmp" and (tmp_path / ".reserve").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return create(path)

    monkeypatch.setattr(atomic, "_synced", create_unless_full)
    outcome = run(plan_for("slow_left", tmp_path), cases=10**6)
    assert "the disk is full" in outcome.error
    assert (outcome.exit_code, len(stored(tmp_path))) == (1, 1)


def test_two_campaigns_cannot_share_a_folder(tmp_path):
    with Folder(tmp_path).opened(), pytest.raises(InputError, match="another campaign"):
        run(plan_for("twin", tmp_path))


def test_names_stay_text_in_the_markdown_summary(tmp_path):
    summary = markdown_summary(run(plan_for("slow_left+<b>|*", tmp_path), findings=1))
    assert summary.startswith(r"## slow\_left+\<b\>\|\* against python failed")
    assert "<b>" not in summary
