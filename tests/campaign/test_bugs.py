"""One bug is one finding, and a baseline accepts that bug and no other."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from campaign.fakes import Faulty, open_faulty, plan_for, run
from ticdiff.campaign.finding_folder import load_finding
from ticdiff.campaign.finding_record import read_record
from ticdiff.campaign.plan import Plan
from ticdiff.campaign.tasks import Replay, Search
from ticdiff.case import Case
from ticdiff.compare import Finding, Verdict, judge
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.finding import Difference
from ticdiff.errors import SetupError
from ticdiff.formats.demo import Demo
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.loading.wad_refs import WadRef

RELEASED = Path(__file__).parents[1] / "cases" / "released"
WIDE = "mismatch:player:motion"


def generated(target, out, *features):
    plan = Plan(target, ("python",), (WadRef.of(tiny_iwad()),), out, frozenset(features))
    return replace(plan, opener=open_faulty, patches=False)


def baseline_of(outcome):
    return Baseline(Path("known.json"), {item.record.signature for item in outcome.failures})


def shows_in(target, outcome, item):
    case, _ = load_finding(outcome.folder_of(item))
    return judge(case, Faulty(target), [Faulty("twin")]).verdict.is_failure


@pytest.fixture(scope="module")
def sight_bug(tmp_path_factory):
    plan = generated("short_sighted", tmp_path_factory.mktemp("sight"), "monsters")
    return run(plan, cases=40, shrink=10)


def test_a_bug_that_shows_in_many_fields_is_one_finding_in_one_folder(sight_bug):
    (finding,) = sight_bug.to_json()["findings"]
    assert finding["count"] == sight_bug.verdicts["mismatch"] > 10
    assert "P_CheckSight" in finding["signature"]
    (folder,) = (sight_bug.plan.out / "findings").iterdir()
    assert read_record(folder).count == finding["count"]


def test_a_finding_says_what_the_game_was_doing_in_its_shrunk_case(sight_bug):
    (item,) = sight_bug.findings
    assert "checking sight (P_CheckSight)" in read_record(sight_bug.folder_of(item)).doing
    for page in sight_bug.index, sight_bug.folder_of(item) / "index.html":
        assert "checking sight (P_CheckSight)" in page.read_text("utf-8")


def test_a_baseline_silences_its_bug_under_a_new_seed_and_no_other(sight_bug, tmp_path):
    baseline = baseline_of(sight_bug)
    same = run(replace(sight_bug.plan, out=tmp_path / "a"), 40, seed=2, baseline=baseline)
    assert same.exit_code == 0
    assert same.verdicts["mismatch"] > 10

    plan = generated("short_sighted+slow_left", tmp_path / "b", "monsters")
    both = run(plan, 40, seed=3, baseline=baseline)
    assert both.exit_code == 1
    assert shows_in("slow_left", both, both.failures[0])


def test_two_bugs_are_two_findings(tmp_path):
    outcome = run(generated("short_sighted+slow_left", tmp_path, "monsters"), 60, shrink=20)
    faults = "short_sighted", "slow_left"
    causes = [[shows_in(name, outcome, item) for name in faults] for item in outcome.findings]
    assert sorted(causes) == [[False, True], [True, False]]
    assert sum(item.record.count for item in outcome.findings) == outcome.verdicts["mismatch"]


def test_a_known_bug_does_not_count_towards_the_limit_of_findings(sight_bug, tmp_path):
    plan, baseline = replace(sight_bug.plan, out=tmp_path), baseline_of(sight_bug)
    outcome = run(plan, 40, seed=2, findings=1, baseline=baseline)
    assert (outcome.exit_code, outcome.tally.cases) == (0, 40)


def test_an_interrupted_campaign_stores_every_bug_that_it_has_seen(tmp_path, monkeypatch):
    def broken(*_):
        raise SetupError("the port is gone")

    plan = generated("short_sighted+slow_left", tmp_path, "monsters")
    monkeypatch.setattr(Replay, "run", broken)
    monkeypatch.setattr(Search, "_is_new", lambda *_: False)
    outcome = run(plan, 60)
    assert sum(item.record.count for item in outcome.findings) == outcome.verdicts["mismatch"]
    assert all(shows_in(plan.target, outcome, item) for item in outcome.findings)
    assert outcome.findings


def test_a_resumed_campaign_keeps_what_it_has_learnt_of_a_bug(sight_bug, tmp_path):
    plan = replace(sight_bug.plan, out=shutil.copytree(sight_bug.plan.out, tmp_path / "copy"))
    (before,) = sight_bug.findings
    (after,) = run(plan, cases=0).findings
    assert (after.name, after.record) == (before.name, before.record)
    assert run(plan, cases=0, baseline=baseline_of(sight_bug)).failures == []


def test_a_crash_after_a_difference_is_counted_and_shown_as_a_crash(tmp_path):
    outcome = run(plan_for("slow_left+dies_late", tmp_path / "a"), cases=40)
    assert outcome.verdicts["crash"] > 5
    assert "crash" in [item.record.verdict for item in outcome.findings]

    known = baseline_of(run(plan_for("slow_left", tmp_path / "b"), cases=40))
    again = run(plan_for("slow_left+dies_late", tmp_path / "c"), cases=40, baseline=known)
    assert {item.record.verdict for item in again.failures} == {"crash"}


def test_a_failure_that_does_not_come_back_is_still_a_finding(tmp_path):
    class Flaky(Faulty):
        def __init__(self):
            super().__init__("flaky")
            self._seen = set()

        def play(self, case, *, detail=None, progress=None):
            is_first = case.demo.body not in self._seen
            self._seen.add(case.demo.body)
            return Faulty("slow_left" if is_first else "twin").play(case, detail=detail)

    def opener(name, runner, *, timeout):
        return Flaky() if name == "flaky" else open_faulty(name, runner, timeout=timeout)

    outcome = run(plan_for("flaky", tmp_path, opener=opener))
    assert outcome.exit_code == 1
    assert sum(item.record.count for item in outcome.findings) == outcome.verdicts["mismatch"]


def test_an_old_baseline_accepts_what_it_did_with_a_warning_until_it_is_updated(cli, tmp_path):
    path = tmp_path / "known.json"
    named = "run.lmp: mismatch on tic 20, game rng"
    path.write_text(json.dumps({"format": 1, "known": [WIDE, named]}))

    def fuzz(repair, *more):
        options = ["--features", "movement", "--cases", "20", "--seed", "1", "--jobs", "1"]
        options += ["--shrink-time", "0", "--baseline", path, "--out", tmp_path / repair, *more]
        return cli("fuzz", "--target", f"python+{repair}", "--against", "python", *options)

    hidden = fuzz("wallrun")
    assert hidden.exit_code == 0
    assert f"too wide: {WIDE}" in " ".join(hidden.stderr.split())

    fuzz("strafe-cap", "--update-baseline", "--stop-after", "1")
    assert WIDE in json.loads(path.read_text())["known"]

    assert fuzz("split-negative", "--update-baseline").exit_code == 0
    stored = json.loads(path.read_text())
    assert (stored["format"], WIDE in stored["known"], named in stored["known"]) == (2, False, True)
    assert "too wide" not in fuzz("split-negative").stderr


@pytest.mark.parametrize("field", ["armor_type", "player_health"])
def test_an_old_entry_names_the_field_as_the_first_release_did(field):
    first = Difference(3, "player", 0, field, {})
    symptom = Finding(
        Case(tiny_iwad(), Demo()), Verdict.MISMATCH, "a", ("b",), {}, first
    ).bare_symptom
    assert Baseline(Path(), {f"mismatch:player:{field}"}).accepted({symptom: 1}) == {symptom}


def test_an_old_mismatch_entry_matches_the_crash_that_follows_it(tmp_path):
    outcome = run(plan_for("slow_left+dies_late", tmp_path), cases=40)
    crashes = (load_finding(outcome.folder_of(item))[0] for item in outcome.findings)
    findings = (judge(case, Faulty("slow_left+dies_late"), [Faulty("twin")]) for case in crashes)
    crash = next(it for it in findings if it.verdict == "crash" and it.first.field != "length")
    entry = f"a.lmp: mismatch on tic {crash.first.tic}, player 0 {crash.first.field}"
    baseline = Baseline(tmp_path / "known.json", {WIDE, entry})
    assert baseline.accepted({crash.symptom: 1}) == {crash.symptom}
    assert baseline.entry_for(crash, "a.lmp") == entry
    assert baseline.entry_for(crash, "b.lmp") is None


def test_a_campaign_folder_of_version_1_opens_whole(cli, tmp_path):
    """The folder is as the first release wrote it, less its pages and kept cases."""
    out = shutil.copytree(RELEASED / "campaign", tmp_path / "out")
    before = {
        path.name: json.loads((path / "finding.json").read_text())
        for path in out.glob("findings/*")
    }
    assert {record["version"] for record in before.values()} == {1}
    options = ["--against", "python", "--cases", "0", "--out", out, "--json"]
    result = cli("fuzz", "--target", "python+sight-typo", *options)
    (bug,) = result.json["findings"]
    assert (result.exit_code, bug["count"]) == (1, sum(it["count"] for it in before.values()))
    assert {Path(it["path"]).name for it in (bug, *bug["symptoms"])} == set(before)
    assert all(read_record(out / "findings" / name).shrunk for name in before)
    known = ["--baseline", RELEASED / "known.json"]
    again = cli("fuzz", "--target", "python+sight-typo", *options, *known)
    assert [it["in_baseline"] for it in again.json["findings"]] == [True]
