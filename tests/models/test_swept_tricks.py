"""Which tricks survive swept collision, from every start at which Chocolate Doom performs them."""

import re
from pathlib import Path

import pytest
from trick_starts import performed, successes

from ticdiff.targets.registry import open_target
from ticdiff.tricks.catalogue import TRICKS

SURVIVORS = {"sr40", "sr50", "sleeping-sergeant"}
DOCS = Path(__file__).parents[2] / "docs/measurements.md"


@pytest.mark.differential
@pytest.mark.parametrize("trick", TRICKS, ids=lambda trick: trick.name)
def test_only_tricks_that_owe_nothing_to_collision_survive(trick, chocolate, freedoom2):
    starts = performed(trick, freedoom2, chocolate)
    assert starts
    survived = successes(trick, open_target("swept"), starts)
    assert survived == (len(starts) if trick.name in SURVIVORS else 0)
    table = DOCS.read_text("utf-8").partition("<!-- tricks -->")[2]
    row = re.search(rf"^\| `{trick.name}` \| \d+ \| (\d+) \| (\d+) \|", table, re.M)
    assert row.groups() == (str(len(starts)), str(survived)), "run benchmarks/swept_tricks.py"


def test_the_command_line_knows_the_target(cli):
    result = cli("tricks", "--target", "swept", "--json")
    assert {it["trick"] for it in result.json if it["works"]} == SURVIVORS
