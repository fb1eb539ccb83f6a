"""From the probe's rows, which have every column, to tables of those that a binary supplies."""

from collections.abc import Sequence

import numpy as np

from ticdiff.formats.trace import COLUMNS, MASKED_DIGESTS, SECTOR_COLUMNS, THING_COLUMNS, Table
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.layout_entries import PLAYER_NEEDS, SECTOR_NEEDS, THING_NEEDS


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


def column_choices(port: Port, *, masked: bool = False) -> list[ColumnChoice]:
    """For the players, the things and the sectors."""
    written: tuple[str, ...] = COLUMNS
    kept = port.reported(COLUMNS, PLAYER_NEEDS)
    if masked:
        written += tuple(MASKED_DIGESTS)
        kept += tuple(name for name, stored in MASKED_DIGESTS.items() if stored in kept)
    listed = (THING_COLUMNS, THING_NEEDS), (SECTOR_COLUMNS, SECTOR_NEEDS)
    return [
        ColumnChoice(written, kept),
        *(ColumnChoice(columns, port.reported(columns, needs)) for columns, needs in listed),
    ]
