"""Recognising deviations that a port makes for the sake of what is drawn."""

from ticdiff.formats.masks import is_effect
from ticdiff.formats.wad_sections import pictured_sprites
from ticdiff.targets.ports.deviations.evidence import (
    BLOOD_TYPE,
    PLAYER_TYPE,
    PUFF_TYPE,
    DifferingObject,
    Evidence,
    Row,
)

_SUPER_SHOTGUN_FLASH = 47
_SPAWNED_BY_ICON = 0x4000000
_UNIT = 1 << 16
_VIEW_HEIGHT = 41 * _UNIT
_PUFF_SCATTER = 5 * _UNIT
"""A puff begins up to 4 units from where the bullet hit, and rises by 1."""
_SPRITE_LOOK_UPS = ("woof+0x8b6c7", "woof+0x8ba54")
"""In the package: where P_SpawnMobj and P_SetMobjState read the height of a sprite."""
_PLACE = frozenset(("x", "y", "z", "momz", "floor_z", "ceiling_z"))


def super_shotgun_flash(seen: Evidence) -> bool:
    firing = [
        player
        for player in seen.players
        if player.authority["flash_state"] == _SUPER_SHOTGUN_FLASH
        and player.port["flash_tics"] == player.authority["flash_tics"] - 1
    ]
    return any(seen.happened("A_Light1", player) for player in firing)


def key_bonus_flash(seen: Evidence) -> bool:
    """A voodoo doll may take the key for its player."""
    return seen.happened("P_TouchSpecialThing") and any(
        "bonus_count" in player.fields
        and player.authority["keys"] & ~seen.before.get(player.number, {}).get("keys", 0)
        for player in seen.players
    )


def death_bonus_flash(seen: Evidence) -> bool:
    """A voodoo doll's death is its player's too."""
    return seen.happened("killed:player") and any(
        player.port["bonus_count"] < player.authority["bonus_count"] and player.port["player_state"]
        for player in seen.players
    )


def sky_wall_effects(seen: Evidence) -> bool:
    """The port has an effect where vanilla has nothing, or has the next thing that it spawned."""
    vanished = seen.happened("rare:missile-into-sky") or seen.happened("a shot into the sky")
    return vanished and any(
        is_effect(thing.port["flags"]) and thing.fields & {"present", "type", "x", "y", "z"}
        for thing in seen.things
        if thing.port
    )


def puff_on_plane(seen: Evidence) -> bool:
    """Vanilla's puff is pushed back between the planes on its first tic."""
    new = {thing.number for thing in seen.new_things}
    return seen.happened("P_LineAttack") and any(
        thing.number in new
        and thing.fields <= _PLACE
        and thing.port["type"] == PUFF_TYPE
        and (_is_at_plane(thing.authority) or _is_at_plane(thing.port))
        for thing in seen.things
    )


def _is_at_plane(puff: Row) -> bool:
    gaps = puff["z"] - puff["floor_z"], puff["ceiling_z"] - puff["z"] - puff["height"]
    return min(gaps) <= _PUFF_SCATTER


def puff_from_crusher(seen: Evidence) -> bool:
    return seen.happened("P_ThingHeightClip") and any(
        (thing.authority.get("type"), thing.port.get("type")) == (BLOOD_TYPE, PUFF_TYPE)
        for thing in seen.new_things
    )


def missing_sprite(seen: Evidence) -> bool:
    """After another deviation the port may have things that vanilla has not."""
    top = seen.port.crash.backtrace[:1] if seen.port.crash else ()
    if seen.port_segfaults and any(it.address in _SPRITE_LOOK_UPS for it in top):
        return True
    pictured = pictured_sprites([seen.case.iwad, *seen.case.files])
    return seen.port_segfaults and not seen.steps.sprites <= pictured


def icon_spawned_flag(seen: Evidence) -> bool:
    return any(
        thing.authority["type"] != PLAYER_TYPE
        and thing.port["flags"] & ~thing.authority["flags"] & _SPAWNED_BY_ICON
        for thing in seen.things
        if "flags" in thing.fields
    ) and (seen.happened("A_SpawnFly") or seen.happened("A_SpawnSound"))


def view_in_the_air(seen: Evidence) -> bool:
    """Vanilla's camera does not bob, and the port's is at its full height or under the ceiling."""

    def has_risen(player: DifferingObject) -> bool:
        now = player.authority
        before = seen.before.get(player.number, now)
        # The camera is placed before the body moves, and after a corpse has sunk by one unit.
        heights = (now["view_height"], before["view_height"], before["view_height"] - _UNIT)
        if now["view_z"] - before["z"] not in heights:
            return False
        if player.port["view_z"] == before["z"] + _VIEW_HEIGHT:
            return True
        ceilings = (*seen.things_before.values(), *(it.authority for it in seen.new_things))
        under = {it["ceiling_z"] - 4 * _UNIT for it in ceilings if it.get("type") == PLAYER_TYPE}
        return player.port["view_z"] in under

    return any(has_risen(player) for player in seen.players if "view_z" in player.fields)


def view_before_first_tic(seen: Evidence) -> bool:
    return not any(seen.values("level_time")) and any(
        player.port["view_z"] == player.authority["z"] + player.authority["view_height"]
        for player in seen.players
        if "view_z" in player.fields
    )


def voodoo_view(seen: Evidence) -> bool:
    dips = any(
        player.authority["view_height"] < player.port["view_height"]
        or player.authority["view_height_delta"] < min(player.port["view_height_delta"], 0)
        for player in seen.players
    )
    return dips and _doll_took(seen, "landing")


def voodoo_teleport_view(seen: Evidence) -> bool:
    return any("view_z" in it.fields for it in seen.players) and _doll_took(seen, "EV_Teleport")


def _doll_took(seen: Evidence, step: str) -> bool:
    bodies = set(seen.steps.bodies.values())
    dolls = {f"thing {n}" for n, row in seen.things_before.items() if row["type"] == PLAYER_TYPE}
    return bool((dolls - bodies) & seen.steps.taking(step))
