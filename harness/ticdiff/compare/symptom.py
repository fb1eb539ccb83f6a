"""How a bug showed in one case: the field that differs, and what the game was doing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ticdiff.compare.verdict import Verdict

FIELD = "="
"""Marks a trait that is a family of fields. Any other trait is a step, or how the target died."""

DEVIATION = "deviation:"
"""With its name, this stands for the death of a target that shows a known deviation."""
SETTING = "setting:"
"""The same for a target that plays otherwise under a setting."""

EVERYDAY = frozenset(
    """P_CheckPosition P_Random P_SetMobjState P_SetPsprite P_SpawnMobj P_Thrust P_TryMove
    P_XYMovement friction""".split()  # noqa: SIM905
)
"""Steps that most failures have, whatever their bug."""

_FREQUENT = frozenset(
    """A_Chase A_Raise A_WeaponReady PIT_CheckLine PIT_CheckThing P_AimLineAttack P_BringUpWeapon
    P_CheckSight P_DamageMobj P_LineAttack P_Move P_PathTraverse P_PlayerInSpecialSector
    P_RemoveMobj P_SetupLevel P_SlideMove P_SpawnMapThing P_SpawnPlayer P_ThingHeightClip
    P_TouchSpecialThing P_ZMovement T_MovePlane P_GiveAmmo P_GiveWeapon
    P_HitSlideLine stairstepping strafing turning
    =angle =flags =health =height =motion =move_count =plane =present =rng =state
    =weapon""".split()  # noqa: SIM905
) | {"moving fast"}


def weight(trait: str) -> float:
    """How much it says that two failures share a trait: minus the log of its usual share."""
    return -math.log(0.6 if trait in EVERYDAY else 0.2 if trait in _FREQUENT else 0.04)


def is_rare(trait: str) -> bool:
    return trait not in EVERYDAY and trait not in _FREQUENT


def distinctive(traits: Iterable[str]) -> frozenset[str]:
    """The traits that point to a part of the game: rare fields, and all but everyday steps."""
    return frozenset(
        it for it in traits if (is_rare(it) if it.startswith(FIELD) else it not in EVERYDAY)
    )


@dataclass(frozen=True)
class Symptom:
    """Two cases with equal symptoms are taken for the same bug."""

    verdict: Verdict
    outline: str
    """Such as `mismatch:player:motion`, or else the death. A baseline of format 1 lists these."""
    family: str = ""
    """Of the field that differs first. Empty if the target died without a difference."""
    steps: frozenset[str] = frozenset()
    """What the objects that differ did and underwent on that tic, in the unrepaired engine."""
    death: str = ""
    """The verdict and the last words of a program that died."""
    own_steps: frozenset[str] = field(default=frozenset(), compare=False)
    """The part of `steps` that belongs to the first object that differs."""
    past_steps: frozenset[str] = field(default=frozenset(), compare=False)
    """All that the objects have done so far. A wrong value may be set long before it shows."""
    crash: str = ""
    """The verdict and where a port died, if its backtrace tells. This alone then names the bug."""
    crash_line: int = 0
    desync: bool = False
    """Its impact. One bug may show either."""

    @cached_property
    def kind(self) -> str:
        """A broad class, of which any target has few."""
        return f"{self.crash}:{self.crash_line}" if self.crash else self.death or self.outline

    @property
    def gravity(self) -> int:
        """A failure counts for most, then a death, and then a desync."""
        return 4 * self.verdict.is_failure + 2 * bool(self.death) + self.desync

    @property
    def deviation(self) -> str:
        """The name of the known deviation that it is, if any."""
        return self.death.removeprefix(DEVIATION) if self.death.startswith(DEVIATION) else ""

    def without_backtrace(self) -> "Symptom":
        return replace(self, crash="", crash_line=0)

    @cached_property
    def traits(self) -> frozenset[str]:
        return self.steps.union(filter(None, [self.family and FIELD + self.family, self.death]))

    def is_related(self, shared: frozenset[str]) -> bool:
        """Whether this may be a later or a rarer symptom of a bug whose cases share some traits."""
        if not self.family:
            return any(map(is_rare, shared & self.traits))
        marks = distinctive(shared)
        if not marks.isdisjoint(self.traits):
            return True
        return (marks or shared) <= self.past_steps | self.traits
