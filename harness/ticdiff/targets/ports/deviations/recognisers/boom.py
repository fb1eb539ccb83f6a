"""Recognising where a port leaves dsda-doom under the rules from Boom on."""

import re

from ticdiff.case import case_patches
from ticdiff.targets.ports.deviations.evidence import Evidence
from ticdiff.targets.ports.deviations.recognisers import loading, looks, players, screens

_STEP = 24 << 16
_FRIEND, _TRANSLUCENT = 0x40000000, 0x80000000
_DOG, _OLD_BFG_BALLS = 139, (140, 141)
_FIRST_NEW_TYPE = 145
_VOLLEYS = ("A_FatAttack1", "A_FatAttack2", "A_FatAttack3")
_MOTION = frozenset(("x", "y", "momx", "momy"))
_LASTING_BITS = ("sector-bit:secret", "sector-bit:friction", "sector-bit:pushers")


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
    idle = {name for volley in _VOLLEYS for name in seen.steps.taking(volley)}
    return any(not it.authority for it in seen.things) and seen.follows_from(idle)


def view_while_paused(seen: Evidence) -> bool:
    return looks.view_before_first_tic(seen.swapped())


def door_light_fades(seen: Evidence) -> bool:
    return seen.happened("T_VerticalDoor") and any("light" in it.fields for it in seen.sectors)


def flickers_otherwise(seen: Evidence) -> bool:
    """How long a flash lasts depends on the light that it finds."""
    return "rng" in seen.game and seen.has_happened("P_SpawnLightFlash")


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
    has_such_a_door = any(
        not steps.keys().isdisjoint(("sector:10", "sector:14"))
        and not steps.keys().isdisjoint(_LASTING_BITS)
        for name, steps in seen.steps.last_tics.items()
        if name.startswith("sector")
    )
    affected = [it for it in seen.changes if it.fields & (_MOTION | {"secrets", "bob_x", "bob_y"})]
    return has_such_a_door and seen.follows_from(affected)


def pushed_over_ledge(seen: Evidence) -> bool:
    pushed = [
        thing
        for thing in seen.things
        if thing.fields & _MOTION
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
    souls = [it for it in seen.things if "momz" in it.fields and seen.happened("landing", it)]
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
