"""DeHackEd patches, read as Chocolate Doom reads them.

Only what the game logic can feel is kept: sounds and cheats are passed over.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import limits
from ticdiff.formats.c_numbers import SCANNED, as_int, scanned
from ticdiff.formats.dehacked_fields import FIELDS, LAST_FRAME, LAST_FRAME_FIELDS, NUMBERS, VALUES
from ticdiff.formats.encoding import decode_text

_SIGNATURES = ("Patch File for DeHackEd v2.3", "Patch File for DeHackEd v3.0")
_LOOSE_SIGNATURE = re.compile(
    r"((?:[^\S\n]*+(?:#.*)?\n)*+)[^\S\n]*Patch File for DeHackEd v(2\.3|3\.0)[^\S\n]*(?:\n|\Z)",
    re.IGNORECASE,
)
# DOS editors end a file with Ctrl-Z.
_PREAMBLE = re.compile(r"patch file for dehacked|doom version|patch format|\x1a", re.IGNORECASE)
_HEADINGS = {
    **{section: re.compile(section.title() + SCANNED, re.ASCII) for section in NUMBERS},
    "pointer": re.compile(r"Pointer\s*[-+]?\w+\s*\(\s*\S+\s" + SCANNED, re.ASCII),
    "text": re.compile("Text" + SCANNED * 2, re.ASCII),
}
_AFTER_HEADING = re.compile(r"\s*(?:[()#]|$)")
_VALUE = re.compile(r"([-+]?)0*([0-9]{1,20})")
_SPACE = " \t\n\r\v\f"
_STRINGS = "[strings]"
_END_OF_FILE = "\xff"
"""What Chocolate Doom takes for each character of a text that lies past the patch's end."""
_MOST_WARNINGS = 50
# The empty section makes dsda-doom leave a BEX section, which for it outlasts blank lines.
_BETWEEN_PATCHES = "\n\nMisc 0\n\n"


class Change(NamedTuple):
    """One assignment: `Thing 12` and `Hit points = 5` give ("thing", 12, "hit points", 5)."""

    section: str
    number: int
    field: str
    value: int
    text: str = ""
    """In the section "text", what replaces the string in `field`."""


class Patch(NamedTuple):
    """A patch's bytes, and what messages call it."""

    name: str
    data: bytes


def parse_dehacked(data: bytes, name: str) -> tuple[Change, ...]:
    """The changes that a patch makes, in order. `name` is what messages call it."""
    return tuple(_PatchReader(Patch(name, data)).changes)


def patch_warnings(patch: Patch) -> list[str]:
    """The lines that Chocolate Doom drops, or reads otherwise than they are written."""
    return abridged(_PatchReader(patch).warnings, patch.name)


def abridged(warnings: list[str], name: str) -> list[str]:
    """The first of a patch's warnings, and a count of the rest."""
    if (more := len(warnings) - _MOST_WARNINGS) <= 0:
        return warnings
    return [*warnings[:_MOST_WARNINGS], f"{name}: {more:,} more lines are dropped or misread"]


def plain_patch(data: bytes) -> bytes:
    """A patch that an editor saved in a form that ports refuse, in the form that they read."""
    if data.partition(b"\n")[0].removesuffix(b"\r").decode("latin-1") in _SIGNATURES:
        return data
    text = re.sub(r"\r*\n|\r", "\n", decode_text(data))
    if not (start := _LOOSE_SIGNATURE.match(text)):
        return data
    # The lines below keep their numbers, and each character of a Text stays one byte.
    text = f"Patch File for DeHackEd v{start[2]}\n{start[1]}{text[start.end() :]}"
    return text.encode("latin-1", errors="replace")


def join_patches(patches: Sequence[Patch]) -> bytes:
    """One patch that does what these do when a port loads them one after another."""
    if len(patches) == 1:
        return patches[0].data
    readers = [_PatchReader(patch) for patch in patches]
    return _BETWEEN_PATCHES.join(it.self_contained() for it in readers).encode("latin-1")


class _PatchReader:
    """Reads a whole patch (DEH_ParseContext). What Chocolate Doom aborts on is an InputError."""

    def __init__(self, patch: Patch) -> None:
        self.changes: list[Change] = []
        self.warnings: list[str] = []
        self._name = patch.name
        self._text = patch.data.decode("latin-1").replace("\r\n", "\n")
        self._start = self._end = self._line_number = 0
        self._next_line_number = 1
        self._line = ""
        self._section, self._number = "", 0
        self._long_strings = self._extended_strings = False
        self._unread_strings: list[int] = []
        """Where each [STRINGS] heading starts that no comment has allowed."""
        self._kept, self._padding = len(self._text), 0
        """How to cut and to fill up the patch, so that no Text runs past its end."""
        self._next_line()
        self._check_signature(patch)
        while self._end < len(self._text):
            self._next_line()
            self._read_line()

    def self_contained(self) -> str:
        """The patch in a form that reads the same whatever comes before or after it."""
        text = self._text[: self._kept] + _END_OF_FILE * self._padding
        bounds = zip([0, *self._unread_strings], [*self._unread_strings, len(text)], strict=True)
        # An earlier patch's comment would make Chocolate Doom read these sections.
        return "# ".join(text[start:end] for start, end in bounds)

    def _next_line(self) -> None:
        end = self._text.find("\n", self._end)
        self._start, self._end = self._end, len(self._text) if end < 0 else end + 1
        self._line = self._text[self._start : self._end].replace("\0", "").removesuffix("\n")
        self._line_number = self._next_line_number
        self._next_line_number += 1

    def _check_signature(self, patch: Patch) -> None:
        if not patch.data:
            raise InputError(self._name, "not a DeHackEd patch: it is empty")
        if self._line not in _SIGNATURES:
            first = decode_text(patch.data[:256]).splitlines()[:1] or [""]
            raise InputError(
                self._name,
                f"not a DeHackEd patch that Chocolate Doom reads: it does not start with "
                f"{_SIGNATURES[1]!r}, but with {first[0][:40]!r}",
            )

    def _warn(self, what: str) -> None:
        self.warnings.append(f"{self._name}: line {self._line_number}: {self._line[:60]!r} {what}")

    def _abort(self, why: str) -> InputError:
        return InputError(self._name, f"line {self._line_number}: {why}")

    def _read_line(self) -> None:
        line = self._line = self._line.strip(_SPACE)
        if line.startswith("#"):
            self._long_strings |= "*allow-long-strings*" in line
            self._extended_strings |= "*allow-extended-strings*" in line
        elif not line:
            self._section = ""
        elif not self._section:
            self._read_heading()
        elif self._section == _STRINGS:
            while self._line.endswith("\\") and self._end < len(self._text):
                self._next_line()
                if not self._line.strip(_SPACE):
                    break
        elif self._section == "text":
            self._warn("is dropped: it follows a Text with no blank line, or the lengths are wrong")
        elif self._section not in FIELDS:
            self._warn("is dropped with its heading")
        elif "=" in line:
            self._read_assignment()
        else:
            self._warn("is dropped: it has no '=', and only a blank line ends a section")

    def _read_heading(self) -> None:
        word = re.split(f"[{_SPACE}]", self._line)[0].lower()
        if word in _HEADINGS:
            self._section = "dropped"
            if not (heading := _HEADINGS[word].match(self._line)):
                self._warn(f"is dropped: a heading starts with {word.title()!r} and its numbers")
            elif word == "text":
                self._read_text(scanned(heading[1]), scanned(heading[2]))
            elif (number := scanned(heading[1])) in NUMBERS[word]:
                self._section, self._number = word, number
                if str(number) != heading[1] or not _AFTER_HEADING.match(self._line, heading.end()):
                    self._warn(f"is read as the heading {word.title()!r} with the number {number}")
            else:
                first, last = NUMBERS[word][0], NUMBERS[word][-1]
                self._warn(f"is dropped: vanilla Doom has only numbers {first} to {last}")
        elif word in FIELDS or (word == _STRINGS and self._extended_strings):
            self._section, self._number = word, 0
        elif word.startswith("[") or word == "include":
            self._unread_strings += [self._start] * (word == _STRINGS)
            self._warn("is dropped: it belongs to Boom's BEX format, which vanilla Doom lacks")
        elif not _PREAMBLE.match(self._line):
            self._warn("is dropped: it is in no section that vanilla Doom has")

    def _read_text(self, old: int, new: int) -> None:
        self._section = "text"
        if new > old | 3 and not self._long_strings:
            raise self._abort("a replacement text is longer than vanilla has room for")
        if min(old, new) < 0 or old + new > limits.PATCH_BYTES:
            raise self._abort(f"no text can have the lengths {old} and {new}")
        both = self._text[self._end : self._end + old + new]
        self._end += len(both)
        self._next_line_number += both.count("\n")
        if len(both) < old:
            self._warn("is dropped: the patch ends inside its text")
            self._kept = self._start
            return
        if len(both) < old + new:
            self._warn("is misread: the patch ends inside its text")
            self._padding = old + new - len(both)
        before, after = both[:old], both[old:] + _END_OF_FILE * self._padding
        self.changes.append(Change("text", 0, before.split("\0")[0], 0, after.split("\0")[0]))

    def _read_assignment(self) -> None:
        section, number = self._section, self._number
        field, _, text = (part.strip(_SPACE) for part in self._line.lower().partition("="))
        if (section, number) == ("frame", LAST_FRAME):
            if field not in LAST_FRAME_FIELDS:
                raise self._abort(f"Chocolate Doom aborts on {field[:40]!r} in frame {number}")
        elif field not in FIELDS[section]:
            self._warn(f"is dropped: Chocolate Doom sets no such field of {section.title()}")
            return
        if section == "cheat":
            return
        # As atoi reads it: the leading digits, or 0.
        digits = _VALUE.match(text)
        written = int(digits[1] + digits[2]) if digits else 0
        value = as_int(written)
        if value not in VALUES.get((section, field), (value,)):
            self._warn(f"is dropped: the field cannot be {value}")
            return
        is_whole = digits and not text[digits.end() :].partition("#")[0].strip(_SPACE)
        if not is_whole or not -(2**31) <= written < 2**32:
            self._warn(f"is read as {value}: a value is one decimal number of 32 bits")
        if section != "sound":
            self.changes.append(Change(section, number, field, value))
