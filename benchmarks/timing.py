"""Timing things side by side."""

import time
from collections.abc import Callable


def fastest(*runs: Callable[[], object], rounds: int = 9) -> list[float]:
    """The seconds of each in its best round. They take turns, so a busy spell falls on all."""

    def seconds(run: Callable[[], object]) -> float:
        start = time.perf_counter()
        run()
        return time.perf_counter() - start

    times = [[seconds(run) for run in runs] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]
