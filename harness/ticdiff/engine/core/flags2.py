"""The bits of a thing's second flags (MF2_*), in the order of a patch's "MBF21 Bits".

They name what vanilla ties to a thing's type. dsda-doom goes by them at every level.
"""

from typing import Final

LOW_GRAVITY: Final = 1 << 0
SHORT_MISSILE_RANGE: Final = 1 << 1
DAMAGE_IGNORED: Final = 1 << 2
"""Those that it hurts do not turn on it."""
NO_BLAST_DAMAGE: Final = 1 << 3
FORCES_BLAST_DAMAGE: Final = 1 << 4
HIGHER_MISSILE_ODDS: Final = 1 << 5
RANGE_HALF: Final = 1 << 6
NO_THRESHOLD: Final = 1 << 7
LONG_MELEE: Final = 1 << 8
BOSS: Final = 1 << 9
MAP07_BOSS_1: Final = 1 << 10
MAP07_BOSS_2: Final = 1 << 11
E1M8_BOSS: Final = 1 << 12
E2M8_BOSS: Final = 1 << 13
E3M8_BOSS: Final = 1 << 14
E4M6_BOSS: Final = 1 << 15
E4M8_BOSS: Final = 1 << 16
RIPS: Final = 1 << 17
