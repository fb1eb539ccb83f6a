"""DeHackEd patches that change what a generated map holds."""

from collections.abc import Iterable, Sequence
from functools import cache

from ticdiff.engine.core.definitions import Definitions, ThingInfo
from ticdiff.formats.level import MapThing
from ticdiff.generate.catalog import ARCH_VILE
from ticdiff.generate.dice import Dice
from ticdiff.generate.odd_patches import odd_section

_HEADER = "Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
_UNIT = 1 << 16
_ODD_SHARE = 0.35

# Things are numbered from 1 here.
_PLAYER = 1
_MISSILES = (32, 33, 34, 35, 36)
_THING_FIELDS = {
    "Hit points": (1, 30, 500),
    "Reaction time": (0, 1, 30),
    "Pain chance": (0, 128, 256),
    "Mass": (10, 100, 5000),
    "Width": (8 * _UNIT, 24 * _UNIT, 40 * _UNIT),
    "Height": (16 * _UNIT, 56 * _UNIT, 100 * _UNIT),
    "Action sound": (0,),
    "Attack sound": (1,),
}
_MONSTER_BITS = (6 | 0x40000, 6 | 0x4200, 6 | 0x4300, 6 | 0x400)
"""Solid and shootable, and: blurred; flying; flying from the ceiling; able to drop off ledges."""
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
    "BFG Cells/Shot": (10, 40),
    "Monsters Infight": (221, 202),
}
_WEAPON_FRAMES = (*range(5, 10), *range(13, 17), 13, 14, *range(21, 30), 52, 53, 60, 61, 77, 78)
_FIRING_POINTERS = {6: 4, 14: 11, 22: 18, 52: 42, 61: 49, 77: 63}
"""Frames whose action fires a weapon, and the numbers by which DeHackEd knows their pointers."""


@cache
def _types() -> dict[int, ThingInfo]:
    return Definitions().by_editor_number()


def _monsters(things: Iterable[MapThing]) -> list[ThingInfo]:
    infos = [_types().get(kind) for kind in sorted({thing.type for thing in things})]
    return [info for info in infos if info and info.see_state and info.death_state]


def _thing(dice: Dice, things: Sequence[MapThing]) -> str:
    if dice.chance(0.25):
        speed = f"Speed = {dice.between(4, 40) * _UNIT}"
        change = dice.pick((speed, "Missile damage = 1", "Death frame = 0", "Death sound = 0"))
        return f"Thing {dice.pick(_MISSILES)}\n{change}"
    number = dice.pick([info.kind + 1 for info in _monsters(things)] or [_PLAYER])
    if number != _PLAYER and dice.chance(0.3):
        return f"Thing {number}\nBits = {dice.pick(_MONSTER_BITS)}"
    name = dice.pick(tuple(_THING_FIELDS))
    return f"Thing {number}\n{name} = {dice.pick(_THING_FIELDS[name])}"


def _section(dice: Dice, things: Sequence[MapThing]) -> str:
    if dice.chance(_ODD_SHARE):
        return odd_section(dice, _monsters(things))
    kind = dice.below(9)
    if kind < 3:
        return _thing(dice, things)
    if kind == 3:
        change = dice.pick((f"Duration = {dice.between(1, 12)}", "Unknown 1 = 8\nUnknown 2 = 40"))
        return f"Frame {dice.pick(_WEAPON_FRAMES)}\n{change}"
    if kind in (4, 5):
        limits = f"Max ammo = {dice.pick((60, 120, 999))}\nPer ammo = {dice.between(1, 30)}"
        return "\n\n".join(f"Ammo {ammo}\n{limits}" for ammo in range(dice.below(4), 4))
    if kind == 6:
        frame, source = dice.pick(tuple(_FIRING_POINTERS)), dice.pick(tuple(_FIRING_POINTERS))
        return f"Pointer {_FIRING_POINTERS[frame]} (Frame {frame})\nCodep Frame = {source}"
    if kind == 7 and dice.chance(0.3):
        return f"Weapon {dice.between(2, 6)}\nAmmo type = {dice.below(4)}"
    if kind == 7:
        # DeHackEd's last frame lies on the fist's entry, and this is its ammunition: none.
        return "Frame 966\nDuration = 5"
    name = dice.pick(tuple(_MISC_FIELDS))
    return f"Misc 0\n{name} = {dice.pick(_MISC_FIELDS[name])}"


def write_patch(sections: Iterable[str]) -> bytes:
    return (_HEADER + "".join(f"{section}\n\n" for section in sections)).encode("ascii")


def draw_patch(dice: Dice, things: Sequence[MapThing]) -> bytes:
    """Some changes to monsters, weapons, ammunition and limits, a few of them odd."""
    return write_patch([_section(dice, things) for _ in range(dice.between(2, 12))])


def restless_patch(dice: Dice, things: Sequence[MapThing]) -> bytes:
    """Each monster begins somewhere in one of its attacks, and some missiles burst in silence."""
    sections = [f"Thing {missile}\nDeath sound = 0" for missile in _MISSILES if dice.chance(0.3)]
    for info in _monsters(things):
        attack = dice.pick([state for state in (info.missile_state, info.melee_state) if state])
        # A first state that lasts no tics would never end.
        changes = f"Initial frame = {attack + dice.between(1, 2)}\nAction sound = 0"
        if dice.chance(0.3):
            changes += f"\nBits = {dice.pick(_MONSTER_BITS)}"
        if info.missile_state and dice.chance(0.5):
            # The arch-vile then attacks without having lit its fire.
            skipped = 3 if info.editor_number == ARCH_VILE else 1
            changes += f"\nFar attack frame = {info.missile_state + skipped}"
        sections.append(f"Thing {info.kind + 1}\n{changes}")
    return write_patch(sections)
