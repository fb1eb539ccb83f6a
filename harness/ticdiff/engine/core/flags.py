"""The bits of a thing's flags (MF_*)."""

from typing import Final

ITEM: Final = 0x1
"""MF_SPECIAL: can be picked up."""
SOLID: Final = 0x2
SHOOTABLE: Final = 0x4
NO_SECTOR: Final = 0x8
NO_BLOCKMAP: Final = 0x10
AMBUSH: Final = 0x20
JUST_HIT: Final = 0x40
JUST_ATTACKED: Final = 0x80
SPAWN_CEILING: Final = 0x100
NO_GRAVITY: Final = 0x200
DROP_OFF: Final = 0x400
PICKS_UP: Final = 0x800
NO_CLIP: Final = 0x1000
FLOAT: Final = 0x4000
TELEPORT: Final = 0x8000
MISSILE: Final = 0x10000
DROPPED: Final = 0x20000
SHADOW: Final = 0x40000
NO_BLOOD: Final = 0x80000
CORPSE: Final = 0x100000
IN_FLOAT: Final = 0x200000
COUNT_KILL: Final = 0x400000
COUNT_ITEM: Final = 0x800000
CHARGING: Final = 0x1000000
"""MF_SKULLFLY: a lost soul in flight."""
NOT_IN_DEATHMATCH: Final = 0x2000000
COLOUR_SHIFT: Final = 26
"""MF_TRANSSHIFT: where a player's colour is kept."""

# MBF's.
TOUCHY: Final = 0x10000000
"""Dies when something solid touches it."""
BOUNCES: Final = 0x20000000
FRIEND: Final = 0x40000000
