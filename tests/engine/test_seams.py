"""What later rule sets build on: overriding the rules, leaving out DOS memory, shared geometry."""

import ast
from pathlib import Path

import numpy as np
import pytest

import ticdiff.engine
from ticdiff import load_case
from ticdiff.engine.dos.unemulated_memory import Memory
from ticdiff.engine.rules.repairs import REPAIRS, rule_set
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.engine.rules.versions import VERSIONS
from ticdiff.targets.engine_setup import new_game
from ticdiff.targets.python import EngineTarget

ENGINE = Path(ticdiff.engine.__file__).parent


class WithoutDos(VanillaRules):
    def new_memory(self, world):
        return Memory()


@pytest.fixture
def without_dos(monkeypatch):
    monkeypatch.setitem(REPAIRS, "without-dos", WithoutDos)
    return EngineTarget("python+without-dos")


def test_a_game_without_dos_memory_follows_a_demo_that_needs_none(
    without_dos, chocolate, freedoom2
):
    case = load_case("DEMO1", freedoom2)
    ours, theirs = without_dos.play(case), chocolate.play(case)
    np.testing.assert_array_equal(ours.rows.rows(), theirs.rows.rows())


@pytest.mark.parametrize(
    ("stem", "label"),
    [
        ("deviations/intercepts_400", "rare:all-ghosts"),
        ("ports/donut_null_sector", "rare:donut-overrun"),
        ("deviations/reused_target", "rare:reused-thing"),
    ],
)
def test_a_game_without_dos_memory_has_no_overrun(stem, label, without_dos, engine, load):
    assert label in engine.play(load(stem)).reached
    trace = without_dos.play(load(stem))
    assert label not in trace.reached
    assert trace.tics == load(stem).demo.tics


@pytest.mark.parametrize("version", VERSIONS)
def test_repairs_leave_a_versions_own_rules_alone(version, load):
    game = new_game(load("tricks/run"))
    game.start()
    body = game.world.players[0].body
    body.z = body.floor_z + 1

    def answers(rules):
        bosses = [rules.is_episode_boss(4, 6, kind) for kind in range(30)]
        return bosses, rules.teleport_height(body), rules.picks_sky_for_each_level()

    assert answers(rule_set(version, frozenset(REPAIRS))) == answers(VERSIONS[version]())


def test_only_the_listed_classes_are_imported_as_mere_types():
    """These are the exceptions that import-linter is given."""
    imported = {
        alias.name
        for path in ENGINE.rglob("*.py")
        for block in ast.parse(path.read_text("utf-8")).body
        if isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING"
        for statement in block.body
        for alias in statement.names
    }
    assert imported == {
        "World",
        "Session",
        "Thing",
        "BoomLevel",
        "BoomRng",
        "BoomSector",
        "BoomThing",
    }
