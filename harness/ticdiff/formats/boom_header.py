"""The headers of Boom's, MBF's, PrBoom's and MBF21's demos (G_ReadDemoHeader).

A header has many bytes that do not affect play. They are kept by writing over the header as it
was read, and only where a value has changed.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.boom_options import (
    BOOM,
    BOOM_COMPATIBILITY,
    COMP_OPTIONS,
    COMPLEVEL_NAMES,
    MBF21,
    BoomOptions,
    default_options,
    free_options,
)

COMPLEVELS = {202: BOOM, 203: 11, 210: 13, 211: 14, 212: 15, 213: 16, 214: 17, 221: MBF21}
VERSIONS = {BOOM_COMPATIBILITY: 202, **{level: version for version, level in COMPLEVELS.items()}}
IN_GAME = ("in_game0", "in_game1", "in_game2", "in_game3")

_GAME = ("skill", "episode", "map", "deathmatch", "console_player")
_MONSTERS = ("respawn_monsters", "fast", "no_monsters")
_HABITS = (
    *("monster_backing", "monster_avoid_hazards", "monster_friction", "help_friends"),
    *("dog_jumping", "monkeys"),
)
GAME_FIELDS = (*_GAME, *_MONSTERS, *IN_GAME)
"""What a vanilla header has too. The name `respawn` belongs to a comp option."""

_SIZES = {"seed": 4, "friend_distance": 2}
_NUMBERS = frozenset((*GAME_FIELDS, *_SIZES, "dogs", "comp_count"))
"""All other fields are true if they are not 0."""
_START_SIZE = 7
_UNUSED = ""
_UNUSED_PLAYERS = (_UNUSED,) * 28
_MBF_FIELDS = (
    *(_UNUSED, *_GAME, "monsters_remember", "variable_friction", "weapon_recoil", "allow_pushers"),
    *(_UNUSED, "player_bobbing", *_MONSTERS, "demo_insurance", "seed"),
    *("monster_infighting", "dogs", _UNUSED, _UNUSED, "friend_distance", *_HABITS),
    *(*COMP_OPTIONS, *(_UNUSED,) * 6),
)
_MBF21_FIELDS = (
    *(*_GAME, "monsters_remember", "weapon_recoil", "player_bobbing", *_MONSTERS, "seed"),
    *("monster_infighting", "dogs", "friend_distance", *_HABITS, "comp_count"),
)
_MBF21_COMP = tuple(name for name in COMP_OPTIONS if name in free_options(MBF21))
_COMP_COUNT_AT = _START_SIZE + sum(_SIZES.get(name, 1) for name in _MBF21_FIELDS) - 1
_BEFORE_THEY_EXISTED = {"voodooscroller": 1, "reservedlineflag": 0}
"""What holds in an MBF21 demo that is older than these options."""


class BoomHeader(NamedTuple):
    game: Mapping[str, int]
    """The values of `GAME_FIELDS`."""
    options: BoomOptions
    data: bytes


class _Places(NamedTuple):
    fields: Mapping[str, slice]
    size: int


@functools.cache
def _places(complevel: int, comp_count: int) -> _Places:
    names = (*_MBF21_FIELDS, *_MBF21_COMP[:comp_count]) if complevel == MBF21 else _MBF_FIELDS
    read = {*GAME_FIELDS, *free_options(complevel), "comp_count"}
    fields, size = {}, _START_SIZE
    for name in (*names, *IN_GAME, *_UNUSED_PLAYERS):
        start, size = size, size + _SIZES.get(name, 1)
        if name in read:
            fields[name] = slice(start, size)
    return _Places(fields, size)


def _complevel(data: bytes) -> int:
    complevel = COMPLEVELS[data[0]]
    is_compatible = complevel == BOOM and any(data[_START_SIZE : _START_SIZE + 1])
    return BOOM_COMPATIBILITY if is_compatible else complevel


def _places_in(data: bytes) -> _Places:
    complevel = _complevel(data)
    count = data[_COMP_COUNT_AT] if complevel == MBF21 and len(data) > _COMP_COUNT_AT else 0
    return _places(complevel, min(count, len(_MBF21_COMP)))


def read_boom_header(data: bytes, name: str) -> BoomHeader:
    """The header at the start of `data`, whose first byte is one of `COMPLEVELS`."""
    complevel = _complevel(data)
    fields, size = _places_in(data)
    if len(data) < size:
        kind = f"version {data[0]}, {COMPLEVEL_NAMES[COMPLEVELS[data[0]]]}"
        raise InputError(name, f"the demo is cut short inside its header ({kind})")
    values = {field: int.from_bytes(data[place]) for field, place in fields.items()}
    if (count := values.pop("comp_count", 0)) > len(_MBF21_COMP):
        cause = f"its MBF21 header has {count} comp options, and only {len(_MBF21_COMP)} are known"
        raise InputError(name, cause)
    game = {field: values.pop(field) for field in GAME_FIELDS}
    implied = _BEFORE_THEY_EXISTED if complevel == MBF21 else {}
    return BoomHeader(game, default_options(complevel).with_values(implied | values), data[:size])


def pack_boom_header(game: Mapping[str, int], options: BoomOptions, stored: bytes = b"") -> bytes:
    """A header with these values. Its other bytes are those of `stored`, if that can hold them."""
    data = stored if stored and _can_hold(stored, options) else _blank_header(options.complevel)
    header = bytearray(data)
    for name, place in _places_in(data).fields.items():
        if name == "comp_count":
            continue
        value = game[name] if name in game else options.value(name)
        if name in _NUMBERS or value != any(data[place]):
            header[place] = value.to_bytes(place.stop - place.start)
    return bytes(header)


def _can_hold(stored: bytes, options: BoomOptions) -> bool:
    if _complevel(stored) != options.complevel:
        return False
    absent = set(free_options(options.complevel)).difference(_places_in(stored).fields)
    implied = default_options(options.complevel).with_values(_BEFORE_THEY_EXISTED)
    return all(options.value(name) == implied.value(name) for name in absent)


@functools.cache
def _blank_header(complevel: int) -> bytes:
    """It holds the options that the level fixes too, as other ports than dsda-doom read them."""
    header = bytearray(_places(complevel, len(_MBF21_COMP)).size)
    signature = b"\x1dBoom\xe6" if complevel <= BOOM else b"\x1dMBF\xe6\0"
    header[:_START_SIZE] = bytes([VERSIONS[complevel]]) + signature
    if complevel == MBF21:
        header[_COMP_COUNT_AT] = len(_MBF21_COMP)
    elif complevel <= BOOM:
        header[_START_SIZE] = complevel == BOOM_COMPATIBILITY
    else:
        first = _places(complevel, len(_MBF21_COMP)).fields[COMP_OPTIONS[0]].start
        header[first : first + len(COMP_OPTIONS)] = map(
            default_options(complevel).value, COMP_OPTIONS
        )
    return bytes(header)
