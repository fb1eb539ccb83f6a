"""Has Chocolate Doom record a demo from scripted keys and mouse (keys.c)."""

from collections.abc import Iterator, Sequence

from preloads import run_with
from ticdiff.errors import SetupError
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.wad import Wad
from ticdiff.models.keyboard import WEAPON_KEYS, Controls, Key, Setup
from ticdiff.targets.ports.target import PortTarget

# The default bindings, as SDL names them.
_SCANCODES = {
    Key.FORWARD: 82,
    Key.BACK: 81,
    Key.LEFT: 80,
    Key.RIGHT: 79,
    Key.STRAFE_LEFT: 54,
    Key.STRAFE_RIGHT: 55,
    Key.STRAFE: 230,
    Key.RUN: 229,
    Key.FIRE: 228,
    Key.USE: 44,
    Key.PAUSE: 72,
    **dict(zip(WEAPON_KEYS, range(30, 38), strict=True)),
}
_MOUSE_BUTTONS = {Key.MOUSE_FIRE: 1, Key.MOUSE_FORWARD: 2, Key.MOUSE_STRAFE: 3}
_QUIT_SCANCODE = 20

# Acceleration stands in for a DOS mouse driver. It is no part of the game, so it is turned off.
_EXTRA_CONFIG = b"startup_delay 0\nmouse_acceleration 1.0\nvanilla_demo_limit 0\n"


def record(
    chocolate: PortTarget, iwad: Wad, room: Wad, controls: Sequence[Controls], setup: Setup
) -> Demo:
    """The demo that the port records on `room`'s MAP01.

    Loading a level releases every key, so the room must offer no way to die or leave.
    """
    if setup.repair:
        raise ValueError("a stock port has no SR50 repair")
    outcome = run_with(
        "keys",
        chocolate,
        [
            *("-iwad", "iwad.wad", "-file", "room.wad", "-warp", "1", "-record", "keys"),
            *("-config", "main.cfg", "-extraconfig", "extra.cfg", "-nosound", "-nogui", "-nodeh"),
            *("-turbo", str(setup.turbo), *(["-longtics"] if setup.long_tics else [])),
        ],
        files={
            "iwad.wad": iwad,
            "room.wad": room,
            "main.cfg": f"mouse_sensitivity {setup.sensitivity}\n".encode(),
            "extra.cfg": _EXTRA_CONFIG,
            "keys.txt": "".join(f"{step}\n" for step in _script(controls)).encode(),
        },
        output="keys.lmp",
    )
    if "keys.lmp" not in outcome.files:
        raise SetupError(f"chocolate recorded no demo: {outcome.stderr.strip()}")
    return parse_demo(outcome.files["keys.lmp"], "keys.lmp")


def _script(controls: Sequence[Controls]) -> Iterator[str]:
    before: frozenset[Key] = frozenset()
    for held, mouse_x, mouse_y in controls:
        for key in Key:
            if (key in held) != (key in before):
                kind, codes = (
                    ("key", _SCANCODES) if key in _SCANCODES else ("button", _MOUSE_BUTTONS)
                )
                yield f"{kind} {codes[key]} {int(key in held)}"
        yield f"move {mouse_x} {-mouse_y}"
        yield "tic 0 0"
        before = held
    yield f"key {_QUIT_SCANCODE} 1"
    yield "tic 0 0"
