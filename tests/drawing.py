"""Examples from the generators, drawn by the backend that campaigns use."""

from itertools import islice

from hypothesis import strategies as st

from ticdiff.generate.backend import Sampler
from ticdiff.generate.scenarios import Scenarios


def drawn(function, count, seed=1):
    """What a function of Hypothesis's `draw` gives."""
    sampler = Sampler(st.composite(lambda draw: function(draw))(), seed)
    return islice(iter(lambda: sampler.draw().value, None), count)


def cases_of(kind, count, iwads, features):
    scenarios = Scenarios(iwads, features, patches=False)
    return drawn(lambda draw: scenarios.draw(draw, kind).play(draw), count)
