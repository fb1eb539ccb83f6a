"""Which Doom a set of files is played as."""

from enum import StrEnum


class GameVersion(StrEnum):
    """The DOS executable to behave as (Chocolate Doom's -gameversion)."""

    DOOM_1_9 = "1.9"
    ULTIMATE = "ultimate"
    FINAL = "final"
    FINAL2 = "final2"


class GameMode(StrEnum):
    """What the IWAD holds (gamemode)."""

    SHAREWARE = "shareware"
    REGISTERED = "registered"
    RETAIL = "retail"
    COMMERCIAL = "commercial"
