"""The strategies of which all the others are made. The first option is always the plainest.

A draw costs as much as several tics of play, so these strategies are made only once, and the
choices that belong together, such as those of one sector or of one held input, are drawn together.
"""

import struct
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, TypeVar

from hypothesis import strategies as st
from hypothesis.lowlevel import many, weighted_booleans

T = TypeVar("T")

SIGNS = (1, -1)
_BITS = 16

integers = lru_cache(maxsize=4096)(st.integers)


@cache
def chance(probability: float) -> st.SearchStrategy[bool]:
    return weighted_booleans(p=probability)


@contextmanager
def grouped() -> Iterator[None]:
    """Lets the shrinker drop these draws or make them plain, and keep those that follow."""
    with many(min_size=1, max_size=1) as once:
        for _ in once:
            yield


def pick(draw: st.DrawFn, options: Sequence[T]) -> T:
    """Like `draw(st.sampled_from(options))`, at a quarter of the cost."""
    return options[draw(integers(0, len(options) - 1)) if len(options) > 1 else 0]


@cache
def _fields(count: int) -> tuple[struct.Struct, st.SearchStrategy[bytes]]:
    layout = struct.Struct(f">{count}H")
    return layout, st.binary(min_size=layout.size, max_size=layout.size)


def picks(draw: st.DrawFn, *options: Sequence[Any]) -> list[Any]:
    """One of each sequence, in a single draw. Each has two bytes, and so shrinks by itself."""
    layout, strategy = _fields(len(options))
    fields = zip(options, layout.unpack(draw(strategy)), strict=True)
    return [among[field * len(among) >> _BITS] for among, field in fields]


def rows(draw: st.DrawFn, count: int, *options: Sequence[Any]) -> list[list[Any]]:
    """`picks` for each of some items, all in a single draw."""
    chosen, width = picks(draw, *options * count) if count else [], len(options)
    return [chosen[start : start + width] for start in range(0, len(chosen), width)]


@cache
def odds(probability: float) -> tuple[bool, ...]:
    """For `picks`: True this often."""
    return tuple(place >= round(1000 * (1 - probability)) for place in range(1000))


@cache
def around(reach: int) -> tuple[int, ...]:
    """For `picks`: the numbers from -reach to reach, the nearest to 0 first."""
    return tuple(sorted(range(reach, -reach - 1, -1), key=abs))


def weighted(draw: st.DrawFn, weights: Mapping[T, float]) -> T:
    """A key, as often as its weight says."""
    totals = list(accumulate(weights.values()))
    [field] = picks(draw, range(1 << _BITS))
    return list(weights)[bisect(totals, totals[-1] * field / (1 << _BITS))]


def shuffled(draw: st.DrawFn, items: Sequence[T]) -> list[T]:
    rest = list(items)
    return [rest.pop(it) for it in picks(draw, *map(range, range(len(rest), 0, -1)))]
