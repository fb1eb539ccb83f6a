"""The inputs as held controls, simplified by Hypothesis's shrinker.

Hypothesis shrinks only what it has drawn itself. A backend that "draws" our case hands it one.
"""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NoReturn

from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

from ticdiff.formats.demo import Ticcmd
from ticdiff.shrink.candidate import Tic
from ticdiff.shrink.shrinker import Shrinker

_MOST_CHOICES = 600
"""More would take Hypothesis minutes."""

_PATIENCE = 150
"""Tries without a gain. Proving that none is left takes Hypothesis several times as many."""

Held = tuple[int, Tic]


class _StalledError(BaseException):
    """Hypothesis would take an ordinary exception for a failing example."""


def shrink_inputs(shrinker: Shrinker) -> None:
    """Shorten, remove and lower the held inputs, keeping any case that costs less."""
    candidate, players = shrinker.best, len(shrinker.best.demo.players)
    unit = 1 if candidate.demo.long_tics else 256
    held = [(len(list(run)), tic) for tic, run in groupby(candidate.inputs[: shrinker.tics])]
    choices = list(_choices(held, unit))
    if len(choices) > _MOST_CHOICES:
        return

    fruitless = 0

    def shows(runs: list[Held]) -> bool:
        nonlocal fruitless
        before = shrinker.cost
        shown = shrinker.shows(
            candidate.with_inputs(tic for length, tic in runs for _ in range(length))
        )
        fruitless = 0 if shrinker.cost < before else fruitless + 1
        if fruitless > _PATIENCE:
            raise _StalledError
        return shown

    with _backend(choices) as backend, contextlib.suppress(NoSuchExample, _StalledError):
        find(
            _runs(shrinker.tics, players, unit),
            shows,
            settings=settings(
                backend=backend,
                max_examples=2,  # The empty list, then ours.
                phases=(Phase.generate, Phase.shrink),
                database=None,
                deadline=None,
                verbosity=Verbosity.quiet,
            ),
        )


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
def _runs(draw: st.DrawFn, longest: int, players: int, unit: int) -> list[Held]:
    return list(iter(lambda: draw(_run_or_end(longest, players, unit)), None))


@contextlib.contextmanager
def _backend(choices: Sequence[int]) -> Iterator[str]:
    class Given(PrimitiveProvider):
        lifetime = "test_case"

        def __init__(self, conjecturedata: Any, /) -> None:
            super().__init__(conjecturedata)
            self._choices = iter(choices)

        def draw_boolean(self, *_: Any, **__: Any) -> bool:
            return bool(next(self._choices))

        def draw_integer(self, *_: Any, **__: Any) -> int:
            return next(self._choices)

        def draw_float(self, *_: Any, **__: Any) -> NoReturn:
            raise TypeError("inputs are made of integers")

        draw_string = draw_bytes = draw_float

    name = f"ticdiff-{id(Given)}"
    AVAILABLE_PROVIDERS[name] = Given
    try:
        yield name
    finally:
        del AVAILABLE_PROVIDERS[name]
