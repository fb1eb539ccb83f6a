"""The sections and fields of a DeHackEd patch that Chocolate Doom knows, in lower case."""

LAST_FRAME = 966

NUMBERS = {
    "thing": range(1, 138),
    "frame": range(LAST_FRAME + 1),
    "pointer": range(LAST_FRAME + 1),
    "weapon": range(9),
    "ammo": range(4),
    "sound": range(109),
}
"""What the heading of each numbered section may name. A pointer's names its frame."""

FIELDS = {
    "thing": (
        *("id #", "hit points", "speed", "width", "height", "mass", "missile damage", "bits"),
        *("reaction time", "pain chance", "initial frame", "first moving frame", "injury frame"),
        *("close attack frame", "far attack frame", "death frame", "exploding frame"),
        *("respawn frame", "alert sound", "attack sound", "pain sound", "death sound"),
        "action sound",
    ),
    "frame": (
        *("sprite number", "sprite subnumber", "duration", "next frame", "unknown 1", "unknown 2"),
    ),
    "pointer": ("codep frame",),
    "weapon": (
        *("ammo type", "deselect frame", "select frame", "bobbing frame", "shooting frame"),
        "firing frame",
    ),
    "ammo": ("max ammo", "per ammo"),
    "misc": (
        *("initial health", "initial bullets", "max health", "max armor", "green armor class"),
        *("blue armor class", "max soulsphere", "soulsphere health", "megasphere health"),
        *("god mode health", "idfa armor", "idfa armor class", "idkfa armor", "idkfa armor class"),
        *("bfg cells/shot", "monsters infight"),
    ),
    "sound": ("value", "zero 1", "zero 2", "zero 3", "neg. one 1", "neg. one 2"),
    "cheat": (
        *("change music", "chainsaw", "god mode", "ammo & keys", "ammo", "no clipping 1"),
        *("no clipping 2", "invincibility", "berserk", "invisibility", "radiation suit"),
        *("auto-map", "lite-amp goggles", "behold menu", "level warp", "player position"),
        "map cheat",
    ),
}

LAST_FRAME_FIELDS = ("duration", "codep frame", "next frame", "unknown 1", "unknown 2")
"""DeHackEd writes the last frame over the first weapon. Chocolate Doom aborts on other fields."""

VALUES = {
    ("pointer", "codep frame"): NUMBERS["frame"],
    ("misc", "monsters infight"): (202, 221),
}
"""The fields that take only certain values."""
