"""The benchmark's planted bugs still fit the engine, and are off until selected."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

PLAY = """
import hashlib, ticdiff.engine.planted
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.feedback import CaseSource
from ticdiff.targets.python import EngineTarget
source = CaseSource([tiny_iwad()], 1)
for _ in range(8):
    rows = EngineTarget().play(source.draw()).rows
    print(hashlib.sha256(rows.packed(0, len(rows))).hexdigest())
"""


@pytest.fixture
def planted(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("planted")


def test_every_module_of_game_logic_has_a_bug(planted):
    bugs = planted.load_bugs()
    assert len(bugs) >= 40
    assert {bug.module for bug in bugs} == planted.game_modules()


def test_all_bugs_apply_and_only_a_selected_one_changes_the_game(planted, tmp_path, capsys):
    copy = planted.build(tmp_path, compiled=False)

    def digests(bug):
        command = [sys.executable, "-c", PLAY]
        return subprocess.check_output(command, env=planted.environment(copy, bug), text=True)

    exec(PLAY.replace(", ticdiff.engine.planted", ""))
    assert digests("") == capsys.readouterr().out != digests("bob-setting")


def test_a_patch_that_no_longer_fits_is_named(planted):
    bug = planted.Bug("stale", "", "physics/motion", "gone()", "pass")
    with pytest.raises(planted.grafting.PatchError, match=r"stale: 'gone\(\)' occurs 0 times"):
        planted.graft('"""A module."""\n', {1: bug})


def test_the_graded_suites_later_bugs_apply_too(planted, tmp_path):
    bugs = planted.load_bugs(planted.ROOT / "benchmarks/conformance/later_bugs.toml")
    copy = planted.build(tmp_path, bugs, compiled=False)
    for bug in bugs:
        path = planted.ENGINE / f"{bug.module}.py"
        assert (copy / path).read_bytes() != (planted.ROOT / path).read_bytes()
