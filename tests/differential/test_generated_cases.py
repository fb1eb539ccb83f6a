"""The engine against both ports, written as a user of the plugin would write it.

`pytest -m differential --ticdiff-seed=N --ticdiff-cases=5000` makes a longer hunt of it.
"""

import pytest

from ticdiff.generate import cases
from ticdiff.generate.features import FEATURES


@pytest.mark.parametrize("feature", FEATURES)
def test_each_part_of_the_game_plays_as_in_the_ports(differential, feature):
    differential.search(features=["movement", feature])


def test_all_parts_together_play_as_in_the_ports(differential):
    differential.search()


def test_cases_that_hypothesis_draws_play_as_in_the_ports(differential):
    differential.search(cases(), cases=25)
