"""The numbers of the weapons and of their ammunition (weapontype_t, ammotype_t)."""

from typing import Final

BULLETS: Final = 0
SHELLS: Final = 1
CELLS: Final = 2
ROCKETS: Final = 3
AMMO_TYPES: Final = 4
NO_AMMO: Final = 5

FIST: Final = 0
PISTOL: Final = 1
SHOTGUN: Final = 2
CHAINGUN: Final = 3
LAUNCHER: Final = 4
PLASMA_RIFLE: Final = 5
BFG: Final = 6
CHAINSAW: Final = 7
SUPER_SHOTGUN: Final = 8
NO_CHANGE: Final = 10

# The bits of a weapon's flags (WPF_*), by which MBF21 lets a patch move vanilla's special cases.
NO_THRUST: Final = 0x1
SILENT: Final = 0x2
NO_AUTOFIRE: Final = 0x4
FLEE_MELEE: Final = 0x8
SWITCH_FROM: Final = 0x10
NO_SWITCH_TO: Final = 0x20
