"""WAD files: a directory of named lumps."""

import hashlib
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import limits

_HEADER = struct.Struct("<4sii")
_ENTRY = struct.Struct("<ii8s")


@lru_cache(maxsize=4096)
def lump_name(raw: bytes) -> str:
    """An eight-byte name as Doom compares it: up to the first NUL, in upper case."""
    return raw.partition(b"\0")[0].upper().decode("latin-1")


class Lump(NamedTuple):
    """One entry of a WAD's directory."""

    name: str
    offset: int
    size: int


@dataclass(frozen=True)
class Wad:
    """A WAD's bytes and its checked directory. `path` is set if a file holds exactly `data`."""

    name: str
    data: bytes = field(repr=False)
    lumps: tuple[Lump, ...] = field(repr=False, compare=False)
    path: Path | None = field(default=None, compare=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def index(self) -> dict[str, int]:
        """Each name's position in the directory. The last of equal names wins, as in Doom."""
        return {lump.name: position for position, lump in enumerate(self.lumps)}

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """All positions of each name, in order."""
        positions: dict[str, list[int]] = {}
        for position, lump in enumerate(self.lumps):
            positions.setdefault(lump.name, []).append(position)
        return positions

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would print every field of a failing example, a whole IWAD included."""
        printer.text(repr(self))

    def holds(self, lump: Lump) -> bool:
        """Whether a lump's bytes are all there. Doom minds only once it reads them."""
        return not lump.size or 0 <= lump.offset < lump.offset + lump.size <= len(self.data)

    def read(self, position: int) -> bytes:
        """The bytes of the lump at a position in the directory."""
        lump = self.lumps[position]
        if not self.holds(lump):
            raise InputError(self.name, f"the WAD is truncated: lump {lump.name!r} lies outside it")
        return self.data[lump.offset : lump.offset + lump.size]

    def stored_name(self, position: int) -> bytes:
        """A lump's name in the letter case that the directory has."""
        start = _HEADER.unpack_from(self.data)[2] + position * _ENTRY.size
        return bytes(_ENTRY.unpack_from(self.data, start)[2]).partition(b"\0")[0]


def parse_wad(data: bytes, name: str, path: Path | None = None) -> Wad:
    """Check a WAD's header and directory. `name` is what messages and results call it."""
    if not data:
        raise InputError(name, "the file is empty")
    if data[:4] not in (b"IWAD", b"PWAD"):
        raise InputError(name, "not a WAD: it does not start with IWAD or PWAD")
    if len(data) < _HEADER.size:
        raise InputError(name, "the WAD is truncated inside its header")
    _, count, start = _HEADER.unpack_from(data)
    end = start + count * _ENTRY.size
    if count < 0 or start < 0:
        raise InputError(name, "the WAD is damaged: its header holds a negative number")
    if end > len(data):
        raise InputError(
            name, f"the WAD is truncated: its directory ends at byte {end:,} of {len(data):,}"
        )
    if count > limits.WAD_LUMPS:
        raise InputError(name, f"the WAD has {count:,} lumps; the limit is {limits.WAD_LUMPS:,}")
    lumps = tuple(
        Lump(lump_name(raw), offset, size)
        for offset, size, raw in _ENTRY.iter_unpack(data[start:end])
    )
    return Wad(name, data, lumps, path)


def pack_wad(lumps: Iterable[tuple[str, bytes]], magic: bytes = b"PWAD") -> bytes:
    """The bytes of a WAD that holds these named lumps, in order."""
    body = bytearray()
    directory = []
    for name, data in lumps:
        directory.append(_ENTRY.pack(_HEADER.size + len(body), len(data), name.encode("latin-1")))
        body += data
    header = _HEADER.pack(magic, len(directory), _HEADER.size + len(body))
    return b"".join([header, body, *directory])
