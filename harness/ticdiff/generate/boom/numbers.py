"""What Boom, MBF and MBF21 let a mapper place: specials, flags and things."""

from typing import NamedTuple

from ticdiff.generate.editor_numbers import LINE_SPECIALS, Activation, Effect

PUSHER, PULLER, DOG = 5001, 5002, 888
NOT_IN_DEATHMATCH, NOT_IN_COOPERATION, FRIENDLY, RESERVED_THING_FLAG = 32, 64, 128, 256
HIGHEST_THING_FLAG = -0x8000
PASSES_USE, RESERVED_LINE_FLAG, BLOCKS_WALKERS, BLOCKS_PLAYERS = 0x200, 0x800, 0x1000, 0x2000

DAMAGE_BITS = (0, 32, 64, 96)
SECRET_BIT, FRICTION_BIT, PUSH_BIT, DEATH_BIT, KILLS_MONSTERS_BIT = 128, 256, 512, 4096, 8192
SECTOR_FIELDS = (31, 96, *(1 << bit for bit in range(7, 15)))
"""Vanilla's special, the damage, and the single bits."""
DEADLY_EXIT = DEATH_BIT | 64
"""A sector with both of these bits kills every player and ends the level."""

FRICTION, WIND, CURRENT, POINT_FORCE, DEEP_WATER = 223, 224, 225, 226, 242
CONVEYORS, DISPLACED_CONVEYORS, ACCELERATED_CONVEYORS = (252, 253), (247, 248), (216, 217)
SCROLLERS = (85, 250, 251, 254, 255, 245, 246, 249, 214, 215, 218, 1024, 1025, 1026)
"""Those that move only a picture."""
TRANSFERS = (213, 261, 260, 271, 272)
"""Of light, translucency and the sky."""
LINE_TELEPORTS, MONSTER_LINE_TELEPORTS = (244, 263, 243, 262), (267, 265, 266, 264)

# Each is under the effect of vanilla's whose rooms give it something to do.
_WALK_USE_SHOOT: dict[Effect, tuple[tuple[int, ...], ...]] = {
    Effect.CLOSE_DOOR: ((), (175, 196), ()),
    Effect.LIFT: ((212,), (211,), ()),
    Effect.PERPETUAL_LIFT: ((), (162, 181), ()),
    Effect.STOP_LIFT: ((), (163, 182), ()),
    Effect.RAISE_FLOOR: (
        (142, 147, 153, 154, 227, 228, 235, 236, 239, 240),
        (78, 158, 160, 161, 176, 178, 179, 180, 189, 190, 229, 230, 237, 238, 241),
        (),
    ),
    Effect.RAISE_PLATFORM: ((143, 144, 148, 149), (), ()),
    Effect.LOWER_FLOOR: ((219, 220, 231, 232), (221, 222, 233, 234), ()),
    Effect.LOWER_AND_CHANGE: ((), (159, 177), ()),
    Effect.CRUSHER: (
        (145, 150, 152, 199, 200, 201, 202),
        (164, 165, 167, 183, 184, 185, 187, 203, 204, 205, 206),
        (),
    ),
    Effect.STOP_CRUSHER: ((), (168, 188), ()),
    Effect.RAISE_CEILING: ((151,), (166, 186), ()),
    Effect.STAIRS: ((256, 257), (258, 259), ()),
    Effect.DONUT: ((146, 155), (191,), ()),
    Effect.LIGHT: ((156, 157), (169, 170, 171, 172, 173, 192, 193, 194), ()),
    Effect.TELEPORT: ((207, 208), (174, 195, 209, 210), ()),
    Effect.MONSTER_TELEPORT: ((268, 269), (), ()),
    Effect.EXIT: ((), (), (197, 198)),
}
EXTENDED_SPECIALS = {
    special: (effect, trigger)
    for effect, groups in _WALK_USE_SHOOT.items()
    for trigger, group in zip(Activation, groups, strict=True)
    for special in group
}
"""Boom's lines that are set off and work on a tagged sector, or end the level."""
FIXED_SPECIALS = LINE_SPECIALS | EXTENDED_SPECIALS


class GeneralisedType(NamedTuple):
    """A range of line specials whose number is a set of bit fields, the trigger lowest."""

    base: int
    fields: tuple[int, ...]
    """The masks of those above the trigger."""
    for_monsters: int
    """The bit that lets monsters set it off."""
    effect: Effect
    switch: int = 0
    other_effect: Effect | None = None
    """The effect if the bit `switch` is set."""

    @property
    def numbers(self) -> range:
        return range(self.base, self.base + sum(self.fields) + TRIGGER + 1)


TRIGGER, REPEATS, MANUAL, SPEED, CHANGE = 7, 1, 6, 0x18, 0xC00
_PLANE_FIELDS = (SPEED, 0x20, 0x40, 0x380, CHANGE, 0x1000)
GENERALISED = {
    "floor": GeneralisedType(
        0x6000, _PLANE_FIELDS, 0x20, Effect.LOWER_FLOOR, 0x40, Effect.RAISE_FLOOR
    ),
    "ceiling": GeneralisedType(0x4000, _PLANE_FIELDS, 0x20, Effect.RAISE_CEILING),
    "door": GeneralisedType(
        0x3C00, (SPEED, 0x60, 0x80, 0x300), 0x80, Effect.OPEN_DOOR, 0x40, Effect.CLOSE_DOOR
    ),
    "locked-door": GeneralisedType(0x3800, (SPEED, 0x20, 0x1C0, 0x200), 0, Effect.OPEN_DOOR),
    "lift": GeneralisedType(0x3400, (SPEED, 0x20, 0xC0, 0x300), 0x20, Effect.LIFT),
    "stairs": GeneralisedType(0x3000, (SPEED, 0x20, 0xC0, 0x100, 0x200), 0x20, Effect.STAIRS),
    "crusher": GeneralisedType(0x2F80, (SPEED, 0x20, 0x40), 0x20, Effect.CRUSHER),
}
TRIGGERS = {Activation.WALK: (1, 0), Activation.USE: (3, 2, 7, 6), Activation.SHOOT: (5, 4)}
_ACTIVATIONS = {trigger: how for how, triggers in TRIGGERS.items() for trigger in triggers}


def generalised_type(special: int) -> GeneralisedType | None:
    return next((it for it in GENERALISED.values() if it.base <= special), None)


def line_kind(special: int) -> tuple[Effect, Activation]:
    """What a special of any complevel needs, and how it is set off."""
    if special in FIXED_SPECIALS:
        return FIXED_SPECIALS[special]
    kind = generalised_type(special)
    assert kind, f"line special {special} is not set off"
    effect = kind.other_effect if special & kind.switch else None
    return effect or kind.effect, _ACTIVATIONS[special & TRIGGER]


def is_generalised(special: int) -> bool:
    return special >= GENERALISED["crusher"].base


def is_manual(special: int) -> bool:
    """Whether a generalised line works on the sector behind it."""
    return is_generalised(special) and special & MANUAL == MANUAL
