"""Telling a difference that a case causes from one that earlier cases left in the process."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np

from ticdiff.errors import InputError, TicdiffError
from ticdiff.formats.trace import Ending, Table, Trace
from ticdiff.targets.base import Target

T = TypeVar("T")

Outcome = Trace | InputError
"""A trace, or why it cannot be read."""

_NEW = "in a new process"


@runtime_checkable
class _LongLived(Protocol):
    @property
    def may_have_leaked(self) -> bool: ...

    def restart(self) -> None: ...


def confirmed(
    targets: Iterable[Target],
    attempt: Callable[[], T],
    is_suspect: Callable[[T], bool],
    errors: tuple[type[TicdiffError], ...] = (InputError,),
) -> T:
    """The result of `attempt`, which plays one case once in each of some targets.

    If a process that had played other cases gives a suspect result or one of `errors`, the attempt
    is made again in new processes. A target that then plays otherwise raises SetupError.
    """
    long_lived = [it for it in targets if isinstance(it, _LongLived)]

    def may_have_leaked() -> bool:
        return any(target.may_have_leaked for target in long_lived)

    try:
        result = attempt()
        if not (may_have_leaked() and is_suspect(result)):
            return result
    except errors:
        if not may_have_leaked():
            raise
    for target in long_lived:
        target.restart()
    return attempt()


def describe_leak(used: Outcome, fresh: Outcome) -> str:
    """What a case does in a used process and not in a new one. Empty if it plays the same."""
    if isinstance(used, Trace) and isinstance(fresh, Trace):
        # How many rows a run has written when it dies is partly chance.
        whole = used.ending is fresh.ending is Ending.FINISHED
        for ours, theirs in (used.rows, fresh.rows), (used.things, fresh.things):
            if ours is not None and theirs is not None and (leak := _unequal(ours, theirs, whole)):
                return leak
        if used.ending is fresh.ending:
            return ""
    elif not isinstance(used, Trace) and not isinstance(fresh, Trace):
        return ""
    return f"{_ending(used)}, but {_NEW} it {_ending(fresh)}"


def _unequal(used: Table, fresh: Table, whole: bool) -> str:
    if used.columns == fresh.columns:
        for ours, theirs in zip(used.chunks(), fresh.chunks(), strict=False):
            if len(unequal := np.argwhere(ours[: len(theirs)] != theirs[: len(ours)])):
                row, column = unequal[0]
                name, tic = used.columns[column], theirs[row, 0]
                if "thing" in used.columns:
                    name = f"thing {theirs[row, 1]}'s {name}"
                values = ours[row, column], theirs[row, column]
                return f"has {name} = {values[0]} on tic {tic:,}, but {_NEW} it has {values[1]}"
    elif whole:
        return f"has the columns {','.join(used.columns)}, but {_NEW} {','.join(fresh.columns)}"
    if whole and len(used) != len(fresh):
        return f"has {len(used):,} rows, but {_NEW} it has {len(fresh):,}"
    return ""


def _ending(outcome: Outcome) -> str:
    if not isinstance(outcome, Trace):
        return f"has a trace that cannot be read ({outcome.cause})"
    if outcome.ending is Ending.FINISHED:
        return "plays to the end"
    last_words = outcome.message.strip().rpartition("\n")[2]
    return f"ends as '{outcome.ending}' ({last_words})"
