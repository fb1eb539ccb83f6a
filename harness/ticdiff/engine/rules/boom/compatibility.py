"""A demo's options, in a form that compiled code reads quickly."""

from typing import Final, final

from mypy_extensions import i64

from ticdiff.engine.core.fixed import Fixed, wrap
from ticdiff.formats.boom_options import BoomOptions

BOOM_AS_VANILLA: Final = 7
"""Boom with its own compatibility switch on."""
LXDOOM: Final = 10
MBF: Final = 11
PRBOOM_2_1: Final = 13
PRBOOM_2_2: Final = 14
PRBOOM_2_3: Final = 15
MBF21: Final = 21


@final
class Compatibility:
    """Each `comp_` option that is on keeps an older behaviour, which is mostly vanilla's."""

    def __init__(self, options: BoomOptions) -> None:
        self.level: Final[i64] = options.complevel
        self.monsters_remember: Final = options.monsters_remember
        self.variable_friction: Final = options.variable_friction and self.level != BOOM_AS_VANILLA
        self.weapon_recoil: Final = options.weapon_recoil and self.level != BOOM_AS_VANILLA
        self.air_control: Final = options.air_control
        self.allow_pushers: Final = options.allow_pushers
        self.player_bobbing: Final = options.player_bobbing
        self.monster_infighting: Final = options.monster_infighting
        self.dogs: Final[i64] = options.dogs
        self.friend_distance: Final[Fixed] = wrap(options.friend_distance << 16)
        self.monster_backing: Final = options.monster_backing
        self.monster_avoid_hazards: Final = options.monster_avoid_hazards
        self.monster_friction: Final = options.monster_friction
        self.help_friends: Final = options.help_friends
        self.dog_jumping: Final = options.dog_jumping
        self.monkeys: Final = options.monkeys
        comp = options.comp
        self.comp_666: Final = "666" in comp
        self.comp_doorlight: Final = "doorlight" in comp
        self.comp_doorstuck: Final = "doorstuck" in comp
        self.comp_dropoff: Final = "dropoff" in comp
        self.comp_falloff: Final = "falloff" in comp
        self.comp_floors: Final = "floors" in comp
        self.comp_friendlyspawn: Final = "friendlyspawn" in comp
        self.comp_ledgeblock: Final = "ledgeblock" in comp
        self.comp_model: Final = "model" in comp
        self.comp_moveblock: Final = "moveblock" in comp
        self.comp_pain: Final = "pain" in comp
        self.comp_pursuit: Final = "pursuit" in comp
        self.comp_reservedlineflag: Final = "reservedlineflag" in comp
        self.comp_respawn: Final = "respawn" in comp
        self.comp_skull: Final = "skull" in comp
        self.comp_soul: Final = "soul" in comp
        self.comp_stairs: Final = "stairs" in comp
        self.comp_staylift: Final = "staylift" in comp
        self.comp_telefrag: Final = "telefrag" in comp
        self.comp_vile: Final = "vile" in comp
        self.comp_voodooscroller: Final = "voodooscroller" in comp
        self.comp_zerotags: Final = "zerotags" in comp
        self.comp_zombie: Final = "zombie" in comp
