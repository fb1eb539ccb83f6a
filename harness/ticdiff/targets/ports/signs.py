"""How each known difference shows in the evidence, as narrowly as can be told."""

import re
from collections.abc import Callable

from ticdiff.targets.ports.evidence import Change, Evidence

Sign = Callable[[Evidence], bool]

_PLAYER_TYPE, _CUBE_TYPE = 0, 28
_EASY = 1
_STANDING, _RUNNING = 149, range(150, 154)
_DEAD, _REBORN = 1, 2
_LEVEL, _INTERMISSION, _TEXT = 0, 1, 2
_SPECIAL_BUTTON = 0x80
_SOLID = 0x02
_LAST_MAP = 8
_FOURTH_EPISODE = 4


def chocolate_aborts(pattern: str) -> Sign:
    return lambda seen: bool(re.search(pattern, seen.failure(seen.chocolate) or ""))


def after_event(name: str) -> Sign:
    """From an event on, vanilla is undefined, so any difference may follow."""
    return lambda seen: name in seen.events


def plane_differs(plane: str, *label_groups: set[str]) -> Sign:
    """Sectors differ, in heights only, and the engine met a label of each group."""
    planes = set(plane.split())
    return lambda seen: (
        all(group & seen.reached for group in label_groups)
        and bool(seen.sectors)
        and all(sector.fields <= planes for sector in seen.sectors)
    )


def _differs(change: Change, field: str, chocolate: int, prboom: int) -> bool:
    return (change.chocolate.get(field), change.prboom.get(field)) == (chocolate, prboom)


def second_mover(seen: Evidence) -> bool:
    """A perpetual lift draws a random number as it starts, which may be all that shows at first."""
    only_a_draw = {field for player in seen.players for field in player.fields} == {"rng"}
    in_planes = plane_differs("floor ceiling")
    return "rare:second-mover" in seen.reached and (only_a_draw or in_planes(seen))


def coop_kill_credit(seen: Evidence) -> bool:
    return (
        len(seen.case.demo.players) > 1
        and not seen.case.demo.deathmatch
        and bool(seen.players)
        and all(
            player.fields == {"kills"} and player.prboom["kills"] > player.chocolate["kills"]
            for player in seen.players
        )
    )


def episode_end_tally(seen: Evidence) -> bool:
    return any(
        _differs(player, "game_state", _TEXT, _INTERMISSION) and player.prboom["map"] == _LAST_MAP
        for player in seen.players
    )


def _has_special_button(seen: Evidence, player: int, tic: int) -> bool:
    return tic > 0 and bool(seen.ticcmd(player, tic).buttons & _SPECIAL_BUTTON)


def dead_save_button(seen: Evidence) -> bool:
    """Pause has the attack bit set and save the use bit; a corpse may still refire."""
    return any(
        player.prboom.get("player_state") == _DEAD
        and _has_special_button(seen, player.prboom["player"], seen.tic)
        and (_differs(player, "player_state", _REBORN, _DEAD) or "refire" in player.fields)
        for player in seen.players
    )


def intermission_pause(seen: Evidence) -> bool:
    before, now = (seen.player_rows(seen.chocolate, tic) for tic in (seen.tic - 1, seen.tic))
    screens = {row["game_state"] for row in (*before.values(), *now.values())}
    # A text screen is left on the tic after the press.
    presses = {_INTERMISSION: seen.tic, _TEXT: seen.tic - 1}
    return any(
        _has_special_button(seen, player, tic)
        for screen, tic in presses.items()
        if screen in screens
        for player in now
    )


def episode_4_par(seen: Evidence) -> bool:
    """One port has left the intermission and the other has not."""
    return any(
        player.chocolate["episode"] == _FOURTH_EPISODE
        and (
            _differs(player, "game_state", _LEVEL, _INTERMISSION)
            or _differs(player, "game_state", _INTERMISSION, _LEVEL)
        )
        for player in seen.players
        if "game_state" in player.fields
    )


def voodoo_run_frame(seen: Evidence) -> bool:
    bodies = sum(thing["type"] == _PLAYER_TYPE for thing in seen.things_before.values())
    return (
        bodies > len(seen.case.demo.players)
        and bool(seen.things)
        and not (seen.players or seen.sectors)
        and all(
            thing.fields == {"state", "tics"}
            and thing.chocolate["state"] == _STANDING
            and thing.prboom["state"] in _RUNNING
            for thing in seen.things
        )
    )


def _respawning(seen: Evidence) -> set[int]:
    """The players who were to be reborn on this tic, if there are several in the game."""
    before = seen.player_rows(seen.chocolate, seen.tic - 1)
    reborn = {number for number, row in before.items() if row["player_state"] == _REBORN}
    return reborn if len(before) > 1 else set()


def respawn_at_missing_start(seen: Evidence) -> bool:
    return not seen.case.demo.deathmatch and any(
        player.prboom["player"] in _respawning(seen)
        and player.prboom["player_state"] == _REBORN != player.chocolate["player_state"]
        for player in seen.players
        if "player_state" in player.fields
    )


def respawn_from_living_body(seen: Evidence) -> bool:
    return bool(_respawning(seen)) and any(
        thing.chocolate["type"] == _PLAYER_TYPE
        and thing.chocolate["flags"] ^ thing.prboom["flags"] == _SOLID
        for thing in seen.things
        if "flags" in thing.fields
    )


def restart_without_player_2(seen: Evidence) -> bool:
    restarted = all(player.chocolate.get("level_time") == 1 for player in seen.players)
    return 1 not in seen.case.demo.players and bool(_respawning(seen)) and restarted


def freed_attacker(seen: Evidence) -> bool:
    return bool(seen.players) and all(
        player.chocolate.get("player_state") == _DEAD
        and player.fields <= {"angle", "damage_count", "things_v1"}
        for player in seen.players
    )


def _only_monsters_differ(seen: Evidence) -> bool:
    """Things other than players differ, and beside them at most the random index."""
    return (
        all(player.fields <= {"rng", "things_v1"} for player in seen.players)
        and bool(seen.things)
        and all(thing.chocolate.get("type") != _PLAYER_TYPE for thing in seen.things)
        and not seen.sectors
    )


def switch_differs(plane: str, *label_groups: set[str]) -> Sign:
    """A one-time switch is used up in one port only.

    That shows when it is pressed again, or when a blocked monster touches it: one that has tried a
    special line may turn right round (P_Move).
    """
    in_plane = plane_differs(plane, *label_groups)
    return lambda seen: (
        in_plane(seen)
        or (
            all(group & seen.reached for group in label_groups)
            and _only_monsters_differ(seen)
            and any("move_dir" in thing.fields for thing in seen.things)
        )
    )


def attack_without_target(seen: Evidence) -> bool:
    return (
        "rare:null-target" in seen.reached
        and _only_monsters_differ(seen)
        and any(not thing.prboom for thing in seen.things)
    )


def reused_target(seen: Evidence) -> bool:
    """Following another target shows first in a monster's aim, its patience or its height."""
    return (
        "rare:reused-thing" in seen.reached
        and _only_monsters_differ(seen)
        and any(thing.fields & {"angle", "move_dir", "threshold", "z"} for thing in seen.things)
    )


def boss_eye_rhythm(seen: Evidence) -> bool:
    return seen.case.demo.skill <= _EASY and any(
        (thing.chocolate or thing.prboom)["type"] == _CUBE_TYPE
        for thing in seen.things
        if thing.fields == {"present"} or "type" in thing.fields
    )


def empty_weapon_choice(seen: Evidence) -> bool:
    return (
        seen.is_patched
        and bool(seen.players)
        and all(
            player.fields == {"pending_weapon"}
            and player.chocolate["pending_weapon"] == player.chocolate["ready_weapon"]
            for player in seen.players
        )
    )
