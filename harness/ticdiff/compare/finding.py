"""The result of comparing one case."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ticdiff.case import Case
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.compare.crash_site import crash_site
from ticdiff.compare.data_frames import unequal_values
from ticdiff.compare.impact import Impact
from ticdiff.compare.signature import Signature
from ticdiff.compare.symptom import DEVIATION, SETTING, Symptom
from ticdiff.compare.verdict import Verdict
from ticdiff.formats.crash import Crash
from ticdiff.formats.origin import Origin
from ticdiff.formats.trace import MASKED_DIGESTS, PLAY_COLUMNS, Trace
from ticdiff.formats.undefined_event import Event
from ticdiff.targets.ports.deviations.deviation import Deviation

if TYPE_CHECKING:
    import pandas as pd

    from ticdiff.targets.base import Target

LENGTH = "length"
"""The field of a difference in which one trace has ended. Its values are numbers of tics."""

_FEW_SETTINGS = 4

# One bug shows in whichever of these fields the case happens to move first.
_OUTLINE_FAMILIES = {
    **MASKED_DIGESTS,
    **dict.fromkeys(("x", "y", "momx", "momy", "bob"), "motion"),
    **dict.fromkeys(("z", "momz", "floor_z", "ceiling_z"), "height"),
    **dict.fromkeys(("view_z", "view_height", "view_height_delta"), "view"),
    **dict.fromkeys(("state", "tics"), "state"),
    **dict.fromkeys(("floor", "ceiling"), "plane"),
    **dict.fromkeys(("bullets", "shells", "cells", "rockets"), "ammo"),
    **dict.fromkeys(("frags0", "frags1", "frags2", "frags3"), "frags"),
    **dict.fromkeys(("weapon_state", "weapon_tics", "flash_state", "flash_tics"), "weapon"),
    **dict.fromkeys(("weapon_x", "weapon_y"), "weapon_position"),
}
# Baselines of format 1 list outlines, so those do not gain the families that came later.
_FAMILIES = {**_OUTLINE_FAMILIES, "armor_type": "armor", "player_health": "health"}
_FAMILIES |= {"bob_x": "motion", "bob_y": "motion", "drop_off_z": "height", "seeds_v1": "rng"}


def family_of(field: str) -> str:
    return _FAMILIES.get(field, field)


@dataclass(frozen=True)
class Difference:
    """The first place at which two traces differ."""

    tic: int
    kind: str
    """`player`, `thing`, `sector`, or `game` for what belongs to none of them."""
    number: int | None
    """Which player, thing or sector."""
    field: str
    values: Mapping[str, int | None]
    """The field in every trace, by name: None where a trace does not have it on this tic."""
    fields: tuple[str, ...] = ()
    """Every column of the trace that differs on this tic."""
    thing_type: int | None = None

    @property
    def object(self) -> str:
        return self.kind if self.number is None else f"{self.kind} {self.number}"

    def to_json(self) -> dict[str, Any]:
        return {
            "tic": self.tic,
            "object": self.object,
            "field": self.field,
            "values": dict(self.values),
            "fields": list(self.fields),
            "thing_type": self.thing_type,
        }


class RandomDraw(NamedTuple):
    """One draw from the random table: the C function that made it, and the index after it."""

    name: str
    rng: int
    by: str = ""
    """The thing or the sector that was acting, such as `imp 21`."""


@dataclass(frozen=True)
class Finding:
    """A verdict on a case, with all that it rests on."""

    case: Case
    verdict: Verdict
    target: str
    references: tuple[str, ...]
    traces: Mapping[str, Trace]
    """By name, the target's first."""
    first: Difference | None = None
    between: tuple[str, str] | None = None
    """The two traces that `first` tells apart: the target, then a reference."""
    cause: str = ""
    """A short name: the event, the missing feature, or the known difference between the ports."""
    message: str = ""
    """The cause in full, or what the failed program said."""
    events: tuple[Event, ...] = ()
    """The unrepaired engine's. It is not played for them when everything agrees."""
    compared: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    """Columns that only one side has, and those left out on request."""
    details: Mapping[str, Trace] = field(default_factory=dict)
    """Replays that list things and sectors on the tic of the first difference."""
    related: tuple[Difference, ...] = ()
    """The sector and the thing that differ on the same tic, unless `first` is that one."""
    callers: tuple[RandomDraw, ...] = ()
    """Where the random index differs: the engine's draws on that tic."""
    drift_tic: int | None = None
    """For a trace from outside: the first tic on which it is more than one map unit off."""
    notes: tuple[str, ...] = ()
    symptom: Symptom | None = None
    """For a failure that has been explained: what the game was doing when it showed."""
    desync_tic: int | None = None
    """When the target's random index, a player's position or the level first differs."""
    sync_columns: tuple[str, ...] = ()
    """Which of those were compared. Only for `mismatch` and `references-disagree`."""
    deviation: Deviation | None = None
    """The known deviation that accounts for the difference."""
    deviating: str = ""
    """The name of the target or the reference that has it."""
    acceptance: Acceptance = STRICT
    passed: tuple[Deviation, ...] = ()
    """The known deviations that the comparison went past to get here."""
    spared: Mapping[str, tuple[str, ...]] | None = field(default=None, kw_only=True)
    """By reference, the fields of its everyday deviations. Only the authority was held to those."""
    left_out: tuple[str, ...] = ()
    """The fields and masks of those, and the ones that were ignored on request."""
    rest: "Finding | None" = None
    """If the comparison went on past this difference and found no failure, what it came to."""
    target_options: tuple[str, ...] = ()
    """The --target-arg and --target-config that a port under test was given."""
    origin: Origin | None = None
    """For a `build:`, once the difference has been located: where in its source it comes from."""

    @property
    def has_unequal_field(self) -> bool:
        """Whether it is more than that a run died, or was stopped, while the two were equal."""
        return bool(self._symptom_after(self.message).family)

    @property
    def impact(self) -> Impact | None:
        """Only a mismatch has one."""
        if self.verdict is not Verdict.MISMATCH:
            return None
        return Impact.STATE if self.desync_tic is None else Impact.DESYNC

    @property
    def in_sync(self) -> bool:
        """Whether the target differs from a reference, but is known to play the same game."""
        return self.desync_tic is None and not set(PLAY_COLUMNS).isdisjoint(self.sync_columns)

    @property
    def is_allowed(self) -> bool:
        """Whether the difference is a known deviation that was allowed."""
        return self.deviation is not None and self.deviation.name in self.acceptance.allowed

    @property
    def accepted(self) -> bool:
        """Whether the difference fails nothing: it is allowed, or only sync is asked for."""
        return self.is_allowed or (self.acceptance.sync_only and self.in_sync)

    @property
    def fails(self) -> bool:
        """Whether the target is to blame for a difference that is not accepted."""
        return self.verdict.is_failure and not self.accepted

    @property
    def holds_to_the_end(self) -> bool:
        """Whether the whole demo was compared, and was as equal as was asked."""
        whole = self.rest or self
        return whole.verdict is Verdict.AGREE or (self.acceptance.sync_only and whole.in_sync)

    @property
    def exit_code(self) -> int:
        return 0 if self.accepted else self.verdict.exit_code

    @property
    def deviations(self) -> tuple[Deviation, ...]:
        """All that the case showed, in order. It cannot show one that was left out throughout."""
        seen = (it for it in self.passed if not (it.is_plain and it.name in self.acceptance.met))
        met = (*seen, *filter(None, [self.deviation]))
        return tuple(dict.fromkeys((*met, *(self.rest.deviations if self.rest else ()))))

    @property
    def tics(self) -> int:
        """How many tics the target played."""
        return self.traces[self.target].tics

    @property
    def crash(self) -> Crash | None:
        """Where a port under test was when it failed, if that is the verdict."""
        died = self.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
        return self.traces[self.target].crash if died else None

    def differences(self) -> "pd.DataFrame":
        """Each value in which the target differs from the reference that `between` names.

        The columns are `tic`, `object`, `field`, `target` and `reference`. Players are there for
        all the tics that both played, and things and sectors for those on which both list them.
        """
        import pandas as pd

        pair = self.between or (self.target, self.references[0])
        ours, theirs = (self.traces[name] for name in pair)
        frames = [unequal_values(ours.rows, theirs.rows, "player", self.ignored)]
        ours, theirs = ((self.details or self.traces)[name] for name in pair)
        listed = ("thing", ours.things, theirs.things), ("sector", ours.sectors, theirs.sectors)
        frames += [unequal_values(a, b, key, self.ignored) for key, a, b in listed if a and b]
        return pd.concat(frames).sort_values("tic", kind="stable", ignore_index=True)

    @property
    def signature(self) -> str:
        """The field's family and what the game was doing, in the form that a baseline lists."""
        if self.verdict is Verdict.AGREE:
            return self.verdict.value
        if self.deviation and self.verdict.is_failure:
            return self.bare_symptom.death
        if self.cause:
            return f"{self.verdict}:{self.cause}"
        if self.is_due_to_settings:
            return self.bare_symptom.death
        if self.symptom:
            return str(Signature.of(self.symptom))
        return self.bare_symptom.crash or self.bare_symptom.outline

    @property
    def bare_symptom(self) -> Symptom:
        """As much of the symptom as the traces alone give."""
        symptom = self._symptom_after(self.crash.last_words if self.crash else self.message)
        symptom = replace(symptom, desync=self.impact is Impact.DESYNC)
        if self.deviation:
            name = f"{DEVIATION}{self.deviation.name}"
            return replace(symptom, family="", death=name)
        if site := self.crash and crash_site(self.crash):
            return replace(symptom, crash=f"{self.verdict}:{site.text}", crash_line=site.line)
        if self.is_due_to_settings:
            names = "+".join(name for name, _ in self.case.settings)
            return replace(symptom, family="", death=f"{SETTING}{names}")
        return symptom

    def needed(self, references: "Sequence[Target]") -> "Sequence[Target]":
        """Only the first, if the target fails against it: the others then seldom have a say."""
        leaves_first = self.verdict.is_failure and self.between == (self.target, self.references[0])
        return references[:1] if leaves_first else references

    @property
    def is_due_to_settings(self) -> bool:
        """Whether it is a mismatch whose settings have been shrunk to a few, which then name it."""
        return self.verdict is Verdict.MISMATCH and 0 < len(self.case.settings) <= _FEW_SETTINGS

    def _symptom_after(self, message: str) -> Symptom:
        first, verdict = self.first, self.verdict
        last_words = (message or self.message).strip().rpartition("\n")[2]
        varying = r"ticdiff-[\w-]+|0x[0-9a-fA-F]+|-?[0-9]+"  # Our scratch folders, and numbers.
        ending = f"{verdict}:{re.sub(varying, 'N', last_words)[:100]}"
        death = ending.replace("|", "/")
        died = verdict in (Verdict.CRASH, Verdict.TIMEOUT)
        if first is None or (first.field == LENGTH and (self.message or died)):
            return Symptom(verdict, ending, death=death)
        place = f"{first.kind}:{_OUTLINE_FAMILIES.get(first.field, first.field)}"
        outline = f"{Verdict.MISMATCH if died else verdict}:{place}"
        return Symptom(verdict, outline, family_of(first.field), death=death if died else "")
