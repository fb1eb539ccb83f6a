"""Vanilla demos: a 13-byte header, one ticcmd per player and tic, and an end marker."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import limits
from ticdiff.formats.demo_footer import pack_footer, parse_footer, spechit_address
from ticdiff.formats.foreign_demo import is_text, name_foreign_demo

END_MARKER = b"\x80"
HEADER_SIZE = 13
DOS_LINES_ADDRESS = 0x01C09C98
TASDOOM_VERSION = 110
LONG_TICS_VERSION = 111
VERSION_NAMES = {
    104: "Doom 1.4",
    105: "Doom 1.5",
    106: "Doom 1.666",
    107: "Doom 1.7",
    108: "Doom 1.8",
    109: "Doom 1.9",
    TASDOOM_VERSION: "TASDoom",
    LONG_TICS_VERSION: "Doom 1.91 (long tics)",
}

_SHORT = struct.Struct("<bbbB")
LONG_TICCMD = struct.Struct("<bbhB")
_TASDOOM = struct.Struct("<Bbbb")


class Ticcmd(NamedTuple):
    """One player's input for one tic.

    `forward` and `side` are signed bytes; positive is ahead and to the right. `turn` is signed,
    in 65,536ths of a circle to the left; only a long-tics demo keeps its low byte.
    """

    forward: int = 0
    side: int = 0
    turn: int = 0
    buttons: int = 0


@dataclass(frozen=True)
class Demo:
    """A demo, with every byte kept. Header fields hold raw bytes, so `skill` counts from 0."""

    version: int = 109
    skill: int = 2
    episode: int = 1
    map: int = 1
    deathmatch: int = 0
    respawn: int = 0
    fast: int = 0
    no_monsters: int = 0
    console_player: int = 0
    in_game: tuple[int, ...] = (1, 0, 0, 0)
    body: bytes = field(default=b"", repr=False)
    """The ticcmds of all whole tics."""
    trailer: bytes = field(default=END_MARKER, repr=False)
    """What follows the last whole tic: part of a tic, the end marker, a footer, or nothing."""
    solo_net: bool = False
    """Whether one player plays by the rules of a network game (-solo-net)."""
    spechit_base: int = DOS_LINES_ADDRESS
    """Where DOS kept the map's lines, which the overrun of special lines shows (-spechit)."""

    @property
    def players(self) -> tuple[int, ...]:
        """The numbers of the players in the game, from 0."""
        return tuple(number for number, present in enumerate(self.in_game) if present)

    @property
    def is_netgame(self) -> bool:
        """Whether a network game's rules apply. Of the players, Doom looks only at the second."""
        return bool(self.in_game[1]) or self.solo_net

    @property
    def port_options(self) -> tuple[str, ...]:
        """What a port must be told besides the header. dsda-doom wants the address signed."""
        address = str((self.spechit_base + 2**31) % 2**32 - 2**31)
        spechit = ("-spechit", address) if self.spechit_base != DOS_LINES_ADDRESS else ()
        return (*["-solo-net"] * self.solo_net, *spechit)

    @property
    def long_tics(self) -> bool:
        return self.version == LONG_TICS_VERSION

    @property
    def tic_size(self) -> int:
        """Bytes per tic, for all players together."""
        return (LONG_TICCMD if self.long_tics else _SHORT).size * len(self.players)

    @property
    def tics(self) -> int:
        return len(self.body) // self.tic_size

    def header(self) -> bytes:
        game = (self.version, self.skill, self.episode, self.map, self.deathmatch)
        flags = (self.respawn, self.fast, self.no_monsters, self.console_player)
        return bytes((*game, *flags, *self.in_game))

    def to_bytes(self) -> bytes:
        """The demo exactly as it was read."""
        return self.header() + self.body + self.ending()

    def ending(self) -> bytes:
        """The trailer or, if the demo has settings that it does not give, one that gives them."""
        options = self.port_options
        is_enough = not options or _with_footer_settings(self).port_options == options
        return self.trailer if is_enough else self._least_ending()

    def playable_bytes(self) -> bytes:
        """The whole tics, an end marker and a footer if one is needed: what targets are given."""
        return self.header() + self.body + self._least_ending()

    def _least_ending(self) -> bytes:
        return END_MARKER + (pack_footer(self.port_options) if self.port_options else b"")

    def ticcmds(self) -> Iterator[Ticcmd]:
        """Every ticcmd, tic by tic and then player by player."""
        if self.long_tics:
            return map(Ticcmd._make, LONG_TICCMD.iter_unpack(self.body))
        if self.version == TASDOOM_VERSION:
            return (Ticcmd(f, s, turn << 8, b) for b, f, s, turn in _TASDOOM.iter_unpack(self.body))
        return (Ticcmd(f, s, turn << 8, b) for f, s, turn, b in _SHORT.iter_unpack(self.body))


def pack_ticcmds(ticcmds: Iterable[Ticcmd], long_tics: bool = False) -> bytes:
    """The body of a demo, from ticcmds in the order of `Demo.ticcmds`."""
    if long_tics:
        return b"".join(starmap(LONG_TICCMD.pack, ticcmds))
    return b"".join(_SHORT.pack(f, s, turn >> 8, b) for f, s, turn, b in ticcmds)


def pack_body(ticcmds: Iterable[Ticcmd], version: int) -> bytes:
    """As `pack_ticcmds`, for a demo of any version. TASDoom puts the buttons first."""
    if version == TASDOOM_VERSION:
        return b"".join(_TASDOOM.pack(b, f, s, turn >> 8) for f, s, turn, b in ticcmds)
    return pack_ticcmds(ticcmds, version == LONG_TICS_VERSION)


def parse_demo(data: bytes, name: str) -> Demo:
    """Read a vanilla demo. `name` is what messages call it."""
    _check_header(data, name)
    version, skill, episode, level, deathmatch, respawn, fast, no_monsters, console = data[:9]
    in_game = tuple(data[9:HEADER_SIZE])
    players = sum(map(bool, in_game))
    if not players:
        raise InputError(name, "the demo has no players")
    size = (LONG_TICCMD if version == LONG_TICS_VERSION else _SHORT).size
    rest = data[HEADER_SIZE:]
    marker = rest[::size].find(END_MARKER)
    end = (len(rest) // size if marker < 0 else marker) // players * players * size
    if (tics := end // size // players) > limits.DEMO_TICS:
        raise InputError(name, f"the demo has {tics:,} tics; the limit is {limits.DEMO_TICS:,}")
    flags = (deathmatch, respawn, fast, no_monsters)
    demo = Demo(version, skill, episode, level, *flags, console, in_game, rest[:end], rest[end:])
    return _with_footer_settings(demo)


def _with_footer_settings(demo: Demo) -> Demo:
    footer = parse_footer(demo.trailer)
    solo_net = "-solo-net" in footer or "-netdemo" in footer
    # To the ports, address 0 means that none was given.
    address = spechit_address(footer) or DOS_LINES_ADDRESS
    return replace(demo, solo_net=solo_net, spechit_base=address)


def _check_header(data: bytes, name: str) -> None:
    if not data:
        raise InputError(name, "the file is empty")
    if len(data) >= HEADER_SIZE and data[0] in VERSION_NAMES and data[8] < 4:
        return
    if is_text(data):
        raise InputError(
            name, "this is a text file, and a demo's text form starts with a line 'ticdiff-demo 1'"
        )
    if len(data) < HEADER_SIZE:
        raise InputError(name, f"not a demo: it has {len(data)} bytes, less than a header")
    version, console = data[0], data[8]
    if kind := name_foreign_demo(data):
        raise InputError(name, f"this is {kind}; ticdiff reads demos of vanilla Doom 1.4 to 1.9")
    if version in VERSION_NAMES:
        raise InputError(name, f"not a Doom demo: its header names player {console + 1} of 4")
    raise InputError(name, f"not a vanilla Doom demo: its version byte is {version}")
