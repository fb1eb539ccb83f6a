"""Whether a mismatch changes play."""

from collections.abc import Collection
from enum import StrEnum

from ticdiff.compare.data_frames import first_unequal_row, shared_columns, shared_players
from ticdiff.formats.masks import PLAYERS, Mask, parse_masks
from ticdiff.formats.trace import SYNC_COLUMNS, Ending, Trace


class Impact(StrEnum):
    """How far a mismatch goes, over the whole demo."""

    STATE = "state"
    DESYNC = "desync"
    """The random index, a player's position or the level differs at some time."""


def sync_columns(ours: Trace, theirs: Trace, ignore: Collection[str]) -> list[str]:
    masks = parse_masks(ignore)
    shared = shared_columns(ours.rows, theirs.rows, ignore)
    return [it for it in SYNC_COLUMNS if it in shared and Mask(PLAYERS, it) not in masks]


def first_desync(ours: Trace, theirs: Trace, ignore: Collection[str]) -> int | None:
    """The first tic on which a run is out of sync. So it is if it ends where the other goes on."""
    last = min(ours.tics, theirs.tics)
    columns, players = sync_columns(ours, theirs, ignore), shared_players(ours.rows, theirs.rows)
    unequal = first_unequal_row(ours.rows, theirs.rows, "player", columns, players)
    if unequal and unequal.tic <= last:
        return unequal.tic
    is_short = ours.tics < theirs.tics or not len(ours.rows)
    return last + 1 if is_short or (unequal and theirs.ending is Ending.FINISHED) else None
