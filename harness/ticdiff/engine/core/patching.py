"""Definitions with DeHackEd patches applied."""

from functools import lru_cache
from typing import Final

from ticdiff.engine.core.definitions import Definitions
from ticdiff.engine.core.weapons import AMMO_TYPES
from ticdiff.formats.dehacked import Change
from ticdiff.formats.dehacked_strings import Texts

THING_FIELDS: Final = {
    "id #": "editor_number",
    "hit points": "health",
    "speed": "speed",
    "width": "radius",
    "height": "height",
    "mass": "mass",
    "missile damage": "damage",
    "reaction time": "reaction_time",
    "pain chance": "pain_chance",
    "bits": "flags",
    "initial frame": "spawn_state",
    "first moving frame": "see_state",
    "injury frame": "pain_state",
    "close attack frame": "melee_state",
    "far attack frame": "missile_state",
    "death frame": "death_state",
    "exploding frame": "gib_state",
    "respawn frame": "raise_state",
    "alert sound": "see_sound",
    "death sound": "death_sound",
    "action sound": "idle_sound",
    "attack sound": "attack_sound",
    "pain sound": "pain_sound",
}
STATE_FIELDS: Final = {
    "sprite number": "sprite",
    "duration": "tics",
    "next frame": "next",
    "unknown 1": "psprite_x",
    "unknown 2": "psprite_y",
}
# DeHackEd has "select" and "deselect" the wrong way round.
WEAPON_FIELDS: Final = {
    "ammo type": "ammo",
    "deselect frame": "raise_state",
    "select frame": "lower_state",
    "bobbing frame": "ready_state",
    "shooting frame": "attack_state",
    "firing frame": "flash_state",
}
# DeHackEd misplaces the last state, so that changes to it land on the fist.
_LAST_STATE_FIELDS: Final = {
    "duration": "ammo",
    "codep frame": "raise_state",
    "next frame": "lower_state",
    "unknown 1": "ready_state",
    "unknown 2": "attack_state",
}
_MISC_FIELDS: Final = {
    "initial health": "initial_health",
    "initial bullets": "initial_bullets",
    "max health": "max_health",
    "max armor": "max_armor",
    "green armor class": "green_armor_class",
    "blue armor class": "blue_armor_class",
    "max soulsphere": "max_soulsphere",
    "soulsphere health": "soulsphere_health",
    "megasphere health": "megasphere_health",
    "bfg cells/shot": "bfg_cells",
}
_INFIGHTING: Final = {202: False, 221: True}


def assign(record: object, fields: dict[str, str], change: Change) -> None:
    if change.field in fields:
        setattr(record, fields[change.field], change.value)


def change_setting(definitions: Definitions, change: Change) -> None:
    """Make a change of the sections Ammo and Misc, which all ports read alike."""
    section, number, field, value, _ = change
    if section == "ammo" and 0 <= number < AMMO_TYPES:
        if field == "max ammo":
            definitions.max_ammo[number] = value
        elif field == "per ammo":
            definitions.clip_size[number] = value
    elif section == "misc":
        if field == "monsters infight":
            definitions.species_infight = _INFIGHTING.get(value, definitions.species_infight)
        assign(definitions, _MISC_FIELDS, change)


def _apply(definitions: Definitions, change: Change, original_actions: list[str]) -> None:
    """Make one change. Like Chocolate Doom, pass over what names nothing."""
    section, number, field, value, _ = change
    state_numbers = range(len(definitions.states))
    if section == "thing" and 1 <= number <= len(definitions.things):
        assign(definitions.things[number - 1], THING_FIELDS, change)
    elif section == "frame" and number == state_numbers[-1]:
        assign(definitions.weapons[0], _LAST_STATE_FIELDS, change)
    elif section == "frame" and number in state_numbers:
        assign(definitions.states[number], STATE_FIELDS, change)
    elif section == "pointer" and field == "codep frame":
        if number in state_numbers and value in state_numbers:
            definitions.states[number].action = original_actions[value]
    elif section == "weapon" and 0 <= number < len(definitions.weapons):
        assign(definitions.weapons[number], WEAPON_FIELDS, change)
    else:
        change_setting(definitions, change)


@lru_cache(maxsize=16)
def definitions_for(changes: tuple[Change, ...], fast: bool) -> Definitions:
    """The definitions of a game. Games share them, so they must not be changed."""
    definitions = Definitions()
    definitions.texts = Texts(changes)
    definitions.patched = bool(changes)
    original_actions = [state.action for state in definitions.states]
    for change in changes:
        _apply(definitions, change, original_actions)
    if fast:
        definitions.make_fast()
    return definitions
