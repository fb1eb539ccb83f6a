"""What the probe reads: the entries of a layout, and the columns that each of them feeds.

An entry is named `group.name`. In the group `symbols` it is the address of a global or a function.
In any other it is the offset of a field in the structure `group_t`, or `sizeof` that structure.
"""

from collections.abc import Mapping

Entries = tuple[str, ...]


def _entries(group: str, names: str) -> Entries:
    return tuple(f"{group}.{name}" for name in names.split())


def _columns(group: str, names: Mapping[str, str], *also: str) -> dict[str, Entries]:
    """Each of the columns in a key comes from the entry that is its value."""
    return {
        column: (f"{group}.{name}", *also)
        for columns, name in names.items()
        for column in columns.split()
    }


REQUIRED = (*_entries("symbols", "gametic gamestate players playeringame"), "player.sizeof")
"""Without one of these there is no trace at all."""

FIRST_LEVEL = "symbols.G_DoPlayDemo"
"""The probe calls this to get at the level as loaded, before the first tic."""
FIRST_TIC = "symbols.P_Ticker"
"""If a build has inlined that function, the probe stops at the start of this one."""

_STATES = ("symbols.states", "state.sizeof")
_SPRITES = ("player.psprites", "pspdef.sizeof")
_THING_LIST = (
    *_entries("symbols", "thinkercap P_MobjThinker"),
    *_entries("thinker", "next function"),
)
_SECTOR_LIST = (*_entries("symbols", "sectors numsectors"), "sector.sizeof")
_FLAT_NAMES = (*_entries("symbols", "firstflat numlumps lumpinfo"), "lumpinfo.name")

_MOTION = {name: name for name in ("x", "y", "z", "momx", "momy", "momz", "angle", "health")}
_THING_FIELDS = {
    **_MOTION,
    **{name: name for name in ("type", "radius", "height", "tics", "flags", "threshold")},
    "floor_z": "floorz",
    "ceiling_z": "ceilingz",
    "move_dir": "movedir",
    "move_count": "movecount",
    "reaction_time": "reactiontime",
    "last_look": "lastlook",
}
_SECTOR_FIELDS = {
    "floor": "floorheight",
    "ceiling": "ceilingheight",
    "light": "lightlevel",
    "special": "special",
}
_PLAYER_FIELDS = {
    "player_state": "playerstate",
    "player_health": "health",
    "armor": "armorpoints",
    "armor_type": "armortype",
    "view_z": "viewz",
    "view_height": "viewheight",
    "view_height_delta": "deltaviewheight",
    "bob": "bob",
    "ready_weapon": "readyweapon",
    "pending_weapon": "pendingweapon",
    "weapons": "weaponowned",
    "keys": "cards",
    "backpack": "backpack",
    "bullets shells cells rockets": "ammo",
    "invulnerability strength invisibility radiation_suit area_map light_amp": "powers",
    "kills": "killcount",
    "items": "itemcount",
    "secrets": "secretcount",
    "frags0 frags1 frags2 frags3": "frags",
    "attack_down": "attackdown",
    "use_down": "usedown",
    "refire": "refire",
    "damage_count": "damagecount",
    "bonus_count": "bonuscount",
    "extra_light": "extralight",
}
_SPRITE_FIELDS = {"weapon_tics flash_tics": "tics", "weapon_x": "sx", "weapon_y": "sy"}
_GLOBALS = {
    "rng": "random_index",
    "episode": "gameepisode",
    "map": "gamemap",
    "level_time": "leveltime",
    "total_kills": "totalkills",
    "total_items": "totalitems",
    "total_secrets": "totalsecret",
}


def _all_of(needs: Mapping[str, Entries]) -> Entries:
    return tuple(dict.fromkeys(entry for entries in needs.values() for entry in entries))


THING_VALUES = {
    **_columns("mobj", _THING_FIELDS, *_THING_LIST),
    "state": ("mobj.state", *_STATES, *_THING_LIST),
}
SECTOR_VALUES = _columns("sector", _SECTOR_FIELDS, *_SECTOR_LIST)
_BOOM_THING_FIELDS = {
    "drop_off_z": "dropoffz",
    "flags2": "flags2",
    "gear": "gear",
    "strafe_count": "strafecount",
    "pursue_count": "pursuecount",
}
_BOOM_THING_VALUES = _columns("mobj", _BOOM_THING_FIELDS, *_THING_LIST)
_BOOM_NEEDS = {
    **_columns("player", {"bob_x": "momx", "bob_y": "momy"}),
    "seeds_v1": ("symbols.seeds", "rng.seed_size"),
    "boom_things_v1": _all_of(_BOOM_THING_VALUES),
}

THING_NEEDS = {
    column: (*entries, "mobj.padding")
    for column, entries in {"thing": _THING_LIST, **THING_VALUES, **_BOOM_THING_VALUES}.items()
}
SECTOR_NEEDS = {
    "sector": _SECTOR_LIST,
    **SECTOR_VALUES,
    "flat": ("sector.floorpic", *_FLAT_NAMES, *_SECTOR_LIST),
}
_VANILLA_NEEDS = {
    **_columns("mobj", _MOTION, "player.mo"),
    **_columns("player", _PLAYER_FIELDS),
    **_columns("pspdef", _SPRITE_FIELDS, *_SPRITES),
    **_columns("pspdef", {"weapon_state flash_state": "state"}, *_SPRITES, *_STATES),
    **_columns("symbols", _GLOBALS),
    "things_v1": _all_of(THING_VALUES),
    "sectors_v1": _all_of(SECTOR_VALUES),
    "flats_v1": SECTOR_NEEDS["flat"],
}
PLAYER_NEEDS = _VANILLA_NEEDS | _BOOM_NEEDS
"""For each of the three tables, the entries without which a column is left out."""

STATE_ENTRIES = (*REQUIRED, *_all_of(_VANILLA_NEEDS), "mobj.padding")
"""All that is read from every port."""

BOOM_ENTRIES = tuple(it for it in _all_of(_BOOM_NEEDS) if it not in STATE_ENTRIES)
"""What is also read from those that play Boom."""
