"""The ticcmds that a game is given, packed as a long-tics demo has them."""

import struct
from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.demo import END_MARKER, LONG_TICCMD, Ticcmd, pack_ticcmds

# A forward of -128 is the byte that ends a demo.
_RANGES = {
    "forward": (-127, 127),
    "side": (-128, 127),
    "turn": (-32768, 32767),
    "buttons": (0, 255),
}
_BYTES_PER_PART = 2048


def in_range(name: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise InputError(name, f"{value} is not from {low} to {high}")
    return value


def packed(caller: str, ticcmds: Sequence[Any]) -> bytes:
    try:
        data = pack_ticcmds(ticcmds, long_tics=True)
        if END_MARKER not in data[:: LONG_TICCMD.size]:
            return data
    except (struct.error, TypeError):
        pass
    return pack_ticcmds([_checked(caller, ticcmd) for ticcmd in ticcmds], long_tics=True)


def _checked(caller: str, ticcmd: Any) -> Ticcmd:
    """A tuple may leave out its last fields, as `Ticcmd` may."""
    is_numbers = isinstance(ticcmd, Collection) and not isinstance(ticcmd, str | Mapping | Set)
    values: Collection[Any] = ticcmd if is_numbers else [None]
    if len(values) > len(_RANGES) or not all(hasattr(it, "__index__") for it in values):
        raise InputError(caller, f"{ticcmd!r} is not a Ticcmd of four whole numbers")
    ranges = zip(_RANGES.items(), values, strict=False)
    return Ticcmd(*(in_range(name, value, low, high) for (name, (low, high)), value in ranges))


def one_for_each(caller: str, tic: Any, players: int) -> Sequence[Ticcmd]:
    count = len(tic) if isinstance(tic, Collection) and not isinstance(tic, Ticcmd) else 1
    if count != players:
        raise InputError(caller, f"{count} ticcmds were given for {players} player(s)")
    ticcmds: Sequence[Ticcmd] = tic
    return ticcmds


class Recording(NamedTuple):
    """The inputs so far. Snapshots share the full parts, so a long game's cost no more."""

    full_parts: tuple[bytes, ...] = ()
    rest: bytes = b""

    def followed_by(self, inputs: bytes) -> "Recording":
        rest = self.rest + inputs
        full = len(rest) - len(rest) % _BYTES_PER_PART
        if not full:
            return Recording(self.full_parts, rest)
        parts = (rest[at : at + _BYTES_PER_PART] for at in range(0, full, _BYTES_PER_PART))
        return Recording((*self.full_parts, *parts), rest[full:])

    def joined(self) -> bytes:
        return b"".join((*self.full_parts, self.rest))

    def ticcmds(self) -> list[Ticcmd]:
        return list(map(Ticcmd._make, LONG_TICCMD.iter_unpack(self.joined())))
