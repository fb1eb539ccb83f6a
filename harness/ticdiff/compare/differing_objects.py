"""Every player, thing and sector that differs between two traces on one tic."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ticdiff.compare.data_frames import PRESENT, shared_columns
from ticdiff.formats.step_log import GAME
from ticdiff.formats.tic_rows import rows_on
from ticdiff.formats.trace import GAME_COLUMNS, Trace


class Differing(NamedTuple):
    fields: Mapping[str, tuple[str, ...]]
    """By object: `player 0`, `thing 12`, `sector 3` or `game`."""
    listed: frozenset[str]
    """The kinds of object that both traces list on this tic."""


def differing_objects(ours: Trace, theirs: Trace, tic: int, ignore: Collection[str]) -> Differing:
    found: dict[str, tuple[str, ...]] = {}
    listed = set()
    tables = {
        "player": (ours.rows, theirs.rows),
        "thing": (ours.things, theirs.things),
        "sector": (ours.sectors, theirs.sectors),
    }
    for kind, (left, right) in tables.items():
        if left is None or right is None:
            continue
        here, there = rows_on(left, tic, kind), rows_on(right, tic, kind)
        if not (here and there):
            continue
        listed.add(kind)
        columns = shared_columns(left, right, ignore)
        numbered = kind in left.columns and kind in right.columns
        for number in sorted(
            here.keys() | there.keys() if numbered else here.keys() & there.keys()
        ):
            if number not in here or number not in there:
                found[f"{kind} {number}"] = (PRESENT,)
                continue
            fields = [name for name in columns if here[number][name] != there[number][name]]
            if of_game := tuple(name for name in fields if name in GAME_COLUMNS):
                found[GAME] = of_game
            if own := tuple(name for name in fields if name not in GAME_COLUMNS):
                found[f"{kind} {number}"] = own
    return Differing(found, frozenset(listed))
