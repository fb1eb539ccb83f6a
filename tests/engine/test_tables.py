"""The engine's tables are the ports' own."""

import re
import struct
import zlib
from pathlib import Path

import pytest
from preloads.tables import read_tables

import ticdiff.engine
from ticdiff.engine.core import angles
from ticdiff.engine.core.patching import definitions_for
from ticdiff.engine.observe.labels import reachable
from ticdiff.formats.dehacked import parse_dehacked

C_NAMES = {
    "editor_number": "doomednum",
    "health": "spawnhealth",
    "speed": "speed",
    "radius": "radius",
    "height": "height",
    "mass": "mass",
    "damage": "damage",
    "reaction_time": "reactiontime",
    "pain_chance": "painchance",
    "flags": "flags",
    "spawn_state": "spawnstate",
    "see_state": "seestate",
    "pain_state": "painstate",
    "melee_state": "meleestate",
    "missile_state": "missilestate",
    "death_state": "deathstate",
    "gib_state": "xdeathstate",
    "raise_state": "raisestate",
    "see_sound": "seesound",
    "death_sound": "deathsound",
    "idle_sound": "activesound",
    "attack_sound": "attacksound",
    "pain_sound": "painsound",
}

PATCH = b"""Patch File for DeHackEd v3.0\r
Doom version = 19\r
Patch format = 6\r
\r
# A comment\r
Thing 12 (Imp)\r
Hit points = 61\r
Speed = 9\r
Bits = 4194822\r
Far attack frame = 0\r
\r
Text 4 4\r
TROOPOSS\r
\r
Frame 442\r
Duration = 3\r
Next frame = 444\r
Unknown 1 = 5\r
\r
Pointer 10 (Frame 14)\r
Codep frame = 22\r
"""


@pytest.mark.parametrize(
    ("table", "checksum"),
    [("FINE_SINE", 0x2FE055DA), ("FINE_TANGENT", 0x35F9664B), ("TANGENT_TO_ANGLE", 0xEE42AB92)],
)
def test_the_formulas_give_the_tables_in_chocolate_dooms_source(table, checksum):
    values = getattr(angles, table)
    assert zlib.crc32(struct.pack(f"<{len(values)}i", *values)) == checksum


@pytest.mark.differential
@pytest.mark.parametrize("patch", [None, PATCH], ids=["vanilla", "patched"])
def test_states_and_things_are_those_inside_the_running_port(local_ports, freedoom2, patch):
    theirs = read_tables(local_ports["prboom"], freedoom2, patch)
    rules = definitions_for(parse_dehacked(patch, "patch") if patch else (), False)
    assert [
        (s.sprite, s.tics, s.action, s.next, s.psprite_x, s.psprite_y) for s in rules.states
    ] == [(s.sprite, s.tics, s.action, s.next, s.misc1, s.misc2) for s in theirs.states]
    assert [[getattr(info, name) for name in C_NAMES] for info in rules.things] == [
        [info[name] for name in C_NAMES.values()] for info in theirs.things
    ]


def test_the_rare_labels_listed_are_those_that_the_engine_can_raise():
    sources = Path(ticdiff.engine.__file__).parent.rglob("*.py")
    raised = {word for path in sources for word in re.findall('"(rare:[a-z-]+)"', path.read_text())}
    listed = {label for complevel in (None, 9, 11, 21) for label in reachable(complevel)}
    assert raised == {label for label in listed if label.startswith("rare:")}
