"""A crash's backtrace and a sanitiser's notes, in words and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from ticdiff.compare.crash_site import crash_site, telling_frames
from ticdiff.compare.wording import counted
from ticdiff.formats.crash import Crash, Stack

_MOST_FRAMES = 12


def crash_summary(crash: Crash | None) -> str:
    """The end of a sentence: ` (SIGSEGV in P_Move, p_enemy.c:280)`."""
    if not (crash and (site := crash_site(crash))):
        return ""
    top = next(frame for frame in telling_frames(crash) if frame.own)
    if not top.file:
        return f" ({site.text})"
    return f" ({site.text}, at {top.place if top.name in site.text else top})"


def crash_rows(crash: Crash | None) -> Iterator[tuple[str, str]]:
    """Labelled entries of a description."""
    if crash and (frames := telling_frames(crash)):
        yield "backtrace", _listed(frames)
    if crash and crash.freed:
        yield "freed by", _listed(crash.freed)


def _listed(frames: Stack) -> str:
    more = len(frames) - _MOST_FRAMES
    return "\n".join([*map(str, frames[:_MOST_FRAMES]), *([f"and {more} more"] * (more > 0))])


def sanitiser_rows(notes: Sequence[str]) -> Iterator[tuple[str, str]]:
    if notes:
        yield "sanitiser", f"{sanitiser_summary(len(notes))}; --json lists them"


def sanitiser_summary(places: int) -> str:
    where = counted(places, "place")
    return f"The sanitisers note wrapping, misalignment or an error at start-up in {where}"


def crash_json(crash: Crash | None) -> dict[str, Any] | None:
    if crash is None:
        return None
    return {
        "kind": crash.kind,
        "backtrace": [asdict(frame) for frame in telling_frames(crash)],
        "freed": [asdict(frame) for frame in crash.freed],
        "report": crash.report or None,
    }
