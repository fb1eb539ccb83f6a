"""The states that the game logic singles out (statenum_t)."""

from typing import Final

NONE: Final = 0  # S_NULL
CHAINGUN_FIRE: Final = 52  # S_CHAIN1
MEDIUM_BLOOD: Final = 91  # S_BLOOD2
SMALL_BLOOD: Final = 92  # S_BLOOD3
SPARKLESS_PUFF: Final = 95  # S_PUFF3
PLAYER_STAND: Final = 149  # S_PLAY
PLAYER_RUN: Final = 150  # S_PLAY_RUN1
PLAYER_AIM: Final = 154  # S_PLAY_ATK1
PLAYER_FIRE: Final = 155  # S_PLAY_ATK2
VILE_HEAL: Final = 266  # S_VILE_HEAL1
DEMON_RUN: Final = 477  # S_SARG_RUN1
DEMON_PAIN_END: Final = 489  # S_SARG_PAIN2
BRAIN_EXPLOSION: Final = 799  # S_BRAINEXPLODE1
GIBS: Final = 895  # S_GIBS
