"""The strategy for a port's settings."""

from collections.abc import Mapping, Sequence

from hypothesis import strategies as st

from ticdiff.case import Settings
from ticdiff.generate.basic_strategies import pick


@st.composite
def port_settings(draw: st.DrawFn, options: Mapping[str, Sequence[int]]) -> Settings:
    """Half of the options, each with one of its other values.

    A port must be started again for new settings, so each draw changes many.
    """
    changed = (name for name in options if draw(st.booleans()))
    return tuple((name, pick(draw, options[name])) for name in changed)
