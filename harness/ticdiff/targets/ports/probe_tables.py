"""From the probe's rows, which have every column, to tables of those that a binary supplies."""

from collections.abc import Sequence

import numpy as np

from ticdiff.formats.masks import SECTORS, THINGS, Mask, digest_masks
from ticdiff.formats.trace import MASKED_DIGESTS, SECTOR_COLUMNS, Table, row_columns, thing_columns
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.layout_entries import (
    PLAYER_NEEDS,
    SECTOR_NEEDS,
    SECTOR_VALUES,
    THING_NEEDS,
    THING_VALUES,
)

_DIGESTED = {THINGS: THING_VALUES, SECTORS: SECTOR_VALUES}
_NEEDED_BY_MASKS = ("type", "flags")
"""These say which masks a thing gets."""


class ColumnChoice:
    """Some of a table's columns."""

    def __init__(self, written: Sequence[str], kept: Sequence[str]) -> None:
        self.kept = tuple(kept)
        self.dropped = tuple(name for name in written if name not in kept)
        self._width = len(written)
        self._places = np.array([written.index(name) for name in kept])

    def write(self, table: Table, rows: bytearray) -> None:
        if self.dropped:
            matrix = np.frombuffer(rows, "<i4").reshape(-1, self._width)
            table.write(matrix.take(self._places, axis=1).tobytes())
        else:
            table.write(rows)


def unread_fields(port: Port) -> tuple[Mask, ...]:
    """The fields of things and sectors that a build lacks."""
    return tuple(
        Mask(table, field)
        for table, needs in _DIGESTED.items()
        for field in needs
        if not port.entries.issuperset(needs[field])
    )


def _has_masked_digest(port: Port, table: str, masks: Sequence[int]) -> bool:
    unread = [mask for mask in unread_fields(port) if mask.table == table]
    if len(unread) == len(_DIGESTED[table]) or any(it.field in _NEEDED_BY_MASKS for it in unread):
        return False
    needed = digest_masks(unread)
    return not needed or all(it & bits == bits for it, bits in zip(masks, needed, strict=True))


def column_choices(port: Port, masks: Sequence[int] = (), boom: bool = False) -> list[ColumnChoice]:
    """For the players, the things and the sectors. `masks` are from `digest_masks`."""
    written = row_columns(boom)
    kept = port.reported(written, PLAYER_NEEDS)
    if masks:
        written += tuple(MASKED_DIGESTS)
        digests = zip(MASKED_DIGESTS, (THINGS, SECTORS), strict=True)
        kept += tuple(name for name, table in digests if _has_masked_digest(port, table, masks))
    listed = (thing_columns(boom), THING_NEEDS), (SECTOR_COLUMNS, SECTOR_NEEDS)
    return [
        ColumnChoice(written, kept),
        *(ColumnChoice(columns, port.reported(columns, needs)) for columns, needs in listed),
    ]
