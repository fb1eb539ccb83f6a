"""A PWAD's sections of sprites and flats, which ports move into the IWAD's.

Chocolate Doom's -merge keeps one closed section of each kind and drops any other, and dsda-doom
finds no map that lies inside one. Vanilla Doom and the engine find every lump, wherever it lies.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from ticdiff.formats.level import MAP_LUMPS
from ticdiff.formats.wad import Lump, Wad, pack_wad, parse_wad

_MARKER = re.compile(r"([SF])\1?_(START|END)")
_SPRITE_NAME = re.compile(r".{4}(.\d){1,2}")
_FLAT_SIZES = (4096, 4160, 8192)
_TEXTURE_LUMPS = ("TEXTURE1", "TEXTURE2", "PNAMES")
_SPRITE_LUMP = re.compile(r".{4}([A-\]][0-8]){1,2}")
"""A name, and one or two frames with their rotations. FIREBLU1 is no picture of FIRE."""


def has_sections(wad: Wad) -> bool:
    """Whether a WAD has any marker of sprites or flats."""
    return any(map(_MARKER.fullmatch, wad.index))


def section_fault(wad: Wad) -> str:
    """Why a port would lose lumps of this PWAD, if it would."""
    seen: set[str] = set()
    start = ""
    for lump in wad.lumps:
        marker = _MARKER.fullmatch(lump.name)
        if start and marker and (marker[1], marker[2]) == (start[0], "END"):
            start = ""
        elif start and (marker or lump.name in (MAP_LUMPS[0], *_TEXTURE_LUMPS)):
            return f"{start} is not closed before {lump.name}"
        elif marker and marker[2] == "START":
            if marker[1] in seen:
                return f"{lump.name} opens a second section of its kind"
            start = lump.name
        if marker:
            seen.add(marker[1])
    return f"{start} is never closed" if start else ""


def with_repaired_sections(wad: Wad) -> Wad:
    """The PWAD itself or, if its sections are faulty, its lumps in an order that loses none."""
    if not section_fault(wad):
        return wad
    in_maps = {
        position + offset
        for position, lump in enumerate(wad.lumps)
        if lump.name == MAP_LUMPS[0]
        for offset in range(-1, len(MAP_LUMPS))
    }
    lumps: dict[str, list[tuple[str, bytes]]] = {"": [], "S": [], "F": []}
    section = ""
    for position, lump in enumerate(wad.lumps):
        if marker := _MARKER.fullmatch(lump.name):
            section = marker[1] if marker[2] == "START" else ""
        elif wad.holds(lump):
            kind = section if position not in in_maps and _belongs_in(section, lump) else ""
            lumps[kind].append((lump.name, wad.read(position)))
    ordered = lumps.pop("")
    for kind, graphics in lumps.items():
        ordered += [(f"{kind * 2}_START", b""), *graphics, (f"{kind * 2}_END", b"")]
    return parse_wad(pack_wad(ordered), wad.name)


def _belongs_in(section: str, lump: Lump) -> bool:
    if lump.name in _TEXTURE_LUMPS:
        return False
    return bool(_SPRITE_NAME.fullmatch(lump.name)) if section == "S" else lump.size in _FLAT_SIZES


def pictured_sprites(wads: Iterable[Wad]) -> set[str]:
    """The names of the sprites that have at least one picture."""
    return {name[:4] for wad in wads for name in wad.index if _SPRITE_LUMP.fullmatch(name)}


@lru_cache(maxsize=16)
def section_lumps(wad: Wad, kind: str) -> frozenset[str]:
    """The names between a WAD's markers of a kind: "F" for flats, or "C" for colour maps."""
    starts, ends = ((f"{kind}_{it}", f"{kind * 2}_{it}") for it in ("START", "END"))
    if wad.index.keys().isdisjoint(starts):
        return frozenset()
    names, inside = [], False
    for lump in with_repaired_sections(wad).lumps:
        if lump.name in starts or lump.name in ends:
            inside = lump.name in starts
        elif inside:
            names.append(lump.name)
    return frozenset(names)
