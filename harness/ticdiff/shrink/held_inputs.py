"""The demo's inputs as held controls, which Hypothesis shortens, removes and lowers."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from hypothesis import strategies as st

from ticdiff.formats.demo import Ticcmd
from ticdiff.generate.backend import StopShrinkingError, shrink_choices
from ticdiff.shrink.candidate import Tic
from ticdiff.shrink.shrinker import Shrinker

_MOST_CHOICES = 600
"""More would take Hypothesis minutes."""

_PATIENCE = 150
"""Tries without a gain. Proving that none is left takes Hypothesis several times as many."""

Held = tuple[int, Tic]


def shrink_inputs(shrinker: Shrinker) -> None:
    """Shorten, remove and lower the held inputs, keeping any case that costs less."""
    candidate, players = shrinker.best, len(shrinker.best.demo.players)
    unit = 1 if candidate.demo.long_tics else 256
    held = [(len(list(run)), tic) for tic, run in groupby(candidate.inputs[: shrinker.tics])]
    choices = tuple(_choices(held, unit))
    if len(choices) > _MOST_CHOICES:
        return

    fruitless = 0

    @functools.cache
    def shows(runs: tuple[Held, ...]) -> bool:
        nonlocal fruitless
        before = shrinker.cost
        shown = shrinker.shows(
            candidate.with_inputs(tic for length, tic in runs for _ in range(length))
        )
        fruitless = 0 if shrinker.cost < before else fruitless + 1
        if fruitless > _PATIENCE:
            raise StopShrinkingError
        return shown

    shrink_choices(_runs(shrinker.tics, players, unit), choices, shows, math.inf)


def _choices(held: Sequence[Held], unit: int) -> Iterator[int]:
    """What `_runs` must draw to give these inputs."""
    for length, tic in held:
        yield from (True, length)
        for forward, side, turn, buttons in tic:
            yield from (forward, side, turn // unit, buttons)
    yield False


@st.composite
def _ticcmds(draw: st.DrawFn, unit: int) -> Ticcmd:
    forward, side = draw(st.integers(-127, 127)), draw(st.integers(-128, 127))
    turn = draw(st.integers(-0x8000 // unit, 0x7FFF // unit)) * unit
    return Ticcmd(forward, side, turn, draw(st.integers(0, 255)))


@st.composite
def _run_or_end(draw: st.DrawFn, longest: int, players: int, unit: int) -> Held | None:
    if not draw(st.booleans()):
        return None
    return draw(st.integers(0, longest)), tuple(draw(_ticcmds(unit)) for _ in range(players))


@st.composite
def _runs(draw: st.DrawFn, longest: int, players: int, unit: int) -> tuple[Held, ...]:
    return tuple(iter(lambda: draw(_run_or_end(longest, players, unit)), None))
