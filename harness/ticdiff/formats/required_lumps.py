"""The lumps, textures and music that vanilla asks for by name, even when it draws nothing."""
# ruff: noqa: SIM905

from functools import lru_cache

from ticdiff.formats.dehacked_strings import Texts
from ticdiff.formats.version import GameMode
from ticdiff.formats.wad import lump_name

_START_UP = """
    PLAYPAL COLORMAP PNAMES TEXTURE1 S_START S_END F_START F_END STTPRCNT STARMS STFGOD0 STFDEAD0
""".split()
_NUMBERED_AT_START_UP = {
    "STCFN%.3d": range(33, 96),
    "STTNUM%d": range(10),
    "STYSNUM%d": range(10),
    "STKEYS%d": range(6),
    "STGNUM%d": range(2, 8),
    "STFB%d": range(1),
    **dict.fromkeys(("STFTR%d0", "STFTL%d0", "STFOUCH%d", "STFEVL%d", "STFKILL%d"), range(5)),
}
_INTERMISSION = """
    WIPCNT WIF WIENTER WIOSTK WIOSTS WISCRT2 WIFRGS WICOLON WITIME WISUCKS WIPAR WIKILRS WIVCTMS
    WIMSTT STFST01 STFDEAD0
""".split()
_NUMBERED_AT_INTERMISSION = {"WINUM%d": range(10), "STPB%d": range(4), "WIBP%d": range(1, 5)}
_MAP_ANIMATIONS = {1: [3] * 10, 2: [1] * 7 + [3], 3: [3] * 6}
"""For each episode, the frames of each animation on its map."""

_SHAREWARE_SWITCHES = """
    BRCOM BRN1 BRN2 BRNGN BROWN COMM COMP DIRT EXIT GRAY GRAY1 METAL PIPE SLAD STARG STON1 STON2
    STONE STRTN
"""
_REGISTERED_SWITCHES = " BLUE CMT GARG GSTON HOT LION SATYR SKIN VINE WOOD"
_COMMERCIAL_SWITCHES = " PANEL ROCK MET2 WDMET BRIK MOD1 ZIM STON6 TEK MARB SKULL"

# The first and the last picture of each.
_ANIMATED_FLATS = """
    NUKAGE1 NUKAGE3  FWATER1 FWATER4  SWATER1 SWATER4  LAVA1 LAVA4  BLOOD1 BLOOD3  RROCK05 RROCK08
    SLIME01 SLIME04  SLIME05 SLIME08  SLIME09 SLIME12
"""
_ANIMATED_TEXTURES = """
    BLODGR1 BLODGR4  SLADRIP1 SLADRIP3  BLODRIP1 BLODRIP4  FIREWALA FIREWALL  GSTFONT1 GSTFONT3
    FIRELAV3 FIRELAVA  FIREMAG1 FIREMAG3  FIREBLU1 FIREBLU2  ROCKRED1 ROCKRED3  BFALL1 BFALL4
    SFALL1 SFALL4  WFALL1 WFALL4  DBRAIN1 DBRAIN4
"""

_DOOM_II_MUSIC = """
    runnin stalks countd betwee doom the_da shawn ddtblu in_cit dead stlks2 theda2 doom2 ddtbl2
    runni2 dead2 stlks3 romero shawn2 messag count2 ddtbl3 ampie theda3 adrian messg2 romer2 tense
    shawn3 openin evil ultima read_m dm2ttl dm2int
""".split()
_FOURTH_EPISODE_MUSIC = "e3m4 e3m2 e3m3 e1m5 e2m7 e2m4 e2m6 e2m5 e1m9".split()


def _numbered(texts: Texts, patterns: dict[str, range]) -> list[str]:
    return [texts.name(pattern, n) for pattern, numbers in patterns.items() for n in numbers]


@lru_cache(maxsize=16)
def start_up_lumps(texts: Texts) -> list[str]:
    """Those of R_InitData, HU_Init and ST_Init, but for the status bar, which has two forms."""
    faces = [texts.name("STFST%d%d", pain, look) for pain in range(5) for look in range(3)]
    return [*map(texts.name, _START_UP), *_numbered(texts, _NUMBERED_AT_START_UP), *faces]


@lru_cache(maxsize=16)
def intermission_lumps(texts: Texts, mode: GameMode, episode: int) -> list[str]:
    """Those of WI_loadData, but for the word "items", which has two forms."""
    if mode is GameMode.COMMERCIAL:
        names = _numbered(texts, {"CWILV%2.2d": range(32)})
    else:
        names = [texts.name("WILV%d%d", episode - 1, level) for level in range(9)]
        names += map(texts.name, ("WIURH0", "WIURH1", "WISPLAT"))
        for spot, frames in enumerate(_MAP_ANIMATIONS.get(episode, [])):
            names += [texts.name("WIA%d%.2d%.2d", episode - 1, spot, n) for n in range(frames)]
    names += [*map(texts.name, _INTERMISSION), *_numbered(texts, _NUMBERED_AT_INTERMISSION)]
    has_map = mode is not GameMode.COMMERCIAL and episode != 4
    return [*names, texts.name("WIMAP%d", episode - 1) if has_map else texts.name("INTERPIC")]


@lru_cache(maxsize=16)
def switch_textures(texts: Texts, mode: GameMode) -> list[str]:
    """Each switch's two textures, one after the other (P_InitSwitchList)."""
    names = _SHAREWARE_SWITCHES
    names += "" if mode is GameMode.SHAREWARE else _REGISTERED_SWITCHES
    names += _COMMERCIAL_SWITCHES if mode is GameMode.COMMERCIAL else ""
    return [texts.name(side + name) for name in names.split() for side in ("SW1", "SW2")]


@lru_cache(maxsize=16)
def animations(texts: Texts, of_flats: bool) -> list[tuple[str, str]]:
    """The first and the last picture of each animated flat or texture (P_InitPicAnims)."""
    names = [*map(texts.name, (_ANIMATED_FLATS if of_flats else _ANIMATED_TEXTURES).split())]
    return list(zip(names[::2], names[1::2], strict=True))


def level_music(mode: GameMode, episode: int, level: int) -> str | None:
    """The name of a level's music (S_Start), or None beyond the table."""
    if mode is GameMode.COMMERCIAL:
        return _DOOM_II_MUSIC[level - 1] if level <= len(_DOOM_II_MUSIC) else None
    return f"e{episode}m{level}" if episode < 4 else _FOURTH_EPISODE_MUSIC[level - 1]


def music_lump(texts: Texts, music: str) -> str:
    return lump_name(f"d_{texts.text(music)}".encode("latin-1")[:8])
