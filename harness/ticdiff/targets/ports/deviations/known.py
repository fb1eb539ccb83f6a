"""Each port's known deviations, read from the file in this folder that has the port's name.

A difference that matches none is new, and a campaign reports it as a finding of its own.
"""

import functools
import pkgutil
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from ticdiff.formats.undefined_event import EVERYTHING
from ticdiff.targets.ports.deviations import recognisers
from ticdiff.targets.ports.deviations.evidence import Evidence

_FILES = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}


@dataclass(frozen=True)
class Deviation:
    """One entry of a port's file. It has one of `abort`, `event` and `recogniser`."""

    name: str
    cause: str
    abort: str = ""
    """A regular expression for the error with which the authority stops."""
    event: str = ""
    """The engine's event from which vanilla is undefined in what the event touched."""
    recogniser: str = ""
    """A function in `recognisers`, as `module:function`, that says whether the evidence fits."""
    can_crash: bool = False
    """Whether the recogniser is also asked when one of the two has stopped."""

    def matches(self, seen: Evidence) -> bool:
        if self.abort:
            return bool(re.search(self.abort, seen.failure(seen.authority) or ""))
        if self.event:
            touched = {name for it in seen.events if it.name == self.event for name in it.touched}
            return bool(touched) and (
                EVERYTHING in touched or any(it.name in touched for it in seen.changes)
            )
        recogniser = pkgutil.resolve_name(f"{recognisers.__name__}.{self.recogniser}")
        return (self.can_crash or seen.is_in_both) and bool(recogniser(seen))


@functools.cache
def known_deviations(target: str) -> tuple[Deviation, ...]:
    """Those of the target of this name, in the order in which they are tried."""
    entries = tomllib.loads(_FILES[target].read_text("utf-8")) if target in _FILES else {}
    return tuple(Deviation(name, **keys) for name, keys in entries.items())


def recognise(port: str, seen: Evidence) -> Deviation | None:
    """Why a port first differs from the authority, if it is for a known reason."""
    return next((it for it in known_deviations(port) if it.matches(seen)), None)
