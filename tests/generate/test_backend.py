"""Our backend for Hypothesis: what it draws, what it repeats, and how its examples shrink."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import strategies as st

from campaign.fakes import Faulty
from drawing import drawn
from ticdiff.campaign.case_size import case_size
from ticdiff.compare import Verdict, judge
from ticdiff.errors import SetupError
from ticdiff.formats.version import map_name
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.backend import Sampler, pack_choices, parse_choices, shrink_choices
from ticdiff.generate.basic_strategies import odds, picks, shuffled, weighted
from ticdiff.generate.feedback import CaseSource
from ticdiff.generate.iwad import tiny_iwad
from ticdiff.generate.levels.editable_map import read_map
from ticdiff.targets.python import EngineTarget

ANYTHING = st.tuples(
    *(st.booleans(), st.integers(), st.integers(max_value=-99), st.integers(5, 9)),
    *(st.floats(), st.floats(0.5, 1), st.text(), st.text("ab", min_size=2), st.binary()),
    st.lists(st.sampled_from("xyz")),
)


def shares(function):
    return {value: count / 2000 for value, count in Counter(drawn(function, 2000)).items()}


def test_choices_have_the_odds_that_their_strategies_name():
    def distinct(function):
        """A sampler skips an example that it has just drawn."""
        return lambda draw: (draw(st.integers(0, 1 << 30)), function(draw))[1]

    expected = pytest.approx({False: 0.8, True: 0.2}, abs=0.03)
    assert shares(distinct(lambda draw: draw(st.integers(0, 999)) >= 800)) == expected
    assert shares(distinct(lambda draw: picks(draw, odds(0.2))[0])) == expected
    assert shares(distinct(lambda draw: weighted(draw, {False: 4, True: 1}))) == expected
    assert shares(distinct(lambda draw: shuffled(draw, "abcde")[-1] == "a")) == expected


def test_stored_choices_of_any_strategy_give_the_same_example_again():
    sampler = Sampler(ANYTHING, 1)
    for value, choices, _ in (sampler.draw() for _ in range(30)):
        stored = parse_choices(pack_choices(choices))
        assert repr(Sampler(ANYTHING, 2, iter([stored])).draw().value) == repr(value)


def test_choices_that_do_not_fit_are_drawn_afresh():
    strategy = st.tuples(st.integers(5, 9), st.text("ab", min_size=1), st.booleans())
    number, text, last = Sampler(strategy, 1, iter([(10, "c", True)])).draw().value
    assert (5 <= number <= 9, text.strip("ab"), last) == (True, "", True)
    assert parse_choices(b"\xc1") == ()
    assert parse_choices(pack_choices((2**128, "\ud800"))) == (2**128, "\ud800")


def test_a_strategy_with_few_examples_gives_each_once():
    values = []
    Sampler(st.sampled_from("abc"), 1).run(5, lambda example: values.append(example.value))
    assert sorted(values) == ["a", "b", "c"]


def test_shrinking_gives_nothing_if_the_choices_pass_or_time_is_up():
    assert shrink_choices(st.integers(), (900,), lambda it: it > 77, 60) == 78
    assert shrink_choices(st.integers(), (9,), lambda it: it > 77, 60) is None
    assert shrink_choices(st.integers(), (900,), lambda it: it > 77, -1) is None


class NoBarrels(Faulty):
    """An engine that forgets to spawn barrels."""

    def play(self, case, **options):
        name = map_name(case.iwad, case.demo.episode, case.demo.map)
        level = read_map(case.files[0], name)
        things = tuple(it for it in level.things if it.type != editor.BARREL)
        wad = replace(level, things=things).to_wad(name)
        return super().play(replace(case, files=(wad,)), **options)


@pytest.mark.parametrize(
    ("target", "smallest"),
    [(Faulty("slow_left"), (1, 4, 1, 1)), (NoBarrels("no barrels"), (1, 4, 1, 2))],
    ids=["in the demo", "in the map"],
)
def test_hypothesis_alone_shrinks_a_planted_bugs_map_and_demo(target, smallest):
    def differs(case):
        return judge(case, target, [EngineTarget()], explain=False).verdict is Verdict.MISMATCH

    source = CaseSource([tiny_iwad()], 1, ["movement"])
    while not (differs(case := source.draw()) and case_size(case).sectors > 2):
        pass
    assert case_size(shrink_choices(source.strategy, source.choices, differs, 600)) == smallest


def test_an_error_ends_a_shrink_and_is_not_taken_for_a_failing_example():
    tried = []

    def fails(value):
        tried.append(value)
        if len(tried) == 2:
            raise SetupError("the target is broken")
        return True

    with pytest.raises(SetupError, match="the target is broken"):
        shrink_choices(st.integers(0, 1000), (500,), fails, 600)
    assert len(tried) == 2
