"""A tiny IWAD, so that generated cases can be played with no game data at all.

It has every lump that the ports ask for, with plain blocks of colour for pictures, and an empty
room for each map. Stored cases name it by its hash, so its bytes must not change.
"""

import struct
from functools import cache

import omg

from ticdiff.formats.level import MapSector, MapThing
from ticdiff.formats.wad import Wad
from ticdiff.generate import editor_numbers as editor
from ticdiff.generate.levels import omgifol_records
from ticdiff.generate.levels.editable_map import EditableMap, MapLine
from ticdiff.generate.levels.textures import HEIGHTS, texture_lump

_SPRITES = """
    TROOU SHTGE PUNGD PISGC PISFA SHTFB SHT2J CHGGB CHGFB MISGB MISFD SAWGD PLSGB PLSFB BFGGB BFGFB
    BLUDC PUFFD BAL1E BAL2E PLSSB PLSEE MISLD BFS1B BFE1F BFE2D TFOGJ IFOGE PLAYW POSSU SPOSU VILE]
    FIREH FATBB FBXPC SKELQ MANFB FATTT CPOST SARGN HEADL BAL7E BOSSO BOS2O SKULK SPIDS BSPIP APLSB
    APBXE CYBRP PAINM SSWVV KEENM BBRNB BOSFD ARM1B ARM2B BAR1B BEXPE FCANC BON1D BON2D BKEYB RKEYB
    YKEYB BSKUB RSKUB YSKUB STIMA MEDIA SOULD PINVD PSTRA PINSD MEGAD SUITA PMAPD PVISB CLIPA AMMOA
    ROCKA BROKA CELLA CELPA SHELA SBOXA BPAKA BFUGA MGUNA CSAWA LAUNA PLASA SHOTA SGN2A COLUA SMT2A
    GOR1C POL2A POL5A POL4A POL3B POL1A POL6B GOR2A GOR3A GOR4A GOR5A SMITA COL1A COL2A COL3A COL4A
    CANDA CBRAA COL6A TRE1A TRE2A ELECA CEYEC FSKUC COL5B TBLUD TGRND TREDD SMBTD SMGTD SMRTD HDB1A
    HDB2A HDB3A HDB4A HDB5A HDB6A POB1A POB2A BRS1A TLMPD TLP2D
"""
"""Each sprite's name, followed by the letter of its last frame."""
_DOOM2_MUSIC = """
    RUNNIN STALKS COUNTD BETWEE DOOM THE_DA SHAWN DDTBLU IN_CIT DEAD STLKS2 THEDA2 DOOM2 DDTBL2
    RUNNI2 DEAD2 STLKS3 ROMERO SHAWN2 MESSAG COUNT2 DDTBL3 AMPIE THEDA3 ADRIAN MESSG2 ROMER2 TENSE
    SHAWN3 OPENIN EVIL ULTIMA READ_M DM2TTL DM2INT
"""
_PICTURES = """
    TITLEPIC CREDIT HELP HELP1 HELP2 INTERPIC BOSSBACK VICTORY2 ENDPIC PFUB1 PFUB2 M_PAUSE M_DOOM
    STBAR STARMS STTMINUS STTPRCNT STFGOD0 STFDEAD0 STDISK STCDROM BRDR_T BRDR_B BRDR_L BRDR_R
    BRDR_TL BRDR_TR BRDR_BL BRDR_BR WIMINUS WIPCNT WIF WIENTER WIOSTK WIOSTS WISCRT2 WIOSTI WIFRGS
    WICOLON WITIME WISUCKS WIPAR WIKILRS WIVCTMS WIMSTT WIURH0 WIURH1 WISPLAT
"""
_NUMBERED_PICTURES = {
    **dict.fromkeys(("STTNUM{}", "STYSNUM{}", "STGNUM{}", "WINUM{}", "AMMNUM{}"), range(10)),
    **dict.fromkeys(("STFST{}0", "STFST{}1", "STFST{}2", "STFTR{}0", "STFTL{}0"), range(5)),
    **dict.fromkeys(("STFOUCH{}", "STFEVL{}", "STFKILL{}"), range(5)),
    **dict.fromkeys(("STFB{}", "STPB{}", "WIMAP{}"), range(4)),
    "STKEYS{}": range(6),
    "WIBP{}": range(1, 5),
    "STCFN{:03}": range(33, 96),
    "END{}": range(7),
}
_FLATS = (*editor.FLATS, editor.STAIR_FLAT, editor.CEILING_FLAT, editor.SKY, "FLOOR7_2", "GRNROCK")
_DONUT_FLAT = 0x16
"""The number of the flat that an overrunning donut lays; there must be that many."""


def _picture(width: int, height: int, colour: int, left: int = 0, top: int = 0) -> omg.Lump:
    """A block of one colour. All its columns are the same bytes."""
    column = bytes((0, height, colour, *[colour] * height, colour, 0xFF))
    offsets = [8 + 4 * width] * width
    return omg.Lump(struct.pack(f"<4h{width}I", width, height, left, top, *offsets) + column)


def _empty_room() -> EditableMap:
    corners = ((0, 0), (0, 256), (256, 256), (256, 0), (0, 0))
    things = [MapThing(48 * kind, 64, 90, kind, 7) for kind in editor.PLAYER_STARTS]
    things += [thing._replace(y=192, type=editor.DEATHMATCH_START) for thing in things]
    return EditableMap(
        tuple(MapLine(*corners[side], *corners[side + 1], 0) for side in range(4)),
        (MapSector(0, 128, editor.FLATS[0], editor.CEILING_FLAT, 160, 0, 0),),
        tuple(things),
    )


@cache
def tiny_iwad(commercial: bool = True) -> Wad:
    """A stand-in for Doom II's IWAD or, if not `commercial`, for The Ultimate Doom's."""
    if commercial:
        maps = [f"MAP{number:02}" for number in range(1, 33)]
        music = _DOOM2_MUSIC.split()
        titles = [f"CWILV{number:02}" for number in range(32)]
    else:
        maps = [f"E{episode}M{number}" for episode in range(1, 5) for number in range(1, 10)]
        music = [*maps[:27], "INTER", "INTRO", "INTROA", "BUNNY", "VICTOR"]
        titles = [f"WILV{episode}{number}" for episode in range(4) for number in range(9)]
        # Vanilla looks for these to be sure that it may load a PWAD.
        titles += ["DPHOOF", "BFGGA0", "HEADA1", "CYBRA1", "SPIDA1D1"]
        titles += [
            f"WIA{e}{spot:02}{n:02}" for e in range(3) for spot in range(10) for n in range(3)
        ]
    wad = omgifol_records.new_wad()
    wad.maps.update(dict.fromkeys(maps, _empty_room().lumps()))

    # Three bits of red, three of green and two of blue; light does not dim them.
    palette = bytes(part for i in range(256) for part in (i & 0xE0, i << 3 & 0xE0, i << 6 & 0xC0))
    wad.data["PLAYPAL"] = omg.Lump(palette * 14)
    wad.data["COLORMAP"] = omg.Lump(bytes(range(256)) * 34)
    wad.data["ENDOOM"] = omg.Lump(bytes(4000))
    wad.data["TEXTURE1"] = omg.Lump(texture_lump(HEIGHTS, 64))
    wad.data["PNAMES"] = omg.Lump(struct.pack("<I8s", 1, b"WALL"))
    wad.data.update({f"D_{name}": omg.Lump() for name in music})
    numbered = [name.format(n) for name, numbers in _NUMBERED_PICTURES.items() for n in numbers]
    wad.data.update(dict.fromkeys((*_PICTURES.split(), *numbered, *titles), _picture(1, 1, 0xFF)))

    for number, sprite in enumerate(_SPRITES.split()):
        for frame in range(ord("A"), ord(sprite[4]) + 1):
            wad.sprites[f"{sprite[:4]}{chr(frame)}0"] = _picture(8, 16, 255 - number, 4, 16)
    wad.patches["WALL"] = _picture(64, 128, 0x92)
    for number, name in enumerate(_FLATS):
        wad.flats[name] = omg.Lump(bytes([0x24 + 9 * number]) * 4096)
    wad.flats.update({f"SPARE{n}": omg.Lump() for n in range(len(_FLATS), _DONUT_FLAT + 1)})
    return omgifol_records.save_wad(wad, "tiny2.wad" if commercial else "tiny1.wad", b"IWAD")
