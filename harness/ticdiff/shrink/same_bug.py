"""The test that keeps a shrink from slipping to another bug."""

from ticdiff.case import cut_case
from ticdiff.compare import Finding, Verdict
from ticdiff.compare.finding import LENGTH
from ticdiff.compare.suspect_steps import HOLDING_A_WEAPON, LOADING
from ticdiff.compare.symptom import EVERYDAY
from ticdiff.generate.boom.numbers import generalised_type

_BACKGROUND = EVERYDAY | HOLDING_A_WEAPON | LOADING
"""Steps that a case gains merely by being short and plain."""

_MOVEMENT_FAMILIES = ("motion", "height")
_MOVEMENT = frozenset(
    ("EV_Teleport", "P_DamageMobj", "P_Move", "P_SlideMove", "P_ThingHeightClip", "P_ZMovement")
)
"""Ways of being moved, each of which is code of its own."""


class SameBug:
    """The verdict, impact and field and what the game was doing must stay, and no control be new.

    A crash with a backtrace has only to stay in its place, however the game gets there.
    """

    def __init__(self, original: Finding, shared: frozenset[str] | None) -> None:
        self._outline = _outline(original)
        symptom = original.symptom or original.bare_symptom
        self._crash = symptom.crash and symptom.kind
        self._allowed = _by_type(symptom.steps, original) | _BACKGROUND
        self._controls = _controls(original)
        # Other cases of the bug tell which steps it needs. A single case cannot.
        needed = symptom.own_steps & _MOVEMENT if symptom.family in _MOVEMENT_FAMILIES else set()
        needed = symptom.steps & (needed if shared is None else shared)
        self._needed = _by_type(needed, original) - _BACKGROUND

    def shows_in(self, finding: Finding) -> bool:
        if self._crash:
            return finding.bare_symptom.kind == self._crash
        steps = _by_type(finding.symptom.steps, finding) if finding.symptom else frozenset()
        return (
            _outline(finding) == self._outline
            and self._needed <= steps <= self._allowed
            and _controls(finding) <= self._controls
        )


def _by_type(steps: frozenset[str], finding: Finding) -> frozenset[str]:
    """From Boom on, a generalised line is the same step whatever its fields hold."""
    return frozenset(map(_without_fields, steps)) if finding.case.demo.boom else steps


def _without_fields(step: str) -> str:
    subject, name, *_ = *step.split(":"), ""
    if subject == "generalised":
        return f"{subject}:{name}"
    kind = generalised_type(int(name)) if subject == "line" and name.isdigit() else None
    return f"line:{kind.base}" if kind else step


def tics_needed(finding: Finding) -> int:
    first, whole = finding.first, finding.case.demo.tics
    if finding.crash:
        return min(finding.tics + 1, whole)
    # Any other program that dies may not have written its last rows, so its trace proves nothing.
    if first is None or _has_died(finding) or first.field == LENGTH:
        return whole
    return min(max(first.tic, (finding.impact and finding.desync_tic) or 1), whole)


def _has_died(finding: Finding) -> bool:
    return finding.verdict in (Verdict.CRASH, Verdict.TIMEOUT)


def _controls(finding: Finding) -> set[str]:
    """Which of forward, side, turn and buttons are used before the bug shows."""
    ticcmds = set(cut_case(finding.case, tics_needed(finding)).demo.ticcmds())
    return {name for it in ticcmds for name, value in it._asdict().items() if value}


def _outline(finding: Finding) -> tuple[object, ...]:
    first, symptom = finding.first, finding.bare_symptom
    place = (first.kind, first.field) if first and (symptom.family or finding.cause) else None
    return (
        finding.verdict,
        finding.impact,
        finding.cause,
        "" if finding.cause else symptom.death,
        place,
    )
