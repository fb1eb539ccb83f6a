"""Words for the numbers in traces and demos."""

from functools import cache

from ticdiff.engine.core.definitions import Definitions

_ATTACK, _USE, _CHANGE_WEAPON, _SPECIAL = 1, 2, 4, 0x80
_SPECIAL_BUTTONS = {1: "pause", 2: "save"}


@cache
def thing_types() -> dict[int, str]:
    """By their place in mobjinfo."""
    return {kind: info.name for kind, info in enumerate(Definitions().things)}


def button_names(buttons: int) -> str:
    """A ticcmd's buttons (buttoncode_t). A weapon is given by its key."""
    if buttons & _SPECIAL:
        return _SPECIAL_BUTTONS.get(buttons & 3, "special")
    names = {_ATTACK: "fire", _USE: "use", _CHANGE_WEAPON: f"weapon {(buttons >> 3 & 7) + 1}"}
    return ", ".join(name for bit, name in names.items() if buttons & bit)
