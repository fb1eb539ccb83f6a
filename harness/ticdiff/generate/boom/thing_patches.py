"""Patches that define new monsters, missiles, mines and weapons.

A port has to be started anew for each patch. So a map knows the new things only by their editor
numbers, and one patch serves many maps.
"""

from functools import partial
from typing import NamedTuple

from hypothesis.strategies import DrawFn

from ticdiff.engine.core import kinds
from ticdiff.formats.boom_options import MBF, MBF21
from ticdiff.generate.basic_strategies import chance, integers, odds, pick, picks, shuffled
from ticdiff.generate.boom import actions
from ticdiff.generate.boom.actions import Surroundings, common_actions, drawn_frames
from ticdiff.generate.boom.patch_draft import (
    MBF21_BITS,
    SOUNDS,
    THING_BITS,
    UNIT,
    WEAPON_BITS,
    NewFrame,
    PatchDraft,
)

CREATURES, MINES = (3101, 3102, 3103), (3111, 3112)
"""The editor numbers of a bestiary's things."""

# Things are numbered from 1 here.
_ZOMBIE, _IMP, _LOST_SOUL = kinds.ZOMBIEMAN + 1, kinds.IMP + 1, kinds.LOST_SOUL + 1
_IMP_SHOT, _ROCKET, _PLASMA = kinds.IMP_SHOT + 1, kinds.ROCKET + 1, kinds.PLASMA + 1
_BARREL, _CLIP = 31, kinds.CLIP + 1
_DROPPED = (0, _CLIP, kinds.SHOTGUN + 1, kinds.INVISIBILITY + 1, _BARREL)
_BONUS_SPRITE = 60
_LIGHTS_OUT, _GRENADE, _DETONATION, _OLD_BFG, _MUSHROOM = 1, 968, 969, 999, 1075
_ATTACK_FRAMES = (185, 218, 454, 487, 506)
"""The zombieman's, and those of four other monsters."""
_LAST_BLOOD_FRAME = 92
_OLD_BFG_BALLS = (1042, 1049)
_BETA_SOUL = {
    "Initial frame": 1056,
    "First moving frame": 1057,
    "Close attack frame": 1061,
    "Far attack frame": 0,
    "Injury frame": 1064,
    "Death frame": 1067,
}
_READY_FRAMES = (2, 10, 18, 49, 57, 74, 81, 67, 32)
_BFG = 6
_NO_AMMO = 5
_WAYS_TO_MOVE = ("", "", "", "FLOAT NOGRAVITY", "DROPOFF", "FLOAT", "SLIDE NOBLOOD", "SHADOW")
_WAYS_TO_BOUNCE = (
    *("BOUNCES", "BOUNCES FLOAT", "BOUNCES FLOAT DROPOFF", "BOUNCES NOGRAVITY"),
    *("BOUNCES FLOAT NOGRAVITY", "BOUNCES TOUCHY"),
)
_LIMITS = {
    "Max Health": (100, 150, 300),
    "Max Armor": (50, 300),
    "Max Soulsphere": (150, 400),
    "Soulsphere Health": (10, 250),
    "Megasphere Health": (100, 300),
    "Initial Health": (50, 200),
    "Green Armor Class": (2,),
    "Blue Armor Class": (1,),
}


class _Brood(NamedTuple):
    """The things that a creature or a weapon may make."""

    debris: tuple[int, ...]
    missiles: tuple[int, ...]


def _flags(patch: PatchDraft, *groups: str) -> str:
    return patch.bits(sorted({*" ".join(groups).split()}), THING_BITS)


def _drawn_fields(patch: PatchDraft, options: dict[str, tuple[int, ...]]) -> dict[str, object]:
    return dict(zip(options, picks(patch.draw, *options.values()), strict=True))


def _mbf21_fields(patch: PatchDraft, share: float, *, missile: bool = False) -> dict[str, object]:
    """Each of the fields that MBF21 adds to a thing, this often."""
    if patch.dialect < MBF21:
        return {}
    fields = _drawn_fields(
        patch,
        {
            "Infighting group": (0, 1),
            "Projectile group": (0, 1, -1),
            "Splash group": (0, 1),
            "Fast speed": (15 * UNIT, 30 * UNIT, -1) if missile else (4, 16),
            "Melee range": (32 * UNIT, 100 * UNIT, 200 * UNIT),
            "Rip sound": SOUNDS,
            "Dropped item": _DROPPED,
            "Blood color": (1, 8),
        },
    )
    names = patch.some(MBF21_BITS, 0.25)
    names += ["RIP"] * (missile and "RIP" not in names and patch.draw(chance(0.25)))
    fields["MBF21 Bits"] = patch.bits(names, MBF21_BITS)
    return {name: fields[name] for name in patch.some([*fields, "MBF21 Bits"], share)}


def _debris(patch: PatchDraft, number: int) -> None:
    """Something that falls or bounces for a while, and at times can be picked up."""
    ways = ("", "NOGRAVITY", "DROPOFF", "SPECIAL", *_WAYS_TO_BOUNCE * (patch.dialect >= MBF))
    first = patch.frames([NewFrame(pick(patch.draw, (40, 10, 90)))], 0, _BONUS_SPRITE)
    sizes = {"Width": (8 * UNIT, 20 * UNIT), "Height": (8 * UNIT,), "Mass": (100, 10, 400)}
    fields = {"Initial frame": first, "Bits": _flags(patch, pick(patch.draw, ways))}
    patch.thing(number, fields | _drawn_fields(patch, sizes) | _mbf21_fields(patch, 0.3))


def _missile(patch: PatchDraft, number: int, debris: tuple[int, ...]) -> None:
    draw, common = patch.draw, partial(common_actions, patch)
    slots = [pick(draw, (common, partial(actions.explosions, patch)))]
    death = drawn_frames(patch, NewFrame(3), slots, [NewFrame(4)], Surroundings((0,), debris), 0)
    slots = [partial(actions.steering, patch), common] * 2
    near = Surroundings((death,), debris)
    flight = drawn_frames(patch, NewFrame(1), slots, [NewFrame(70)], near, pick(draw, (death, 0)))
    ways = ("NOGRAVITY", "NOGRAVITY", "", *_WAYS_TO_BOUNCE[:4] * (patch.dialect >= MBF))
    numbers = {
        "Speed": (10 * UNIT, 4 * UNIT, 25 * UNIT, 40 * UNIT),
        "Width": (6 * UNIT, 13 * UNIT),
        "Height": (8 * UNIT,),
        "Missile damage": (3, 1, 8, 0),
        "Mass": (100, 30, 400),
        "Hit points": (1000, 10),
        "Death sound": SOUNDS,
    }
    fields = {
        "Initial frame": flight,
        "Death frame": death,
        "Bits": _flags(patch, "NOBLOCKMAP MISSILE DROPOFF", pick(draw, ways)),
    }
    patch.thing(
        number, fields | _drawn_fields(patch, numbers) | _mbf21_fields(patch, 0.5, missile=True)
    )


def _brood(patch: PatchDraft) -> _Brood:
    """The patch's first three things."""
    debris, *missiles = patch.things[:3]
    _debris(patch, debris)
    for number in missiles:
        _missile(patch, number, (debris, debris, kinds.PUFF + 1))
    return _Brood((debris,), (*missiles, *missiles, _IMP_SHOT, _ROCKET))


def _creature(patch: PatchDraft, number: int, editor_number: int, brood: _Brood) -> None:
    draw, common = patch.draw, partial(common_actions, patch)
    attack = partial(actions.attacks, patch)
    stand = patch.frames([NewFrame(10, "Look")])
    walk = patch.next_frame
    heals, dies, tics = picks(draw, odds(0.4), odds(0.2), (3, 2, 4))
    step = NewFrame(tics, "Chase")
    if patch.dialect >= MBF21 and (heals or patch.favourite == "HealChase"):
        patch.frames([step, NewFrame(tics, "HealChase", (walk + 2, pick(draw, SOUNDS)))])
    else:
        patch.frames([step, step])
    rise = patch.frames([NewFrame(8)], walk)

    near = Surroundings((walk,), (*brood.debris, *brood.missiles[:2]), brood.missiles)
    aim = NewFrame(5, "FaceTarget")
    last = [NewFrame(4, "Die" * (patch.dialect >= MBF and (dies or patch.favourite == "Die")))]
    far = drawn_frames(patch, aim, [common, attack, common, attack], [NewFrame(4)], near, walk)
    close = drawn_frames(patch, aim, [attack, common], last, near, walk)
    pain = drawn_frames(patch, NewFrame(2), [common], [NewFrame(2, "Pain")], near, walk)
    slots = [common, pick(draw, (common, partial(actions.explosions, patch)))]
    remains = [NewFrame(4, "Fall"), NewFrame(-1, "BossDeath")]
    near = Surroundings((), (*near.spawned, _ZOMBIE, _IMP, _CLIP))
    death = drawn_frames(patch, NewFrame(4, "Scream"), slots, remains, near, 0)

    ways = _WAYS_TO_MOVE + (*_WAYS_TO_BOUNCE, "FRIEND", "TOUCHY") * (patch.dialect >= MBF)
    numbers = {
        "Hit points": (40, 15, 80, 200),
        "Speed": (8, 12, 4, 20),
        "Width": (20 * UNIT, 12 * UNIT),
        "Height": (56 * UNIT, 32 * UNIT),
        "Mass": (100, 20, 1000),
        "Pain chance": (128, 256, 0),
        "Reaction time": (8, 0),
        "Missile damage": (3, 8, 16),
        "Alert sound": SOUNDS,
        "Death sound": SOUNDS,
        "Action sound": SOUNDS,
        "Close attack frame": (close, close, 0),
        "Far attack frame": (far, far, far, far, 0),
        "Respawn frame": (rise, rise, 0),
    }
    fields = {
        "ID #": editor_number,
        "Initial frame": stand,
        "First moving frame": walk,
        "Injury frame": pain,
        "Death frame": death,
        "Bits": _flags(patch, "SOLID SHOOTABLE COUNTKILL", pick(draw, ways)),
    }
    patch.thing(number, fields | _drawn_fields(patch, numbers) | _mbf21_fields(patch, 0.6))


def _mine(patch: PatchDraft, number: int, editor_number: int) -> None:
    """A thing with no mind, which goes off at a touch, a fall or a shot, or is knocked about."""
    draw = patch.draw
    blast = patch.frames([NewFrame(3), patch.action(actions.explosions(patch)), NewFrame(5)], 0)
    # A missile that is fired in the middle of the move that touches a mine can crash the port.
    mushroom = patch.frames([NewFrame(2)], _MUSHROOM)
    ways = ("", "NOBLOOD") + ("TOUCHY", "TOUCHY", *_WAYS_TO_BOUNCE) * (patch.dialect >= MBF)
    body, way, place = picks(
        draw, ("SOLID SHOOTABLE", "SHOOTABLE", "SOLID"), ways, ("", "", "DROPOFF", "SPAWNCEILING")
    )
    numbers = {
        "Hit points": (20, 60, 1000),
        "Width": (10 * UNIT, 20 * UNIT),
        "Height": (42 * UNIT, 16 * UNIT),
        "Mass": (100, 20, 300),
        "Missile damage": (8, 16),
        "Death frame": (blast, blast, _DETONATION, mushroom),
    }
    fields = {
        "ID #": editor_number,
        "Initial frame": patch.frames([NewFrame(pick(draw, (-1, 6)))]),
        "Bits": _flags(patch, body, way, place),
    }
    patch.thing(number, fields | _drawn_fields(patch, numbers) | _mbf21_fields(patch, 0.4))


def _change_stock_frames(patch: PatchDraft) -> None:
    """An action moved in DeHackEd's own way, and a loop of frames that take no time."""
    moves, source, loops = picks(patch.draw, odds(0.25), _ATTACK_FRAMES, odds(0.15))
    if moves:
        patch.section(f"Pointer 0 (Frame {_ATTACK_FRAMES[0]})", {"Codep Frame": source})
    if loops:
        loop = patch.frames([NewFrame(0), NewFrame(0, "Scream")])
        patch.section(f"Frame {_LAST_BLOOD_FRAME}", {"Next frame": loop})


def _change_stock_things(patch: PatchDraft) -> None:
    for number in _ZOMBIE, _IMP, _BARREL, _IMP_SHOT, _ROCKET:
        if fields := _mbf21_fields(patch, 0.3, missile=number >= _IMP_SHOT):
            if number == _BARREL == fields.get("Dropped item"):
                # Each blast would set off more barrels than the last, without end.
                fields["Dropped item"] = _CLIP
            patch.thing(number, fields)
    _change_stock_frames(patch)
    if patch.dialect < MBF:
        return
    grenades, bouncing, way, beta = picks(
        patch.draw, odds(0.4), odds(0.4), _WAYS_TO_BOUNCE, odds(0.3)
    )
    if grenades:
        bits = _flags(patch, "NOBLOCKMAP DROPOFF BOUNCES", pick(patch.draw, ("", "MISSILE")))
        fields = {"Initial frame": _GRENADE, "Death frame": _DETONATION, "Missile damage": 64}
        patch.thing(_ROCKET, {**fields, "Bits": bits})
    if bouncing:
        for number in _IMP_SHOT, _PLASMA:
            patch.thing(number, {"Bits": _flags(patch, "NOBLOCKMAP MISSILE", way)})
    if beta:
        patch.thing(_LOST_SOUL, _BETA_SOUL)


def bestiary_patch(draw: DrawFn, complevel: int, favourite: str) -> bytes:
    """New monsters with missiles of their own, mines, and some changes to the old ones."""
    patch = PatchDraft(draw, complevel, favourite, 3 + len(CREATURES) + len(MINES))
    brood, numbers = _brood(patch), iter(patch.things[3:])
    for editor_number in CREATURES:
        _creature(patch, next(numbers), editor_number, brood)
    for editor_number in MINES:
        _mine(patch, next(numbers), editor_number)
    _change_stock_things(patch)
    if patch.dialect >= MBF and draw(chance(0.3)):
        patch.section("[HELPER]", {"Type": pick(draw, (_IMP, patch.things[3]))})
    if draw(chance(0.15)):
        patch.section("Misc 0", {"Monsters Infight": 221})
    return patch.to_bytes()


def _new_attack(patch: PatchDraft, weapon: int, brood: _Brood) -> dict[str, object]:
    draw, ready = patch.draw, _READY_FRAMES[weapon]
    flash = patch.frames([NewFrame(3, "Light1"), NewFrame(2, "Light2")], _LIGHTS_OUT)
    slots = [partial(actions.weapon_actions, patch, flash=flash)] * draw(integers(3, 6))
    near = Surroundings((patch.next_frame,), missiles=brood.missiles)
    first, last = (
        NewFrame(4, misc=pick(draw, ((), (), (8, 40)))),
        NewFrame(3, pick(draw, ("ReFire", ""))),
    )
    # Before MBF21, a shot from a weapon without ammunition is taken from beyond the table.
    ammo = pick(draw, (0, 1, 2, 3, *[_NO_AMMO] * (patch.complevel >= MBF21)))
    attack = drawn_frames(patch, first, slots, [last], near, ready)
    return {"Ammo type": ammo, "Shooting frame": attack, "Firing frame": flash}


def arsenal_patch(draw: DrawFn, complevel: int, favourite: str) -> bytes:
    """New attacks for the pistol and most other weapons, and new habits and costs for all."""
    patch = PatchDraft(draw, complevel, favourite, 3)
    brood = _brood(patch)
    renewed = {1, *shuffled(draw, range(len(_READY_FRAMES)))[:5]}
    for weapon in range(len(_READY_FRAMES)):
        fields = _new_attack(patch, weapon, brood) if weapon in renewed else {}
        if weapon == _BFG and not fields and patch.dialect >= MBF:
            fields["Shooting frame"] = _OLD_BFG
        if patch.dialect >= MBF21:
            bits = patch.bits(patch.some(WEAPON_BITS, 0.35), WEAPON_BITS)
            extras = {"MBF21 Bits": bits, "Ammo per shot": pick(draw, (2, 1, 0, 7, 30))}
            fields |= {name: extras[name] for name in patch.some([*extras], 0.6)}
        if fields:
            patch.section(f"Weapon {weapon}", fields)
    _change_stock_things(patch)
    if patch.dialect >= MBF:
        # No IWAD has their own sprites, and Woof crashes when it spawns a thing without one.
        for number in _OLD_BFG_BALLS:
            patch.section(f"Frame {number}", {"Sprite number": _BONUS_SPRITE})
    if draw(chance(0.4)):
        patch.section("Misc 0", {"Initial Bullets": pick(draw, (5, 0, 200))})
    return patch.to_bytes()


def limits_patch(draw: DrawFn, complevel: int) -> bytes:
    """Other limits of health and armour, which Boom reads otherwise than DeHackEd."""
    patch = PatchDraft(draw, complevel, "")
    fields = _drawn_fields(patch, _LIMITS)
    patch.section("Misc 0", {name: fields[name] for name in patch.some([*fields], 0.6)})
    return patch.to_bytes()
