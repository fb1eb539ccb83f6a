"""Where the generators' choices come from.

The generators are plain functions of a `Dice`. Under Hypothesis each throw is a draw, so cases
shrink; in a campaign it is a seeded random number, which costs a hundredth as much. The lowest
throw is always the plainest choice.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")

_GRAIN = 10_000


class Dice:
    """Choices made from one primitive: `below(n)`, a whole number from 0 to n - 1."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    def between(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def around(self, reach: int) -> int:
        """A number from -reach to reach, the plainest being 0."""
        throw = self.below(2 * reach + 1)
        return (throw + 1) // 2 if throw % 2 else -throw // 2

    def sign(self) -> int:
        return 1 - 2 * self.below(2)

    def chance(self, probability: float) -> bool:
        # Hypothesis favours both ends of a range, so rare events sit in the middle.
        return abs(2 * self.below(_GRAIN) + 1 - _GRAIN) < probability * _GRAIN

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def weighted(self, weights: Mapping[T, int]) -> T:
        """A key, as often as its weight says."""
        throw = self.below(sum(weights.values()))
        for option, weight in weights.items():
            throw -= weight
            if throw < 0:
                return option
        raise AssertionError("the throw is below the sum of the weights")

    def shuffled(self, items: Sequence[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.below(len(rest))) for _ in items]


class Turns(Generic[T]):
    """Choices by weight that are evenly spaced, so that a rare option is never long overdue."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._owed: dict[T, float] = {}

    def weighted(self, weights: Mapping[T, int]) -> T:
        total = sum(weights.values())
        for option, weight in weights.items():
            if option not in self._owed:
                self._owed[option] = self._dice.below(_GRAIN) / _GRAIN
            self._owed[option] += weight / total
        chosen = max(weights, key=self._owed.__getitem__)
        self._owed[chosen] -= 1
        return chosen


def seeded(seed: int) -> Dice:
    """Dice that repeat for the same seed."""
    random = Random(seed).random
    return Dice(lambda count: int(random() * count))
