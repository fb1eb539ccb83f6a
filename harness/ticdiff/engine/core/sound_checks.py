"""Sounds are not played, but vanilla checks their numbers, which a patch can change."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core import tables
from ticdiff.engine.core.aborts import VanillaAbortError

SOUNDS: Final = tables.SOUNDS.split()
# Where a monster has one of these, a random number chooses among its variants.
VARIED_SIGHT_SOUNDS: Final = range(SOUNDS.index("posit1"), SOUNDS.index("bgsit2") + 1)
VARIED_DEATH_SOUNDS: Final = range(SOUNDS.index("podth1"), SOUNDS.index("bgdth2") + 1)

_LAST_SOUND: Final = len(SOUNDS)
"""One past the end of the table, which vanilla's check lets through."""


def start_sound(number: i64) -> None:
    """S_StartSound."""
    if not 1 <= number <= _LAST_SOUND:
        raise VanillaAbortError("unknown-sound", f"there is no sound {number}")
