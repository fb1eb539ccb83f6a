"""Campaigns and the other ways in, with known deviations and with --sync-only."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from campaign.fakes import plan_for, run
from ticdiff import Acceptance
from ticdiff.campaign.listed_cases import check_listed
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.python import EngineTarget

HEADER = b"Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
WRONG_TABLES = {
    # The pistol's flash changes no play, unless a patch gives the next frame an action.
    "slow_flash": b"Frame 17\nDuration = 9\n\n",
    "unseen_player": b"Thing 1\nBits = 33819654\n\n",
    # Nothing reads the health of a puff.
    "frail_puffs": b"Thing 38\nHit points = 7\n\n",
}


class WrongTable(EngineTarget):
    def __init__(self, name):
        super().__init__()
        self.name = name

    def playback(self, case):
        patch = b"\n".join([case.deh or HEADER, WRONG_TABLES[self.name]])
        return super().playback(replace(case, deh=patch))


def open_wrong(name, runner, *, timeout):
    return WrongTable(name) if name in WRONG_TABLES else EngineTarget(name)


def gate(name, out, **changes):
    only_sync = Acceptance.of(sync_only=True)
    plan = plan_for(name, out, opener=open_wrong, acceptance=only_sync, **changes)
    return run(replace(plan, features=frozenset({"weapons"})), cases=12, shrink=9)


def test_a_difference_that_looks_cosmetic_is_made_to_desync(tmp_path):
    outcome = gate("slow_flash", tmp_path)
    (finding,) = outcome.to_json()["findings"]
    assert outcome.tally.accepted == outcome.verdicts["mismatch"] > 0
    assert (outcome.exit_code, finding["impact"], finding["accepted"]) == (1, "desync", False)
    assert b"Codep Frame" in (Path(finding["path"]) / "case.deh").read_bytes()


def test_one_that_cannot_be_is_shown_and_fails_nothing(tmp_path):
    outcome = gate("frail_puffs", tmp_path)
    (finding,) = outcome.to_json()["findings"]
    assert (outcome.exit_code, finding["impact"], finding["accepted"]) == (0, "state", True)
    assert "made its difference desync" in (Path(finding["path"]) / "index.html").read_text("utf-8")


def test_sync_alone_is_enough_for_a_campaign_to_pass(tmp_path):
    only_sync = Acceptance.of(sync_only=True)
    outcome = run(plan_for("unseen_player", tmp_path, opener=open_wrong, acceptance=only_sync), 5)
    assert (outcome.exit_code, outcome.verdicts["mismatch"]) == (0, 5)


def test_scenes_that_end_at_a_deviation_become_rarer():
    def scenes_drawn(avoided):
        source, scenes = CaseSource([tiny_iwad()], 1, ["movement"], patches=False), Counter()
        for _ in range(150):
            source.draw()
            scenes[source.choices[0]] += 1
            source.note_ending(source.choices[0] == avoided)
        return scenes

    usual = scenes_drawn(None)
    ((scene, count),) = usual.most_common(1)
    assert 0 < scenes_drawn(scene)[scene] < count * 0.6


@pytest.fixture
def fuzz(cli, tmp_path, local_ports):
    def run_fuzz(target, *options):
        fixed = ["--jobs", 1, "--seed", 1, "--runner", "local", "--shrink-time", 0, "--json"]
        return cli("fuzz", "--target", target, "--out", tmp_path, *fixed, *options)

    return run_fuzz


@pytest.mark.differential
def test_each_deviation_is_one_finding_until_it_is_allowed(fuzz, cli):
    options = ["--against", "chocolate", "--cases", 60]
    strict = fuzz("crispy", *options)
    causes = [it["cause"] for it in strict.json["findings"]]
    assert strict.exit_code == 1
    assert len(causes) == len(set(causes))
    assert {"flippable_flag", "flipping_health", "view_in_the_air"} <= set(causes)
    assert None not in causes
    assert strict.json["verdicts"]["agree"] > 30
    assert strict.json["fixed_deviations"] == []

    path = next(it["path"] for it in strict.json["findings"] if it["cause"] == "view_in_the_air")
    assert json.loads((Path(path) / "finding.json").read_text())["passed"]
    again = cli("diff", path, "--target", "crispy", "--json")
    assert again.json["cause"] == "view_in_the_air"

    allowed = fuzz("crispy", *options, "--allow", "crispy")
    assert allowed.exit_code == 0
    assert all(it["accepted"] and it["status"] == "again" for it in allowed.json["findings"])
    assert allowed.json["accepted"] == allowed.json["verdicts"]["mismatch"] > 0


@pytest.mark.differential
def test_a_deviation_in_a_column_that_the_target_lacks_is_not_fixed(prboom, stem_of):
    case = f"{stem_of('deviations/view_in_the_air')}.lmp"
    camera = Deviation("camera", "x", impact="state", fields=("view_z",), case=case)
    assert check_listed(prboom, Acceptance(own=(camera,)), runner="local")["camera"] == "unchecked"


@pytest.mark.differential
def test_a_listed_deviation_that_no_longer_shows_is_reported_as_fixed(fuzz, cli, stem_of, tmp_path):
    own = tmp_path / "own.toml"
    case = json.dumps(f"{stem_of('deviations/view_in_the_air')}.lmp")
    own.write_text(f'[camera]\ncause = "x"\nimpact = "state"\nfields = ["view_z"]\ncase = {case}')
    result = fuzz("chocolate@3.1", "--against", "python", "--cases", 3, "--deviations", own)
    assert (result.exit_code, result.json["fixed_deviations"]) == (0, ["camera"])
    assert "fixed in chocolate@3.1: camera" in (tmp_path / "index.html").read_text("utf-8")
    listed = cli("deviations", "--target", "chocolate@3.1", "--deviations", own, "--json").json
    assert [(it["name"], it["standing"]) for it in listed] == [("camera", "fixed")]


@pytest.mark.differential
@pytest.mark.parametrize(
    ("options", "status"), [([], 1), (["--allow", "crispy"], 0), (["--sync-only"], 0)]
)
def test_conform_accepts_the_same(cli, tmp_path, local_ports, options, status):
    chosen = ["--case", "*/wall*", "--runner", "local", "--out", tmp_path, "--json"]
    result = cli("conform", "--target", "crispy", *chosen, *options)
    assert result.exit_code == status
    assert result.json["failed" if status else "accepted"] == result.json["cases"]
