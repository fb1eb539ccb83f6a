"""Which Doom a set of files is played as, and what its maps are called."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import PurePath

from ticdiff.errors import InputError
from ticdiff.formats.dehacked import Change
from ticdiff.formats.dehacked_strings import Texts
from ticdiff.formats.wad import Wad

_FINAL_DOOM_IWADS = ("tnt.wad", "plutonia.wad")
_MAP_NAME = re.compile(r"MAP\d\d|E\dM\d")


class GameVersion(StrEnum):
    """The DOS executable to behave as (Chocolate Doom's -gameversion)."""

    DOOM_1_9 = "1.9"
    ULTIMATE = "ultimate"
    FINAL = "final"
    FINAL2 = "final2"


VANILLA_COMPLEVELS = {2: GameVersion.DOOM_1_9, 3: GameVersion.ULTIMATE, 4: GameVersion.FINAL}


class GameMode(StrEnum):
    """What the IWAD holds (gamemode)."""

    SHAREWARE = "shareware"
    REGISTERED = "registered"
    RETAIL = "retail"
    COMMERCIAL = "commercial"


def is_commercial(iwad: Wad) -> bool:
    """Whether it is Doom II, or a game like it."""
    return "MAP01" in iwad.index


def game_mode(iwad: Wad, version: GameVersion) -> GameMode:
    """What an IWAD is played as (D_IdentifyVersion). Doom 1.9 knows no fourth episode."""
    if is_commercial(iwad):
        return GameMode.COMMERCIAL
    if "E1M1" not in iwad.index:
        raise InputError(iwad.name, "not a Doom IWAD: it has neither MAP01 nor E1M1")
    if "E4M1" in iwad.index and version is not GameVersion.DOOM_1_9:
        return GameMode.RETAIL
    return GameMode.REGISTERED if "E3M1" in iwad.index else GameMode.SHAREWARE


def detect(iwad: Wad) -> tuple[GameMode, GameVersion]:
    """What Chocolate Doom makes of an IWAD when no version is given (InitGameVersion)."""
    mode = game_mode(iwad, GameVersion.ULTIMATE)
    if mode is GameMode.RETAIL:
        return mode, GameVersion.ULTIMATE
    final = mode is GameMode.COMMERCIAL and PurePath(iwad.name).name.lower() in _FINAL_DOOM_IWADS
    return mode, GameVersion.FINAL if final else GameVersion.DOOM_1_9


def first_level(mode: GameMode, version: GameVersion, episode: int, level: int) -> tuple[int, int]:
    """The episode and map that a game starts on when asked for these (G_InitNew)."""
    episode = min(max(episode, 1), 3) if version is GameVersion.DOOM_1_9 else episode or 4
    if mode is GameMode.SHAREWARE:
        episode = 1
    return episode, max(1, level if mode is GameMode.COMMERCIAL else min(level, 9))


def map_name(iwad: Wad, episode: int, level: int, changes: Iterable[Change] = ()) -> str:
    """The name of a map's lump (P_SetupLevel). A patch can rename Doom II's, but no others."""
    if is_commercial(iwad):
        return Texts(changes).name("map0%i" if level < 10 else "map%i", level)
    # Doom writes the episode as one character. Only a broken trace has one that is no byte.
    return f"E{chr(ord('0') + episode) if 0 <= episode < 256 else episode}M{level}"


def map_names(*wads: Wad) -> list[str]:
    """The maps that some WADs hold under names that Doom can load."""
    return [name for wad in wads for name in wad.index if _MAP_NAME.fullmatch(name)]
