"""DeHackEd patches that change what a generated map holds."""

from collections.abc import Iterable, Sequence
from functools import cache

from hypothesis.strategies import DrawFn

from ticdiff.engine.core import flags, kinds
from ticdiff.engine.core.definitions import Definitions, ThingInfo
from ticdiff.formats.level import MapThing
from ticdiff.generate.basic_strategies import chance, integers, pick
from ticdiff.generate.editor_numbers import ARCH_VILE
from ticdiff.generate.patches.odd import LAST_STATE, odd_section

PATCH_HEADER = "Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n"
_UNIT = 1 << 16
_ODD_SHARE = 0.35

# Things are numbered from 1 here.
_PLAYER = 1
_MISSILES = range(kinds.IMP_SHOT + 1, kinds.BFG_BALL + 2)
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
_FLYING = flags.FLOAT | flags.NO_GRAVITY
_MONSTER_BITS = [
    flags.SOLID | flags.SHOOTABLE | it
    for it in (flags.SHADOW, _FLYING, _FLYING | flags.SPAWN_CEILING, flags.DROP_OFF)
]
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
"""The attacks of the fist, pistol, shotgun, chaingun, launcher and plasma gun."""
_FIRING_POINTERS = {6: 4, 14: 11, 22: 18, 52: 42, 61: 49, 77: 63}
"""Frames whose action fires a weapon, and the numbers by which DeHackEd knows their pointers."""


@cache
def _types() -> dict[int, ThingInfo]:
    return Definitions().by_editor_number()


def _monsters(things: Iterable[MapThing]) -> list[ThingInfo]:
    infos = [_types().get(kind) for kind in sorted({thing.type for thing in things})]
    return [info for info in infos if info and info.see_state and info.death_state]


def _thing(draw: DrawFn, things: Sequence[MapThing]) -> str:
    if draw(chance(0.25)):
        speed = f"Speed = {draw(integers(4, 40)) * _UNIT}"
        change = pick(draw, (speed, "Missile damage = 1", "Death frame = 0", "Death sound = 0"))
        return f"Thing {pick(draw, _MISSILES)}\n{change}"
    number = pick(draw, [info.kind + 1 for info in _monsters(things)] or [_PLAYER])
    if number != _PLAYER and draw(chance(0.3)):
        return f"Thing {number}\nBits = {pick(draw, _MONSTER_BITS)}"
    name = pick(draw, tuple(_THING_FIELDS))
    return f"Thing {number}\n{name} = {pick(draw, _THING_FIELDS[name])}"


def _section(draw: DrawFn, things: Sequence[MapThing], tame: bool) -> str:
    if not tame and draw(chance(_ODD_SHARE)):
        return odd_section(draw, _monsters(things))
    kind = pick(draw, (0, 1, 2, 3, 4, 8, 8) if tame else range(9))
    if kind < 3:
        return _thing(draw, things)
    if kind == 3:
        change = pick(
            draw, (f"Duration = {draw(integers(1, 12))}", "Unknown 1 = 8\nUnknown 2 = 40")
        )
        return f"Frame {pick(draw, _WEAPON_FRAMES)}\n{change}"
    if kind in (4, 5):
        limits = f"Max ammo = {pick(draw, (60, 120, 999))}\nPer ammo = {draw(integers(1, 30))}"
        return "\n\n".join(f"Ammo {ammo}\n{limits}" for ammo in range(draw(integers(0, 3)), 4))
    if kind == 6:
        frame, source = pick(draw, tuple(_FIRING_POINTERS)), pick(draw, tuple(_FIRING_POINTERS))
        return f"Pointer {_FIRING_POINTERS[frame]} (Frame {frame})\nCodep Frame = {source}"
    if kind == 7 and draw(chance(0.3)):
        return f"Weapon {draw(integers(2, 6))}\nAmmo type = {draw(integers(0, 3))}"
    if kind == 7:
        # DeHackEd's last frame lies on the fist's entry, and this is its ammunition: none.
        return f"Frame {LAST_STATE}\nDuration = 5"
    name = pick(draw, tuple(_MISC_FIELDS))
    return f"Misc 0\n{name} = {pick(draw, _MISC_FIELDS[name])}"


def write_patch(sections: Iterable[str]) -> bytes:
    return (PATCH_HEADER + "".join(f"{section}\n\n" for section in sections)).encode("ascii")


def draw_patch(draw: DrawFn, things: Sequence[MapThing], *, tame: bool = False) -> bytes:
    """Some changes to monsters, weapons, ammunition and limits, a few of them odd unless `tame`."""
    return write_patch([_section(draw, things, tame) for _ in range(draw(integers(2, 12)))])


def attacking_patch(draw: DrawFn, things: Sequence[MapThing]) -> bytes:
    """Each monster begins somewhere in one of its attacks, and some missiles burst in silence."""
    sections = [f"Thing {missile}\nDeath sound = 0" for missile in _MISSILES if draw(chance(0.3))]
    for info in _monsters(things):
        attack = pick(draw, [state for state in (info.missile_state, info.melee_state) if state])
        # A first state that lasts no tics would never end.
        changes = f"Initial frame = {attack + draw(integers(1, 2))}\nAction sound = 0"
        if draw(chance(0.3)):
            changes += f"\nBits = {pick(draw, _MONSTER_BITS)}"
        if info.missile_state and draw(chance(0.5)):
            # The arch-vile then attacks without having lit its fire.
            skipped = 3 if info.editor_number == ARCH_VILE else 1
            changes += f"\nFar attack frame = {info.missile_state + skipped}"
        sections.append(f"Thing {info.kind + 1}\n{changes}")
    return write_patch(sections)
