"""DeHackEd and BEX patches, read as dsda-doom reads them.

Only what the game logic can feel is kept. That leaves out the names of sprites, since items are
recognised by the sprite's number, and all strings but the texts between levels.
"""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import bex_fields, limits
from ticdiff.formats.c_numbers import SCANNED, leading_number, scanned
from ticdiff.formats.dehacked import Change, Patch, abridged

_LONGEST_LINE = 1023
_LONGEST_KEY = 32
_LONGEST_TEXTS = 2047
_SPACE = " \t\n\r\v\f"

# A heading need only start with its word.
_HEADING = re.compile(
    r"thing|frame|pointer|sound|ammo|weapon|sprite|cheat|misc|text"
    r"|\[(?:strings|pars|codeptr|helper|sprites|sounds|music)]",
    re.IGNORECASE | re.ASCII,
)
_PREAMBLE = re.compile(r"patch file for dehacked|doom version|patch format|\x1a", re.IGNORECASE)
_NUMBERED = re.compile(r"\S++" + SCANNED, re.ASCII)
_POINTER = re.compile(r"\S++" + SCANNED + r"\s*\(\s*\S++" + SCANNED, re.ASCII)
_TEXT = re.compile(r"\S++" + SCANNED * 2, re.ASCII)
_CODE_POINTER = re.compile(r"\s*frame\s" + SCANNED + r"\s*=\s*(\S+)", re.IGNORECASE | re.ASCII)
_PAR = re.compile(f"par{SCANNED}{SCANNED}(?:{SCANNED})?", re.IGNORECASE | re.ASCII)
_BIT_NAME = re.compile(r"[^,+| \t\f\r]+")

_ACTIONS = {
    name.lower(): f"A_{name}"
    for name in (*bex_fields.VANILLA_ACTIONS, *bex_fields.MBF_ACTIONS, *bex_fields.MBF21_ACTIONS)
} | {"null": ""}
_STORY_NAMES = {marks: name for name, marks in bex_fields.STORIES.items()}
# Beyond Doom's own, there is room for Heretic's ammunition and for two spare weapons.
_TABLE_SIZES = {"ammo": 6, "weapon": 11}


class BexPatch(NamedTuple):
    """What dsda-doom makes of a patch."""

    changes: tuple[Change, ...]
    """In order. The sections are vanilla's, where a heading is a change with no field, and:

    - "codeptr": the frame, and its action's C name as `text`;
    - "par": the map, the episode or "0" as `field`, and the seconds;
    - "helper": the thing as `value`;
    - "story": a text's name as `field`, and its new length.
    """
    warnings: tuple[str, ...]
    """The lines that it drops."""


class _Pair(NamedTuple):
    key: str
    text: str


@lru_cache(maxsize=16)
def parse_bex(patch: Patch) -> BexPatch:
    """Read a patch. What stops dsda-doom, or makes it write to stray memory, is an InputError."""
    reader = _BexReader(patch)
    return BexPatch(tuple(reader.changes), tuple(abridged(reader.warnings, patch.name)))


def _pair(line: str) -> _Pair | None:
    """The two sides of an equals sign (deh_GetData)."""
    end = len(line[:_LONGEST_KEY].partition("=")[0])
    if end == len(line):
        return None
    # The last character of the key is taken for a space, whatever it is.
    return _Pair(line[: max(end - 1, 0)].lstrip(_SPACE).lower(), line[end + 1 :])


class _BexReader:
    """Reads a whole patch (ProcessDehFile)."""

    def __init__(self, patch: Patch) -> None:
        self.changes: list[Change] = []
        self.warnings: list[str] = []
        self._name = patch.name
        self._text = patch.data.decode("latin-1")
        self._position = 0
        self._line_number = 1
        """That of the line at `_position`."""
        self._line, self._read_line_number = "", 0
        self._read_sections()

    def _read_sections(self) -> None:
        section = ""
        after_section = 0, 1
        while self._next_line():
            line = self._line
            if not line or line[0] in "# ":
                continue
            if line[:7].lower() == "include":
                self._warn("is dropped: give the other file as a patch of its own")
                continue
            if heading := _HEADING.match(line):
                section = heading[0].lower()
                self._read_section(section)
            elif section.startswith("["):
                # A BEX section is taken up again where it ended, until it has had this line.
                end = self._position
                self._position, self._line_number = after_section
                while self._position < end:
                    self._read_section(section)
            elif not _PREAMBLE.match(line):
                self._warn("is dropped: it is in no section")
            after_section = self._position, self._line_number

    def _next_line(self) -> bool:
        start = self._position
        end = self._text.find("\n", start, start + _LONGEST_LINE) + 1
        self._read_line_number = self._line_number
        self._line_number += end > 0
        self._position = end or min(start + _LONGEST_LINE, len(self._text))
        self._line = self._text[start : self._position].partition("\0")[0].rstrip("\r\n")
        return self._position > start

    def _lines(self) -> Iterator[str]:
        """Those of a section. It ends before a blank line, and after one that is indented."""
        while self._next_line() and (line := self._line):
            yield line
            if line[0] == " ":
                return

    def _pairs(self) -> Iterator[_Pair]:
        for line in self._lines():
            if pair := _pair(line):
                yield pair
            else:
                self._warn("is dropped: it has no '=', and only a blank line ends a section")

    def _warn(self, what: str) -> None:
        if self._line.strip(_SPACE)[:1] not in "#":
            where = f"{self._name}: line {self._read_line_number}"
            self.warnings.append(f"{where}: {self._line[:60]!r} {what}")

    def _abort(self, why: str) -> InputError:
        return InputError(self._name, f"line {self._read_line_number}: {why}")

    def _within_limit(self, number: int) -> int:
        if number > limits.PATCH_NUMBER:
            raise self._abort(f"{number:,} is too high: the limit is {limits.PATCH_NUMBER:,}")
        return number

    def _read_section(self, section: str) -> None:
        if section in _OWN_READERS:
            _OWN_READERS[section](self)
            return
        heading = (_POINTER if section == "pointer" else _NUMBERED).match(self._line)
        number = scanned(heading.groups()[-1]) if heading else None
        if section == "misc":
            number = 0
        elif section == "pointer" and number is None:
            self._warn("is dropped: a heading has the form 'Pointer 1 (Frame 2)'")
            return
        elif number is not None and section in ("thing", "frame", "pointer", "sound"):
            if number < 0 and section in ("frame", "pointer"):
                self._warn("is dropped: no frame has a negative number")
                return
            self.changes.append(Change(section, self._within_limit(number), "", 0))
        if section in bex_fields.FIELDS:
            for pair in self._pairs():
                self._read_assignment(section, number, pair)
        else:
            for _ in self._lines():
                pass

    def _read_assignment(self, section: str, number: int | None, pair: _Pair) -> None:
        field, value = pair.key, leading_number(pair.text)
        if field not in bex_fields.FIELDS[section]:
            self._warn(f"is dropped: {section.title()} has no field {field!r}")
            return
        if bits := bex_fields.BITS.get((section, field)):
            value = self._named_bits(pair.text, bits) if value is None else value
            value &= (max(bits.values()) << 1) - 1
        elif value is None:
            self._warn("is read as 0: the value is no number")
            value = 0
        if number is None:
            raise self._abort(f"the heading of this {section.title()} has no number")
        if section == "thing" and number < 1:
            if bits:
                raise self._abort(f"there is no Thing {number}")
            self._warn(f"is dropped: there is no Thing {number}")
            return
        if section in _TABLE_SIZES and not 0 <= number < _TABLE_SIZES[section]:
            raise self._abort(f"there is no {section.title()} {number}")
        if value < 0 and field in ("codep frame", "infighting group", "splash group"):
            raise self._abort(f"{field!r} cannot be negative")
        self.changes.append(Change(section, number, field, value))

    def _named_bits(self, text: str, bits: dict[str, int]) -> int:
        value = 0
        for name in _BIT_NAME.findall(text):
            if name.upper() not in bits:
                self._warn(f"is read without {name[:20]!r}, which names no bit")
            value |= bits.get(name.upper(), 0)
        return value

    def _read_text(self) -> None:
        if not (heading := _TEXT.match(self._line)):
            self._warn("is dropped: a heading has the form 'Text 4 4'")
            return
        old, new = scanned(heading[1]), scanned(heading[2])
        if min(old, new) < 0 or old + new > _LONGEST_TEXTS:
            raise self._abort(f"dsda-doom has no room for texts of the lengths {old} and {new}")
        both = ""
        while len(both) < old + new and self._position < len(self._text):
            more = self._text[self._position : self._position + old + new - len(both)]
            self._position += len(more)
            both += more.replace("\r", "")
        self._line_number += both.count("\n")
        both = both.partition("\0")[0]
        original = both[:old].encode("latin-1").lower()
        if name := _STORY_NAMES.get((len(original), zlib.crc32(original))):
            self._replace_string(name, both[old:])

    def _replace_string(self, name: str, text: str) -> None:
        if name in bex_fields.STORIES:
            self.changes.append(Change("story", 0, name, len(text) - text.lower().count("\\n")))

    def _read_strings(self) -> None:
        """A backslash continues a string on the next line. Only a blank line ends the section."""
        name, parts = "", [""]
        while self._next_line():
            line = self._line
            if line.startswith("#"):
                continue
            if parts[0]:
                parts.append(line.strip(_SPACE))
            elif pair := _pair(line):
                name, parts = pair.key.upper(), [pair.text.strip(_SPACE)]
            if not parts[-1]:
                # What came before the backslash is now the end, and loses its spaces in turn.
                parts = ["".join(parts).rstrip(_SPACE)]
            if parts[-1].endswith("\\"):
                parts[-1] = parts[-1][:-1]
            elif parts[0]:
                self._replace_string(name, "".join(parts))
                parts = [""]
            if not line:
                return

    def _read_code_pointers(self) -> None:
        for line in self._lines():
            pointer = _CODE_POINTER.match(line)
            if not pointer or (frame := scanned(pointer[1])) < 0:
                self._warn("is dropped: a line of [CODEPTR] has the form 'Frame 1 = Look'")
                return
            self.changes.append(Change("frame", self._within_limit(frame), "", 0))
            if (action := _ACTIONS.get(pointer[2].lower())) is None:
                self._warn("is dropped: dsda-doom has no such action")
            else:
                self.changes.append(Change("codeptr", frame, "", 0, action))

    def _read_pars(self) -> None:
        for line in self._lines():
            par = _PAR.match(line)
            match [scanned(it) for it in par.groups() if it] if par else []:
                case [level, seconds] if 1 <= level <= 32:
                    self.changes.append(Change("par", level, "0", seconds))
                case [episode, level, seconds] if 1 <= episode <= 3 and 1 <= level <= 9:
                    self.changes.append(Change("par", level, str(episode), seconds))
                case _:
                    self._warn("is dropped: it is no par time of MAP01 to MAP32 or E1M1 to E3M9")

    def _read_helper(self) -> None:
        for key, text in self._pairs():
            if key.startswith("type"):
                self.changes.append(Change("helper", 0, "", leading_number(text) or 0))

    def _read_names(self) -> None:
        """New names of sprites, sounds or music. A number in place of the old one makes room."""
        for key, _ in self._pairs():
            if key.isascii() and key.isdigit():
                self._within_limit(int(key))


_OWN_READERS: dict[str, Callable[[_BexReader], None]] = {
    "text": _BexReader._read_text,
    "[strings]": _BexReader._read_strings,
    "[codeptr]": _BexReader._read_code_pointers,
    "[pars]": _BexReader._read_pars,
    "[helper]": _BexReader._read_helper,
    **dict.fromkeys(("[sprites]", "[sounds]", "[music]"), _BexReader._read_names),
}
