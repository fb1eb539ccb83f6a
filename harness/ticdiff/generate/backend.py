"""Running Hypothesis with a backend that can be told how an example begins.

Hypothesis's own backend favours small values and variations of what it has just drawn, so that
most of its maps would be bare rooms. This one gives each choice the odds that its strategy names.
It first repeats a prefix of choices, which is how a case is steered, varied, replayed and shrunk.
"""

import ast
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.observability import ObservabilityConfig, Observation

from ticdiff.case import Case
from ticdiff.errors import TicdiffError

T = TypeVar("T")

Choices = tuple[Any, ...]
"""The booleans, numbers, bytes and strings that a strategy drew, in order."""

_MOST_AHEAD = 32
"""A run of Hypothesis takes as long to start as a case does to draw, so it draws several."""
_UNBOUNDED = (1 << 4, 1 << 8, 1 << 16, 1 << 32)
_MOST_EXTRA_SIZE = 16


class Example(NamedTuple, Generic[T]):
    value: T
    choices: Choices
    prefix: Choices
    """The choices with which it was told to begin."""


class Drawn(NamedTuple):
    """How Hypothesis drew a case, and so can shrink it."""

    strategy: st.SearchStrategy[Case]
    choices: Choices


class _FailedError(Exception):
    """Tells Hypothesis that an example failed."""


class StopShrinkingError(BaseException):
    """Ends `shrink_choices`. Hypothesis would take an ordinary exception for a failing example."""


class Sampler(Generic[T]):
    """Has Hypothesis draw examples of a strategy, the same ones for the same seed and prefixes."""

    def __init__(
        self, strategy: st.SearchStrategy[T], seed: int, prefixes: Iterator[Choices] | None = None
    ) -> None:
        self.strategy = strategy
        self.random = Random(seed)
        """Where the backend takes the choices from that no prefix gives."""
        self.prefixes = prefixes or iter(())
        self.shortcuts: dict[Choices, Callable[[st.DrawFn], T]] = {}
        """For a prefix that need not be drawn again, what draws the rest of its example."""
        self.prefix: Choices = ()
        self.choices: list[Any] = []
        self.latest: Example[T] | None = None
        self.ahead: deque[Example[T]] = deque()
        self._batch = 1

    def draw(self) -> Example[T]:
        if not self.ahead:
            self.run(self._batch, self.ahead.append)
            self._batch = min(2 * self._batch, _MOST_AHEAD)
        return self.ahead.popleft()

    def run(
        self,
        count: int,
        fails: Callable[[Example[T]], object],
        report: Callable[[str], object] | None = None,
    ) -> None:
        """Test distinct examples until one fails. `report` gets Hypothesis's statistics."""
        seen: set[int] = set()
        errors: list[BaseException] = []
        failed = False

        def test(value: T) -> bool:
            nonlocal failed
            # Hypothesis draws a failing example twice more, and would add its notes to an error.
            if not failed:
                skipped = self.prefix if self.prefix in self.shortcuts else ()
                self.latest = Example(value, (*skipped, *self.choices[1:]), self.prefix)
                hypothesis.assume(hash(self.latest.choices) not in seen)
                seen.add(hash(self.latest.choices))
                try:
                    failed = bool(fails(self.latest))
                except BaseException as error:
                    errors.append(error)
                    failed = True
            return failed

        def observe(observation: Observation) -> None:
            if report and observation.type == "info":
                report(str(observation.content))

        observing = ObservabilityConfig(coverage=False, callbacks=(observe,)) if report else None
        _run(self, test, max_examples=count, phases=[Phase.generate], observability=observing)
        if errors:
            raise errors[0]


def shrink_choices(
    strategy: st.SearchStrategy[T], choices: Choices, fails: Callable[[T], bool], seconds: float
) -> T | None:
    """Hypothesis's simplest failing example. None if these choices pass, or time runs out first."""
    deadline = time.monotonic() + seconds
    errors: list[TicdiffError] = []

    def test(value: T) -> bool:
        if time.monotonic() > deadline:
            raise StopShrinkingError
        try:
            return fails(value)
        except TicdiffError as error:
            errors.append(error)
            raise StopShrinkingError from None

    with suppress(StopShrinkingError):
        sampler = Sampler(strategy, 0, iter([choices]))
        return _run(sampler, test, max_examples=1, phases=[Phase.generate, Phase.shrink])
    if errors:
        raise errors[0]
    return None


def pack_choices(choices: Choices) -> bytes:
    """As a Python literal, which can hold bytes, and integers of any size."""
    return ascii(choices).encode()


def parse_choices(data: bytes) -> Choices:
    """No choices, if the bytes are damaged."""
    try:
        return tuple(ast.literal_eval(data.decode()))
    except (ValueError, SyntaxError, TypeError):
        return ()


@st.composite
def _into(draw: st.DrawFn, sampler: Sampler[Any], box: list[Any]) -> None:
    """Hypothesis prints a test's arguments, and a case has a whole IWAD in it."""
    # Hypothesis tries the simplest example before it asks a backend, which always says True.
    hypothesis.assume(draw(st.booleans()))
    shortcut = sampler.shortcuts.get(sampler.prefix)
    box[:] = [shortcut(draw) if shortcut else draw(sampler.strategy)]


def _run(sampler: Sampler[T], fails: Callable[[T], bool], **options: Any) -> T | None:
    """The failing example that Hypothesis ends with, if any."""
    box: list[T] = []

    @hypothesis.seed(0)
    @hypothesis.settings(
        backend="ticdiff",
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        **options,
    )
    @hypothesis.given(_into(sampler, box))
    def generated_cases(_: None) -> None:
        if fails(box[0]):
            raise _FailedError

    token = _RUNNING.set(sampler)
    try:
        generated_cases()
    except _FailedError:
        return box[0]
    finally:
        _RUNNING.reset(token)
    return None


class _Backend(PrimitiveProvider):
    """Repeats a prefix wherever it fits, and chooses evenly elsewhere."""

    def __init__(self, conjecturedata: Any, /) -> None:
        super().__init__(conjecturedata)
        self._sampler = _RUNNING.get()
        self._random = self._sampler.random
        self._prefix: Iterator[Any] = iter(())

    @contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        sampler = self._sampler
        sampler.prefix, sampler.choices = next(sampler.prefixes, ()), []
        repeated = () if sampler.prefix in sampler.shortcuts else sampler.prefix
        self._prefix = iter((True, *repeated))
        yield

    def _chosen(self, choice: T) -> T:
        self._sampler.choices.append(choice)
        return choice

    def draw_boolean(self, p: float = 0.5) -> bool:
        given = next(self._prefix, None)
        fits = type(given) is bool and 0 < p < 1
        return self._chosen(bool(given) if fits else self._random.random() < p)

    def _bounds(self, low: Any, high: Any) -> tuple[Any, Any]:
        reach = self._random.choice(_UNBOUNDED)
        if low in (None, -math.inf):
            low = min(high or 0, 0) - reach
        return low, max(low, 0) + reach if high in (None, math.inf) else high

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **_: Any) -> int:
        low, high, given = min_value, max_value, next(self._prefix, None)
        if type(given) is int and (low is None or low <= given) and (high is None or given <= high):
            return self._chosen(given)
        if low is None or high is None:
            low, high = self._bounds(low, high)
        return self._chosen(self._random.randint(low, high))

    def draw_float(
        self, *, min_value: Any = -math.inf, max_value: Any = math.inf, **_: Any
    ) -> float:
        given = next(self._prefix, None)
        if type(given) is not float:
            given = self._random.uniform(*self._bounds(min_value, max_value))
        return self._chosen(float(max(min_value, min(given, max_value))))

    def _size(self, least: int, most: int) -> int:
        return self._random.randint(least, min(most, least + _MOST_EXTRA_SIZE))

    def draw_bytes(self, min_size: int = 0, max_size: int = _MOST_EXTRA_SIZE) -> bytes:
        given = next(self._prefix, None)
        if type(given) is bytes and min_size <= len(given) <= max_size:
            return self._chosen(given)
        size = min_size if min_size == max_size else self._size(min_size, max_size)
        return self._chosen(self._random.randbytes(size))

    def draw_string(
        self, intervals: Any, *, min_size: int = 0, max_size: int = _MOST_EXTRA_SIZE
    ) -> str:
        given = next(self._prefix, None)
        sized = type(given) is str and min_size <= len(given) <= max_size
        if not (sized and all(ord(it) in intervals for it in str(given))):
            size = self._size(min_size, max_size) if len(intervals) else 0
            given = "".join(chr(self._random.choice(intervals)) for _ in range(size))
        return self._chosen(str(given))


_RUNNING: ContextVar[Sampler[Any]] = ContextVar("sampler")
# Hypothesis documents this table and its import path, though that has `internal` in it.
AVAILABLE_PROVIDERS["ticdiff"] = _Backend
