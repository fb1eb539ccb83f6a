"""The part of a backtrace that says which bug a crash is. docs/crashes.md gives the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ticdiff.formats.crash import ABORT, HANG, STACK_OVERFLOW, Crash, Frame, Stack

_ERROR_FUNCTION = re.compile(r"I_(?:Fatal)?Error\w*|I_SignalHandler")
"""A fault at start-up reaches dsda-doom's own handler first, which calls I_Error."""
_HELPER = re.compile(r"(?:[ZW]_|M_(?:String|[a-z])|Fixed|I_(?:Re|M|C)alloc|arena_|array_)\w*")
"""Functions that fail for what their caller has given them."""
_COLLECTOR = re.compile(r"P_RunThinkers|P_Remove\w*Delayed|P_SetupLevel")
"""Functions that free every thing in the end, so that to have done so says little."""
_PROBE = "probe.so"


class CrashSite(NamedTuple):
    """Two crashes with the same site are one bug."""

    text: str
    """Such as `SIGSEGV in P_Move`. It has no line, so that it outlasts edits to the source."""
    line: int = 0


def crash_site(crash: Crash) -> CrashSite | None:
    """None if the backtrace tells no more than the port's last words do."""
    frames = [it for it in telling_frames(crash) if it.own]
    if not frames:
        return None
    if crash.kind == HANG:
        # A sample's offset could be anywhere in the loop.
        return CrashSite(f"loop in {frames[0].function}") if frames[0].function else None
    if crash.kind == ABORT:
        named = any(_ERROR_FUNCTION.fullmatch(it.function) for it in crash.backtrace)
        return _site("I_Error in", frames) if named else None
    if crash.kind == STACK_OVERFLOW and (cycle := _recursion(frames)):
        return CrashSite(f"{crash.kind} in {', '.join(cycle)}")
    if any(it.module == _PROBE for it in crash.backtrace[:1]):
        return CrashSite(f"{crash.kind} as the probe read the game's state")
    return _freed_site(crash, frames) or _site(f"{crash.kind} in", frames)


def _freed_site(crash: Crash, frames: Sequence[Frame]) -> CrashSite | None:
    """One stale pointer is used in many places, so the bug is named by the memory."""
    stacks = ([it for it in stack if it.own] for stack in (crash.freed, crash.allocated))
    freed, allocated = (_up_to_caller(stack)[-1:] for stack in stacks)
    if not freed:
        return None
    if not (allocated and _COLLECTOR.fullmatch(freed[0].function)):
        return _site(f"{crash.kind} of memory freed in", freed)
    if _COLLECTOR.fullmatch(frames[0].function):
        return None
    return CrashSite(f"{crash.kind} of memory from {allocated[0].name}, freed in {freed[0].name}")


def telling_frames(crash: Crash) -> Stack:
    """The backtrace from the call of I_Error on, if there is one: the rest is the way out."""
    stack = crash.backtrace
    errors = [n for n, it in enumerate(stack, 1) if _ERROR_FUNCTION.fullmatch(it.function)]
    return stack[max(errors, default=0) :]


def _site(what: str, frames: Sequence[Frame]) -> CrashSite:
    *helpers, caller = _up_to_caller(frames)
    names = [it.name for it in (*helpers[-1:], caller)]
    return CrashSite(f"{what} {' from '.join(names)}", caller.line)


def _up_to_caller(frames: Sequence[Frame]) -> Sequence[Frame]:
    """The top frames, down to the first that is no helper's."""
    callers = (n for n, it in enumerate(frames, 1) if not _HELPER.fullmatch(it.function))
    return frames[: next(callers, len(frames))]


def _recursion(frames: Sequence[Frame]) -> list[str]:
    """The stack may end anywhere in a cycle of calls, so the top frame says little."""
    counts = Counter(it.name for it in frames)
    return sorted(name for name, count in counts.items() if count > 2)
