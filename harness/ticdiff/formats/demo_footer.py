"""The command line that a port writes after a demo's end marker.

PrBoom+, dsda-doom, Crispy Doom and Woof put it in the CMDLINE lump of a small WAD. Earlier
versions of Woof write it as a plain line.
"""

import contextlib
import hashlib
import re
from collections.abc import Iterable

from ticdiff.errors import InputError
from ticdiff.formats.wad import pack_wad, parse_wad

Footer = dict[str, list[str]]
"""Each option, in lower case, with the words that follow it."""

_PLAIN_LINE = re.compile(rb"-(?:iwad|file|deh|complevel|solo-net|coop_spawns|emulate|spechit)\b.*")
# dsda-doom leaves out the space between the version of -emulate and the next option.
_WORD = re.compile(r'"([^"]*)"?|(-[A-Za-z][^\s"]*)|((?<=-emulate )[\d.]+(?=-)|[^\s"]+)')
_NUMBER = re.compile(r"(0x[0-9a-f]{1,8})|[-+]?[0-9]{1,10}", re.IGNORECASE)
_SIGNATURE = re.compile(rb"[^\n]+\s+0x((?:[0-9a-fA-F]{2})*)-(\S{1,32})")


def parse_footer(trailer: bytes) -> Footer:
    """The options in the bytes that follow a demo's last tic. Junk has none."""
    footer: Footer = {}
    values: list[str] = []
    line = _command_line(trailer).partition(b"\0")[0].decode(errors="replace")
    for quoted, option, bare in _WORD.findall(line):
        if option:
            values = footer.setdefault(option.lower(), [])
        elif quoted or bare:
            values.append(quoted or bare)
    return footer


def pack_footer(words: Iterable[str], signature: bytes | None = None) -> bytes:
    """A footer that dsda-doom reads these options from."""
    signed = [] if signature is None else [("FEATURES", signature)]
    return pack_wad([("CMDLINE", " ".join(words).encode()), *signed])


def signature_lump(trailer: bytes) -> bytes | None:
    """The aids that dsda-doom says a player used, and a checksum of those and the demo."""
    return _lump(trailer, "FEATURES")


def check_signature(demo: bytes, trailer: bytes) -> int:
    """1 if the footer signs these bytes, -1 if it signs others, and 0 if it signs none."""
    if (lump := signature_lump(trailer)) is None:
        return 0
    if not (signed := _SIGNATURE.match(lump)):
        return -1
    features = bytes.fromhex(signed[1].decode())[::-1]
    checksum = hashlib.md5(demo + features, usedforsecurity=False).hexdigest()
    return 1 if checksum.encode() == signed[2] else -1


def spechit_address(footer: Footer) -> int | None:
    """The address that -spechit gives, if it is a number. Ports write it with a sign."""
    number = _NUMBER.fullmatch("".join(footer.get("-spechit", [])[:1]))
    return int(number[0], 16 if number[1] else 10) % 2**32 if number else None


def _lump(trailer: bytes, name: str) -> bytes | None:
    _, magic, rest = trailer.partition(b"PWAD")
    with contextlib.suppress(InputError, KeyError):
        wad = parse_wad(magic + rest, "the footer")
        return wad.read(wad.index[name])
    return None


def _command_line(trailer: bytes) -> bytes:
    if (line := _lump(trailer, "CMDLINE") or b"").lstrip().startswith(b"-"):
        return line
    # The line is also still there in a footer that is cut short or whose directory is wrong.
    plain = _PLAIN_LINE.search(trailer)
    return re.split(rb"[\0-\x1f]", plain[0])[0] if plain else b""
