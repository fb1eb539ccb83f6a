"""Writing with omgifol: the records that its MapEditor holds, and its WAD as bytes.

omgifol wraps a value that is out of range without a word, so values are checked here. Records
repeat a great deal from map to map, and are cached.
"""

from functools import lru_cache
from types import SimpleNamespace

import omg

from ticdiff.errors import InputError
from ticdiff.formats.level import MAP_LUMPS, MapSector, MapThing
from ticdiff.formats.wad import Wad, pack_wad, parse_wad

_GROUPS = (
    (omg.HeaderGroup, "maps", omg.Lump, MAP_LUMPS),
    (omg.LumpGroup, "data"),
    (omg.MarkerGroup, "sprites", omg.Lump, "S"),
    (omg.MarkerGroup, "patches", omg.Lump, "P"),
    (omg.MarkerGroup, "flats", omg.Lump, "F"),
)


def new_wad() -> omg.WAD:
    """An empty WAD with the groups `maps`, `data`, `sprites`, `patches` and `flats`."""
    return omg.WAD(structure=_GROUPS)


def save_wad(wad: omg.WAD, name: str, magic: bytes = b"PWAD") -> Wad:
    """Write the groups in memory, in the order above."""
    lumps: list[tuple[str, bytes]] = []
    # It takes the place of omgifol's WadIO, which can write only to a file on disk.
    memory = SimpleNamespace(insert=lambda name, data, **_: lumps.append((name, data)))
    for group in wad.groups:
        group.save_wadio(memory)
    return parse_wad(pack_wad(lumps, magic), name)


def _check(lump: str, *values: int) -> None:
    if min(values) < -0x8000 or max(values) > 0x7FFF:
        raise InputError(lump, f"{max(values, key=abs)} does not fit in 16 bits")


def _name(name: str) -> bytes:
    # Given a str, omgifol would replace the characters that it dislikes.
    return name.encode("latin-1")


@lru_cache(maxsize=1024)
def thing(value: MapThing) -> omg.Thing:
    _check("THINGS", *value)
    return omg.Thing(*value[:4], flags=value.flags)


@lru_cache(maxsize=4096)
def linedef(
    start: int, end: int, flags: int, special: int, tag: int, front: int, back: int
) -> omg.Linedef:
    _check("LINEDEFS", start, end, special, tag, front, back)
    return omg.Linedef(start, end, flags=flags, action=special, tag=tag, front=front, back=back)


@lru_cache(maxsize=4096)
def sidedef(textures: tuple[str, str, str], sector: int) -> omg.Sidedef:
    return omg.Sidedef(0, 0, *map(_name, textures), sector)


@lru_cache(maxsize=4096)
def sector(value: MapSector) -> omg.Sector:
    floor, ceiling, floor_flat, ceiling_flat, *rest = value
    _check("SECTORS", floor, ceiling, *rest)
    return omg.Sector(floor, ceiling, _name(floor_flat), _name(ceiling_flat), *rest)
