"""A known deviation of some ports from vanilla, and how it is recognised."""

import pkgutil
import re
from typing import Literal

import msgspec
from packaging.requirements import Requirement

from ticdiff.formats.masks import Mask, parse_masks
from ticdiff.formats.undefined_event import EVERYTHING
from ticdiff.targets.ports.deviations import recognisers
from ticdiff.targets.ports.deviations.evidence import Evidence


class Deviation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of a file of deviations. docs/deviations.md describes the keys for users."""

    name: str
    cause: str
    function: str = ""
    """The C function in which the port departs from vanilla."""
    ports: tuple[str, ...] = ()
    """Projects, each perhaps with its versions, as in `dsda-doom>=0.29`."""
    complevels: tuple[int | Literal["vanilla"], ...] = ("vanilla",)
    """The rules under which the ports have it. Empty for all, as a project's own are by default."""
    impact: Literal["state", "desync"] = "desync"
    link: str = ""
    case: str = ""
    """The path of its smallest demo. A WAD and a patch of the same name lie beside that."""
    game_version: str | None = None
    """That of the case, unless it is the IWAD's."""

    fields: tuple[str, ...] = ()
    """What it changes, written as for --ignore. A comparison can go on without these."""
    steps: tuple[str, ...] = ()
    """What an object that differs must have done on that tic."""
    error: str = ""
    """A regular expression for what the port says as it stops, while vanilla plays on."""
    event: str = ""
    """The engine's event at which vanilla aborts, or from which it is undefined."""
    recogniser: str = ""
    """A function in `recognisers`, as `module:function`, that says whether the evidence fits."""
    consequence: str = ""
    """Another, for a later difference that follows from the `fields` having differed."""
    can_crash: bool = False
    """Whether the port may die of it, at once or later."""
    everyday: bool = False
    """Whether most cases from Boom on show it, so that a reference is spared it (everyday.py)."""

    def is_in(self, project: str, release: str = "") -> bool:
        """A build whose version cannot be read has all the deviations of its project."""
        return any(
            it.name == project and (not release or it.specifier.contains(release, prereleases=True))
            for it in map(Requirement, self.ports)
        )

    def holds_at(self, complevel: int | None) -> bool:
        return not self.complevels or (complevel or "vanilla") in self.complevels

    @property
    def masks(self) -> tuple[Mask, ...]:
        return parse_masks(self.fields)

    @property
    def is_plain(self) -> bool:
        """Whether it is no more than its fields, so that any difference in those is its doing."""
        return self.can_be_passed and not (self.steps or self.recogniser)

    @property
    def can_be_passed(self) -> bool:
        """Whether a comparison can go on after it, with its fields left out."""
        return bool(self.fields) and (self.impact == "state" or bool(self.recogniser))

    def matches(self, seen: Evidence) -> bool:
        if self.event:
            return self._follows_event(seen)
        if self.error:
            said = seen.failure(seen.port) if seen.failure(seen.authority) is None else None
            return said is not None and bool(re.search(self.error, said))
        if self.recogniser:
            return (self.can_crash or seen.is_in_both) and _fits(self.recogniser, seen)
        takers = [seen.steps.taking(step) for step in self.steps]
        if not seen.is_in_both or not seen.differs_in(self.fields, takers):
            return False
        rest = seen.without(self.fields)
        return self.can_be_passed or not (rest.changes or rest.game)

    def has_led_to(self, seen: Evidence) -> bool:
        """Whether a difference follows from this deviation, which the case has shown before."""
        return bool(self.consequence) and seen.is_in_both and _fits(self.consequence, seen)

    def _follows_event(self, seen: Evidence) -> bool:
        events = [it for it in seen.events if it.name == self.event]
        if any(it.aborts for it in events):
            return seen.failure(seen.authority) is not None and seen.failure(seen.port) is None
        touched = {name for it in events for name in it.touched}
        if EVERYTHING in touched:
            return True
        return bool(touched) and seen.is_in_both and any(it.name in touched for it in seen.changes)


def _fits(recogniser: str, seen: Evidence) -> bool:
    try:
        return bool(pkgutil.resolve_name(f"{recognisers.__name__}.{recogniser}")(seen))
    except KeyError:
        if seen.lacks_columns:
            return False
        raise
