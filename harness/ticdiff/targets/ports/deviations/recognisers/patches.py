"""Recognising deviations in what only a DeHackEd patch can bring about."""

import re

from ticdiff.formats.dehacked_strings import Texts
from ticdiff.targets.ports.deviations.evidence import BLOOD_TYPE, PUFF_TYPE, Evidence, Row

_MISSILE = 0x10000
_JUST_HIT = 0x40
_CALL_CHASE = ("A_VileChase", "A_Hoof", "A_Metal", "A_BabyMetal")
_SKY_FLAT = "F_SKY1"
_FIST = 0
_NO_AMMUNITION = 5
_BODY_FRAMES = range(149, 154)
"""Standing and running."""
_EFFECT_FRAMES = range(90, 97)
"""Of blood, and of a puff."""
_FLOW = ("codep frame", "next frame")
_LAST_FRAME = 966
_FIST_FRAMES = (
    ("duration", "out of ammunition", 5),
    ("codep frame", "P_BringUpWeapon", 4),
    ("next frame", "lowering the fist", 3),
    ("next frame", "P_KillMobj", 3),
    ("unknown 1", "A_Raise", 2),
    ("unknown 2", "weapon:fist", 5),
)
"""A field of the last frame, a step that reads it as the fist's, and where the port goes then."""
_SHOTS = (
    *("A_FirePistol", "A_FireShotgun", "A_FireShotgun2", "A_FireCGun"),
    *("A_FireMissile", "A_FirePlasma", "A_FireBFG"),
)
_SPENT_AS_AMMUNITION = frozenset(
    (
        *("attack_down", "use_down", "refire", "kills", "items", "secrets"),
        *("damage_count", "bonus_count", "extra_light"),
        *("weapon_state", "weapon_tics", "weapon_x", "weapon_y", "flash_tics"),
    )
)
_AMMUNITION = frozenset(("bullets", "shells", "cells", "rockets"))
_VARIED_SOUNDS = (
    ("alert sound", "A_Look", range(36, 41)),
    ("death sound", "A_Scream", range(59, 64)),
)
_SOUNDS_PUT_FIRST = 14
_PLACE = ("x", "y", "z", "health")


def empty_weapon_choice(seen: Evidence) -> bool:
    return (
        seen.is_patched
        and seen.only(seen.players, {"pending_weapon"})
        and all(
            player.authority["pending_weapon"] == player.authority["ready_weapon"]
            and seen.happened("out of ammunition", player)
            for player in seen.players
        )
    )


def attack_without_target(seen: Evidence) -> bool:
    attackers = seen.steps.taking("rare:null-target")
    is_missing = any(not thing.port for thing in seen.things)
    return is_missing and seen.follows_from(attackers)


def ammo_past_table(seen: Evidence) -> bool:
    """One port finds the weapon empty, or the two take the shot from different fields."""
    step = "using ammunition past the table"
    if not seen.is_in_both:
        return (seen.port_segfaults and seen.happened(step)) or _refuses_patched_type(seen)
    users = [player for player in seen.players if seen.happened(step, player)]
    if any(
        player.fields >= {"pending_weapon", "weapon_state"}
        or ("flash_state" in player.fields and "rng" in seen.game)
        for player in users
    ):
        return seen.follows_from(users)
    # The limits of ammunition are in no column, so a shot taken from one shows at the next pickup.
    takers = [
        it for it in seen.players if seen.has_happened(step, it) and seen.happened("P_GiveAmmo", it)
    ]
    if seen.only(takers, _AMMUNITION):
        return True
    shooters = [it for it in users if any(seen.happened(shot, it) for shot in _SHOTS)]
    return seen.only(shooters, _SPENT_AS_AMMUNITION)


def _refuses_patched_type(seen: Evidence) -> bool:
    """So would vanilla, but after an earlier deviation only the port's player takes the weapon."""
    refused = re.search(r"bad type (-?\d+)", seen.failure(seen.port) or "")
    types = {it.value for it in seen.patch if it.field == "ammo type"}
    return bool(refused and int(refused[1]) in types - set(range(_NO_AMMUNITION + 1)))


def ammo_type_4(seen: Evidence) -> bool:
    is_refused = "P_GiveAmmo: bad type 4" in (seen.failure(seen.port) or "")
    return is_refused and any(it.name == "ammo-overrun" for it in seen.events)


def frame_966(seen: Evidence) -> bool:
    changed = {it.field for it in seen.patch if (it.section, it.number) == ("frame", _LAST_FRAME)}
    frames = [(step, state) for field, step, state in _FIST_FRAMES if field in changed]
    players = [
        player
        for player in seen.players
        if player.port["ready_weapon"] == _FIST
        and "weapon_state" in player.fields
        and any(
            player.port["weapon_state"] == state and seen.happened(step, player)
            for step, state in frames
        )
    ]
    lamps = [
        thing
        for thing in seen.things
        if _LAST_FRAME
        in (thing.port.get("state"), seen.things_before.get(thing.number, {}).get("state"))
        and thing.fields & {"state", "tics", "present"}
    ]
    return bool(changed) and seen.follows_from([*players, *lamps])


def armor_bonus_class(seen: Evidence) -> bool:
    """Armour of the other class may take its share of a hit on the same tic."""
    players = [
        player
        for player in seen.players
        if "armor_type" in player.fields and seen.happened("item:armor-bonus", player)
    ]
    is_changed = any(it.field == "green armor class" for it in seen.patch)
    return is_changed and seen.follows_from(players)


def megasphere_class(seen: Evidence) -> bool:
    players = [
        player
        for player in seen.players
        if player.fields & {"armor", "armor_type"} and seen.happened("item:megasphere", player)
    ]
    is_changed = any(it.field == "blue armor class" for it in seen.patch)
    return is_changed and seen.follows_from(players)


def dropped_clip_rounding(seen: Evidence) -> bool:
    """On any skill, the port also gives one bullet where half a clip has none."""
    players = [
        player
        for player in seen.players
        if player.port["bullets"] > player.authority["bullets"] and seen.happened("item:clip")
    ]
    is_odd = any(it.field == "per ammo" and (it.value % 2 or not it.value) for it in seen.patch)
    return is_odd and seen.only(players, {"bullets"})


def bite_marked(seen: Evidence) -> bool:
    """The probe takes the mark off after A_Chase, but not after the actions that call it."""
    return seen.is_patched and any(
        thing.port["flags"] & ~thing.authority["flags"] & _JUST_HIT
        and seen.happened("P_CheckMeleeRange", thing)
        and any(seen.happened(action, thing) for action in _CALL_CHASE)
        for thing in seen.things
        if "flags" in thing.fields
    )


def body_removed(seen: Evidence) -> bool:
    """In one port the player is now a thing that has just been spawned."""
    removal = "removing the body of player {}".format
    if not seen.is_in_both:
        return seen.port_segfaults and any(
            seen.steps.last_tic(removal(number), f"player {number}")
            for number in seen.case.demo.players
        )

    def has_become(player: Row, thing: Row) -> bool:
        return bool(thing) and all(player[field] == thing[field] for field in _PLACE)

    # Every monster that hunts the player follows it there, so anything else may differ too.
    return any(
        has_become(player.port, thing.port) or has_become(player.authority, thing.authority)
        for player in seen.players
        if seen.has_happened(removal(player.number), player) and player.fields & set(_PLACE)
        for thing in seen.new_things
    )


def misplaced_action(seen: Evidence) -> bool:
    if not seen.is_in_both:
        return seen.port_segfaults and seen.happened("a misplaced action")
    actors = seen.steps.taking("a misplaced action")
    # A monster's attack does nothing on a weapon in vanilla, so the engine cannot say whom it hit.
    hurt = {
        it.name
        for it in (*seen.players, *seen.things)
        if "health" in it.fields and it.port["health"] < it.authority["health"]
    }
    return seen.follows_from(actors | hurt if actors and "rng" in seen.game else actors)


def changes_run_frames(seen: Evidence) -> bool:
    """Then it matters to play which of them a player's body is in."""
    return _changes_flow(seen, _BODY_FRAMES)


def changes_effect_frames(seen: Evidence) -> bool:
    """Then a puff or some blood may act, and it matters to play where it is."""
    return _changes_flow(seen, _EFFECT_FRAMES)


def blood_with_target(seen: Evidence) -> bool:
    """Blood has entered a patched frame and turned or moved. It may have hurt anyone."""
    return changes_effect_frames(seen) and any(
        thing.port.get("type") == BLOOD_TYPE
        and (thing.fields & {"angle", "x", "y", "state"})
        and seen.happened("P_SetMobjState", thing)
        for thing in seen.things
    )


def _changes_flow(seen: Evidence, frames: range) -> bool:
    return any(
        it.section in ("frame", "pointer") and it.number in frames and it.field in _FLOW
        for it in seen.patch
    )


def sky_renamed(seen: Evidence) -> bool:
    """The sky swallows a bullet's puff, or a missile, in one port only."""
    if Texts(seen.patch).name(_SKY_FLAT) == _SKY_FLAT:
        return False
    missiles = {
        thing.name
        for thing in seen.things
        if "present" in thing.fields
        and seen.things_before.get(thing.number, {}).get("flags", 0) & _MISSILE
        and seen.happened("P_XYMovement", thing)
    }
    extra_puffs = sum(
        (thing.authority.get("type") == PUFF_TYPE) - (thing.port.get("type") == PUFF_TYPE)
        for thing in seen.new_things
    )
    shooters = seen.steps.taking("P_LineAttack") if extra_puffs else set()
    return seen.follows_from(missiles | shooters)


def ammo_below_zero(seen: Evidence) -> bool:
    """The next shot of the same tic may be fired in one only."""
    players = [
        player
        for player in seen.players
        if any(player.authority[it] < 0 <= player.port[it] for it in player.fields & _AMMUNITION)
        and any(seen.happened(shot, player) for shot in _SHOTS)
    ]
    return seen.is_patched and seen.follows_from(players)


def sound_numbers(seen: Evidence) -> bool:
    """A monster that wakes or dies draws a number for its cry in one port only."""
    criers = {
        name
        for field, action, varied in _VARIED_SOUNDS
        if any(
            it.field == field and (it.value in varied) != (it.value - _SOUNDS_PUT_FIRST in varied)
            for it in seen.patch
        )
        for name in seen.steps.taking(action)
    }
    return "rng" in seen.game and seen.follows_from(criers)
