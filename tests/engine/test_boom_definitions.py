"""The definitions from Boom on are those inside a running dsda-doom, whatever a patch does."""

from dataclasses import replace

import pytest
from preloads.boom_data import read_boom_data
from preloads.tables import THING_FIELDS

from engine.halls import IDLE, hall
from engine.test_tables import C_NAMES
from ticdiff.case import case_patches
from ticdiff.engine.rules.boom.patching import boom_definitions
from ticdiff.errors import InputError, SetupError
from ticdiff.formats import bex_fields
from ticdiff.formats.bex import parse_bex
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.dehacked import Patch
from ticdiff.formats.demo import with_options
from ticdiff.targets.registry import open_target

# Where the port keeps each bit of "Bits" and of "MBF21 Bits".
PORT_FLAGS = (*range(28), 32, 33, 34, 30)
PORT_FLAGS2 = (0, 21, 22, 23, 24, 25, 26, 27, 35, 15, 28, 29, 30, 31, 32, 33, 34, 8, 36)
# Debian 12's dsda-doom has these for a player's flying head. Debian 13's leaves them to patches.
HEAD_STATES, HEAD_KIND = range(1076, 1085), 145
SETTINGS = {
    "initial_health": "initial_health",
    "initial_bullets": "initial_bullets",
    "full_health": "maxhealth",
    "max_health": "maxhealthbonus",
    "max_armor": "max_armor",
    "green_armor_class": "green_armor_class",
    "blue_armor_class": "blue_armor_class",
    "max_soulsphere": "max_soul",
    "soulsphere_health": "soul_health",
    "megasphere_health": "mega_health",
    "bfg_cells": "bfgcells",
    "species_infight": "monsters_infight",
}

ACTIONS = (*bex_fields.VANILLA_ACTIONS, *bex_fields.MBF_ACTIONS, *bex_fields.MBF21_ACTIONS)
EVERY_NAME = "\n".join(
    [
        *(
            f"Thing {n}\nBits = {name}\n"
            for n, name in enumerate(bex_fields.BITS["thing", "bits"], 80)
        ),
        *(
            f"Thing {n}\nMBF21 Bits = {name}\n"
            for n, name in enumerate(bex_fields.MBF21_THING_BITS, 80)
        ),
        *(f"Weapon {n}\nMBF21 Bits = {name}\n" for n, name in enumerate(bex_fields.WEAPON_BITS, 2)),
        "Thing 146\n\nThing 400",
        *(
            f"{field} = {n}"
            for n, field in enumerate(bex_fields.FIELDS["thing"], 3)
            if "blood" not in field
        ),
        "\nWeapon 8",
        *(f"{field} = {n}" for n, field in enumerate(bex_fields.FIELDS["weapon"], 3)),
        "\nMisc 0",
        *(f"{field} = {n}" for n, field in enumerate(bex_fields.FIELDS["misc"], 206)),
        "\nFrame 1300",
        *(f"{field} = {n}" for n, field in enumerate(bex_fields.FIELDS["frame"], 3)),
        "\n[CODEPTR]\nFrame 1300 = SpawnObject",
        *(f"Frame {n} = {name}" for n, name in enumerate(ACTIONS, 1100)),
    ]
)

QUIRKS = """\
No signature is needed.
thing 12 (Imp)\r
HIT POINTS = 010\r
Speed=9
Mass  = 7
Pain chance = 0x1F junk
Reaction time = 019
Missile damage = many
\tWidth = 99999999999
# Height = 5
Bits = SOLID|shootable, FRIEND+UNKNOWN+UNUSED2
 Death frame = 5
Exploding frame = 6

Thing 32
Bits = -1
MBF21 Bits = -1
Fast speed = -1
Projectile group = -5
Thing 33
Mass = 3

Thing 146

Thing 500
Dropped item = 300
Projectile group = 0
Splash group = 0
Infighting group = 0
Speed = 1
Fast speed = 77

Thing 300
Dropped item = 0

Thing 0
Mass = 1

Frame 477
MBF21 Bits = 0

Frame 478
Duration = 1

Frame 0x1000
Duration = 9
MBF21 Bits = SKILL5FAST
Args2 = -1
Args3 = -1

Frame 1200
Unknown 1 = 300

Frame 1201
Args1 = 500
Args8 = 0

Frame 1202
Args3 = 0
Args1 = -7

Frame 966
Duration = 2

Pointer 1 (x 1203)
Codep Frame = 1075

Pointer 1 (Frame 442)
Codep Frame = 3000

Pointer 443
Codep Frame = 1

Weapon 2
Ammo type = 5
Ammo per shot = 3

Weapon 3
Ammo type = 7

Ammo 1
Max ammo = 7
Per ammo = 8

Ammo 4
Max ammo = 9

Misc
Max Health = 150

Text 4 13
TROO
Thing 2
Foo
Mass = 1

Sprite 3
Thing 3
Mass = 1

INCLUDE other.bex
[CODEPTR]
frame 4096 = jumpifflagsset
Frame 1200 = Spawn
Frame 1201=MonsterProjectile
Frame 1202 = WeaponBulletAttack
Frame 444 = NULL
Frame 445 = A_Look
# This ends the section, so the next line is a heading.
Frame 446 = Look
Duration = 17

[PARS]
par 1 11
PAR 2 3 22 # Comment
par 33 1

# The section goes on after blank lines.

par 5 55
  par 6 66
par 7 77
par 4 1 1

[HELPER]
Type = 500

[SPRITES]
TROO = POSS
Thing 4
Mass = 1

[STRINGS]
C1TEXT = One\\nline \\
# A comment
   and another\\

c2text = Short
Thing 5

E1TEXT=Lost
P1TEXT = \\
T1TEXT = Kept
C3TEXT =
"""


def boom_case(patch, complevel=21, fast=0, things=()):
    case = hall([(3, IDLE)], things=things, fast=fast)
    demo = with_options(case.demo, default_options(complevel))
    return replace(case, demo=demo, deh=patch.encode() or None)


def definitions_of(case):
    patches = tuple(patch.data for patch in case_patches(case))
    return boom_definitions(patches, case.demo.boom, bool(case.demo.fast))


def bits(value, places):
    return sum((value >> place & 1) << n for n, place in enumerate(places))


def assert_states_match(ours, theirs):
    assert len(ours.states) >= HEAD_STATES.start
    for state, (action, *numbers) in zip(ours.states, theirs, strict=False):
        if state.number in HEAD_STATES:
            continue
        their_args = numbers[5:]
        if "Flags" in action:
            first = int(action == "A_JumpIfFlagsSet")
            their_args[first] = bits(their_args[first], PORT_FLAGS)
            their_args[first + 1] = bits(their_args[first + 1], PORT_FLAGS2)
        mine = [state.action or "-", state.sprite, state.tics, state.next]
        mine += [state.psprite_x, state.psprite_y, *state.args]
        assert mine == [action, *numbers[:5], *their_args], state.number


def assert_things_match(ours, theirs):
    for info in (it for it in ours.things if it.patch_number and it.kind != HEAD_KIND):
        *vanilla, dropped, flags2, melee_range, infighting, projectile, splash = theirs[info.kind]
        fields = dict(zip(THING_FIELDS, vanilla, strict=True))
        fields["flags"] = bits(fields["flags"], PORT_FLAGS)
        assert {name: getattr(info, it) for it, name in C_NAMES.items()} == fields, info.name
        assert (info.dropped, info.melee_range) == (dropped, melee_range)
        assert info.flags2 == bits(flags2, PORT_FLAGS2)
        groups = info.infighting_group, info.projectile_group, info.splash_group
        assert groups == (infighting, projectile, splash)


@pytest.mark.differential
@pytest.mark.parametrize(
    ("patch", "complevel", "fast"),
    [("", 9, 0), ("", 21, 1), (EVERY_NAME, 21, 0), (QUIRKS, 11, 1)],
    ids=["boom", "fast", "every-name", "quirks"],
)
def test_definitions_are_those_inside_the_running_port(local_ports, patch, complevel, fast):
    case = boom_case(patch, complevel, fast)
    ours, theirs = definitions_of(case), read_boom_data(local_ports["prboom"], case)
    assert_states_match(ours, theirs["state"])
    assert_things_match(ours, theirs["thing"])
    assert [
        [
            *(7 if it.ammo == 5 else it.ammo, it.raise_state, it.lower_state, it.ready_state),
            *(it.attack_state, 0, it.flash_state, it.ammo_per_shot, it.spends_per_shot, it.flags),
        ]
        for it in ours.weapons
    ] == theirs["weapon"]
    assert {name: [[getattr(ours, it)]] for it, name in SETTINGS.items()} == {
        name: theirs[name] for name in SETTINGS.values()
    }
    assert [[ours.max_ammo], [ours.clip_size]] == [theirs["maxammo"], theirs["clipammo"]]
    assert [[ours.helper + 1 or -1]] == theirs["HelperThing"]
    assert ours.story_lengths == dict(theirs["story"])
    # No par time of Doom's own is a multiple of 11.
    pars = {(0, n): it for n, it in enumerate(theirs["cpars"][0], 1)}
    pars |= {divmod(n, 10): it for n, it in enumerate(theirs["pars"][0]) if n > 10}
    assert ours.pars == {place: it for place, it in pars.items() if it % 11 == 0 < it < 100}


@pytest.mark.differential
def test_added_things_get_the_kinds_that_dsda_doom_gives_them(local_ports):
    patch = "".join(
        f"Thing {number}\nID # = {editor_number}\nInitial frame = 967\nDropped item = 700\n\n"
        for number, editor_number in [(900, 7000), (200, 7001), (146, 3001)]
    )
    numbers = 7000, 7001, 3001
    case = boom_case(patch, things=[(500 + 100 * n, 70, it) for n, it in enumerate(numbers)])
    with open_target("dsda", "local") as dsda:
        things = dsda.play(case, detail=range(1, 2)).things.frame()
    kinds = definitions_of(case).by_editor_number()
    assert [kinds[it].kind for it in numbers] == list(things[things.tic == 1].type)[1:]


@pytest.mark.differential
@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("Frame 442\nArgs2 = 1\n", "frame 442 has Args2, and A_Look takes 0"),
        ("Misc 0\nBFG Cells/Shot = 9\n\nWeapon 6\nAmmo per shot = 8\n", "is 9 but"),
        ("Thing 1\nSplash group = -1\n", "line 2: 'splash group' cannot be negative"),
    ],
)
def test_a_patch_that_stops_the_port_is_refused(local_ports, patch, message):
    with pytest.raises(SetupError, match=r"(?i)check your dehacked"):
        read_boom_data(local_ports["prboom"], boom_case(patch))
    with pytest.raises(InputError, match=message):
        definitions_of(boom_case(patch))


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        (b"\nFrame 2000000000\n", "line 2: 2,000,000,000 is too high: the limit is 262,143"),
        (b"[CODEPTR]\nFrame 262144 = Look\n", "line 2: 262,144 is too high"),
        (b"[SPRITES]\n999999999 = TROO\n", "line 2: 999,999,999 is too high"),
        (b"Weapon 11\nAmmo type = 1\n", "line 2: there is no Weapon 11"),
        (b"Thing\nMass = 1\n", "line 2: the heading of this Thing has no number"),
        (b"Text 2000 48\n", "line 1: dsda-doom has no room"),
    ],
)
def test_a_patch_beyond_the_ports_memory_is_refused(patch, message):
    with pytest.raises(InputError, match=f"^my.bex: {message}"):
        parse_bex(Patch("my.bex", patch))


def test_dropped_lines_are_named():
    patch = b"Doom version = 21\n\nThing 1\n# Note\nMass=1\n\n[CODEPTR]\nFrame 1 = Fly\n"
    assert parse_bex(Patch("my.bex", patch)).warnings == (
        "my.bex: line 5: 'Mass=1' is dropped: Thing has no field 'mas'",
        "my.bex: line 8: 'Frame 1 = Fly' is dropped: dsda-doom has no such action",
    )
