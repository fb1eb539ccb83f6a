"""A rare bug is not taken for the rarer signs of a common one."""

from pathlib import Path

from ticdiff.compare import Verdict
from ticdiff.compare.baseline import Baseline
from ticdiff.compare.grouping import group_failures
from ticdiff.compare.symptom import Symptom

WALKING = frozenset({"P_Thrust", "P_XYMovement", "P_TryMove", "friction", "strafing"})


def symptom(family, *steps):
    outline = f"mismatch:player:{family}"
    return Symptom(Verdict.MISMATCH, outline, family, WALKING.union(steps), past_steps=WALKING)


WRONG_STRAFING = {symptom("motion"): 50, symptom("motion", "turning"): 20}
WRONG_PICKUP = {symptom(family, "P_TouchSpecialThing"): 1 for family in ("ammo", "armor", "health")}


def test_a_rare_bug_is_a_group_of_its_own_beside_a_common_one():
    groups = group_failures(WRONG_STRAFING | WRONG_PICKUP)
    assert [group.cases for group in groups] == [WRONG_STRAFING, WRONG_PICKUP]


def test_the_baseline_of_a_common_bug_does_not_accept_a_rare_one():
    (group,) = group_failures(WRONG_STRAFING)
    baseline = Baseline(Path("known.json"), {str(group.signature())})
    assert baseline.accepted(WRONG_STRAFING | WRONG_PICKUP) == set(WRONG_STRAFING)


def test_lone_failures_are_not_one_bug_for_having_touched_a_thing():
    """A long campaign on a port that is nearly right meets each bug once."""
    lone = {
        Symptom(Verdict.MISMATCH, f"mismatch:{kind}", kind, frozenset({"PIT_CheckThing", step})): 1
        for kind, step in [
            ("ammo", "A_ReFire"),
            ("motion", "A_CyberAttack"),
            ("rng", "A_BrainSpit"),
        ]
    }
    assert len(group_failures(lone)) == 3
