"""Masks: the bits of a trace's fields that a comparison leaves out, and how they are written."""

import functools
import re
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.trace import (
    BOOM_COLUMNS,
    BOOM_THING_COLUMNS,
    COLUMNS,
    DIGESTS,
    KEYS,
    MASKED_DIGESTS,
    SECTOR_COLUMNS,
    THING_COLUMNS,
)

ALL_BITS = 0xFFFFFFFF
PLAYERS, THINGS, SECTORS = "players", "things", "sectors"
"""The tables of a trace."""

_FIELDS = {
    PLAYERS: COLUMNS[2:] + BOOM_COLUMNS,
    THINGS: THING_COLUMNS[2:] + BOOM_THING_COLUMNS,
    SECTORS: SECTOR_COLUMNS[2:],
}
_WRITTEN = re.compile(r"(?:(\w+)\.)?(\w+)(?::(.*))?")
_PLAYER_TYPE = 0
_SHOOTABLE, _NO_BLOCKMAP, _MISSILE = 0x4, 0x10, 0x10000


class Among(IntEnum):
    """The things that a mask applies to. ports/channel.h has the same order."""

    ALL = 0
    BODIES = 1
    """Those of the players' type, which includes voodoo dolls and players' corpses."""
    UNSHOOTABLE = 2
    """Those without MF_SHOOTABLE. In the table of players, those with no health left."""


_GROUPS = {
    "": (tuple(_FIELDS), Among.ALL),
    **{table: ((table,), Among.ALL) for table in _FIELDS},
    "bodies": ((THINGS,), Among.BODIES),
    "unshootable": ((PLAYERS, THINGS), Among.UNSHOOTABLE),
}
"""What may stand before a field's name: its tables, and the rows of those."""


class Mask(NamedTuple):
    """Some bits of one field of one table."""

    table: str
    field: str
    bits: int = ALL_BITS
    among: Among = Among.ALL

    @property
    def signed_bits(self) -> int:
        """The same for values of any width: the sign bit brings the bits above it along."""
        return self.bits | ~ALL_BITS if self.bits >> 31 else self.bits

    def applies_to(self, row: Mapping[str, Any]) -> Any:
        """For one row, or for each row if the values are whole columns."""
        if self.among is Among.BODIES:
            return row.get("type", -1) == _PLAYER_TYPE
        if self.among is Among.UNSHOOTABLE and self.table == PLAYERS:
            return row.get("health", 1) <= 0
        return self.among is Among.ALL or row.get("flags", _SHOOTABLE) & _SHOOTABLE == 0


EFFECTS = Mask(THINGS, "effects")
"""Leaves out whole things: puffs, blood, fog, missiles that have exploded, and unseen markers."""


def is_effect(flags: Any) -> Any:
    """For one thing's flags, or for a column of them."""
    return flags & (_NO_BLOCKMAP | _MISSILE) == _NO_BLOCKMAP


@functools.lru_cache(maxsize=256)
def parse_mask(text: str) -> tuple[Mask, ...]:
    """The masks, one for each table, of `[GROUP.]FIELD[:BITS]` or of `effects`."""
    if text == EFFECTS.field:
        return (EFFECTS,)
    group, field, bits = found.groups() if (found := _WRITTEN.fullmatch(text)) else ("", "", None)
    if (group or "") not in _GROUPS:
        raise InputError(text, f"before the dot, write one of {', '.join(filter(None, _GROUPS))}")
    tables, among = _GROUPS[group or ""]
    having = [table for table in tables if field in _FIELDS[table]]
    if not having:
        known = "; ".join(f"{table} have {', '.join(_FIELDS[table])}" for table in tables)
        raise InputError(text, f"no such column to ignore; {known}")
    if field in (*DIGESTS, "seeds_v1") and text != field:
        raise InputError(text, f"a digest is left out whole, as in --ignore {field}")
    if field == "flat" and bits is not None:
        raise InputError(text, "a flat is a digest of its name, and is left out whole")
    return tuple(Mask(table, field, _bits(text, bits), among) for table in having)


def _bits(text: str, written: str | None) -> int:
    if written is None:
        return ALL_BITS
    try:
        if 0 < (bits := int(written, 0)) <= ALL_BITS:
            return bits
    except ValueError:
        pass
    raise InputError(text, "a mask is a number from 1 to 0xffffffff, as in flags:0x80000000")


def parse_masks(texts: Iterable[str]) -> tuple[Mask, ...]:
    return tuple(mask for text in texts for mask in parse_mask(text))


def digest_masks(masks: Collection[Mask]) -> tuple[int, ...]:
    """The bits that a masked digest takes for 0. Empty if no digest holds any of them.

    There is one number for each field of a thing, for each of `Among` in turn; then one for each
    digested field of a sector; and last whether `EFFECTS` are left out.
    """
    if not masks:
        return ()
    places = [(THINGS, field, among) for among in Among for field in THING_COLUMNS[2:]]
    places += [(SECTORS, field, Among.ALL) for field in _FIELDS[SECTORS] if field != "flat"]
    left_out = dict.fromkeys([*places, (THINGS, EFFECTS.field, Among.ALL)], 0)
    for table, field, bits, among in masks:
        if (table, field, among) in left_out:
            left_out[table, field, among] |= bits
    return tuple(left_out.values()) if any(left_out.values()) else ()


@functools.lru_cache(maxsize=256)
def compared_columns(
    left: tuple[str, ...], right: tuple[str, ...], ignore: tuple[str, ...]
) -> tuple[str, ...]:
    """The columns that two tables share. A masked digest that both have replaces its stored one."""
    shared = set(right).intersection(left).difference(KEYS, ignore)
    for masked, stored in MASKED_DIGESTS.items():
        shared.discard(stored if masked in shared and stored not in ignore else masked)
    if not {"flat", f"{SECTORS}.flat"}.isdisjoint(ignore):
        shared.discard("flats_v1")
    if "boom_things_v1" in shared and any(map(_is_in_boom_digest, parse_masks(ignore))):
        shared.discard("boom_things_v1")
    return tuple(name for name in left if name in shared)


def _is_in_boom_digest(mask: Mask) -> bool:
    """That digest has no masked twin, so it is left out with anything that it holds."""
    return mask == EFFECTS or (mask.table == THINGS and mask.field in BOOM_THING_COLUMNS)
