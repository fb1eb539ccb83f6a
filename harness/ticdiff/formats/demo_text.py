"""A text form of demos that a person can edit and that loses no byte. See docs/files.md."""

import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from ticdiff.errors import InputError
from ticdiff.formats import boom_header, extended_header, limits
from ticdiff.formats.boom_options import (
    BOOM,
    BOOM_COMPATIBILITY,
    COMP_OPTIONS,
    default_options,
    free_options,
)
from ticdiff.formats.demo import END_MARKER, VERSION_NAMES, Demo, Ticcmd, pack_body, parse_demo
from ticdiff.formats.encoding import decode_text

MAGIC = "ticdiff-demo"
FORMAT = 1

_BYTE_FIELDS = (
    *("version", "skill", "episode", "map", "deathmatch"),
    *("respawn", "fast", "no_monsters", "console_player"),
)
_HEX_FIELDS = ("extension", "stored_header")
_HEADER_KEYS = (*_BYTE_FIELDS, "in_game", "option", *_HEX_FIELDS)
_COMPATIBILITY = "compatibility"
_LARGEST_OPTIONS = {"seed": 2**32 - 1, "friend_distance": 2**16 - 1, "dogs": 255}
_FIRE, _USE, _CHANGE_WEAPON, _SPECIAL = 1, 2, 4, 0x80
_BUTTONS = {
    "fire": _FIRE,
    "use": _USE,
    **{f"weapon{slot + 1}": _CHANGE_WEAPON | slot << 3 for slot in range(8)},
    "pause": _SPECIAL | 1,
    **{f"save{slot}": _SPECIAL | 2 | slot << 2 for slot in range(8)},
}
_TRAILER_LINE_BYTES = 32
_START = re.compile(rf"(?:\s++|#[^\r\n]*+)*+{MAGIC}", re.IGNORECASE)
_REPEAT = re.compile(r"(\d{1,9})[x*]")


def is_demo_text(data: bytes) -> bool:
    """Whether a file is meant as the text form: its first word, comments aside, says so."""
    return bool(_START.match(decode_text(data)))


def format_demo_text(demo: Demo) -> Iterator[str]:
    """The lines of the text form."""
    yield f"{MAGIC} {FORMAT}"
    for name in _BYTE_FIELDS:
        comment = "  # 0 to 4" if name == "skill" else ""
        yield f"{name} {getattr(demo, name)}{comment}"
    yield f"in_game {' '.join(map(str, demo.in_game))}"
    yield from _format_extras(demo)
    yield ""
    yield "#  tics forward side   turn buttons"
    tic = 1
    tics = zip(*[demo.ticcmds()] * len(demo.players), strict=True)
    for ticcmds, run in itertools.groupby(tics):
        count = sum(1 for _ in run)
        inputs = " | ".join(_format_ticcmd(ticcmd, demo.long_tics) for ticcmd in ticcmds)
        yield f"{count:6}x {inputs} # tic {tic}"
        tic += count
    if (trailer := demo.ending()) != END_MARKER:
        yield ""
        yield "# The bytes after the last whole tic. 80 is the end marker."
        for start in range(0, len(trailer) or 1, _TRAILER_LINE_BYTES):
            yield f"trailer {trailer[start : start + _TRAILER_LINE_BYTES].hex() or 'none'}"


def _format_extras(demo: Demo) -> Iterator[str]:
    if options := demo.boom:
        yield ""
        yield f"# The options of complevel {options.complevel}."
        if options.complevel == BOOM_COMPATIBILITY:
            yield f"option {_COMPATIBILITY} 1"
        for word, name in _option_words(options.complevel).items():
            yield f"option {word} {options.value(name):d}"
    if demo.stored_header:
        yield "# The header as it was read. Only the bytes that no line above gives are used."
        yield f"stored_header {demo.stored_header.hex()}"
    if extension := demo.played_extension:
        yield "# What comes before the header."
        yield f"extension {extension.hex()}"


def _option_words(complevel: int) -> dict[str, str]:
    """By the name that ports have for it, each option that a header of the level can set."""
    return {"comp_" * (name in COMP_OPTIONS) + name: name for name in free_options(complevel)}


def _format_ticcmd(ticcmd: Ticcmd, long_tics: bool) -> str:
    turn = ticcmd.turn if long_tics else ticcmd.turn >> 8
    return f"{ticcmd.forward:7} {ticcmd.side:4} {turn:6} {format_buttons(ticcmd.buttons):12}"


def format_buttons(buttons: int) -> str:
    """A button byte in words, or as a number if words would lose a bit of it."""
    if buttons & _SPECIAL:
        names = [name for name, value in _BUTTONS.items() if value == buttons]
    else:
        parts = (buttons & _FIRE, buttons & _USE, buttons & ~(_FIRE | _USE))
        names = [name for name, value in _BUTTONS.items() if value in parts]
    if sum(_BUTTONS[name] for name in names) != buttons:
        return f"{buttons:#04x}"
    return "+".join(names) or "-"


def parse_demo_text(data: bytes, name: str) -> Demo:
    """Read the text form. `name` is what messages call it."""
    reader = _DemoTextReader()
    for number, line in enumerate(io.StringIO(decode_text(data), newline=None), 1):
        try:
            reader.read(line.partition("#")[0].lower())
        except ValueError as error:
            raise InputError(name, f"line {number}: {error}") from None
    if not reader.started:
        raise InputError(name, f"not a demo in text form: it does not start with '{MAGIC}'")
    trailer = END_MARKER if reader.trailer is None else bytes(reader.trailer)
    demo = replace(reader.demo, body=bytes(reader.body))
    if demo.boom:
        air_control = extended_header.gives_air_control(demo.extension)
        demo = replace(demo, boom=demo.boom._replace(air_control=air_control))
    return parse_demo(demo.up_to_ending() + trailer, name)


class _DemoTextReader:
    """Takes the lines one by one. What it cannot take is a ValueError that says why."""

    def __init__(self) -> None:
        self.started = False
        self.demo = Demo()
        self.body = bytearray()
        self.trailer: bytearray | None = None

    def read(self, line: str) -> None:
        words = line.split()
        if not words:
            return
        key, values = words[0], words[1:]
        if not self.started:
            if key != MAGIC:
                raise ValueError(f"not a demo in text form: it does not start with '{MAGIC}'")
            if values != [str(FORMAT)]:
                raise ValueError(f"this ticdiff reads only '{MAGIC} {FORMAT}'")
            self.started = True
        elif key == "trailer":
            self._read_trailer("".join(values))
        elif key in _HEADER_KEYS:
            self._read_header(key, values)
        elif key[0].isalpha():
            raise ValueError(f"{key[:40]!r} is none of {', '.join(_HEADER_KEYS)}, trailer")
        elif repeat := _REPEAT.fullmatch(key):
            self._read_tics(int(repeat[1]), " ".join(values))
        else:
            self._read_tics(1, line)

    def _read_header(self, key: str, values: list[str]) -> None:
        if self.body:
            raise ValueError(f"{key} must come before the first tic")
        if key == "option":
            self._read_option(values)
        elif key in _HEX_FIELDS:
            self._read_bytes(key, "".join(values))
        else:
            self._read_field(key, values)

    def _read_field(self, key: str, values: list[str]) -> None:
        numbers = tuple(_number(value, key, 0, 255) for value in values)
        if key == "in_game":
            if len(numbers) != 4 or not any(numbers):
                raise ValueError("in_game takes four numbers, one a player, not all 0")
            self.demo = replace(self.demo, in_game=numbers)
        elif len(numbers) != 1:
            raise ValueError(f"{key} takes one number")
        elif key == "version":
            self._set_version(numbers[0])
        else:
            self.demo = Demo(**{**vars(self.demo), key: numbers[0]})

    def _set_version(self, version: int) -> None:
        if version not in VERSION_NAMES:
            raise ValueError("version must be from 104 to 111, 202, 203, from 210 to 214, or 221")
        if version != self.demo.version:
            complevel = boom_header.COMPLEVELS.get(version)
            options = default_options(complevel) if complevel else None
            self.demo = replace(self.demo, version=version, boom=options)

    def _read_option(self, values: list[str]) -> None:
        if (options := self.demo.boom) is None:
            raise ValueError("an option must come after a version of 202 or more")
        if len(values) != 2:
            raise ValueError("option takes a name and a number")
        word, known = values[0], _option_words(options.complevel)
        if word == _COMPATIBILITY and options.complevel <= BOOM:
            level = BOOM_COMPATIBILITY if _number(values[1], word, 0, 1) else BOOM
            options = options._replace(complevel=level, comp=default_options(level).comp)
        elif word in known:
            value = _number(values[1], word, 0, _LARGEST_OPTIONS.get(word, 1))
            options = options.with_values({known[word]: value})
        else:
            listed = ", ".join(known)
            raise ValueError(f"{word[:40]!r} is none of version {self.demo.version}'s: {listed}")
        self.demo = replace(self.demo, boom=options)

    def _read_bytes(self, key: str, digits: str) -> None:
        try:
            data = bytes.fromhex(digits)
        except ValueError:
            raise ValueError(f"{key} is pairs of hexadecimal digits") from None
        try:
            if key == "extension":
                is_whole = extended_header.read_extension(data + b"\0", key) == data
            else:
                is_boom = bool(data) and data[0] in boom_header.COMPLEVELS
                is_whole = is_boom and boom_header.read_boom_header(data, key).data == data
        except InputError as error:
            raise ValueError(str(error)) from None
        if not is_whole:
            raise ValueError(
                f"{key} is not one whole header; without this line, a plain one is made"
            )
        self.demo = Demo(**{**vars(self.demo), key: data})

    def _read_trailer(self, digits: str) -> None:
        if self.trailer is None:
            self.trailer = bytearray()
        try:
            self.trailer += b"" if digits == "none" else bytes.fromhex(digits)
        except ValueError:
            raise ValueError("a trailer is pairs of hexadecimal digits, or 'none'") from None

    def _read_tics(self, count: int, line: str) -> None:
        if self.trailer is not None:
            raise ValueError("tics must come before the trailer")
        inputs = line.split("|")
        if len(inputs) != (players := len(self.demo.players)):
            raise ValueError(f"in_game has {players} player(s), and this tic {len(inputs)}")
        packed = pack_body([self._ticcmd(text.split()) for text in inputs], self.demo.version)
        if END_MARKER in packed[:: len(packed) // players]:
            raise ValueError("this input starts with the byte 0x80, which ends a demo")
        if len(self.body) // len(packed) + count > limits.DEMO_TICS:
            raise ValueError(f"the demo passes the limit of {limits.DEMO_TICS:,} tics")
        self.body += packed * count

    def _ticcmd(self, words: list[str]) -> Ticcmd:
        if len(words) not in (3, 4):
            raise ValueError("an input is 'forward side turn', and then any buttons")
        if self.demo.long_tics:
            turn = _number(words[2], "turn", -32768, 32767)
        else:
            turn = _number(words[2], "turn", -128, 127) << 8
        return Ticcmd(
            _number(words[0], "forward", -128, 127),
            _number(words[1], "side", -128, 127),
            turn,
            parse_buttons(words[3]) if words[3:] else 0,
        )


def parse_buttons(text: str) -> int:
    if text == "-":
        return 0
    if text[0].isdigit():
        return _number(text, "buttons", 0, 255)
    names = text.split("+")
    buttons = 0
    for name in names:
        if name not in _BUTTONS:
            known = "fire, use, weapon1 to weapon8, pause, save0 to save7"
            raise ValueError(f"{name[:40]!r} is no button: they are {known}")
        if buttons & _BUTTONS[name] or (_BUTTONS[name] & _SPECIAL and len(names) > 1):
            raise ValueError(f"{text[:40]!r} does not fit in one ticcmd")
        buttons |= _BUTTONS[name]
    return buttons


def _number(text: str, what: str, lowest: int, highest: int) -> int:
    try:
        value = int(text.replace("\N{MINUS SIGN}", "-"), 16 if "0x" in text else 10)
    except ValueError:
        raise ValueError(f"{what} is {text[:40]!r}, not a whole number") from None
    if not lowest <= value <= highest:
        raise ValueError(f"{what} is {text[:40]}; it must be from {lowest} to {highest}")
    return value
