"""Sounds are not played, but vanilla checks their numbers, which a patch can change."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core.aborts import VanillaAbortError

_LAST_SOUND: Final = 109
"""One past the end of the table, which vanilla's check lets through."""


def start_sound(number: i64) -> None:
    """S_StartSound."""
    if not 1 <= number <= _LAST_SOUND:
        raise VanillaAbortError("unknown-sound", f"there is no sound {number}")


def start_sound_if_any(number: i64) -> None:
    if number:
        start_sound(number)
