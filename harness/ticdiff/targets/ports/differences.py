"""The known differences between Chocolate Doom and PrBoom+, and how each is recognised.

Each test is as narrow as the evidence allows, so that a new kind of difference matches none.
docs/port-differences.md is this table; tests/cases/ports has a case of each name.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ticdiff.case import Case
from ticdiff.formats.trace import Trace
from ticdiff.targets.ports.evidence import Evidence, Replay, parting_tic

Test = Callable[[Evidence], bool]

_PLAYER = 0
_STANDING, _RUNNING = 149, range(150, 154)
_DEAD, _REBORN = 1, 2
_INTERMISSION, _TEXT = 1, 2
_SPECIAL_BUTTON, _USE_BUTTON = 0x80, 0x02


@dataclass(frozen=True)
class KnownDifference:
    name: str
    cause: str
    matches: Test


def _chocolate_aborts(pattern: str) -> Test:
    return lambda seen: bool(re.search(pattern, seen.failure(seen.chocolate) or ""))


def _voodoo_run_frame(seen: Evidence) -> bool:
    bodies = sum(thing["type"] == _PLAYER for thing in seen.things_before.values())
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


def _dead_save_button(seen: Evidence) -> bool:
    both = _SPECIAL_BUTTON | _USE_BUTTON
    return any(
        (player.chocolate["player_state"], player.prboom["player_state"]) == (_REBORN, _DEAD)
        and seen.ticcmd(player.chocolate["player"], seen.tic).buttons & both == both
        for player in seen.players
        if "player_state" in player.fields
    )


def _coop_kill_credit(seen: Evidence) -> bool:
    return (
        len(seen.case.demo.players) > 1
        and not seen.case.demo.deathmatch
        and bool(seen.players)
        and all(
            player.fields == {"kills"} and player.prboom["kills"] > player.chocolate["kills"]
            for player in seen.players
        )
    )


def _episode_end_tally(seen: Evidence) -> bool:
    return any(
        player.chocolate["map"] == 8
        and (player.chocolate["game_state"], player.prboom["game_state"]) == (_TEXT, _INTERMISSION)
        for player in seen.players
        if "game_state" in player.fields
    )


KNOWN_DIFFERENCES = (
    KnownDifference(
        "coop_kill_credit",
        "In co-op, a monster that no player killed counts for nobody in Chocolate; PrBoom+ "
        "credits a player.",
        _coop_kill_credit,
    ),
    KnownDifference(
        "episode_end_tally",
        "After the last map of an episode Chocolate goes straight to the text; PrBoom+ shows the "
        "intermission first.",
        _episode_end_tally,
    ),
    KnownDifference(
        "door_one_sided",
        "A manual door special on a one-sided line: Chocolate aborts, PrBoom+ ignores the press.",
        _chocolate_aborts("EV_VerticalDoor: DR special type on 1-sided linedef"),
    ),
    KnownDifference(
        "plats_31",
        "More than 30 platforms are active: Chocolate aborts, PrBoom+ has no limit.",
        _chocolate_aborts("P_AddActivePlat: no more plats"),
    ),
    KnownDifference(
        "scrollers_65",
        "More than 64 scrolling walls: Chocolate aborts, PrBoom+ has no limit.",
        _chocolate_aborts("Too many scrolling wall linedefs"),
    ),
    KnownDifference(
        "unknown_thing",
        "A thing of an unknown type: Chocolate aborts, PrBoom+ leaves it out.",
        _chocolate_aborts("P_SpawnMapThing: Unknown type"),
    ),
    KnownDifference(
        "unknown_sector_special",
        "A player stands in a sector of an unknown special: Chocolate aborts, PrBoom+ goes on.",
        _chocolate_aborts("P_PlayerInSpecialSector: unknown special"),
    ),
    KnownDifference(
        "dead_save_button",
        "Chocolate reads a dead player's save button as use; PrBoom+ clears it first.",
        _dead_save_button,
    ),
    KnownDifference(
        "voodoo_run_frame",
        "When a voodoo doll stops, Chocolate resets the real player's run frame; PrBoom+ does not.",
        _voodoo_run_frame,
    ),
)


def explain_difference(
    case: Case,
    traces: Mapping[str, Trace],
    engine: Trace | None = None,
    *,
    replay: Replay | None = None,
) -> KnownDifference | None:
    """Why the traces named `chocolate` and `prboom` first part, if it is for a known reason.

    Some kinds are known by an event in the `engine`'s trace, and some by what a `replay` shows.
    """
    chocolate, prboom = traces["chocolate"], traces["prboom"]
    tic = parting_tic(chocolate, prboom)
    if tic is None:
        return None
    seen = Evidence(case, tic, chocolate, prboom, engine, replay)
    return next((known for known in KNOWN_DIFFERENCES if known.matches(seen)), None)
