"""Numbers in text, as C's library reads them."""

import re

SCANNED = r"\s*+([-+]?(?:0[xX][0-9a-fA-F]{1,8}+|0[0-7]{0,20}+|[0-9]{1,10}+))"
"""A pattern for scanf's %i. `scanned` gives the value of its group."""

_BY_PREFIX = (
    (re.compile(r"\s*0[xX]\s*([-+]?(?:0[xX])?[0-9a-fA-F]+)", re.ASCII), 16),
    (re.compile(r"\s*0\s*([-+]?[0-7]+)", re.ASCII), 8),
    (re.compile(r"\s*([-+]?[0-9]+)", re.ASCII), 10),
)


def as_int(number: int) -> int:
    """A C long, as an int takes it."""
    return (min(max(number, -(2**63)), 2**63 - 1) + 2**31) % 2**32 - 2**31


def scanned(digits: str) -> int:
    """A number as scanf's %i takes it: a leading zero means octal."""
    base = 16 if "x" in digits.lower() else 8 if digits.lstrip("+-").startswith("0") else 10
    return as_int(int(digits, base))


def leading_number(text: str) -> int | None:
    """The number that a short text starts with, if any (M_StrToInt)."""
    for pattern, base in _BY_PREFIX:
        if digits := pattern.match(text):
            return as_int(int(digits[1], base))
    return None
