"""Recognising where a port leaves dsda-doom under the rules from Boom on."""

import re

from ticdiff.case import case_patches
from ticdiff.formats.level import LevelData
from ticdiff.formats.map_records import NO_SIDE
from ticdiff.targets.ports.deviations.evidence import Evidence, Row
from ticdiff.targets.ports.deviations.recognisers import loading, looks, players, screens

_STEP, _PLAYER_RADIUS, _LONGEST_MOVE = 24 << 16, 16 << 16, 30 << 16
_FEARLESS = 0x4400
"""MF_DROPOFF and MF_FLOAT."""
_CHARGING, _FRIEND, _TRANSLUCENT = 0x1000000, 0x40000000, 0x80000000
_MANCUBUS_SHOT, _POINTS, _DOG, _OLD_BFG_BALLS = 9, (137, 138), 139, (140, 141)
_MUSIC_SOURCE, _FIRST_NEW_TYPE = 144, 145
_VOLLEYS = ("A_FatAttack1", "A_FatAttack2", "A_FatAttack3")
_MOTION = frozenset(("x", "y", "momx", "momy"))
_LIGHT_BITS, _TIMED_DOORS, _LASTING_BITS = 31, (10, 14), 0x380


def _has_option(seen: Evidence, name: str) -> bool:
    return seen.case.demo.boom is not None and name in seen.case.demo.boom.comp


def _is_in_a_patch(seen: Evidence, pattern: bytes) -> bool:
    return any(re.search(pattern, it.data, re.I | re.M) for it in case_patches(seen.case))


# In these five it is dsda-doom that has left vanilla, as it does under vanilla's rules.


def no_episode_tally(seen: Evidence) -> bool:
    return screens.episode_end_tally(seen.swapped())


def pause_hurries_tally(seen: Evidence) -> bool:
    return screens.intermission_pause(seen.swapped()) or screens.holds_special(seen.swapped())


def spawns_at_missing_start(seen: Evidence) -> bool:
    return players.respawn_at_missing_start(seen.swapped())


def volley_without_target(seen: Evidence) -> bool:
    attackers = {name for volley in _VOLLEYS for name in seen.steps.taking(volley)}
    idle = attackers - seen.steps.taking("A_FaceTarget") - seen.steps.taking("P_SpawnMobj")
    has_shot = any(it.port.get("type") == _MANCUBUS_SHOT for it in seen.things if not it.authority)
    return has_shot and seen.follows_from(idle)


def view_while_paused(seen: Evidence) -> bool:
    return looks.view_before_first_tic(seen.swapped())


def door_light_fades(seen: Evidence) -> bool:
    level, moving = seen.level, seen.steps.taking("T_VerticalDoor")
    doors = (line for line in level.lines if line.special and line.tag and line.back != NO_SIDE)
    tags = {line.tag for line in doors if f"sector {level.sides[line.back].sector}" in moving}
    return any("light" in it.fields and level.sectors[it.number].tag in tags for it in seen.sectors)


def friends_not_counted(seen: Evidence) -> bool:
    known = {f"thing {number}": row for number, row in seen.things_before.items()}
    known |= {it.name: it.authority for it in seen.new_things if it.authority}
    dead = seen.steps.taking("P_KillMobj") & known.keys()
    friends = sum(known[name]["flags"] & _FRIEND != 0 for name in dead)
    return 0 < sum(it.authority["kills"] - it.port["kills"] for it in seen.players) <= friends


def translucent_old_bfg(seen: Evidence) -> bool:
    return any(
        thing.port["type"] in _OLD_BFG_BALLS
        and thing.port["flags"] & ~thing.authority["flags"] & _TRANSLUCENT
        for thing in seen.things
        if "flags" in thing.fields
    )


def music_in_health(seen: Evidence) -> bool:
    return any("health" in it.fields and it.port["type"] == _MUSIC_SOURCE for it in seen.things)


def floor_sinks_when_blocked(seen: Evidence) -> bool:
    sunk = [
        sector
        for sector in seen.sectors
        if "floor" in sector.fields
        and sector.port["floor"] < sector.authority["floor"]
        and seen.happened("rare:mover-blocked", sector)
    ]
    return _has_option(seen, "floors") and seen.follows_from(sunk)


def pushed_stairs_keep_direction(seen: Evidence) -> bool:
    """A monster that pushes the line after the floors' turn moves them from the next tic on."""
    pushed = seen.steps.last_tic("generalised:stairs:trigger=7") or 0
    steps = [it for it in seen.sectors if "floor" in it.fields and seen.happened("T_MoveFloor", it)]
    return pushed >= seen.tic - 1 and seen.follows_from(steps)


def timed_door_loses_bits(seen: Evidence) -> bool:
    """What differs is at such a sector, or within reach of a point that pushes from it."""
    doors = [
        number
        for number, sector in enumerate(seen.level.sectors)
        if sector.special & _LIGHT_BITS in _TIMED_DOORS and sector.special & _LASTING_BITS
    ]
    affected = [
        it
        for it in seen.changes
        if it.fields & (_MOTION | {"secrets"})
        and any(_is_at(seen.level, it.authority, door) for door in doors)
    ]
    has_point = any(
        row["type"] in _POINTS and _is_at(seen.level, row, door)
        for row in seen.things_before.values()
        for door in doors
    )
    pushed = seen.steps.taking("PIT_PushThing") if has_point else set()
    return seen.follows_from({*(it.name for it in affected), *pushed})


def _is_at(level: LevelData, thing: Row, sector: int) -> bool:
    """Whether it may have touched the sector's bounds before its last move."""
    sides = {number for number, side in enumerate(level.sides) if side.sector == sector}
    lines = [line for line in level.lines if line.front in sides or line.back in sides]
    corners = [level.vertices[it] for line in lines for it in (line.start, line.end)]
    reach = (thing.get("radius", _PLAYER_RADIUS) + _LONGEST_MOVE) >> 16
    return bool(corners) and all(
        min(places) - reach <= thing[axis] >> 16 <= max(places) + reach
        for axis, places in zip("xy", zip(*corners, strict=True), strict=True)
    )


def pushed_over_ledge(seen: Evidence) -> bool:
    pushed = [
        thing
        for thing in seen.things
        if thing.fields & _MOTION
        and not thing.port["flags"] & _FEARLESS
        and max(thing.authority["floor_z"], thing.port["floor_z"]) - thing.port["drop_off_z"]
        > _STEP
        and seen.happened("P_XYMovement", thing)
    ]
    return _has_option(seen, "dropoff") and seen.follows_from(pushed)


def door_turns_ceiling(seen: Evidence) -> bool:
    pushed = [
        sector
        for sector in seen.sectors
        if seen.has_happened("EV_VerticalDoor", sector)
        and (seen.happened("T_MoveCeiling", sector) or seen.happened("T_MoveElevator", sector))
    ]
    return seen.follows_from(pushed)


def soul_always_bounces(seen: Evidence) -> bool:
    souls = [
        thing
        for thing in seen.things
        if "momz" in thing.fields
        and thing.port["flags"] & _CHARGING
        and seen.happened("landing", thing)
    ]
    return _has_option(seen, "soul") and seen.follows_from(souls)


def helper_ignored(seen: Evidence) -> bool:
    """A friend of the helper's type jumps down as a dog does, and draws a number for it."""
    is_a_dog = any("type" in it.fields and it.port["type"] == _DOG for it in seen.things)
    jumpers = seen.steps.taking("P_SmartMove")
    return _is_in_a_patch(seen, rb"^\[HELPER\]") and (is_a_dog or seen.follows_from(jumpers))


def no_mbf21_bits(seen: Evidence) -> bool:
    is_zero = _is_in_a_patch(seen, rb"^MBF21 Bits *= *0\s*$")
    return seen.port_segfaults and not seen.port.tics and is_zero


def coop_kill_to_anyone(seen: Evidence) -> bool:
    credits = [it.port["kills"] - it.authority["kills"] for it in seen.players]
    return seen.happened("a kill by no player") and any(credits) and sum(credits) == 0


def coop_tally_counts_secrets(seen: Evidence) -> bool:
    has_none = not any(row["total_secrets"] for row in seen.before.values())
    return seen.case.demo.is_netgame and has_none and screens.tally_length(seen)


def new_types_keep_numbers(seen: Evidence) -> bool:
    return any(
        _FIRST_NEW_TYPE <= thing.authority["type"] < thing.port["type"]
        for thing in seen.things
        if "type" in thing.fields
    )


def old_bfg_aims(seen: Evidence) -> bool:
    """A ball that is aimed can hit something on its first tic."""
    return seen.follows_from(seen.steps.taking("A_FireOldBFG")) or (
        seen.happened("A_FireOldBFG")
        and any(
            it.authority.get("type") in _OLD_BFG_BALLS for it in seen.things if "momz" in it.fields
        )
    )


def old_bfg_crosses_nothing(seen: Evidence) -> bool:
    known = {**seen.things_before, **{it.number: it.authority for it in seen.new_things}}
    balls = {f"thing {n}" for n, row in known.items() if row.get("type") in _OLD_BFG_BALLS}
    crossing = balls & seen.steps.taking("P_CrossSpecialLine")
    return seen.follows_from(crossing) or (bool(crossing) and bool(seen.sectors))


def highest_flag_ignored(seen: Evidence) -> bool:
    return loading.highest_thing_flag(seen.swapped())
