"""What each line special does, in words."""

from ticdiff.engine.specials.line_types import SPECIALS, Trigger

_EFFECTS = {
    "opens and closes a door": (1, 4, 29, 63, 90),
    "opens and closes a fast door": (105, 108, 111, 114, 117),
    "opens and closes a locked door": (26, 27, 28),
    "opens a door": (2, 31, 46, 61, 86, 103),
    "opens a fast door": (106, 109, 112, 115, 118),
    "opens a locked door": (32, 33, 34, 99, 133, 134, 135, 136, 137),
    "closes a door": (3, 42, 50, 75),
    "closes a fast door": (107, 110, 113, 116),
    "closes a door for 30 seconds": (16, 76),
    "lowers a floor to its highest neighbour": (19, 45, 83, 102),
    "lowers a floor quickly": (36, 70, 71, 98),
    "lowers a floor to its lowest neighbour": (23, 38, 60, 82),
    "lowers a floor and changes its flat": (37, 84),
    "raises a floor to the ceiling": (5, 24, 64, 91, 101),
    "raises a crushing floor": (55, 56, 65, 94),
    "raises a floor to its next neighbour": (18, 69, 119, 128),
    "raises a floor quickly": (129, 130, 131, 132),
    "raises a floor by a texture": (30, 96),
    "raises a floor by 24": (58, 92),
    "raises a floor by 24 and changes its flat": (15, 59, 66, 93),
    "raises a floor by 32 and changes its flat": (14, 67),
    "raises a floor by 512": (140,),
    "raises a floor and changes its flat": (20, 22, 47, 68, 95),
    "builds stairs": (7, 8),
    "builds fast stairs": (100, 127),
    "starts a donut": (9,),
    "lowers a lift": (10, 21, 62, 88),
    "lowers a fast lift": (120, 121, 122, 123),
    "starts a perpetual lift": (53, 87),
    "stops a lift": (54, 89),
    "lowers a ceiling to the floor": (41, 43),
    "lowers a ceiling to 8 above the floor": (44, 72),
    "raises a ceiling": (40,),
    "starts a crusher": (25, 49, 73),
    "starts a silent crusher": (141,),
    "starts a fast crusher": (6, 77),
    "stops a crusher": (57, 74),
    "turns a light up to its brightest neighbour": (12, 80),
    "turns a light off": (35, 79, 139),
    "turns a light on": (13, 81, 138),
    "dims a light to its darkest neighbour": (104,),
    "starts a strobe light": (17,),
    "teleports": (39, 97),
    "teleports monsters": (125, 126),
    "ends the level": (11, 52),
    "ends the level by the secret exit": (51, 124),
}
EFFECTS = {special: effect for effect, specials in _EFFECTS.items() for special in specials}
EXITS = (11, 51, 52, 124, 197, 198)
MONSTER_TELEPORTS = frozenset([125, 126, *range(264, 270)])
TELEPORTS = MONSTER_TELEPORTS | {39, 97, 174, 195, 207, 208, 209, 210, 243, 244, 262, 263}

# Boom gives more triggers to the effect of a vanilla special, which is the key.
_BOOM_TRIGGERS = {
    6: (164, 183),
    7: (256, 258),
    9: (146, 155, 191),
    11: (197,),
    12: (169, 192),
    13: (171,),
    14: (144, 149),
    15: (143, 148, 160, 179),
    16: (175, 196),
    17: (156, 172, 193),
    25: (184,),
    30: (158, 176),
    35: (170,),
    37: (159, 177),
    39: (174, 195),
    40: (151, 166, 186),
    41: (145, 152),
    44: (167, 187),
    51: (198,),
    53: (162, 181),
    54: (163, 182),
    57: (168, 188),
    58: (161, 180),
    100: (257, 259),
    104: (157, 173, 194),
    140: (142, 147, 178),
    141: (150, 165, 185),
}
_BOOM_EFFECTS = {
    **{EFFECTS[vanilla]: specials for vanilla, specials in _BOOM_TRIGGERS.items()},
    "changes a floor's flat": (78, 153, 154, 189, 190, 239, 240, 241),
    "lowers a ceiling to its lowest neighbour": (199, 201, 203, 205),
    "lowers a ceiling to the highest floor": (200, 202, 204, 206),
    "teleports silently": (207, 208, 209, 210),
    "toggles a floor": (211, 212),
    "lowers a floor to its next neighbour": range(219, 223),
    "sends an elevator up": range(227, 231),
    "sends an elevator down": range(231, 235),
    "calls an elevator": range(235, 239),
    "teleports to a line": (243, 244, 262, 263),
    "teleports monsters silently": range(264, 270),
    "starts a generalised crusher": range(0x2F80, 0x3000),
    "builds generalised stairs": range(0x3000, 0x3400),
    "starts a lift": range(0x3400, 0x3800),
    "moves a locked door": range(0x3800, 0x3C00),
    "moves a door": range(0x3C00, 0x4000),
    "moves a ceiling": range(0x4000, 0x6000),
    "moves a floor": range(0x6000, 0x8000),
}


def effect_of(special: int) -> str:
    """Under any rules."""
    later = (effect for effect, specials in _BOOM_EFFECTS.items() if special in specials)
    return EFFECTS.get(special) or next(later, "does nothing")


def editor_code(special: int) -> str:
    """How a special is set off, as map editors write it: W1, SR and so on."""
    line_type = SPECIALS[special]
    is_exit = special in EXITS and line_type.trigger is Trigger.WALK
    return line_type.trigger.value.upper() + ("R" if line_type.repeats and not is_exit else "1")
