"""Raw values as a person reads them: map units, degrees, thing types and buttons."""

from enum import StrEnum

from ticdiff.formats.csv_numbers import FIXED_COLUMNS, FRACUNIT
from ticdiff.formats.trace import DIGESTS

_ATTACK, _USE, _CHANGE_WEAPON, _SPECIAL = 1, 2, 4, 0x80
_SPECIAL_BUTTONS = {1: "pause", 2: "save"}
_BIT_FIELDS = frozenset({"flags", "flags2", "seeds_v1", "weapons", "keys"})
DIGEST_FIELDS = frozenset(DIGESTS)


class Unit(StrEnum):
    """What a field's raw integer stands for."""

    FIXED = "fixed"
    ANGLE = "angle"
    BITS = "bits"
    PLAIN = "plain"


def unit_of(field: str) -> Unit:
    if field in FIXED_COLUMNS:
        return Unit.FIXED
    if field in _BIT_FIELDS or field in DIGEST_FIELDS:
        return Unit.BITS
    return Unit.ANGLE if field == "angle" else Unit.PLAIN


def readable(field: str, raw: int) -> str:
    """A value in its unit, with enough digits that neighbouring raw values read differently.

    The result is empty where the raw integer already says it all.
    """
    match unit_of(field):
        case Unit.FIXED:
            return f"{raw / FRACUNIT:.5f}"
        case Unit.ANGLE:
            return f"{raw * 360 / 2**32:.8f}".rstrip("0").rstrip(".") + "°"
        case Unit.BITS:
            return f"0x{raw & 0xFFFFFFFF:08x}"
        case Unit.PLAIN:
            return ""


def caption(field: str) -> str:
    """What `readable` gives for a field, if anything."""
    return {Unit.FIXED: "map units", Unit.ANGLE: "degrees", Unit.BITS: "hexadecimal"}.get(
        unit_of(field), ""
    )


def button_names(buttons: int) -> str:
    """A ticcmd's buttons (buttoncode_t). A weapon is given by its key."""
    if buttons & _SPECIAL:
        return _SPECIAL_BUTTONS.get(buttons & 3, "special")
    names = {_ATTACK: "fire", _USE: "use", _CHANGE_WEAPON: f"weapon {(buttons >> 3 & 7) + 1}"}
    return ", ".join(name for bit, name in names.items() if buttons & bit)
