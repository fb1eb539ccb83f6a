"""The inputs that --range allows on each tic."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.demo import Ticcmd
from ticdiff.formats.demo_text import parse_buttons

_TICS = re.compile(r" *(\d{1,9})(?: *(?:-|\.\.) *(\d{1,9}))? *:", re.ASCII)
_FIELD = re.compile(r"[ ,;]*(\w+) *= *(.*?)(?=[ ,;]+\w+ *=|[ ,;]*$)", re.ASCII)
_SPAN = re.compile(r"([-+]?\d{1,6})(?: *(?:\.\.|:) *([-+]?\d{1,6}))?", re.ASCII)


class InputRange(NamedTuple):
    """The values that each field of a ticcmd may take."""

    forward: Sequence[int]
    side: Sequence[int]
    turn: Sequence[int]
    buttons: Sequence[int]


def parse_ranges(
    texts: Iterable[str], played: Mapping[int, Ticcmd], long_tics: bool
) -> dict[int, InputRange]:
    """For each tic of `played`. What no range names stays as it was played."""
    ranges = {tic: InputRange(*((it,) for it in ticcmd)) for tic, ticcmd in played.items()}
    for text in texts:
        rest, tics = text.strip().lower(), list(played)
        if named := _TICS.match(rest):
            first, last, rest = int(named[1]), int(named[2] or named[1]), rest[named.end() :]
            if not tics[0] <= first <= last <= tics[-1]:
                raise InputError("--range", f"{text!r} must be within tics {tics[0]}-{tics[-1]}")
            tics = list(range(first, last + 1))
        while True:
            if not (given := _FIELD.match(rest)) or given[1] not in InputRange._fields:
                example = "'40-42: forward=40..50 side=-50,50 turn=-2..2 buttons=-,use'"
                raise InputError("--range", f"{text!r} is not a range such as {example}")
            values = _values(given[1], given[2], long_tics)
            ranges |= {tic: ranges[tic]._replace(**{given[1]: values}) for tic in tics}
            if not (rest := rest[given.end() :].strip(" ,;")):
                break
    return ranges


def _values(name: str, text: str, long_tics: bool) -> tuple[int, ...]:
    """Turns are in the demo's own unit, as in its text form."""
    words = [word.strip() for word in text.split(",")]
    if name == "buttons":
        try:
            return tuple(dict.fromkeys(parse_buttons(word or "-") for word in words))
        except ValueError as error:
            raise InputError("--range", str(error)) from None
    most = 32767 if name == "turn" and long_tics else 127
    least = -most if name == "forward" else -most - 1
    values: set[int] = set()
    for word in words:
        span = _SPAN.fullmatch(word)
        if not span or not least <= int(span[1]) <= int(span[2] or span[1]) <= most:
            cause = f"{name}={word} is not a number or LOW..HIGH from {least} to {most}"
            raise InputError("--range", cause)
        values.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return tuple(
        value << 8 if name == "turn" and not long_tics else value for value in sorted(values)
    )
