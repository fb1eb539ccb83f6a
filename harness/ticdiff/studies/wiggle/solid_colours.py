"""A PWAD in which every surface has one colour, so that a frame shows nothing but edges."""

import struct

from ticdiff.formats.wad import Wad, pack_wad, parse_wad

FLATS = {"NEARCEIL": 197, "FARCEIL": 96, "NEARFLOR": 146, "FARFLOOR": 136}
TEXTURES = {"UPPER": 215, "LOWER": 180, "OUTER": 85}
COLOURS = FLATS | TEXTURES
"""Each surface's palette index."""

_PATCH_WIDTH, _PATCH_HEIGHT = 8, 128
_LIGHT_LEVELS = 34


def solid_colour_wad(iwad: Wad) -> Wad:
    """The flats and textures, a light table that darkens nothing, and an invisible pistol.

    The textures go in TEXTURE2, which a Doom II IWAD does not use.
    """
    known = iwad.read(iwad.index["PNAMES"])
    (count,) = struct.unpack_from("<i", known)
    added = b"".join(name.encode().ljust(8, b"\0") for name in TEXTURES)
    lumps = [
        ("COLORMAP", bytes(range(256)) * _LIGHT_LEVELS),
        ("PNAMES", struct.pack("<i", count + len(TEXTURES)) + known[4 : 4 + 8 * count] + added),
        ("TEXTURE2", _texture_list(count)),
        *((name, _patch(colour)) for name, colour in TEXTURES.items()),
        ("FF_START", b""),
        *((name, bytes([colour]) * 64 * 64) for name, colour in FLATS.items()),
        ("FF_END", b""),
        ("SS_START", b""),
        ("PISGA0", _patch(None)),
        ("SS_END", b""),
    ]
    return parse_wad(pack_wad(lumps), "paint.wad")


def _patch(colour: int | None) -> bytes:
    """A picture whose columns all share one post, or none."""
    header = struct.pack("<4h", _PATCH_WIDTH, _PATCH_HEIGHT, 0, 0)
    offsets = struct.pack("<i", len(header) + 4 * _PATCH_WIDTH) * _PATCH_WIDTH
    post = b"" if colour is None else bytes([0, _PATCH_HEIGHT, *[colour] * (_PATCH_HEIGHT + 2)])
    return header + offsets + post + b"\xff"


def _texture_list(first_patch: int) -> bytes:
    entries = [
        struct.pack("<8s4x2h4xh4xh4x", name.encode(), _PATCH_WIDTH, _PATCH_HEIGHT, 1, patch)
        for patch, name in enumerate(TEXTURES, first_patch)
    ]
    start = 4 + 4 * len(entries)
    offsets = [start + number * len(entry) for number, entry in enumerate(entries)]
    return struct.pack(f"<{1 + len(entries)}i", len(entries), *offsets) + b"".join(entries)
