"""The records of a map's editor lumps, written with omgifol.

It wraps values that are out of range without a word, so they are checked here. Records repeat a
great deal from map to map, and are cached.
"""

from functools import lru_cache

from omg import mapedit

from ticdiff.errors import InputError
from ticdiff.formats.level import MapSector, MapThing


def _check(lump: str, *values: int) -> None:
    if min(values) < -0x8000 or max(values) > 0x7FFF:
        raise InputError(lump, f"{max(values, key=abs)} does not fit in 16 bits")


def _name(name: str) -> bytes:
    # Given a str, omgifol would replace the characters that it dislikes.
    return name.encode("latin-1")


@lru_cache(maxsize=1024)
def thing(value: MapThing) -> bytes:
    _check("THINGS", *value)
    record = mapedit.Thing(*value[:4])
    record.flags = value.flags
    return bytes(record)


def vertex(x: int, y: int) -> bytes:
    return bytes(mapedit.Vertex(x, y))


@lru_cache(maxsize=4096)
def linedef(
    start: int, end: int, flags: int, special: int, tag: int, front: int, back: int
) -> bytes:
    _check("LINEDEFS", start, end, special, tag, front, back)
    return bytes(
        mapedit.Linedef(start, end, flags=flags, action=special, tag=tag, front=front, back=back)
    )


@lru_cache(maxsize=4096)
def sidedef(textures: tuple[str, str, str], sector: int) -> bytes:
    return bytes(mapedit.Sidedef(0, 0, *map(_name, textures), sector))


@lru_cache(maxsize=4096)
def sector(value: MapSector) -> bytes:
    floor, ceiling, floor_flat, ceiling_flat, *rest = value
    _check("SECTORS", floor, ceiling, value.light, value.special, value.tag)
    return bytes(mapedit.Sector(floor, ceiling, _name(floor_flat), _name(ceiling_flat), *rest))
