"""The names that dsda-doom knows in a DeHackEd or BEX patch. It ignores their case."""
# ruff: noqa: SIM905

from ticdiff.formats import dehacked_fields

ARGS = tuple(f"args{n}" for n in range(1, 9))

FIELDS = {
    "thing": (
        *dehacked_fields.FIELDS["thing"],
        *("bits2", "dropped item", "blood color", "mbf21 bits", "rip sound", "fast speed"),
        *("infighting group", "projectile group", "splash group", "melee range"),
    ),
    "frame": (*dehacked_fields.FIELDS["frame"], *ARGS, "mbf21 bits"),
    "pointer": dehacked_fields.FIELDS["pointer"],
    "weapon": (*dehacked_fields.FIELDS["weapon"], "ammo per shot", "mbf21 bits"),
    "ammo": dehacked_fields.FIELDS["ammo"],
    "misc": dehacked_fields.FIELDS["misc"],
}
"""Those of the sections that play can feel."""


def _bits(names: str) -> dict[str, int]:
    return {name: 1 << place for place, name in enumerate(names.split())}


THING_BITS = _bits("""
    SPECIAL SOLID SHOOTABLE NOSECTOR NOBLOCKMAP AMBUSH JUSTHIT JUSTATTACKED SPAWNCEILING NOGRAVITY
    DROPOFF PICKUP NOCLIP SLIDE FLOAT TELEPORT MISSILE DROPPED SHADOW NOBLOOD CORPSE INFLOAT
    COUNTKILL COUNTITEM SKULLFLY NOTDMATCH TRANSLATION1 TRANSLATION2 TOUCHY BOUNCES FRIEND
    TRANSLUCENT
""")
MBF21_THING_BITS = _bits("""
    LOGRAV SHORTMRANGE DMGIGNORED NORADIUSDMG FORCERADIUSDMG HIGHERMPROB RANGEHALF NOTHRESHOLD
    LONGMELEE BOSS MAP07BOSS1 MAP07BOSS2 E1M8BOSS E2M8BOSS E3M8BOSS E4M6BOSS E4M8BOSS RIP
    FULLVOLSOUNDS
""")
WEAPON_BITS = _bits("NOTHRUST SILENT NOAUTOFIRE FLEEMELEE AUTOSWITCHFROM NOAUTOSWITCHTO")

# Boom's names. Two of its unused bits mean something in MBF, but not under these names.
_BOOM_BITS = {
    "TRANSLATION": THING_BITS["TRANSLATION1"],
    "UNUSED1": THING_BITS["TRANSLATION2"],
    "UNUSED2": 0,
    "UNUSED3": 0,
    "UNUSED4": THING_BITS["TRANSLUCENT"],
}

BITS = {
    ("thing", "bits"): THING_BITS | _BOOM_BITS,
    ("thing", "mbf21 bits"): MBF21_THING_BITS,
    ("frame", "mbf21 bits"): _bits("SKILL5FAST"),
    ("weapon", "mbf21 bits"): WEAPON_BITS,
}
"""The fields that take names in place of a number."""

VANILLA_ACTIONS = """
    Light0 WeaponReady Lower Raise Punch ReFire FirePistol Light1 FireShotgun Light2 FireShotgun2
    CheckReload OpenShotgun2 LoadShotgun2 CloseShotgun2 FireCGun GunFlash FireMissile Saw FirePlasma
    BFGsound FireBFG BFGSpray Explode Pain PlayerScream Fall XScream Look Chase FaceTarget PosAttack
    Scream SPosAttack VileChase VileStart VileTarget VileAttack StartFire Fire FireCrackle Tracer
    SkelWhoosh SkelFist SkelMissile FatRaise FatAttack1 FatAttack2 FatAttack3 BossDeath CPosAttack
    CPosRefire TroopAttack SargAttack HeadAttack BruisAttack SkullAttack Metal SpidRefire BabyMetal
    BspiAttack Hoof CyberAttack PainAttack PainDie KeenDie BrainPain BrainScream BrainDie BrainAwake
    BrainSpit SpawnSound SpawnFly BrainExplode
""".split()
MBF_ACTIONS = """
    Detonate Mushroom Die Spawn Turn Face Scratch PlaySound RandomJump LineEffect FireOldBFG
    BetaSkullAttack Stop
""".split()
MBF21_ACTIONS: dict[str, tuple[int, ...]] = {
    "SpawnObject": (0,) * 8,
    "MonsterProjectile": (0,) * 5,
    "MonsterBulletAttack": (0, 0, 1, 3, 5),
    "MonsterMeleeAttack": (3, 8, 0, 0),
    "RadiusDamage": (0, 0),
    "NoiseAlert": (),
    "HealChase": (0, 0),
    "SeekTracer": (0, 0),
    "FindTracer": (0, 10),
    "ClearTracer": (),
    "JumpIfHealthBelow": (0, 0),
    "JumpIfTargetInSight": (0, 0),
    "JumpIfTargetCloser": (0, 0),
    "JumpIfTracerInSight": (0, 0),
    "JumpIfTracerCloser": (0, 0),
    "JumpIfFlagsSet": (0, 0, 0),
    "AddFlags": (0, 0),
    "RemoveFlags": (0, 0),
    "WeaponProjectile": (0,) * 5,
    "WeaponBulletAttack": (0, 0, 1, 5, 3),
    "WeaponMeleeAttack": (2, 10, 1 << 16, 0, 0),
    "WeaponSound": (0, 0),
    "WeaponAlert": (),
    "WeaponJump": (0, 0),
    "ConsumeAmmo": (0,),
    "CheckAmmo": (0, 0),
    "RefireTo": (0, 0),
    "GunFlashTo": (0, 0),
}
"""Each with the default of every argument that it takes."""

STORIES = {
    "E1TEXT": (440, 0x3996B79B),
    "E2TEXT": (466, 0xE95D8D18),
    "E3TEXT": (492, 0x32B771C5),
    "E4TEXT": (503, 0xAB6225FB),
    "C1TEXT": (405, 0xB92993B8),
    "C2TEXT": (617, 0x6753B75E),
    "C3TEXT": (312, 0xB1F9D3A3),
    "C4TEXT": (494, 0x23929291),
    "C5TEXT": (164, 0xEF53C052),
    "C6TEXT": (92, 0x93E444EA),
    "P1TEXT": (433, 0x4EF45449),
    "P2TEXT": (193, 0xEDD76DF7),
    "P3TEXT": (328, 0x4ACCE4D6),
    "P4TEXT": (460, 0xEB21A87C),
    "P5TEXT": (159, 0xCD9B1D47),
    "P6TEXT": (106, 0xECBAB0D5),
    "T1TEXT": (389, 0xF316D2D1),
    "T2TEXT": (310, 0x820C1ECC),
    "T3TEXT": (309, 0x2A92EB46),
    "T4TEXT": (385, 0x7702B691),
    "T5TEXT": (173, 0x6058FEB6),
    "T6TEXT": (353, 0x69F94DF6),
}
"""The texts between levels, which last as long as they are: each one's length and, to recognise it
by, the CRC-32 of its letters in lower case."""
