"""From a finding to its symptom: whose steps, and which of them, may have made the difference."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ticdiff.compare.differing_objects import differing_objects
from ticdiff.compare.finding import Difference, Finding, family_of
from ticdiff.compare.symptom import Symptom
from ticdiff.formats.csv_reader import OutsideTrace
from ticdiff.formats.step_log import GAME, Steps
from ticdiff.formats.trace import DIGESTS

HOLDING_A_WEAPON = frozenset(("A_Raise", "A_WeaponReady", "P_BringUpWeapon", "P_SetPsprite"))
LOADING = frozenset(("P_SetupLevel", "P_SpawnMapThing", "P_SpawnPlayer"))
"""Loading a level is part of its first tic."""

_SCREENS = frozenset(("WI_Ticker", "F_Ticker"))
_STEERING = {"strafing": "motion", "turning": "angle"}
"""With the one family of fields that each can make differ first."""
_PLACE = frozenset(("angle", "height", "motion", "view"))
_IDLE = HOLDING_A_WEAPON.union(_STEERING)
_MOVING_A_PLAYER = {
    *_STEERING,
    *("P_Thrust", "P_XYMovement", "moving fast", "friction", "stopping"),
    *("P_TryMove", "P_CheckPosition", "PIT_CheckLine", "PIT_CheckThing"),
    *("P_SlideMove", "P_HitSlideLine", "P_PathTraverse", "stairstepping"),
    *("P_ZMovement", "landing", "hitting the ceiling", "P_ThingHeightClip", "T_MovePlane"),
    *("P_CrossSpecialLine", "EV_Teleport", "P_TeleportMove", "G_DoReborn", "P_DeathThink"),
    *("P_DamageMobj", "PIT_RadiusAttack", "A_Punch", "A_Saw", "A_VileAttack"),
}

_Fields = Mapping[str, tuple[str, ...]]


def observe(finding: Finding, ignore: Collection[str]) -> Symptom:
    """The symptom of a finding whose things and sectors have been looked at."""
    from ticdiff.targets.step_log import steps_up_to

    symptom, first = finding.bare_symptom, finding.first
    if finding.deviation or finding.is_due_to_settings:
        return symptom
    steps = steps_up_to(finding.case, first.tic if first else finding.tics + 1)
    if first is None or not symptom.family:
        # A program of the user's may have died long after the last row that it wrote.
        if isinstance(finding.traces[finding.target], OutsideTrace):
            return symptom
        return replace(symptom, steps=steps.since(steps.tic) - _IDLE)
    if "game_state" in first.fields:
        # All else differs too, since one side is on another screen.
        screens = steps.since(steps.tic - 1, [GAME]) & _SCREENS
        leaving = screens or steps.since(steps.tic - 1) - _IDLE
        return replace(symptom, family="game_state", steps=leaving, past_steps=steps.since(0))

    differing, family = _differing(finding, first, ignore), symptom.family
    sectors = {name: fields for name, fields in differing.items() if name.startswith("sector")}
    # A moving floor moves things, and seldom the reverse. But any draw makes a light flicker.
    if sectors and "rng" not in first.fields:
        differing, family = sectors, family_of(next(iter(sectors.values()))[0])
    objects, own = _suspects(differing, steps), steps.since(steps.tic, [first.object])
    taken = steps.since(steps.tic, objects)
    if _only_players_are_elsewhere(differing, steps):
        is_steered = family in ("angle", "motion") and own & {"P_Thrust", "turning"}
        kept = _MOVING_A_PLAYER if is_steered else _MOVING_A_PLAYER | LOADING
        taken = frozenset(it for it in taken if it in kept or it.startswith(("line:", "rare:")))
    elif not family.startswith("weapon"):
        taken -= HOLDING_A_WEAPON
    taken -= {step for step, steered in _STEERING.items() if steered != family}
    past = steps.since(0, objects)
    return replace(symptom, family=family, steps=taken, own_steps=own, past_steps=past)


def _differing(finding: Finding, first: Difference, ignore: Collection[str]) -> _Fields:
    """By object, its fields that differ. Digests are left out."""
    assert finding.between is not None
    ours, theirs = ((finding.details or finding.traces)[name] for name in finding.between)
    fields = differing_objects(ours, theirs, first.tic, ignore).fields
    named = {name: tuple(it for it in own if it not in DIGESTS) for name, own in fields.items()}
    return {name: own for name, own in named.items() if own}


def _suspects(differing: _Fields, steps: Steps) -> set[str] | None:
    """The objects whose steps may have made the difference. None if any may have."""
    of_game = set(differing.get(GAME, ()))
    objects = differing.keys() - {GAME}
    objects |= steps.reaching(objects)
    if "rng" in of_game:
        objects |= steps.taking("P_Random")
    if of_game - {"rng"} or not steps.since(steps.tic, objects):
        return None
    return objects | {GAME}


def _only_players_are_elsewhere(differing: _Fields, steps: Steps) -> bool:
    players = {*steps.bodies, *steps.bodies.values()}
    families = {family_of(field) for fields in differing.values() for field in fields}
    return bool(differing) and differing.keys() <= players and families <= _PLACE
