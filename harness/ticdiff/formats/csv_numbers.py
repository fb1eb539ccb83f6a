"""The values in a trace: which are fixed point, and how outside programs spell them."""

import re
from decimal import Decimal

FRACUNIT = 1 << 16
FIXED_COLUMNS = frozenset(
    {
        *("x", "y", "z", "momx", "momy", "momz", "view_z", "view_height", "view_height_delta"),
        *("bob", "weapon_x", "weapon_y", "floor_z", "ceiling_z", "radius", "height"),
        *("floor", "ceiling", "bob_x", "bob_y", "drop_off_z"),
    }
)
"""Columns in 16.16 fixed point."""

_WORDS = {"true": 1, "false": 0}
_INTEGER = re.compile(r"[-+]?[0-9]+")
_HEXADECIMAL = re.compile(r"([-+]?)(?:(?:0x|\$)([0-9a-f]+)|([0-9][0-9a-f]*)h)")
_BARE_HEXADECIMAL = re.compile(r"[0-9a-f]*[a-f][0-9a-f]*")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.'\u2019_ \xa0\u202f])[0-9]{3}(\1[0-9]{3})*")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,3})?")
_LONGEST = 64


def parse_cell(cell: str, column: str) -> int:
    """The integer in a cell. Anything that would need a guess is a ValueError that says why."""
    text = cell.lower().replace("\N{MINUS SIGN}", "-")
    if not text:
        raise ValueError(f"{column} is empty; outside a level, write 0")
    if len(text) > _LONGEST:
        raise ValueError(f"{column} is {cell[:20]!r}..., too long for a number")
    value = _parse(text, f"{column} is {cell!r}", column)
    if 1 << 63 <= value < 1 << 64:
        value -= 1 << 64  # A negative number printed as unsigned from 64 bits.
    if abs(value) >= 1 << 63:
        raise ValueError(f"{column} is {cell!r}, which does not fit in 64 bits")
    return value


def _parse(text: str, what: str, column: str) -> int:
    if _INTEGER.fullmatch(text):
        return int(text)
    if match := _HEXADECIMAL.fullmatch(text):
        return int(match[1] + (match[2] or match[3]), 16)
    if text in _WORDS:
        return _WORDS[text]
    if _BARE_HEXADECIMAL.fullmatch(text):
        raise ValueError(f"{what}: if that is hexadecimal, write 0x before every such number")
    if match := _GROUPED.fullmatch(text):
        if match[2] or match[1] not in ",.":
            return int(text.replace(match[1], ""))
        raise ValueError(
            f"{what}, with a thousands separator or in map units: write plain integers, "
            "with distances in 16.16 fixed point"
        )
    if not (match := _DECIMAL.fullmatch(text)):
        raise ValueError(f"{what}, not a number")
    number = Decimal(text.replace(",", "."))
    exponent = number.as_tuple().exponent
    if number and isinstance(exponent, int) and exponent > 0:
        raise ValueError(
            f"{what}: scientific notation has lost its last digits, as when a spreadsheet saves "
            "a narrow column; use the file that the program wrote"
        )
    if number == int(number):
        return int(number)
    if column in FIXED_COLUMNS:
        raise ValueError(
            f"{what}, not an integer: it looks like map units in place of 16.16 fixed point; "
            f"write round({column} * 65536)"
        )
    if column == "angle":
        raise ValueError(f"{what}: it looks like degrees or radians; a full turn must be 2**32")
    raise ValueError(f"{what}, not an integer")
