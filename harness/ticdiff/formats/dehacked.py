"""DeHackEd patches, read as Chocolate Doom reads them.

Only what the game logic can feel is kept: sounds and cheats are passed over.
"""

import re
from typing import NamedTuple

from ticdiff.errors import InputError

_SIGNATURES = ("Patch File for DeHackEd v2.3", "Patch File for DeHackEd v3.0")
_NUMBER = r"\s*([-+]?(?:0[xX][0-9a-fA-F]{1,8}|[0-9]{1,10}))"
_HEADINGS = {
    "thing": re.compile("Thing" + _NUMBER),
    "frame": re.compile("Frame" + _NUMBER),
    "weapon": re.compile("Weapon" + _NUMBER),
    "ammo": re.compile("Ammo" + _NUMBER),
    "pointer": re.compile(r"Pointer\s*[-+]?\w+\s*\(\s*\S+\s" + _NUMBER),
}
_TEXT = re.compile(r"Text\s*([0-9]{1,9})\s+([0-9]{1,9})")
_OTHER_SECTIONS = ("misc", "cheat", "sound")
_SPACE = " \t\n\r\v\f"


class Change(NamedTuple):
    """One assignment: `Thing 12` and `Hit points = 5` give ("thing", 12, "hit points", 5)."""

    section: str
    number: int
    field: str
    value: int
    text: str = ""
    """In the section "text", what replaces the string in `field`."""


def _scanned(digits: str) -> int:
    """A number as scanf's %i takes it: a leading zero means octal."""
    if "x" in digits.lower():
        return int(digits, 16)
    octal = re.match("[-+]?0[0-7]*", digits)
    return int(octal[0], 8) if octal else int(digits)


def _value(text: str) -> int:
    """A value as atoi takes it: the leading digits, or 0, in 32 bits."""
    digits = re.match("[-+]?[0-9]{1,18}", text.strip(_SPACE))
    return (int(digits[0]) + 2**31) % 2**32 - 2**31 if digits else 0


def parse_dehacked(data: bytes, name: str) -> tuple[Change, ...]:
    """The changes that a patch makes, in order. `name` is what messages call it."""
    text = data.decode("latin-1").replace("\r\n", "\n")
    signature, _, text = text.partition("\n")
    if signature not in _SIGNATURES:
        raise InputError(name, f"not a DeHackEd patch: it does not start with {_SIGNATURES[1]!r}")
    changes = []
    section, number = "", 0
    long_strings = False
    position = 0
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        line = text[position:end].replace("\0", "").strip(_SPACE)
        position = end + 1
        if line.startswith("#"):
            long_strings |= "*allow-long-strings*" in line
        elif not line:
            section = ""
        elif section:
            field, equals, value = line.partition("=")
            if equals:
                changes.append(Change(section, number, field.strip(_SPACE).lower(), _value(value)))
        elif (word := re.split(r"\s", line)[0].lower()) in _HEADINGS:
            heading = _HEADINGS[word].match(line)
            section, number = (word, _scanned(heading[1])) if heading else ("unreadable", 0)
        elif word in _OTHER_SECTIONS:
            section, number = word, 0
        elif word == "text":
            section = word
            if lengths := _TEXT.match(line):
                old, new = int(lengths[1]), int(lengths[2])
                if new > old | 3 and not long_strings:
                    raise InputError(name, "a replacement text is longer than vanilla has room for")
                both = text[position : position + old + new]
                changes.append(Change("text", 0, both[:old], 0, both[old:]))
                position += old + new
    return tuple(change for change in changes if change.section in (*_HEADINGS, "misc", "text"))
