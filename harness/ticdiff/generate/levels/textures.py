"""The wall textures of generated WADs. Only their names and heights can change play."""

import struct
from collections.abc import Mapping

from omg.txdef import PatchDef, TextureDef

WALL_TEXTURE = "STARTAN3"
_SWITCHES = """
    BRCOM BRN1 BRN2 BRNGN BROWN COMM COMP DIRT EXIT GRAY GRAY1 METAL PIPE SLAD STARG STON1 STON2
    STONE STRTN BLUE CMT GARG GSTON HOT LION SATYR SKIN VINE WOOD PANEL ROCK MET2 WDMET BRIK MOD1
    ZIM STON6 TEK MARB SKULL
"""
SWITCHES = _SWITCHES.split()
"""Each has two textures, whose names begin with SW1 and SW2."""
_SWITCH_TEXTURES = [f"SW{state}{name}" for name in SWITCHES for state in (1, 2)]
HEIGHTS = {
    # The first texture stands for "none", and its height still counts when a floor rises by one.
    "AASHITTY": 64,
    WALL_TEXTURE: 128,
    "STEP1": 16,
    "DOOR3": 72,
    **{f"SKY{number}": 128 for number in (1, 2, 3, 4)},
    **dict.fromkeys(_SWITCH_TEXTURES, 128),
}


def texture_lump(heights: Mapping[str, int], width: int) -> bytes:
    """A TEXTURE1 lump in which every texture shows the first patch of PNAMES."""
    # omgifol's Textures would sort them by name, and which comes first matters.
    patch = PatchDef(id=0, dummy1=1).pack()
    records = [
        TextureDef(name, 0, width, tall, 0, 1).pack() + patch for name, tall in heights.items()
    ]
    offsets = [4 + 4 * len(records) + 32 * number for number in range(len(records))]
    return struct.pack(f"<{len(records) + 1}I", len(records), *offsets) + b"".join(records)


_UNEVEN = {name: 1 + number % 5 for number, name in enumerate(_SWITCH_TEXTURES)}
UNEVEN_SWITCHES = {"TEXTURE1": texture_lump(HEIGHTS | _UNEVEN, 8), "TEXTURE2": texture_lump({}, 8)}
"""Lumps that replace an IWAD's textures, so that a switch's height changes when it is pressed."""
