"""Frames with code pointers and arguments for them, by the complevel that brought each.

None can start an endless loop or an endless brood. A frame jumps only to a later one or out of its
sequence, and a thing makes only things that are lower in the order of creature, missile and debris.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ticdiff.formats.boom_options import BOOM, MBF, MBF21
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.basic_strategies import pick, picks
from ticdiff.generate.boom.numbers import REPEATS
from ticdiff.generate.boom.patch_draft import (
    MBF21_BITS,
    SOUNDS,
    THING_BITS,
    UNIT,
    NewFrame,
    PatchDraft,
    bits_of,
)
from ticdiff.generate.boom.special_choice import generalised

Values = Sequence[int | None]
Makers = dict[str, Callable[[], NewFrame]]
Slot = Callable[["Surroundings"], Makers]

LINE_EFFECT_TAGS = (1, 2, 3)
NEW_ACTIONS = """
    Die Detonate Mushroom Spawn Turn Face Scratch PlaySound RandomJump LineEffect FireOldBFG
    BetaSkullAttack Stop SpawnObject MonsterProjectile MonsterBulletAttack MonsterMeleeAttack
    RadiusDamage NoiseAlert HealChase SeekTracer FindTracer ClearTracer JumpIfHealthBelow
    JumpIfTargetInSight JumpIfTargetCloser JumpIfTracerInSight JumpIfTracerCloser JumpIfFlagsSet
    AddFlags RemoveFlags WeaponProjectile WeaponBulletAttack WeaponMeleeAttack WeaponSound
    WeaponAlert WeaponJump ConsumeAmmo CheckAmmo RefireTo GunFlashTo
""".split()  # noqa: SIM905
"""Those of MBF and MBF21."""


def _fixed(*values: float) -> tuple[int, ...]:
    return tuple(round(value * UNIT) for value in values)


_ANGLES = _fixed(0, 0, 5, -11.25, 45, 90, -180, 400)
_PITCHES = _fixed(0, 0, 5, -5, 30, -45)
_OFFSETS = _fixed(0, 0, 8, -16, 24.5, 40)
_SPEEDS = _fixed(0, 0, 2, -3.5, 8, 12)
_SPREADS = (None, *_fixed(0, 2, 5.6, 22.5, -8))
_FIELDS_OF_VIEW = _fixed(0, 0, 30, 90, 180, 359)
_DISTANCES = _fixed(64, 128, 256, 1000, 0)
_RANGES = (None, *_fixed(0, 32, 64, 128, 500))
_CHANCES = (128, 64, 200, 0, 256)
_DICE = (None, 1, 3, 10)
_CHANGEABLE_BITS = (
    *("NOGRAVITY", "FLOAT", "SHADOW", "NOBLOOD", "DROPOFF", "FRIEND", "TOUCHY", "BOUNCES"),
    *("SOLID", "SHOOTABLE", "AMBUSH", "NOCLIP", "NOBLOCKMAP", "NOSECTOR", "TRANSLUCENT"),
)
_UNLOCKED_TYPES = ("", "", "", "", "floor", "ceiling", "door", "lift", "stairs", "crusher")
_REPEATABLE = (88, 62, 63, 90, 73, 74, 87, 89, 92, 66, 81, 139, 154, 180, 190, 211, 228, 234, 258)
_VANILLA_ATTACKS = (
    *("PosAttack", "SPosAttack", "CPosAttack", "TroopAttack", "SargAttack", "HeadAttack"),
    *("BruisAttack", "SkelMissile", "FatAttack1", "BspiAttack", "CyberAttack", "SkullAttack"),
)
_VANILLA_SHOTS = (
    *("FirePistol", "FireShotgun", "FireShotgun2", "FireMissile", "FirePlasma", "Punch", "Saw"),
    *("CheckReload", "GunFlash"),
)


class Surroundings(NamedTuple):
    """What the actions of one frame may refer to."""

    jumps: Sequence[int]
    """States."""
    spawned: Sequence[int] = ()
    missiles: Sequence[int] = ()


class _Signature(NamedTuple):
    complevel: int
    args: Sequence[Values] = ()
    misc: Sequence[Values] = ()


def _makers(patch: PatchDraft, signatures: dict[str, _Signature]) -> Makers:
    """For those that the patch's dialect has."""

    def make(name: str) -> NewFrame:
        _, args, misc = signatures[name]
        tics, *values = picks(patch.draw, (4, 2, 1, 8, 0), *args, *misc)
        return NewFrame(tics, name, tuple(values[: len(args)]), tuple(values[len(args) :]))

    known = [name for name, it in signatures.items() if it.complevel <= patch.dialect]
    return {name: partial(make, name) for name in known}


def _with_flags(patch: PatchDraft, name: str, *before: int) -> NewFrame:
    count, other_count = picks(patch.draw, (1, 1, 0, 2), (0, 0, 1, 2))
    names = picks(patch.draw, *[_CHANGEABLE_BITS] * count, *[MBF21_BITS] * other_count, (0,))
    bits = bits_of(names[:count], THING_BITS), bits_of(names[count:-1], MBF21_BITS)
    return NewFrame(2, name, (*before, *bits))


def _line_effect(patch: PatchDraft) -> NewFrame:
    """A repeatable special that does not read the player whom the action makes up.

    Once a special is used up, dsda-doom leaves the thing pointing at that player, who is gone.
    """
    kind, fixed, tag = picks(patch.draw, _UNLOCKED_TYPES, _REPEATABLE, LINE_EFFECT_TAGS)
    ways = editor.Activation.WALK, editor.Activation.USE
    special = generalised(patch.draw, ways, kind, manual=False) | REPEATS if kind else fixed
    return NewFrame(4, "LineEffect", misc=(special, tag))


def common_actions(patch: PatchDraft, near: Surroundings) -> Makers:
    """Those that any thing can run at any time."""
    jumps, spawned = near.jumps, (*near.spawned, *near.spawned, 0)
    makers = _makers(
        patch,
        {
            "Scream": _Signature(BOOM),
            "Spawn": _Signature(MBF, misc=(spawned, (0, 16, 40, -8))),
            "Turn": _Signature(MBF, misc=((45, 1, 180, -90, 400),)),
            "Face": _Signature(MBF, misc=((90, 0, 225, -45, 720),)),
            "PlaySound": _Signature(MBF, misc=(SOUNDS[1:], (0, 1))),
            "RandomJump": _Signature(MBF, misc=(jumps, _CHANCES)),
            "Stop": _Signature(MBF),
            "SpawnObject": _Signature(MBF21, (spawned, _ANGLES, *[_OFFSETS] * 3, *[_SPEEDS] * 3)),
            "NoiseAlert": _Signature(MBF21),
            "FindTracer": _Signature(MBF21, (_FIELDS_OF_VIEW, (None, 1, 2, 4, 0))),
            "ClearTracer": _Signature(MBF21),
            "JumpIfHealthBelow": _Signature(MBF21, (jumps, (30, 60, 1, 1001))),
            "JumpIfTargetInSight": _Signature(MBF21, (jumps, _FIELDS_OF_VIEW)),
            "JumpIfTargetCloser": _Signature(MBF21, (jumps, _DISTANCES)),
            "JumpIfTracerInSight": _Signature(MBF21, (jumps, _FIELDS_OF_VIEW)),
            "JumpIfTracerCloser": _Signature(MBF21, (jumps, _DISTANCES)),
        },
    )
    if patch.dialect >= MBF:
        makers["LineEffect"] = partial(_line_effect, patch)
    if patch.dialect >= MBF21:
        makers["AddFlags"] = partial(_with_flags, patch, "AddFlags")
        makers["RemoveFlags"] = partial(_with_flags, patch, "RemoveFlags")
        makers["JumpIfFlagsSet"] = lambda: _with_flags(
            patch, "JumpIfFlagsSet", pick(patch.draw, jumps)
        )
    return makers


def _projectile(near: Surroundings) -> _Signature:
    return _Signature(
        MBF21, ((*near.missiles, *near.missiles, 0), _ANGLES, _PITCHES, _OFFSETS, _OFFSETS)
    )


_BULLETS = _Signature(MBF21, (_SPREADS, _SPREADS, (None, 3, 7, 0), _DICE, _DICE))


def attacks(patch: PatchDraft, near: Surroundings) -> Makers:
    return _makers(
        patch,
        {
            pick(patch.draw, _VANILLA_ATTACKS): _Signature(BOOM),
            "Scratch": _Signature(MBF, misc=((5, 20, 0), SOUNDS)),
            "BetaSkullAttack": _Signature(MBF),
            "MonsterProjectile": _projectile(near),
            "MonsterBulletAttack": _BULLETS,
            "MonsterMeleeAttack": _Signature(MBF21, (_DICE, _DICE, SOUNDS, _RANGES)),
        },
    )


def steering(patch: PatchDraft, _: Surroundings | None = None) -> Makers:
    """For a missile in flight."""
    turns = _fixed(0, 2, 10, 45, 180)
    signatures = {
        "Tracer": _Signature(BOOM),
        "SeekTracer": _Signature(MBF21, (turns, turns)),
        "FindTracer": _Signature(MBF21, (_FIELDS_OF_VIEW, (None, 2))),
    }
    return _makers(patch, signatures)


def explosions(patch: PatchDraft, _: Surroundings | None = None) -> Makers:
    return _makers(
        patch,
        {
            "Explode": _Signature(BOOM),
            "Detonate": _Signature(MBF),
            "Mushroom": _Signature(MBF, misc=(_fixed(0, 1, 8), _fixed(0, 0.25, 1))),
            "RadiusDamage": _Signature(MBF21, ((20, 128, 0, 300), (64, 128, 20, 250, 0))),
        },
    )


def weapon_actions(patch: PatchDraft, near: Surroundings, flash: int) -> Makers:
    berserk = (None, *_fixed(1, 10, 0.5))
    return _makers(
        patch,
        {
            pick(patch.draw, _VANILLA_SHOTS): _Signature(BOOM),
            "FireOldBFG": _Signature(MBF),
            "WeaponProjectile": _projectile(near),
            "WeaponBulletAttack": _BULLETS,
            "WeaponMeleeAttack": _Signature(MBF21, (_DICE, _DICE, berserk, SOUNDS, _RANGES)),
            "WeaponSound": _Signature(MBF21, (SOUNDS[1:], (0, 1))),
            "WeaponAlert": _Signature(MBF21),
            "WeaponJump": _Signature(MBF21, (near.jumps, _CHANCES)),
            "ConsumeAmmo": _Signature(MBF21, ((0, 1, 5, 30, -1),)),
            "CheckAmmo": _Signature(MBF21, (near.jumps, (0, 1, 20, 100))),
            "RefireTo": _Signature(MBF21, (near.jumps, (0, 1))),
            "GunFlashTo": _Signature(MBF21, ((flash, flash + 1, 0), (0, 1))),
        },
    )


def drawn_frames(
    patch: PatchDraft,
    first: NewFrame,
    slots: Sequence[Slot],
    last: Sequence[NewFrame],
    near: Surroundings,
    then: int,
) -> int:
    """Add a sequence with a drawn action for each slot, between frames that are given.

    The first frame must take time and do no harm, or one action could call another without end.
    """
    start, frames = patch.next_frame, [first]
    end = start + 1 + len(slots) + len(last)
    for number, slot in enumerate(slots, start + 1):
        later = near._replace(jumps=(*range(number + 1, end), *near.jumps))
        frames.append(patch.action(slot(later)))
    return patch.frames([*frames, *last], then)
