"""What dsda-doom adds to vanilla's states and thing types, in the form of core/tables.py.

This module is not compiled. The tests check it against the tables inside a running port.
"""
# ruff: noqa: E501

from ticdiff.engine.core import kinds, weapons

STATES = """\
 967 TNT1 -1 > 967
 968 MISL 1000:Die > 968
 969 MISL 4:Scream 6:Detonate 10 > 0
 972 DOGS 10:Look*2 > 972
 974 DOGS 2:Chase*8 > 974
 982 DOGS 8:FaceTarget*2 8:SargAttack > 974
 985 DOGS 2 2:Pain > 974
 987 DOGS 8 8:Scream 4 4:Fall 4 -1 > 0
 993 DOGS 5*6 > 974
 999 BFGG 10:BFGsound 1:FireOldBFG*40 0:Light0 20:ReFire > 81
1042 PLS1 6 6 > 1042
1044 PLS1 4*5 > 0
1049 PLS2 4 4 > 1049
1051 PLS2 6*3 > 0
1054 BON3 6 > 1054
1055 BON4 6 > 1055
1056 SKUL 10:Look > 1056
1057 SKUL 5:Chase*4 > 1057
1061 SKUL 4:FaceTarget 5:BetaSkullAttack 4 > 1057
1064 SKUL 4 2:Pain > 1057
1066 SKUL 4 > 1057
1067 SKUL 5*4 5:Scream 5 5:Fall 5:Stop > 1074
1075 MISL 8:Mushroom > 128
"""

THINGS = """\
pusher         5001 1000   0   8   8  10 0 8   0       10  967   0   0   0 0    0 0   0 -      -      -     -     -
puller         5002 1000   0   8   8  10 0 8   0       10  967   0   0   0 0    0 0   0 -      -      -     -     -
dog             888  500  10  12  28 100 0 8 180   400006  972 974 985 982 0  987 0 993 dgsit  dgdth  dgact dgatk dgpain
beta-plasma-1    -1 1000 25u  13   8 100 4 8   0 20010610 1042   0   0   0 0 1044 0   0 plasma firxpl -     -     -
beta-plasma-2    -1 1000 25u   6   8 100 4 8   0 20010610 1049   0   0   0 0 1051 0   0 plasma firxpl -     -     -
sceptre        2016 1000   0  10  16 100 0 8   0   800001 1054   0   0   0 0    0 0   0 -      -      -     -     -
bible          2017 1000   0  20  10 100 0 8   0   800001 1055   0   0   0 0    0 0   0 -      -      -     -     -
music-source  14164 1000   0  16  16 100 0 8   0       10  967   0   0   0 0    0 0   0 -      -      -     -     -
"""

POINT_SIZED = ("pusher", "puller", "music-source")
"""Their radius and height are in fixed point, not in map units."""

BLANK_THING = "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 - - - - -"
"""A row without its name, for a type that a patch adds."""

LAST_THINGS = """\
map-spot         -1 1000 0 20 16 100 0 8 0 218 0 0 0 0 0 0 0 0 - - - - -
map-spot         -1 1000 0 20 16 100 0 8 0   0 0 0 0 0 0 0 0 0 - - - - -
map-spot         -1 1000 0 20 16 100 0 8 0 218 0 0 0 0 0 0 0 0 - - - - -
map-spot         -1 1000 0 20 16 100 0 8 0  18 0 0 0 0 0 0 0 0 - - - - -
ambient-sound 14064 1000 0 20 16 100 0 8 0  18 0 0 0 0 0 0 0 0 - - - - -
"""
"""These follow whatever patches add. A map in Doom's format can have only the last."""

SPRITES = "TNT1 DOGS PLS1 PLS2 BON3 BON4"
SOUNDS = "dgsit dgatk dgact dgdth dgpain"

FLAGS2 = {
    kinds.ARCH_VILE: "SHORTMRANGE DMGIGNORED NOTHRESHOLD",
    kinds.REVENANT: "LONGMELEE RANGEHALF",
    kinds.MANCUBUS: "MAP07BOSS1",
    kinds.BARON: "E1M8BOSS",
    kinds.LOST_SOUL: "RANGEHALF",
    kinds.MASTERMIND: "NORADIUSDMG RANGEHALF FULLVOLSOUNDS E3M8BOSS E4M8BOSS",
    kinds.ARACHNOTRON: "MAP07BOSS2",
    kinds.CYBERDEMON: "NORADIUSDMG HIGHERMPROB RANGEHALF FULLVOLSOUNDS E2M8BOSS E4M6BOSS",
}
"""What vanilla decides by a thing's type, as MBF21's flags."""

DROPPED = {
    kinds.ZOMBIEMAN: kinds.CLIP,
    kinds.SS_GUARD: kinds.CLIP,
    kinds.SHOTGUN_GUY: kinds.SHOTGUN,
    kinds.CHAINGUNNER: kinds.CHAINGUN,
}

WEAPON_FLAGS = {
    weapons.FIST: "FLEEMELEE AUTOSWITCHFROM NOAUTOSWITCHTO",
    weapons.PISTOL: "AUTOSWITCHFROM",
    weapons.LAUNCHER: "NOAUTOFIRE",
    weapons.BFG: "NOAUTOFIRE",
    weapons.CHAINSAW: "NOTHRUST FLEEMELEE NOAUTOSWITCHTO",
}

_SOULSPHERE, _MEGASPHERE = 55, 62
TRANSLUCENT = (
    *(kinds.VILE_FIRE, kinds.SMOKE, kinds.MANCUBUS_SHOT, kinds.BARON_SHOT, kinds.SPAWN_FIRE),
    *(kinds.IMP_SHOT, kinds.CACODEMON_SHOT, kinds.PLASMA, kinds.BFG_BALL, kinds.ARACHNOTRON_SHOT),
    *(kinds.PUFF, kinds.TELEPORT_FOG, kinds.ITEM_FOG, kinds.INVULNERABILITY, kinds.INVISIBILITY),
    *(_SOULSPHERE, _MEGASPHERE),
)
