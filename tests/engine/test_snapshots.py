"""A snapshot holds all that later play depends on, and is restored over whatever the game has."""

import ast
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from ticdiff import load_case
from ticdiff.engine.observe.playback import Playback
from ticdiff.engine.observe.snapshot import Snapshots, state_hash
from ticdiff.studies.conform.suite import load_suite
from ticdiff.targets.engine_setup import new_game

ENGINE = Path(__file__).parents[2] / "harness" / "ticdiff" / "engine"

NOT_ARCHIVED = {
    "Blockmap": "first",
    "BoomCollision": "x y mover can_get_unstuck blocking_line floor_line fell_down",
    "BoomLevel": "special_bits",
    "BoomSector": "friction thrust water newest_contact contact_changes",
    "BoomThing": "contacts",
    "Game": "motion results",
    "Intermission": "most_frags_shown",
    "Level": "stamp",
    "Player": "number forward side turn buttons",
    "Sector": "has_sky adjacent cells noise_stamp noise_muffled noise_line",
    "Session": """resources options sky_flat rules actions log listener slots base_tic
        spent_line_effects lists_start_with_zeros""",
    "Thing": "occluder",
    "Thinker": "place",
    "World": """session options monsters_respawn rules definitions players opening rng log listener
        sight collision hitscan blasts motion""",
}
"""Settings, ticcmds, caches, scratch that lasts no longer than a tic, and what others save."""


def own_fields(function):
    return {
        node.attr
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"
    }


def archived_classes():
    for path in ENGINE.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                methods = {it.name: it for it in node.body if isinstance(it, ast.FunctionDef)}
                bases = {ast.unparse(base) for base in node.bases}
                if "archive" in methods or bases & {"Thinker", "SectorThinker", "Mover", "Light"}:
                    yield node.name, methods


def test_every_field_that_can_change_is_archived():
    forgotten = {}
    for name, methods in archived_classes():
        steps = list(ast.walk(methods["__init__"])) if "__init__" in methods else []
        typed = [it for it in steps if isinstance(it, ast.AnnAssign)]
        targets = [it.target for it in typed if "Final" not in ast.unparse(it.annotation)]
        targets += [target for it in steps if isinstance(it, ast.Assign) for target in it.targets]
        fields = {field for it in targets for field in own_fields(it) if field[0] != "_"}
        archived = own_fields(methods["archive"]) if "archive" in methods else set()
        forgotten[name] = fields - archived - set(NOT_ARCHIVED.get(name, "").split())
    assert len(forgotten) > 20
    assert {name: fields for name, fields in forgotten.items() if fields} == {}


def started(case):
    game = new_game(case)
    game.start()
    return Playback(game, case.demo), Snapshots(game)


def test_a_restored_game_goes_on_as_chocolate_doom_does():
    """The graded suite has every mover, monster and screen, with Chocolate Doom's traces."""
    rng = random.Random(1)
    for it in load_suite():
        expected = it.trace().rows.stored(0, len(it.rows))
        (first, firsts), (second, seconds) = started(it.case), started(it.case)
        tic, tics = rng.randrange(it.case.demo.tics), it.case.demo.tics
        first.run_to(tic)
        saved = firsts.save()
        first.run_to(tics)
        second.run_to(rng.randrange(tics))
        seconds.save()
        firsts.restore(saved)
        seconds.restore(pickle.loads(pickle.dumps(saved)))
        assert state_hash(firsts.save()) == state_hash(seconds.save()) == state_hash(saved), it.name
        for playback in first, second:
            playback.record_to(tics, None)
            rows = np.asarray(playback.take_rows()[0]).astype(np.int32)
            assert np.array_equal(rows, expected[expected[:, 0] > tic].ravel()), it.name


@pytest.mark.parametrize("tics", [1, 300])
def test_a_restore_keeps_the_level_and_its_things(freedoom2, tics):
    playback, snapshots = started(load_case("DEMO1", freedoom2))
    world, saved = playback.game.world, snapshots.save()
    things = world.things()
    playback.run_to(tics)
    snapshots.restore(saved)
    assert playback.game.world is world
    assert world.things() == things
