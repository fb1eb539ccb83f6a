"""--complevel: playing a demo by other rules than its header names."""

from collections.abc import Callable

from ticdiff.errors import InputError
from ticdiff.formats.boom_options import (
    BOOM,
    BOOM_COMPATIBILITY,
    COMPLEVEL_NAMES,
    MBF,
    MBF21,
    default_options,
)
from ticdiff.formats.demo import Demo, with_options
from ticdiff.formats.version import VANILLA_COMPLEVELS

_NUMBERS = (*VANILLA_COMPLEVELS, BOOM_COMPATIBILITY, *COMPLEVEL_NAMES)
_KNOWN = {**{str(it): it for it in _NUMBERS}, "boom": BOOM, "mbf": MBF, "mbf21": MBF21}
_OTHERS = {
    "0": "Doom 1.2",
    "1": "Doom 1.666",
    "5": "DOSDoom",
    "6": "TASDoom",
    "8": "Boom 2.01",
    "10": "LxDoom",
    "12": "PrBoom 2.03",
    "24": "ID24",
    "id24": "ID24",
}


def parse_complevel(given: int | str) -> int:
    word = str(given).strip().lower()
    if word in _KNOWN:
        return _KNOWN[word]
    what = f"ticdiff does not play {_OTHERS[word]}" if word in _OTHERS else "no such complevel"
    raise InputError(
        f"complevel {given}",
        f"{what}: choose 2, 3 or 4 (vanilla), 9 (Boom), 11 (MBF), 13 to 17 (PrBoom) or 21 (MBF21)",
    )


def at_complevel(demo: Demo, complevel: int, warn: Callable[[str], object]) -> Demo:
    """A demo of that level keeps its options. Any other gets the level's usual ones."""
    if complevel == demo.complevel:
        return demo
    if (demo.complevel, complevel) == (BOOM_COMPATIBILITY, BOOM):
        warn("the demo was recorded in Boom's compatibility mode, complevel 7, and is played in it")
        return demo
    options = None if complevel in VANILLA_COMPLEVELS else default_options(complevel)
    if options and demo.boom:
        options = options._replace(seed=demo.boom.seed)
    if demo.boom or options:
        recorded = f"at complevel {demo.complevel}" if demo.boom else "by vanilla's rules"
        warn(f"the demo was recorded {recorded}, so it may desync at complevel {complevel}")
    moved = with_options(demo, options)
    if demo.long_tics and not moved.long_tics and any(it.turn % 256 for it in demo.ticcmds()):
        warn(f"complevel {complevel} has no long tics, so the demo's turns are rounded down")
    return moved
