"""What a mapper can place: the editor numbers of things, and the line and sector specials."""

from enum import Enum, auto

PLAYER_STARTS = (1, 2, 3, 4)
DEATHMATCH_START, TELEPORT_LANDING, BARREL = 11, 14, 2035
ALL_SKILLS, AMBUSH = 7, 8
DEAF = ALL_SKILLS | AMBUSH

ZOMBIE, SERGEANT, IMP, DEMON, SPECTRE, LOST_SOUL, CACODEMON = 3004, 9, 3001, 3002, 58, 3006, 3005
BARON, CYBERDEMON, MASTERMIND = 3003, 16, 7
ARCH_VILE, CHAINGUNNER, REVENANT, MANCUBUS, ARACHNOTRON, KNIGHT = 64, 65, 66, 67, 68, 69
PAIN_ELEMENTAL, SS_GUARD, KEEN, SPAWN_SPOT, BRAIN, CUBE_SHOOTER = 71, 84, 72, 87, 88, 89

DOOM_MONSTERS = (
    *(ZOMBIE, SERGEANT, IMP, DEMON, SPECTRE, LOST_SOUL, CACODEMON, BARON),
    *(IMP, LOST_SOUL, CYBERDEMON, MASTERMIND),
)
DOOM2_MONSTERS = (
    *(*DOOM_MONSTERS, CHAINGUNNER, SS_GUARD, KNIGHT, MANCUBUS, ARACHNOTRON),
    *(REVENANT, ARCH_VILE, PAIN_ELEMENTAL) * 2,
)
FRAIL_MONSTERS = (ZOMBIE, SERGEANT, IMP)

SHOTGUN, SUPER_SHOTGUN, CHAINGUN, LAUNCHER, PLASMA_GUN, BFG = 2001, 82, 2002, 2003, 2004, 2006
CHAINSAW, BERSERK, INVULNERABILITY, BACKPACK, BONUS = 2005, 2023, 2022, 8, 2014
WEAPON_AMMO = {
    SHOTGUN: 2049,
    SUPER_SHOTGUN: 2049,
    CHAINGUN: 2048,
    LAUNCHER: 2046,
    PLASMA_GUN: 17,
    BFG: 17,
    CHAINSAW: BACKPACK,
    BERSERK: BACKPACK,
}
"""Each pickup that brings up a weapon, and a large pickup of ammunition to go with it."""
WEAPONS = tuple(WEAPON_AMMO)
AMMO = (2007, 2048, 2008, 2049, 2010, 2046, 2047, 17, BACKPACK)
HEALTH = (BONUS, 2015, 2011, 2012, 2018, 2019, 2013, 83)
RADIATION_SUIT = 2025
POWERS = (INVULNERABILITY, BERSERK, 2024, RADIATION_SUIT, 2026, 2045)
BLUE_KEYS, YELLOW_KEYS, RED_KEYS = (5, 40), (6, 39), (13, 38)
PICKUPS = (*HEALTH, *AMMO, *POWERS, *WEAPONS, *BLUE_KEYS, *YELLOW_KEYS, *RED_KEYS)

OBSTACLES = (
    2028,
    BARREL,
    *range(25, 34),
    *range(35, 38),
    *range(41, 58),
    70,
    *range(73, 79),
    85,
    86,
)
CORPSES = (10, 12, 15, *range(18, 25), 34, *range(59, 64), *range(79, 82))

_RADII = {
    BARREL: 10,
    DEMON: 30,
    SPECTRE: 30,
    CACODEMON: 31,
    PAIN_ELEMENTAL: 31,
    BARON: 24,
    54: 32,
    KNIGHT: 24,
    CYBERDEMON: 40,
    MANCUBUS: 48,
    ARACHNOTRON: 64,
    MASTERMIND: 128,
    LOST_SOUL: 16,
}
_SIXTEEN = frozenset((*OBSTACLES, *PLAYER_STARTS, DEATHMATCH_START, KEEN, BRAIN))
SOLID = _SIXTEEN | frozenset(DOOM2_MONSTERS)


def radius(kind: int) -> int:
    return _RADII.get(kind, 16 if kind in _SIXTEEN else 20)


class Activation(Enum):
    WALK = auto()
    USE = auto()
    SHOOT = auto()


class Effect(Enum):
    """Line specials grouped by the sectors that they need in order to do something."""

    MANUAL_DOOR = auto()
    OPEN_DOOR = auto()
    CLOSE_DOOR = auto()
    LIFT = auto()
    PERPETUAL_LIFT = auto()
    STOP_LIFT = auto()
    RAISE_FLOOR = auto()
    RAISE_PLATFORM = auto()
    LOWER_FLOOR = auto()
    LOWER_AND_CHANGE = auto()
    CRUSHER = auto()
    STOP_CRUSHER = auto()
    RAISE_CEILING = auto()
    STAIRS = auto()
    DONUT = auto()
    LIGHT = auto()
    TELEPORT = auto()
    MONSTER_TELEPORT = auto()
    EXIT = auto()


_WALK_USE_SHOOT: dict[Effect, tuple[tuple[int, ...], ...]] = {
    Effect.MANUAL_DOOR: ((), (1, 26, 27, 28, 31, 32, 33, 34, 117, 118), ()),
    Effect.OPEN_DOOR: (
        (2, 4, 86, 90, 105, 106, 108, 109),
        (29, 61, 63, 99, 103, 111, 112, 114, 115, 133, 134, 135, 136, 137),
        (46,),
    ),
    Effect.CLOSE_DOOR: ((3, 16, 75, 76, 107, 110), (42, 50, 113, 116), ()),
    Effect.LIFT: ((10, 88, 120, 121), (21, 62, 122, 123), ()),
    Effect.PERPETUAL_LIFT: ((53, 87), (), ()),
    Effect.STOP_LIFT: ((54, 89), (), ()),
    Effect.RAISE_FLOOR: (
        (5, 30, 56, 58, 59, 91, 92, 93, 94, 96, 119, 128, 129, 130),
        (18, 55, 64, 65, 69, 101, 131, 132, 140),
        (24,),
    ),
    Effect.RAISE_PLATFORM: ((22, 95), (14, 15, 20, 66, 67, 68), (47,)),
    Effect.LOWER_FLOOR: ((19, 36, 38, 82, 83, 98), (23, 45, 60, 70, 71, 102), ()),
    Effect.LOWER_AND_CHANGE: ((37, 84), (), ()),
    Effect.CRUSHER: ((6, 25, 44, 72, 73, 77, 141), (41, 43, 49), ()),
    Effect.STOP_CRUSHER: ((57, 74), (), ()),
    Effect.RAISE_CEILING: ((40,), (), ()),
    Effect.STAIRS: ((8, 100), (7, 127), ()),
    Effect.DONUT: ((), (9,), ()),
    Effect.LIGHT: ((12, 13, 17, 35, 48, 79, 80, 81, 104), (138, 139), ()),
    Effect.TELEPORT: ((39, 97), (), ()),
    Effect.MONSTER_TELEPORT: ((125, 126), (), ()),
    Effect.EXIT: ((52, 124), (11, 51), ()),
}
LINE_SPECIALS = {
    special: (effect, trigger)
    for effect, groups in _WALK_USE_SHOOT.items()
    for trigger, group in zip(Activation, groups, strict=True)
    for special in group
}
SPECIALS_OF = {effect: sum(groups, ()) for effect, groups in _WALK_USE_SHOOT.items()}
LOCKS = {
    **dict.fromkeys((26, 32, 99, 133), BLUE_KEYS),
    **dict.fromkeys((27, 34, 136, 137), YELLOW_KEYS),
    **dict.fromkeys((28, 33, 134, 135), RED_KEYS),
}

LIGHT_SECTORS = (1, 2, 3, 8, 12, 13, 17)
ACTIVE_SECTORS = (9, 7, 5, 16, 4, 10, 14)
"""The secret, the floors that hurt, and the doors that move by themselves."""
EXIT_SECTOR = 11

# Names that all of id's and Freedoom's IWADs have, as the tiny IWAD does.
FLATS = ("FLOOR4_8", "FLAT14", "FLOOR5_1")
STAIR_FLAT, CEILING_FLAT, SKY = "FLAT5", "CEIL3_5", "F_SKY1"
SWITCH_TEXTURE = "SW1COMP"
LOWER_TEXTURES = ("STEP1", "DOOR3", "-")
