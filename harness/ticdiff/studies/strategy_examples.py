"""Examples from a Hypothesis strategy, for measurements that count them."""

from collections.abc import Iterator
from itertools import count
from typing import TypeVar

import hypothesis
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


def examples(strategy: SearchStrategy[T], seed: int) -> Iterator[T]:
    """An endless, repeatable run of unrelated examples.

    Within one test Hypothesis mostly varies what it has just drawn, so 200 of its examples may be
    30 in disguise. Each of these comes from a test of its own.
    """
    for number in count():
        yield _second_example(strategy, f"{seed}/{number}")


def _second_example(strategy: SearchStrategy[T], seed: str) -> T:
    """The first is always the simplest."""
    drawn: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=2,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def keep(example: T) -> None:
        drawn.append(example)

    keep()
    return drawn[-1]
