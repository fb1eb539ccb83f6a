"""Places, lines, things and times as a runner says them."""

import math
import re

from ticdiff.engine.map.lines import BLOCKING
from ticdiff.engine.state.level import Line
from ticdiff.engine.state.thing import Thing
from ticdiff.errors import InputError
from ticdiff.formats.csv_numbers import FRACUNIT

TICS_PER_SECOND = 35
EXIT_PHRASES = {True: ", reaches an exit", False: ", reaches no exit", None: ""}
KEY_NAMES = ("blue-card", "yellow-card", "red-card", "blue-skull", "yellow-skull", "red-skull")
WEAPON_NAMES = (
    *("fist", "pistol", "shotgun", "chaingun", "launcher"),
    *("plasma-rifle", "bfg", "chainsaw", "super-shotgun"),
)
"""These and the keys are in the order of their bits in a trace, and named as their things are."""

_TIME = re.compile(r"(?:(\d{1,4}):)?(\d{1,6}(?:\.\d{1,6})?)", re.ASCII)
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)


def game_time(tics: int) -> str:
    """A number of tics as speedrunners write it: 1:02.34."""
    minutes, hundredths = divmod(round(tics * 100 / TICS_PER_SECOND), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def parse_game_time(text: str) -> int:
    """The tics in 1:02.34, 0:23 or 23."""
    match = _TIME.fullmatch(text.strip())
    if match is None:
        raise InputError("--at", f"{text!r} is not a time such as 0:23 or 1:02.34")
    return round((int(match[1] or 0) * 60 + float(match[2])) * TICS_PER_SECOND)


def exact(value: int, sign: str = "") -> str:
    """A fixed-point value in map units, with enough digits to tell it from its neighbours."""
    return f"{value / FRACUNIT:{sign}.5f}".rstrip("0").rstrip(".") if value else "0"


def place(x: int, y: int) -> str:
    return f"({exact(x)}, {exact(y)})"


def vector(dx: int, dy: int) -> str:
    return f"({exact(dx, '+')}, {exact(dy, '+')})"


def compass(dx: float, dy: float) -> str:
    return _COMPASS[round(math.atan2(dy, dx) / math.tau * len(_COMPASS)) % len(_COMPASS)]


def thing_name(thing: Thing) -> str:
    """With its number in traces, once it has one."""
    kind = thing.info.name.replace("-", " ").replace("_", " ")
    return f"the {kind}" if thing.number < 0 else f"{kind} {thing.number}"


def obstacle_name(line: Line) -> str:
    """A line that has just blocked a player, and why."""
    if line.back is None:
        return f"line {line.number}, a wall"
    if line.flags & BLOCKING:
        return f"line {line.number}, which is impassable"
    bottom = max(line.front.floor, line.back.floor)
    top = min(line.front.ceiling, line.back.ceiling)
    if top <= bottom:
        return f"line {line.number}, which is shut"
    return f"line {line.number}, which is open only from height {exact(bottom)} to {exact(top)}"
