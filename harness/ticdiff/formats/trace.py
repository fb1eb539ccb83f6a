"""Traces: the state of a game after each tic, as tables of raw integers."""

import contextlib
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ticdiff.errors import SetupError
from ticdiff.formats.crash import Crash
from ticdiff.formats.undefined_event import Event

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("tic", "player", "x", "y", "z", "momx", "momy", "momz", "angle", "health", "rng"),
    *("player_state", "player_health", "armor", "armor_type"),
    *("view_z", "view_height", "view_height_delta", "bob"),
    *("ready_weapon", "pending_weapon", "weapons", "keys", "backpack"),
    *("bullets", "shells", "cells", "rockets"),
    *("invulnerability", "strength", "invisibility", "radiation_suit", "area_map", "light_amp"),
    *("kills", "items", "secrets", "frags0", "frags1", "frags2", "frags3"),
    *("attack_down", "use_down", "refire", "damage_count", "bonus_count", "extra_light"),
    *("weapon_state", "weapon_tics", "weapon_x", "weapon_y", "flash_state", "flash_tics"),
    *("game_state", "episode", "map", "level_time", "things_v1", "sectors_v1"),
    *("total_kills", "total_items", "total_secrets", "flats_v1"),
)
"""One row per tic and player. docs/traces.md gives each column's meaning and C name."""

THING_COLUMNS = (
    *("tic", "thing", "type", "x", "y", "z", "momx", "momy", "momz", "angle", "health"),
    *("floor_z", "ceiling_z", "radius", "height", "state", "tics", "flags"),
    *("move_dir", "move_count", "reaction_time", "threshold", "last_look"),
)
"""One row per tic and thing. `things_v1` digests the columns from `type` on."""

BOOM_COLUMNS = ("bob_x", "bob_y", "seeds_v1", "boom_things_v1")
"""What follows `COLUMNS` in a case from Boom on."""

BOOM_THING_COLUMNS = ("drop_off_z", "flags2", "gear", "strafe_count", "pursue_count")
"""What follows `THING_COLUMNS` in such a case. `boom_things_v1` digests them."""

SECTOR_COLUMNS = ("tic", "sector", "floor", "ceiling", "light", "special", "flat")
"""One row per tic and sector. `sectors_v1` digests `floor` to `special`, and `flats_v1` `flat`."""

PLAY_COLUMNS = ("x", "y", "z", "rng")
SYNC_COLUMNS = (*PLAY_COLUMNS, "episode", "map")
"""Two runs are in sync for as long as these are equal."""

KEYS = ("tic", "player", "thing", "sector")
"""The columns that say whose row it is, and hold no state."""

MASKED_DIGESTS = {"things_masked": "things_v1", "sectors_masked": "sectors_v1"}
"""The columns that a target adds when it plays with masks, and the digest that each stands in for.

They are folded in the same way, with the masked bits taken for 0, and are never stored.
"""

DIGESTS = {
    **dict.fromkeys(("sectors_v1", "sectors_masked", "flats_v1"), "sector"),
    **dict.fromkeys(("things_v1", "things_masked", "boom_things_v1"), "thing"),
}
"""The kind of object that each digest sums up."""

GAME_COLUMNS = (
    *("rng", "game_state", "episode", "map", "level_time"),
    *("total_kills", "total_items", "total_secrets", "seeds_v1", *DIGESTS),
)

UNSIGNED_COLUMNS = frozenset({"angle", "flat", "seeds_v1", *DIGESTS})

_BYTES_IN_MEMORY = 4 << 20
_CHUNK_ROWS = 8192


def row_columns(boom: bool) -> tuple[str, ...]:
    return COLUMNS + BOOM_COLUMNS if boom else COLUMNS


def thing_columns(boom: bool) -> tuple[str, ...]:
    return THING_COLUMNS + BOOM_THING_COLUMNS if boom else THING_COLUMNS


def _discard(file: IO[bytes]) -> None:
    # Closing tries again to write what a full disk has refused.
    with contextlib.suppress(OSError):
        file.close()


class Table:
    """Rows of little-endian integers, kept on disk once they are large, and read in chunks.

    Values are stored in 32 bits, as Doom has them, or in 64 for a `wide` table.
    """

    def __init__(self, columns: Sequence[str], *, wide: bool = False) -> None:
        self.columns = tuple(columns)
        self.wide = wide
        self._dtype = np.dtype("<i8" if wide else "<i4")
        self._row_size = len(self.columns) * self._dtype.itemsize
        self._size = 0
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)

    def __len__(self) -> int:
        return self._size // self._row_size

    def write(self, packed: bytes | bytearray | memoryview) -> None:
        """Append packed values. A row counts once its last byte is in."""
        try:
            self._file.seek(self._size)
            written = self._file.write(packed)
            self._file.flush()  # Or a later read would be the one to fail.
        except OSError as error:
            raise SetupError(
                f"cannot write a trace to the temporary folder {tempfile.tempdir or 'of this user'}"
                f" (TMPDIR moves it): {error.strerror}"
            ) from error
        self._size += written

    def extend(self, values: Sequence[int] | NDArray[np.int64]) -> None:
        """Append rows, given as a matrix or as one flat run of values."""
        self.write(np.asarray(values, dtype=np.int64).astype(self._dtype).tobytes())

    def packed(self, start: int, stop: int) -> bytes:
        """The stored bytes of some rows: the cheap way to see that two tables are equal."""
        self._file.seek(start * self._row_size)
        return self._file.read(max(0, min(stop, len(self)) - start) * self._row_size)

    def stored(self, start: int, stop: int) -> NDArray[np.signedinteger[Any]]:
        """Some rows as they are stored, unsigned columns too: cheaper than `rows`."""
        return np.frombuffer(self.packed(start, stop), self._dtype).reshape(-1, len(self.columns))

    def rows(self, start: int = 0, stop: int | None = None) -> NDArray[np.int64]:
        """Some rows as a matrix."""
        matrix = self.stored(start, len(self) if stop is None else stop).astype(np.int64)
        if self._dtype.itemsize == 4:
            unsigned = [i for i, name in enumerate(self.columns) if name in UNSIGNED_COLUMNS]
            matrix[:, unsigned] &= 0xFFFFFFFF
        return matrix

    def tic_at(self, row: int) -> int:
        return int(self.stored(row, row + 1)[0, self.columns.index("tic")])

    def frame(self, start: int = 0, stop: int | None = None) -> "pd.DataFrame":
        """The rows, or some of them, as a DataFrame of 64-bit integers."""
        import pandas as pd  # It takes longer to import than a thousand cases take to agree.

        return pd.DataFrame(self.rows(start, stop), columns=list(self.columns), copy=False)

    def chunks(self) -> Iterator[NDArray[np.int64]]:
        """All rows, a bounded number at a time."""
        for start in range(0, len(self), _CHUNK_ROWS):
            yield self.rows(start, start + _CHUNK_ROWS)


class Ending(StrEnum):
    """How a run ended."""

    FINISHED = "finished"
    CRASH = "crash"
    TIMEOUT = "timeout"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Trace:
    """What a target did with a case. The rows before a crash or a timeout are kept."""

    rows: Table
    ending: Ending = Ending.FINISHED
    message: str = ""
    """Why the run did not finish: the port's error, or the name of the missing feature."""
    things: Table | None = None
    """One row per tic and thing, for the tics that were played in `detail`."""
    sectors: Table | None = None
    events: tuple[Event, ...] = ()
    """From the engine only: the first event of each name on each object, in order."""
    reached: frozenset[str] = frozenset()
    """From the engine only: the specials, monsters and rare branches that the run met."""
    crash: Crash | None = field(default=None, kw_only=True)
    """From a port only: where it was when it crashed or timed out."""
    sanitiser_notes: tuple[str, ...] = field(default=(), kw_only=True)
    """From a sanitised build only: its reports that are no crash, one line each."""
    counters: bytes = field(default=b"", kw_only=True, repr=False, compare=False)
    """From a build with coverage only: pairs of a counter's number and its value, 64 bits each."""

    def frame(self) -> "pd.DataFrame":
        """One row per tic and player. `things` and `sectors` have a `frame()` too."""
        return self.rows.frame()

    @property
    def tics(self) -> int:
        """The last tic recorded."""
        return self.rows.tic_at(len(self.rows) - 1) if len(self.rows) else 0
