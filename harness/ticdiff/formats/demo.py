"""Demos: a header, one ticcmd per player and tic, and an end marker."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import boom_header, extended_header, limits
from ticdiff.formats.boom_options import COMPLEVEL_NAMES, BoomOptions
from ticdiff.formats.demo_footer import pack_footer, parse_footer, spechit_address
from ticdiff.formats.foreign_demo import is_lxdoom_demo, is_text, name_foreign_demo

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
    **{version: COMPLEVEL_NAMES[level] for version, level in boom_header.COMPLEVELS.items()},
}
_LONG_TICS_VERSIONS = (LONG_TICS_VERSION, 214, 221)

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
    boom: BoomOptions | None = None
    """The rules of a demo from Boom on. `with_options` sets them, and `version` to match."""
    stored_header: bytes = field(default=b"", repr=False)
    """Such a demo's header as it was read, if that had bytes which the other fields do not give."""
    extension: bytes = field(default=b"", repr=False)
    """What came before the header (extended_header.py)."""

    @property
    def complevel(self) -> int | None:
        """None for a vanilla demo, whose rules the game version chooses."""
        return self.boom.complevel if self.boom else None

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
        return self.version in _LONG_TICS_VERSIONS

    @property
    def tic_size(self) -> int:
        """Bytes per tic, for all players together."""
        return (LONG_TICCMD if self.long_tics else _SHORT).size * len(self.players)

    @property
    def tics(self) -> int:
        return len(self.body) // self.tic_size

    def header(self) -> bytes:
        if self.boom:
            return boom_header.pack_boom_header(_boom_game(self), self.boom, self.stored_header)
        game = (self.version, self.skill, self.episode, self.map, self.deathmatch)
        flags = (self.respawn, self.fast, self.no_monsters, self.console_player)
        return bytes((*game, *flags, *self.in_game))

    def to_bytes(self) -> bytes:
        """The demo exactly as it was read."""
        return self.up_to_ending() + self.ending()

    @property
    def played_extension(self) -> bytes:
        """`extension`, unless the options have been given or denied its air control since."""
        if self.boom and self.boom.air_control != extended_header.gives_air_control(self.extension):
            return extended_header.AIR_CONTROL_HEADER * self.boom.air_control
        return self.extension

    def up_to_ending(self) -> bytes:
        """The headers and the whole tics, as they were read."""
        extension = self.played_extension
        if not extended_header.has_action_bytes(extension):
            return extension + self.header() + self.body
        size = self.tic_size // len(self.players)
        rest = self.header() + extended_header.resize_ticcmds(self.body, size, size + 1)
        return extended_header.with_counts_added(extension, len(extension + rest), self.tics) + rest

    def ending(self) -> bytes:
        """The trailer or, if the demo has settings that it does not give, one that gives them."""
        options = self.port_options
        is_enough = not options or _with_footer_settings(self).port_options == options
        return self.trailer if is_enough else self._least_ending()

    def playable_bytes(self) -> bytes:
        """The whole tics, an end marker and a footer if one is needed: what targets are given."""
        if self.boom and self.boom.air_control:
            return replace(self, extension=b"").up_to_ending() + self._least_ending()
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
    return pack_ticcmds(ticcmds, version in _LONG_TICS_VERSIONS)


def with_options(demo: Demo, options: BoomOptions | None) -> Demo:
    """The same game and ticcmds under a header with these options, or with None a vanilla one.

    Levels 17 and 21 have long tics. At the other levels from Boom on, a turn loses its low byte.
    """
    if options == demo.boom:
        return demo
    if options:
        version = boom_header.VERSIONS[options.complevel]
    else:
        version = LONG_TICS_VERSION if demo.long_tics else Demo.version
    if version == demo.version:
        return replace(demo, boom=options)
    demo = replace(demo, body=pack_body(demo.ticcmds(), version), trailer=END_MARKER)
    return replace(demo, version=version, boom=options, stored_header=b"", extension=b"")


def parse_demo(data: bytes, name: str) -> Demo:
    """Read a demo. `name` is what messages call it."""
    extension = extended_header.read_extension(data, name)
    demo = _read_header(data[len(extension) :], extension, name)
    if not (players := len(demo.players)):
        raise InputError(name, "the demo has no players")
    has_actions = extended_header.has_action_bytes(extension)
    size = demo.tic_size // players + has_actions
    start = len(extension) + len(demo.header())
    rest = data[start:]
    marker = rest[::size].find(END_MARKER)
    end = (len(rest) // size if marker < 0 else marker) // players * players * size
    if (tics := end // size // players) > limits.DEMO_TICS:
        raise InputError(name, f"the demo has {tics:,} tics; the limit is {limits.DEMO_TICS:,}")
    body = rest[:end]
    if has_actions:
        extended_header.check_actions(body[size - 1 :: size], players, name)
        body = extended_header.resize_ticcmds(body, size, size - 1)
        extension = extended_header.with_counts_added(extension, -start - end, -tics)
    return _with_footer_settings(replace(demo, body=body, trailer=rest[end:], extension=extension))


def _read_header(data: bytes, extension: bytes, name: str) -> Demo:
    _check_header(data, name)
    if data[0] not in boom_header.COMPLEVELS:
        version, skill, episode, level, deathmatch, respawn, fast, no_monsters, console = data[:9]
        flags = (deathmatch, respawn, fast, no_monsters)
        return Demo(version, skill, episode, level, *flags, console, tuple(data[9:HEADER_SIZE]))
    game, options, stored = boom_header.read_boom_header(data, name)
    skill, episode, level, deathmatch, console, respawn, fast, no_monsters, *in_game = game.values()
    _check_viewer(console, name)
    return Demo(
        *(data[0], skill, episode, level, deathmatch, respawn, fast, no_monsters, console),
        in_game=tuple(in_game),
        boom=options._replace(air_control=extended_header.gives_air_control(extension)),
        stored_header=b"" if stored == boom_header.pack_boom_header(game, options) else stored,
    )


def _boom_game(demo: Demo) -> dict[str, int]:
    game = (demo.skill, demo.episode, demo.map, demo.deathmatch, demo.console_player)
    values = (*game, demo.respawn, demo.fast, demo.no_monsters, *demo.in_game)
    return dict(zip(boom_header.GAME_FIELDS, values, strict=True))


def _with_footer_settings(demo: Demo) -> Demo:
    footer = parse_footer(demo.trailer)
    solo_net = "-solo-net" in footer or "-netdemo" in footer
    # To the ports, address 0 means that none was given.
    address = spechit_address(footer) or DOS_LINES_ADDRESS
    return replace(demo, solo_net=solo_net, spechit_base=address)


def _check_header(data: bytes, name: str) -> None:
    if not data:
        raise InputError(name, "the file is empty")
    if data[0] in boom_header.COMPLEVELS:
        if data[1:2] == b"\x1d" and not is_lxdoom_demo(data):
            return
    elif len(data) >= HEADER_SIZE and data[0] in VERSION_NAMES and data[8] < 4:
        return
    if is_text(data):
        raise InputError(
            name, "this is a text file, and a demo's text form starts with a line 'ticdiff-demo 1'"
        )
    if len(data) < HEADER_SIZE:
        raise InputError(name, f"not a demo: it has {len(data)} bytes, less than a header")
    if kind := name_foreign_demo(data):
        raise InputError(
            name,
            f"this is {kind}; ticdiff reads demos of vanilla Doom 1.4 to 1.9, "
            "and of complevels 7, 9, 11, 13 to 17 and 21",
        )
    if data[0] in boom_header.COMPLEVELS:
        raise InputError(name, f"not a Doom demo: no signature follows its version, {data[0]}")
    if data[0] in VERSION_NAMES:
        _check_viewer(data[8], name)
    raise InputError(name, f"not a Doom demo that ticdiff knows: its version byte is {data[0]}")


def _check_viewer(console: int, name: str) -> None:
    if console >= 4:
        raise InputError(name, f"not a Doom demo: its header names player {console + 1} of 4")
