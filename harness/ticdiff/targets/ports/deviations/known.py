"""The known differences between Chocolate Doom and PrBoom+.

docs/port-differences.md shows this table, and tests/cases/ports has the smallest known case of each
name. A difference that matches no row is new, and a campaign reports it as a finding of its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ticdiff.case import Case
from ticdiff.formats.step_log import Steps
from ticdiff.formats.trace import Trace
from ticdiff.targets.ports.deviations.evidence import Evidence, Replay, Sign, parting_tic
from ticdiff.targets.ports.deviations.recognisers import (
    loading,
    monsters,
    patches,
    players,
    screens,
    sectors,
    undefined,
)


@dataclass(frozen=True)
class KnownDifference:
    name: str
    cause: str
    matches: Sign


_ABORTS = (
    KnownDifference(
        "door_one_sided",
        "A manual door special on a one-sided line: Chocolate aborts, PrBoom+ ignores the press.",
        undefined.chocolate_aborts("EV_VerticalDoor: DR special type on 1-sided linedef"),
    ),
    KnownDifference(
        "plats_31",
        "More than 30 platforms are active: Chocolate aborts, PrBoom+ has no limit.",
        undefined.chocolate_aborts("P_AddActivePlat: no more plats"),
    ),
    KnownDifference(
        "scrollers_65",
        "More than 64 scrolling walls: Chocolate aborts, PrBoom+ has no limit.",
        undefined.chocolate_aborts("Too many scrolling wall linedefs"),
    ),
    KnownDifference(
        "unknown_thing",
        "A thing of an unknown type: Chocolate aborts, PrBoom+ leaves it out.",
        undefined.chocolate_aborts("P_SpawnMapThing: Unknown type"),
    ),
    KnownDifference(
        "unknown_sector_special",
        "A player stands in a sector of an unknown special: Chocolate aborts, PrBoom+ goes on.",
        undefined.chocolate_aborts("P_PlayerInSpecialSector: unknown special"),
    ),
    KnownDifference(
        "missing_player_start",
        "A player has no start: Chocolate aborts, PrBoom+ plays on if a thing became that player.",
        undefined.chocolate_aborts(r"P_LoadThings: Player \d start missing"),
    ),
)

_RULES = (
    KnownDifference(
        "coop_kill_credit",
        "In co-op, a monster that no player killed counts for nobody in Chocolate; PrBoom+ "
        "credits a player.",
        players.coop_kill_credit,
    ),
    KnownDifference(
        "episode_end_tally",
        "After an episode's last map Chocolate goes straight to the text; PrBoom+ shows the "
        "intermission first.",
        screens.episode_end_tally,
    ),
    KnownDifference(
        "dead_save_button",
        "Chocolate reads a dead player's save button as use, and pause as attack; PrBoom+ clears "
        "both first.",
        players.dead_save_button,
    ),
    KnownDifference(
        "intermission_pause",
        "Between levels Chocolate reads the pause button as attack, and save as use; PrBoom+ "
        "clears both first.",
        screens.intermission_pause,
    ),
    KnownDifference(
        "episode_4_par",
        "The fourth episode has no par times: Chocolate reads Doom II's, PrBoom+ has later ones, "
        "so the intermission can count for longer in one.",
        screens.episode_4_par,
    ),
    KnownDifference(
        "voodoo_run_frame",
        "When a voodoo doll stops, Chocolate resets the real player's run frame; PrBoom+ does not.",
        players.voodoo_run_frame,
    ),
    KnownDifference(
        "respawn_at_missing_start",
        "A co-op player whose start is blocked tries the others. Chocolate also uses those that "
        "the map lacks, at (0, 0) or where an earlier map had them; PrBoom+ spawns nobody there.",
        players.respawn_at_missing_start,
    ),
    KnownDifference(
        "respawn_from_living_body",
        "A player who died through a voodoo doll respawns: the living body stays solid in "
        "Chocolate, and does not in PrBoom+.",
        players.respawn_from_living_body,
    ),
    KnownDifference(
        "restart_without_player_2",
        "Several players without player 2 are no network game, so a death restarts the level. "
        "The living keep their things in Chocolate, and lose them in PrBoom+.",
        players.restart_without_player_2,
    ),
    KnownDifference(
        "freed_attacker",
        "A dead player turns towards a killer that has been removed. Chocolate still has its "
        "position; PrBoom+ has reused its memory.",
        players.freed_attacker,
    ),
    KnownDifference(
        "boss_eye_rhythm",
        "On the two easy skills the icon of sin skips every other cube. PrBoom+ starts counting "
        "again when a level loads or an eye wakes; Chocolate never does.",
        monsters.boss_eye_rhythm,
    ),
    KnownDifference(
        "empty_weapon_choice",
        "A patched weapon runs out, and is itself first in line to replace itself: Chocolate "
        "takes it again, PrBoom+ passes over it.",
        patches.empty_weapon_choice,
    ),
    KnownDifference(
        "crusher_restart",
        "A one-time switch restarts a halted crusher: it stays usable in Chocolate, and is used "
        "up in PrBoom+.",
        sectors.crusher_restart,
    ),
    KnownDifference(
        "donut_without_ring",
        "A donut's pillar begins with a one-sided line. Chocolate gives up on the other pillars "
        "and uses the switch up; PrBoom+ skips that pillar.",
        sectors.donut_without_ring,
    ),
    KnownDifference(
        "ceiling_as_door",
        "A door line is used on a sector whose ceiling is moving. Chocolate writes the door's "
        "direction over the ceiling's speed; PrBoom+ leaves it.",
        sectors.ceiling_as_door,
    ),
    KnownDifference(
        "lift_as_door",
        "A door line is used on a lift that an earlier use has left waiting for ever. Chocolate "
        "takes the lift's countdown for a door's direction and ends the wait; PrBoom+ does not.",
        sectors.lift_as_door,
    ),
    KnownDifference(
        "second_mover",
        "A door is opened on a sector whose floor is moving. Chocolate frees the sector when "
        "either stops; PrBoom+ waits for both.",
        sectors.second_mover,
    ),
    KnownDifference(
        "attack_without_target",
        "A patch lets a monster attack with no target. Chocolate has it aim at (0, 0); PrBoom+ "
        "skips the attack.",
        patches.attack_without_target,
    ),
    KnownDifference(
        "reused_target",
        "A monster's target has been removed. In Chocolate a new thing can take its memory and "
        "become the target; PrBoom+ keeps the old one while anything points to it.",
        monsters.reused_target,
    ),
    KnownDifference(
        "episode_0",
        "A demo asks for episode 0, in a version later than 1.9: Chocolate plays the fourth, "
        "PrBoom+ the first.",
        loading.episode_0,
    ),
    KnownDifference(
        "episode_4_in_1_9",
        "A demo asks for the fourth episode in version 1.9: Chocolate plays the third; PrBoom+ "
        "plays the fourth if the WADs have that map.",
        loading.episode_4_in_1_9,
    ),
    KnownDifference(
        "map_renamed",
        "A patch changes the names of the maps: Chocolate loads the lump of the new name, PrBoom+ "
        "that of the old one.",
        loading.map_renamed,
    ),
    KnownDifference(
        "doom2_monster_in_doom",
        "A Doom map has a monster of Doom II: Chocolate loads no thing after it, PrBoom+ leaves "
        "out only the monster.",
        loading.doom2_monster_in_doom,
    ),
    KnownDifference(
        "boom_secret_bit",
        "A sector's special has the bit 128, Boom's mark of a secret: PrBoom+ adds it to the "
        "level's total, Chocolate does not.",
        loading.boom_secret_bit,
    ),
    KnownDifference(
        "unmarked_flat",
        "A floor names a lump outside the flats' markers: Chocolate uses it, PrBoom+ puts a "
        "stand-in there.",
        loading.unmarked_flat,
    ),
    KnownDifference(
        "crushers_31",
        "More than 30 ceilings are moving. Chocolate has no room to list another, so a line that "
        "stops crushers misses it; PrBoom+ has no limit.",
        sectors.crushers_31,
    ),
    KnownDifference(
        "floor_as_door",
        "A door line is used on a floor that will change its flat. Chocolate writes the door's "
        "direction over the new flat; PrBoom+ leaves it.",
        sectors.floor_as_door,
    ),
    KnownDifference(
        "donut_merged_flats",
        "The donut overrun lays flat number 22, and a PWAD replaces an early flat. Chocolate's "
        "merging renumbers the flats; PrBoom+ keeps their numbers.",
        sectors.donut_merged_flats,
    ),
    KnownDifference(
        "sight_past_missing_side",
        "A line of sight crosses a two-sided line that has no back side. It ends there in "
        "Chocolate; PrBoom+ can see through.",
        monsters.sight_past_missing_side,
    ),
    KnownDifference(
        "sky_renamed",
        "A patch changes the name of the sky flat. Shots and missiles vanish into the new flat in "
        "Chocolate, and into the old one in PrBoom+.",
        patches.sky_renamed,
    ),
    KnownDifference(
        "frame_966",
        "A patch changes frame 966. Chocolate writes the change over the fist's ammunition and "
        "frames, as DeHackEd did; PrBoom+ changes the frame.",
        patches.frame_966,
    ),
)

_CRASHES = (
    KnownDifference(
        "ammo_past_table",
        "A patch gives a weapon a type of ammunition past the table. Each port counts another "
        "field of the player as its rounds.",
        patches.ammo_past_table,
    ),
    KnownDifference(
        "body_removed",
        "A patch removes a player's body. PrBoom+ gives its memory to the next new thing, which "
        "becomes the player; Chocolate seldom does.",
        patches.body_removed,
    ),
    KnownDifference(
        "misplaced_action",
        "A patch puts a thing's action on a weapon's frame, or the reverse. Where Chocolate finds "
        "a null pointer and does nothing, PrBoom+ crashes.",
        patches.misplaced_action,
    ),
    KnownDifference(
        "texture_of_missing_side",
        "A floor rises by its shortest lower texture, beside a two-sided line that has no back "
        "side. Chocolate reads a side before the first; PrBoom+ crashes.",
        undefined.texture_of_missing_side,
    ),
)
"""PrBoom+ may crash of these, so their signs are also asked when it has stopped."""

_UNDEFINED = (
    KnownDifference(
        "raise_plat_blocked",
        "A blocked raise-and-change platform turns back to an uninitialised height in Chocolate, "
        "which can vary from run to run; PrBoom+ uses its starting height.",
        undefined.after_event("lift-bottom"),
    ),
    KnownDifference(
        "lower_and_change",
        "A floor that lowers and changes has no model sector: its new special is uninitialised "
        "in Chocolate, and its old one in PrBoom+.",
        undefined.after_event("floor-special"),
    ),
    KnownDifference(
        "intercepts_400",
        "A shot or a slide crosses more lines and things than the emulated overrun covers: "
        "Chocolate writes past its array, PrBoom+ has room.",
        undefined.after_event("intercepts-overflow"),
    ),
)

KNOWN_DIFFERENCES = (*_ABORTS, *_UNDEFINED, *_CRASHES, *_RULES)


def explain_difference(
    case: Case,
    traces: Mapping[str, Trace],
    engine: Trace | None = None,
    *,
    steps_up_to: Callable[[int], Steps],
    replay: Replay | None = None,
) -> KnownDifference | None:
    """Why the traces named `chocolate` and `prboom` first part, if it is for a known reason.

    Kinds are known by the `engine`'s events and steps, and by what a `replay` shows.
    """
    chocolate, prboom = traces["chocolate"], traces["prboom"]
    tic = parting_tic(chocolate, prboom)
    if tic is None:
        return None
    seen = Evidence(case, tic, chocolate, prboom, engine, replay, steps_up_to)
    rows = KNOWN_DIFFERENCES if seen.is_in_both else (*_ABORTS, *_UNDEFINED, *_CRASHES)
    return next((known for known in rows if known.matches(seen)), None)
