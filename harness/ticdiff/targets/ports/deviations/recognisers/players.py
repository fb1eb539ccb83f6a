"""Recognising deviations in players who kill, die and respawn."""

from ticdiff.formats.tic_rows import rows_on
from ticdiff.targets.ports.deviations.evidence import (
    HELD_BUTTONS,
    PLAYER_TYPE,
    DifferingObject,
    Evidence,
    Row,
)
from ticdiff.targets.ports.deviations.recognisers.patches import changes_run_frames

_STANDING, _RUNNING = 149, range(150, 154)
_DEAD, _REBORN = 1, 2
_ITEM, _SOLID = 0x01, 0x02
_LONGEST_MOVE = 30 << 16
_FIVE_DEGREES = 2**30 // 18


def coop_kill_credit(seen: Evidence) -> bool:
    credits = [player.port["kills"] - player.authority["kills"] for player in seen.players]
    return (
        len(seen.case.demo.players) > 1
        and not seen.case.demo.deathmatch
        and seen.only(seen.players, {"kills"})
        and min(credits) > 0
        and sum(credits) <= len(seen.steps.taking("a kill by no player"))
    )


def dead_save_button(seen: Evidence) -> bool:
    """Pause has the attack bit set and save the use bit; a corpse may still refire."""

    def has_pressed(player: DifferingObject) -> bool:
        if player.port["player_state"] != _DEAD:
            return False
        if player.fields == {"player_state"}:
            is_reborn = player.authority["player_state"] == _REBORN
            return is_reborn and seen.happened("rare:save-while-dead", player)
        return (
            bool(seen.special_buttons(player.number, seen.tic) & HELD_BUTTONS["attack_down"])
            and seen.happened("A_ReFire", player)
            and player.authority["refire"] > player.port["refire"] == 0
        )

    return seen.follows_from(list(filter(has_pressed, seen.players)))


def voodoo_run_frame(seen: Evidence) -> bool:
    stopped = seen.steps.taking("rare:doll-stops-player")
    if changes_run_frames(seen) and any(
        "state" in it.fields for it in seen.things if it.name in stopped
    ):
        return seen.follows_from(stopped)
    return seen.only(seen.things, {"state", "tics"}) and all(
        thing.authority["state"] == _STANDING
        and thing.port["state"] in _RUNNING
        and seen.happened("rare:doll-stops-player", thing)
        for thing in seen.things
    )


def _were_reborn(seen: Evidence) -> set[int]:
    return {number for number, row in seen.before.items() if row["player_state"] == _REBORN}


def respawn_at_missing_start(seen: Evidence) -> bool:
    """Chocolate has given a player a new body, and the port has not."""
    return (
        seen.is_in_both
        and not seen.case.demo.deathmatch
        and any(
            player.number in _were_reborn(seen)
            and player.port["player_state"] == _REBORN != player.authority["player_state"]
            for player in seen.players
        )
        and seen.happened("rare:player-respawn")
    )


def respawn_from_living_body(seen: Evidence) -> bool:
    bodies = [
        thing
        for thing in seen.things
        if "flags" in thing.fields
        and thing.authority["type"] == PLAYER_TYPE
        and thing.authority["flags"] == thing.port["flags"] | _SOLID
        and seen.happened("G_DoReborn", thing)
    ]
    # What the body stopped goes on in the port, and there meets things that the engine's did not.
    stopped = seen.steps.reaching(body.name for body in bodies)
    freed = [it.port for it in seen.things if it.name in stopped and it.port]
    met = [it for it in seen.things if any(_is_near(it.authority, row) for row in freed)]
    was_taken = any(not it.port and it.authority["flags"] & _ITEM for it in met)
    takers = [it for it in seen.players if was_taken and "bonus_count" in it.fields]
    return seen.follows_from([*bodies, *met, *takers])


def _is_near(thing: Row, other: Row) -> bool:
    return bool(thing) and all(
        abs(thing[axis] - other[axis]) < thing["radius"] + other["radius"] + _LONGEST_MOVE
        for axis in "xy"
    )


def restart_without_player_2(seen: Evidence) -> bool:
    """In the port the living begin again with what the dead player has."""
    dead = _were_reborn(seen)
    if 1 in seen.case.demo.players or not dead or not seen.happened("rare:restart"):
        return False
    fresh = rows_on(seen.port.rows, seen.tic, "player")[min(dead)]
    return (
        bool(seen.players)
        and not seen.sectors
        # Without its armour or its powers, a player may be hurt at once.
        and seen.game <= ({"rng"} if seen.happened("P_DamageMobj") else set())
        and all(
            player.number not in dead
            and player.fields.isdisjoint(("x", "y", "z", "momx", "momy", "momz", "angle"))
            and (
                any(player.port[field] == fresh[field] for field in player.fields)
                or seen.happened("P_TouchSpecialThing", player)
            )
            for player in seen.players
        )
    )


def _has_turned_as_a_corpse(player: DifferingObject, before: dict[str, int]) -> bool:
    """By five degrees, or by less to face its killer. Only then does its pain fade."""
    turn = abs((player.port["angle"] - before["angle"] + 2**31) % 2**32 - 2**31)
    fading = min(before["damage_count"], 1) if turn < _FIVE_DEGREES else 0
    return turn <= _FIVE_DEGREES and player.port["damage_count"] == before["damage_count"] - fading


def freed_attacker(seen: Evidence) -> bool:
    def has_lost_its_killer(player: DifferingObject) -> bool:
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


def respawn_after_exit(seen: Evidence) -> bool:
    """By the port's own last tic, because another deviation may have led it there."""
    last = rows_on(seen.port.rows, seen.port.tics, "player").values()
    is_waiting = any(row["game_state"] and row["player_state"] == _REBORN for row in last)
    return seen.port_segfaults and is_waiting
