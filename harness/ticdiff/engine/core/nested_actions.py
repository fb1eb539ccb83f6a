"""Actions that set off other actions, as deep as Chocolate Doom's stack lets them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import WildMemoryError

ACTIONS_PER_STACK: Final = 32
"""So many fit Python's recursion limit, and the smallest stack that a system gives a thread."""

_MAX_DEPTH: Final = 32768
"""A chain of explosions this deep has used up the 8 MB that Linux gives Chocolate Doom."""


def run_on_new_stack(depth: i64, action: Callable[[], object]) -> None:
    """Run an action in a thread of its own, and wait for it."""
    if depth > _MAX_DEPTH:
        raise WildMemoryError("stack-overflow", f"over {_MAX_DEPTH} actions set each other off")
    with ThreadPoolExecutor(1) as thread:
        error = thread.submit(action).exception()
    if isinstance(error, WildMemoryError):
        # Its traceback would grow to some hundred thousand frames.
        raise error.with_traceback(None)
    if error is not None:
        raise error
