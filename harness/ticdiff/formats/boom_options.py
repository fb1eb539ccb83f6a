"""The complevels from Boom on, and the options of play that their demos record."""

import functools
from typing import NamedTuple

BOOM, MBF, PRBOOM, MBF21 = 9, 11, 17, 21
BOOM_COMPATIBILITY = 7
"""Boom's imitation of vanilla, which one byte of a Boom demo's header turns on."""
COMPLEVEL_NAMES = {
    BOOM: "Boom 2.02",
    MBF: "MBF",
    13: "PrBoom 2.1",
    14: "PrBoom 2.2",
    15: "PrBoom 2.3",
    16: "PrBoom 2.4.0",
    PRBOOM: "PrBoom+",
    MBF21: "MBF21",
}

# Each option is on below the first level, and off from there until the second, where it can be set.
_COMP_HISTORY = {
    "telefrag": (MBF, MBF),
    "dropoff": (MBF, MBF),
    **dict.fromkeys(("vile", "pain", "skull", "blazing", "doorlight", "model", "god"), (8, MBF)),
    "falloff": (MBF, MBF),
    "floors": (7, MBF),
    "skymap": (MBF, MBF),
    "pursuit": (MBF, MBF),
    "doorstuck": (BOOM, MBF),
    "staylift": (MBF, MBF),
    "zombie": (10, MBF),
    "stairs": (BOOM, MBF),
    "infcheat": (MBF, MBF),
    "zerotags": (8, MBF),
    "moveblock": (10, 13),
    "respawn": (13, 13),
    "sound": (7, 14),
    "666": (3, 15),
    "soul": (15, 15),
    "maskedanim": (1, 15),
    "ouchface": (12, PRBOOM),
    "maxhealth": (7, PRBOOM),
    "translucency": (7, PRBOOM),
    "ledgeblock": (8, MBF21),
    "friendlyspawn": (12, MBF21),
    "voodooscroller": (MBF21, MBF21),
    "reservedlineflag": (MBF21, MBF21),
}
COMP_OPTIONS = tuple(_COMP_HISTORY)
"""dsda-doom's comp_* options, in the order of its table."""

_GONE_IN_MBF21 = (
    "moveblock",
    "sound",
    "666",
    "maskedanim",
    "ouchface",
    "maxhealth",
    "translucency",
)
_ON_BY_DEFAULT = ("pursuit", "zombie", "ledgeblock", "friendlyspawn", "reservedlineflag")

_BOOM_FIELDS = (
    *("monsters_remember", "variable_friction", "weapon_recoil", "allow_pushers"),
    *("player_bobbing", "demo_insurance", "seed"),
)
_MBF_FIELDS = (
    *("monster_infighting", "dogs", "friend_distance", "monster_backing"),
    *("monster_avoid_hazards", "monster_friction", "help_friends", "dog_jumping", "monkeys"),
)
_FIXED_IN_MBF21 = ("variable_friction", "allow_pushers", "demo_insurance")


class BoomOptions(NamedTuple):
    """The values in effect once dsda-doom has read a demo's header (G_ReadOptions)."""

    complevel: int
    """One of `COMPLEVEL_NAMES`, or `BOOM_COMPATIBILITY`."""
    monsters_remember: bool = True
    variable_friction: bool = True
    weapon_recoil: bool = False
    allow_pushers: bool = True
    player_bobbing: bool = True
    demo_insurance: bool = False
    seed: int = 1993
    monster_infighting: bool = True
    dogs: int = 0
    friend_distance: int = 0
    monster_backing: bool = False
    monster_avoid_hazards: bool = False
    monster_friction: bool = False
    help_friends: bool = False
    dog_jumping: bool = False
    monkeys: bool = False
    comp: frozenset[str] = frozenset()
    """Those of `COMP_OPTIONS` that are on."""
    air_control: bool = False
    """Whether players steer a little in the air, as under dsda-doom's -dsdademo."""

    def value(self, name: str) -> int:
        """Of a field or a comp option."""
        return name in self.comp if name in _COMP_HISTORY else int(getattr(self, name))

    def with_values(self, values: dict[str, int]) -> "BoomOptions":
        """With some fields and comp options set."""
        fields = self._asdict()
        for name, value in values.items():
            if name in _COMP_HISTORY:
                fields["comp"] = fields["comp"] | {name} if value else fields["comp"] - {name}
            else:
                fields[name] = type(fields[name])(value)
        return BoomOptions(**fields)


@functools.cache
def free_options(complevel: int) -> tuple[str, ...]:
    """The fields and the comp options that a header of this level can set."""
    names = [*_BOOM_FIELDS, *(_MBF_FIELDS if complevel >= MBF else ())]
    names += [name for name, (_, free) in _COMP_HISTORY.items() if complevel >= free]
    fixed = (*_FIXED_IN_MBF21, *_GONE_IN_MBF21) if complevel == MBF21 else ()
    return tuple(name for name in names if name not in fixed)


@functools.cache
def default_options(complevel: int) -> BoomOptions:
    """What dsda-doom records under -complevel, but for the seed, which it takes from the clock."""
    chosen = ("zombie",) if complevel == MBF else _ON_BY_DEFAULT
    comp = frozenset(
        name
        for name, (repaired, free) in _COMP_HISTORY.items()
        if (name in chosen if complevel >= free else complevel < repaired)
    )
    options = BoomOptions(complevel, comp=comp)
    if complevel < MBF:
        return options
    return options._replace(
        friend_distance=128, monster_avoid_hazards=True, monster_friction=True, dog_jumping=True
    )
