"""How each known difference shows in the evidence, as narrowly as can be told.

A sign asks for its cause on the tic and in the object that differs, and for nothing else to differ
that this cause cannot have touched.
"""

import re
from collections.abc import Callable

from ticdiff.formats.event import EVERYTHING
from ticdiff.targets.ports.evidence import Change, Evidence

Sign = Callable[[Evidence], bool]

_PLAYER_TYPE, _CUBE_TYPE = 0, 28
_EASY = 1
_STANDING, _RUNNING = 149, range(150, 154)
_DEAD, _REBORN = 1, 2
_LEVEL, _INTERMISSION, _TEXT = 0, 1, 2
_SPECIAL_BUTTON = 0x80
_HELD_BUTTONS = {"attack_down": 0x01, "use_down": 0x02}
_SOLID = 0x02
_LAST_MAP = 8
_FOURTH_EPISODE = 4
_FIVE_DEGREES = 2**30 // 18
_TRIGGERS = ("P_CrossSpecialLine", "P_ShootSpecialLine", "P_UseSpecialLine")
_PERPETUAL_LIFTS = ("line:53", "line:87")
_RIVAL = "starting beside a forgotten mover"


def chocolate_aborts(pattern: str) -> Sign:
    return lambda seen: bool(re.search(pattern, seen.failure(seen.chocolate) or ""))


def after_event(name: str) -> Sign:
    """From an event on, vanilla is undefined in what the event touched."""

    def sign(seen: Evidence) -> bool:
        touched = {place for event in seen.events if event.name == name for place in event.touched}
        return EVERYTHING in touched or any(it.name in touched for it in seen.changes)

    return sign


def coop_kill_credit(seen: Evidence) -> bool:
    credits = [player.prboom["kills"] - player.chocolate["kills"] for player in seen.players]
    return (
        len(seen.case.demo.players) > 1
        and not seen.case.demo.deathmatch
        and seen.only(seen.players, {"kills"})
        and min(credits) > 0
        and sum(credits) <= len(seen.steps.taking("a kill by no player"))
    )


def episode_end_tally(seen: Evidence) -> bool:
    return (
        seen.states == (_TEXT, _INTERMISSION)
        and seen.game == {"game_state"}
        and seen.before[seen.case.demo.players[0]]["map"] == _LAST_MAP
        and seen.happened("G_DoCompleted")
        and all(player.fields <= _HELD_BUTTONS.keys() for player in seen.players)
    )


def _special_buttons(seen: Evidence, player: int, tic: int) -> int:
    """A player's buttons, if they are the code for pausing or saving."""
    buttons = seen.ticcmd(player, tic).buttons if tic > 0 else 0
    return buttons if buttons & _SPECIAL_BUTTON else 0


def dead_save_button(seen: Evidence) -> bool:
    """Pause has the attack bit set and save the use bit; a corpse may still refire."""

    def has_pressed(player: Change) -> bool:
        if player.prboom["player_state"] != _DEAD:
            return False
        if player.fields == {"player_state"}:
            is_reborn = player.chocolate["player_state"] == _REBORN
            return is_reborn and seen.happened("rare:save-while-dead", player)
        return (
            bool(_special_buttons(seen, player.number, seen.tic) & _HELD_BUTTONS["attack_down"])
            and seen.happened("A_ReFire", player)
            and player.chocolate["refire"] > player.prboom["refire"] == 0
        )

    return seen.follows_from(list(filter(has_pressed, seen.players)))


def intermission_pause(seen: Evidence) -> bool:
    if seen.state_before == _TEXT:
        # A text screen is left on the tic after the press.
        pressed = any(_special_buttons(seen, player, seen.tic - 1) for player in seen.before)
        return pressed and seen.states == (_LEVEL, _TEXT) and "level_time" in seen.game
    return (
        seen.states == (_INTERMISSION, _INTERMISSION)
        and seen.only(seen.players, _HELD_BUTTONS)
        and all(
            _special_buttons(seen, player.number, seen.tic) & _HELD_BUTTONS[field]
            and player.prboom[field] == 0
            for player in seen.players
            for field in player.fields
        )
    )


def episode_4_par(seen: Evidence) -> bool:
    """One port has left the intermission and the other has not."""
    return (
        seen.state_before == _INTERMISSION
        and seen.before[seen.case.demo.players[0]]["episode"] == _FOURTH_EPISODE
        and set(seen.states) == {_LEVEL, _INTERMISSION}
        and "level_time" in seen.game
    )


def voodoo_run_frame(seen: Evidence) -> bool:
    return seen.only(seen.things, {"state", "tics"}) and all(
        thing.chocolate["state"] == _STANDING
        and thing.prboom["state"] in _RUNNING
        and seen.happened("rare:doll-stops-player", thing)
        for thing in seen.things
    )


def _were_reborn(seen: Evidence) -> set[int]:
    return {number for number, row in seen.before.items() if row["player_state"] == _REBORN}


def respawn_at_missing_start(seen: Evidence) -> bool:
    """Chocolate has a new body, and has drawn a random number for it before anything else moved."""
    return (
        not seen.case.demo.deathmatch
        and "rng" in seen.game
        and any(
            player.number in _were_reborn(seen)
            and player.prboom["player_state"] == _REBORN != player.chocolate["player_state"]
            for player in seen.players
        )
        and seen.happened("rare:player-respawn")
    )


def respawn_from_living_body(seen: Evidence) -> bool:
    bodies = [
        thing
        for thing in seen.things
        if "flags" in thing.fields
        and thing.chocolate["type"] == _PLAYER_TYPE
        and thing.chocolate["flags"] == thing.prboom["flags"] | _SOLID
        and seen.happened("G_DoReborn", thing)
    ]
    return seen.follows_from(bodies)


def restart_without_player_2(seen: Evidence) -> bool:
    """In PrBoom+ the living begin again with what the dead player has."""
    dead = _were_reborn(seen)
    if 1 in seen.case.demo.players or not dead or not seen.happened("rare:restart"):
        return False
    fresh = seen.player_rows(seen.prboom, seen.tic)[min(dead)]
    return (
        bool(seen.players)
        and not (seen.game or seen.sectors)
        and all(
            player.number not in dead
            and player.fields.isdisjoint(("x", "y", "z", "momx", "momy", "momz", "angle"))
            and any(player.prboom[field] == fresh[field] for field in player.fields)
            for player in seen.players
        )
    )


def _has_turned_as_a_corpse(player: Change, before: dict[str, int]) -> bool:
    """By five degrees, or by less to face its killer. Only then does its pain fade."""
    turn = abs((player.prboom["angle"] - before["angle"] + 2**31) % 2**32 - 2**31)
    fading = min(before["damage_count"], 1) if turn < _FIVE_DEGREES else 0
    return (
        turn <= _FIVE_DEGREES and player.prboom["damage_count"] == before["damage_count"] - fading
    )


def freed_attacker(seen: Evidence) -> bool:
    def has_lost_its_killer(player: Change) -> bool:
        if seen.has_happened("rare:reused-thing", player):
            return True
        freed = seen.steps.taking("rare:freed-attacker")
        removals = (seen.steps.last_tic("P_RemoveMobj", name) for name in freed)
        last_spawn = seen.steps.last_tic("P_SpawnMobj") or 0
        return player.name in freed and any(tic and tic <= last_spawn for tic in removals)

    return (
        bool(seen.players)
        and seen.only([*seen.players, *seen.things], {"angle", "damage_count"})
        and len(seen.things) == sum("angle" in player.fields for player in seen.players)
        and all(
            seen.happened("P_DeathThink", player)
            and has_lost_its_killer(player)
            and _has_turned_as_a_corpse(player, seen.before[player.number])
            for player in seen.players
        )
    )


def boss_eye_rhythm(seen: Evidence) -> bool:
    cubes = [
        thing
        for thing in seen.things
        if thing.fields & {"present", "type"}
        and _CUBE_TYPE in (thing.chocolate.get("type"), thing.prboom.get("type"))
    ]
    is_easy = seen.case.demo.skill <= _EASY
    return is_easy and seen.happened("A_BrainSpit") and seen.follows_from(cubes)


def empty_weapon_choice(seen: Evidence) -> bool:
    return (
        seen.is_patched
        and seen.only(seen.players, {"pending_weapon"})
        and all(
            player.chocolate["pending_weapon"] == player.chocolate["ready_weapon"]
            and seen.happened("out of ammunition", player)
            for player in seen.players
        )
    )


def attack_without_target(seen: Evidence) -> bool:
    attackers = seen.steps.taking("rare:null-target")
    is_missing = any(not thing.prboom for thing in seen.things)
    return is_missing and seen.follows_from(attackers)


def reused_target(seen: Evidence) -> bool:
    """Following another target shows first in a monster's aim, its patience or its height."""
    monsters = [
        thing
        for thing in seen.things
        if thing.fields & {"angle", "move_dir", "threshold", "z"}
        and thing.chocolate["type"] != _PLAYER_TYPE
        and seen.has_happened("rare:reused-thing", thing)
        and (seen.happened("P_SetMobjState", thing) or seen.happened("P_ZMovement", thing))
    ]
    return seen.follows_from(monsters)


def _moved(seen: Evidence, sector: Change, plane: str) -> tuple[int, int]:
    """How far a plane has moved on this tic, in Chocolate Doom and in PrBoom+."""
    before = seen.sectors_before[sector.number][plane]
    return abs(sector.chocolate[plane] - before), abs(sector.prboom[plane] - before)


def _blocked_at_switch(seen: Evidence, special: int) -> bool:
    """A monster that has tried a special line may turn right round (P_Move)."""
    monsters = [
        thing
        for thing in seen.things
        if "move_dir" in thing.fields and seen.happened(f"line:{special}", thing)
    ]
    return seen.follows_from(monsters)


def crusher_restart(seen: Evidence) -> bool:
    """The switch is used up in one port only. That shows when it is pressed or touched again."""
    if not seen.has_happened("restarting a crusher"):
        return False
    return _blocked_at_switch(seen, 49) or (
        seen.only_planes({"ceiling"})
        and all(
            seen.happened("line:49", sector) and not _moved(seen, sector, "ceiling")[1]
            for sector in seen.sectors
        )
    )


def donut_without_ring(seen: Evidence) -> bool:
    if not seen.has_happened("rare:donut-without-ring"):
        return False
    return _blocked_at_switch(seen, 9) or (seen.happened("line:9") and seen.only_planes({"floor"}))


def ceiling_as_door(seen: Evidence) -> bool:
    """A door's direction is the least speed there is."""
    return seen.only_planes({"ceiling"}) and all(
        seen.has_happened("rare:ceiling-as-door", sector)
        and seen.happened("T_MoveCeiling", sector)
        and _moved(seen, sector, "ceiling")[0] <= 1
        for sector in seen.sectors
    )


def lift_as_door(seen: Evidence) -> bool:
    return seen.only_planes({"floor"}) and all(
        seen.has_happened("rare:lift-as-door", sector)
        and seen.happened("T_PlatRaise", sector)
        and not _moved(seen, sector, "floor")[1]
        for sector in seen.sectors
    )


def second_mover(seen: Evidence) -> bool:
    """A line starts a mover in one port only. A perpetual lift may show just by its random draw."""
    steps = seen.steps
    started = {name for trigger in _TRIGGERS for name in steps.taking(trigger)}
    # Beside a mover that is waiting, or going the same way, the new one may show only later.
    moved = {name for name in steps.taking("T_MovePlane") if steps.last_tic(_RIVAL, name)}
    sectors = {
        name
        for name in started | moved
        if name.startswith("sector") and steps.last_tic("rare:second-mover", name)
    }
    if "rng" in seen.game and any(sectors & steps.taking(label) for label in _PERPETUAL_LIFTS):
        return seen.follows_from(sectors)
    is_one = any(sector.name in sectors for sector in seen.sectors)
    return is_one and seen.only_planes({"floor", "ceiling"})
