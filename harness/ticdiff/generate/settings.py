"""The strategy for a port's settings."""

from collections.abc import Mapping, Sequence

from hypothesis import strategies as st

from ticdiff.case import Settings
from ticdiff.generate.basic_strategies import pick


@st.composite
def port_settings(
    draw: st.DrawFn, options: Mapping[str, Sequence[int]]
) -> tuple[Settings, Settings]:
    """Two sets of settings, which between them give every option one of its other values.

    A port must be started again for new settings, so each set changes many.
    """
    values = [(name, pick(draw, others)) for name, others in options.items()]
    first = tuple(it for it in values if draw(st.booleans()))
    return first, tuple(it for it in values if it not in first)
