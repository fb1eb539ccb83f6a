"""The state and thing tables inside the running dsda-doom, to test the engine's against."""

from typing import NamedTuple

from preloads import run_with
from ticdiff.case import Case
from ticdiff.errors import SetupError
from ticdiff.formats.demo import Demo
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.command_line import plan_launch
from ticdiff.targets.ports.target import PortTarget

THING_FIELDS = (
    *("doomednum", "spawnstate", "spawnhealth", "seestate", "seesound", "reactiontime"),
    *("attacksound", "painstate", "painchance", "painsound", "meleestate", "missilestate"),
    *("deathstate", "xdeathstate", "deathsound", "speed", "radius", "height", "mass", "damage"),
    *("activesound", "flags", "raisestate"),
)
"""Vanilla's mobjinfo_t."""


class StateRecord(NamedTuple):
    """Vanilla's state_t. `action` is a function's C name, or empty."""

    sprite: int
    frame: int
    tics: int
    action: str
    next: int
    misc1: int
    misc2: int


class GameTables(NamedTuple):
    states: list[StateRecord]
    things: list[dict[str, int]]


def read_tables(prboom: PortTarget, iwad: Wad, deh: bytes | None = None) -> GameTables:
    """Vanilla's 967 states and 137 thing types, as the port has them after a DeHackEd patch."""
    launch = plan_launch(prboom.port, Case(iwad, Demo(), deh=deh))
    outcome = run_with("tables", prboom, launch.arguments, launch.files, "tables.txt")
    if outcome.status:
        raise SetupError(f"{prboom.name} did not give its tables: {outcome.stderr.strip()}")
    tables = GameTables([], [])
    for kind, *words in map(str.split, outcome.files["tables.txt"].decode().splitlines()):
        if kind == "state":
            action = words.pop(3).strip("-")
            sprite, frame, tics, following, misc1, misc2 = map(int, words)
            tables.states.append(StateRecord(sprite, frame, tics, action, following, misc1, misc2))
        else:
            tables.things.append(dict(zip(THING_FIELDS, map(int, words), strict=True)))
    return tables
