"""Where the engine does less work than vanilla, it gets the answer of the long way round."""

import random

import pytest

from ticdiff import load_case
from ticdiff.engine.core.fixed import INT_MAX, INT_MIN, UNIT
from ticdiff.engine.observe.playback import Playback
from ticdiff.targets.engine_setup import new_game


@pytest.fixture
def playback(freedoom2):
    case = load_case("DEMO3", freedoom2)
    game = new_game(case)
    game.start()
    return Playback(game, case.demo)


def test_a_pruned_tree_leads_to_the_sector_that_the_whole_tree_does(playback):
    level = playback.game.world.level
    rng = random.Random(1)
    nudges = (-UNIT, -1, 0, 1, UNIT)
    points = [(rng.randint(INT_MIN, INT_MAX), rng.randint(INT_MIN, INT_MAX)) for _ in range(500)]
    for line in level.lines:
        points.append((line.x1 + rng.choice(nudges), line.y1 + rng.choice(nudges)))
        points.append((line.x1 + line.dx // 3 + rng.choice(nudges), line.y1 + line.dy // 3))
    for x, y in points:
        node = level.tree.root
        while node.front is not None:
            node = node.back if node.side_of(x, y, 0) else node.front
        assert level.sector_at(x, y).number == node.sector


def test_a_remembered_wall_hides_only_what_the_whole_walk_hides(playback):
    world = playback.game.world
    answers = set()
    for tic in range(0, 700, 20):
        playback.run_to(tic)
        body = world.players[0].body
        for thing in world.things():
            remembered = thing.occluder is not None
            visible = world.sight.sees(thing, body)
            assert world.sight.sees_from_rest(thing, body) == visible
            answers.add((remembered, visible))
    assert len(answers) == 4
