"""DeHackEd patches that change what a generated map holds."""

from collections.abc import Sequence

from ticdiff.formats.level import MapThing
from ticdiff.generate import catalog
from ticdiff.generate.dice import Dice

_HEADER = "Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
_UNIT = 1 << 16

_THING_NUMBERS = {
    1: 1,
    catalog.ZOMBIE: 2,
    catalog.SERGEANT: 3,
    catalog.ARCH_VILE: 4,
    catalog.REVENANT: 6,
    catalog.MANCUBUS: 9,
    catalog.CHAINGUNNER: 11,
    catalog.IMP: 12,
    catalog.DEMON: 13,
    catalog.CACODEMON: 15,
    catalog.BARON: 16,
    catalog.LOST_SOUL: 19,
    catalog.BARREL: 31,
}
"""From editor numbers to DeHackEd's."""
_MISSILES = (32, 33, 34, 35, 36)
_THING_FIELDS = {
    "Hit points": (1, 30, 500),
    "Reaction time": (0, 1, 30),
    "Pain chance": (0, 128, 256),
    "Mass": (10, 100, 5000),
    "Width": (8 * _UNIT, 24 * _UNIT, 40 * _UNIT),
    "Height": (16 * _UNIT, 56 * _UNIT, 100 * _UNIT),
    # Solid and shootable, and: a ghost; able to fly; able to drop off ledges; a picker of items.
    "Bits": (6 | 0x40000, 6 | 0x4200, 6 | 0x400, 6 | 0xC00),
}
_MISC_FIELDS = {
    "Initial Health": (50, 200, 1),
    "Initial Bullets": (0, 3, 200),
    "Max Health": (100, 300),
    "Max Armor": (50, 300),
    "Green Armor Class": (2,),
    "Blue Armor Class": (1,),
    "Max Soulsphere": (150, 400),
    "Soulsphere Health": (10, 250),
    "Megasphere Health": (100, 300),
    "BFG Cells/Shot": (10, 60),
    "Monsters Infight": (221, 202),
}
_WEAPON_FRAMES = (*range(5, 10), *range(13, 17), *range(21, 30), *range(52, 55), 60, 61, 77, 78)
_FIRING_FRAMES = (6, 14, 22, 52, 61, 77)
"""Frames whose action fires a weapon, and the numbers by which DeHackEd knows their pointers."""
_POINTERS = (4, 11, 18, 42, 49, 63)


def _thing(dice: Dice, things: Sequence[MapThing]) -> str:
    if dice.chance(0.25):
        change = dice.pick((f"Speed = {dice.between(4, 40) * _UNIT}", "Missile damage = 1"))
        return f"Thing {dice.pick(_MISSILES)}\n{change}"
    number = dice.pick(
        [_THING_NUMBERS[it.type] for it in things if it.type in _THING_NUMBERS] or [1]
    )
    name = dice.pick(tuple(_THING_FIELDS))
    return f"Thing {number}\n{name} = {dice.pick(_THING_FIELDS[name])}"


def _section(dice: Dice, things: Sequence[MapThing]) -> str:
    kind = dice.below(8)
    if kind < 3:
        return _thing(dice, things)
    if kind == 3:
        return f"Frame {dice.pick(_WEAPON_FRAMES)}\nDuration = {dice.between(1, 12)}"
    if kind == 4:
        limits = f"Max ammo = {dice.pick((20, 60, 999))}\nPer ammo = {dice.between(1, 30)}"
        return f"Ammo {dice.below(4)}\n{limits}"
    if kind == 5:
        return f"Weapon {dice.between(1, 6)}\nAmmo type = {dice.below(4)}"
    if kind == 6:
        which = dice.below(len(_POINTERS))
        place = f"Pointer {_POINTERS[which]} (Frame {_FIRING_FRAMES[which]})"
        return f"{place}\nCodep Frame = {dice.pick(_FIRING_FRAMES)}"
    name = dice.pick(tuple(_MISC_FIELDS))
    return f"Misc 0\n{name} = {dice.pick(_MISC_FIELDS[name])}"


def draw_patch(dice: Dice, things: Sequence[MapThing]) -> bytes:
    sections = [_section(dice, things) for _ in range(dice.between(1, 8))]
    return (_HEADER + "".join(f"{section}\n\n" for section in sections)).encode("ascii")
