"""The labels that a run can reach from Boom on."""

from collections.abc import Iterator
from typing import Final

from ticdiff.engine.rules.boom.compatibility import MBF, MBF21
from ticdiff.engine.rules.boom.level import STANDING_SPECIALS
from ticdiff.engine.rules.boom.specials.generalised import GENERALISED_TYPES
from ticdiff.engine.rules.boom.specials.line_types import BOOM_SPECIALS
from ticdiff.engine.rules.boom.specials.sector_types import SECTOR_BITS
from ticdiff.engine.rules.mbf.actions import MBF_THING_ACTIONS, MBF_WEAPON_ACTIONS
from ticdiff.engine.rules.mbf21.thing_actions import MBF21_THING_ACTIONS
from ticdiff.engine.rules.mbf21.weapon_actions import MBF21_WEAPON_ACTIONS

_ONLY_VANILLA: Final = """
all-ghosts ceiling-as-door doll-stops-player donut-overrun donut-without-ring floor-as-door
freed-attacker intercepts-overrun lift-as-door missing-back-side reused-thing save-while-dead
soul-hits-floor spechit-overrun unlisted-ceiling
"""
_OPTIONAL: Final = "ghost-monster soul-limit"
_RARE_FROM: Final = {
    9: "enemy-recalled hidden-by-water soul-walled-in state-cycle wall-on-ice",
    MBF: f"""
    {_OPTIONAL} avoiding-crusher avoiding-ledge backing-away bounce helper helping monster-on-ice
    bounce-at-sky friend-hears mine-crushed mine-falls rebound sides-fight tipping touched-off
    """,
    MBF21: "blocked-at-muzzle relinked ripping",
}


def _field_values() -> Iterator[str]:
    for name, layout in GENERALISED_TYPES.values():
        for field, width in (it.split(":") for it in ("trigger:3", *layout.split())):
            yield from (f"generalised:{name}:{field}={n}" for n in range(1 << int(width)))


def boom_labels(complevel: int, of_vanilla: frozenset[str]) -> frozenset[str]:
    labels = set(of_vanilla) - {f"rare:{it}" for it in f"{_ONLY_VANILLA} {_OPTIONAL}".split()}
    labels |= {f"line:{number}" for number in (*BOOM_SPECIALS, *STANDING_SPECIALS)}
    labels |= {f"sector-bit:{name}" for name in SECTOR_BITS.values()} | {*_field_values()}
    for first, names in _RARE_FROM.items():
        labels |= {f"rare:{name}" for name in names.split() if complevel >= first}
    if complevel >= MBF:
        labels |= {f"action:{name}" for name in (*MBF_THING_ACTIONS, *MBF_WEAPON_ACTIONS)}
    if complevel == MBF21:
        labels |= {f"action:{name}" for name in (*MBF21_THING_ACTIONS, *MBF21_WEAPON_ACTIONS)}
        labels |= {"sector-bit:kills-monsters", "sector-bit:kills-players"}
    return frozenset(labels)
