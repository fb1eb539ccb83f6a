"""Who wrote to a field of the trace, and who drew from the random table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from ticdiff.case import Case
from ticdiff.formats.origin import Write
from ticdiff.formats.trace import UNSIGNED_COLUMNS
from ticdiff.targets.ports.descriptors import Port
from ticdiff.targets.ports.inspection.records import Kind, ProbeRecord, Watch, inspect
from ticdiff.targets.ports.layout_entries import PLAYER_NEEDS, SECTOR_NEEDS, THING_NEEDS
from ticdiff.targets.ports.target import PortTarget

_NEEDS = {
    "game": {**PLAYER_NEEDS, "game_state": ("symbols.gamestate",)},
    "player": PLAYER_NEEDS,
    "thing": {**THING_NEEDS, "present": ("thinker.function",)},
    "sector": SECTOR_NEEDS,
}
_BIT_SETS = {"weapons": 9, "keys": 6}
"""Columns that have a bit for each element of an array, and how long that is."""
_POINTERS = ("state", "weapon_state", "flash_state", "present")
_WORD, _POINTER = 4, 8


class Field(NamedTuple):
    """As a difference names it."""

    kind: str
    number: int | None
    name: str


class Addresses:
    """Where one build has its objects on a tic. A thing that has just gone is where it was."""

    def __init__(self, port: Port, records: Sequence[ProbeRecord]) -> None:
        self._layout, self._entries = port.layout, port.entries
        self._found = {(it.kind, it.subject): it.values for it in records}
        self._program, self._states, self._sectors, *_ = self._found.get((Kind.TABLES, 0), [0] * 3)

    @classmethod
    def on(cls, target: PortTarget, case: Case, tic: int) -> Self:
        return cls(target.port, inspect(target, case, range(tic, tic + 1)))

    def of_sector(self, number: int) -> int:
        """0 if there is none."""
        return self._sectors and self._sectors + number * self._entry("sector", "sizeof")[0]

    def place(self, field: Field) -> tuple[int, int] | None:
        """An address and a size."""
        needs = _NEEDS[field.kind].get(field.name, ()) or _NEEDS["game"].get(field.name, ())
        if not (needs and self._entries.issuperset(needs)) or field.name.endswith("_v1"):
            return None
        group, _, name = needs[0].partition(".")
        if not (base := self._base(group, field)):
            return None
        offset, size = self._entry(group, name)
        size = _POINTER if field.name in _POINTERS else size
        if group == "player":
            elements = [column for column, its in PLAYER_NEEDS.items() if its == needs]
            offset += size * elements.index(field.name)
        return base + offset, size * _BIT_SETS.get(field.name, 1)

    def value(self, field: Field, raw: int, size: int) -> int | None:
        """As the trace has it."""
        if field.name in ("present", "flat", "flags2", *_BIT_SETS):
            return None
        if field.name in _POINTERS:
            return raw and (raw - self._states) // self._entry("state", "sizeof")[0]
        data = raw.to_bytes(8, "little", signed=True)[:size]
        return int.from_bytes(data, "little", signed=field.name not in UNSIGNED_COLUMNS)

    def _entry(self, group: str, name: str) -> tuple[int, int]:
        entry = self._layout[group][name]
        return (entry, _WORD) if isinstance(entry, int) else (entry[0], entry[1])

    def _base(self, group: str, field: Field) -> int:
        number = field.number or 0
        if group == "symbols" or not self._program:
            return self._program
        if group in ("mobj", "thinker"):
            kind = Kind.THING if field.kind == "thing" else Kind.BODY
            return self._found.get((kind, number), [0])[0]
        if group == "sector":
            return self.of_sector(number)
        players = self._program + self._entry("symbols", "players")[0]
        player = players + number * self._entry("player", "sizeof")[0]
        if group == "player":
            return player
        flash = self._entry(group, "sizeof")[0] * field.name.startswith("flash")
        return player + self._entry("player", "psprites")[0] + flash


def writes_to(
    target: PortTarget, case: Case, tic: int, earliest: dict[Field, int]
) -> dict[Field, list[Write]]:
    """The writes to each field that the build has, from its earliest tic to `tic`."""
    addresses = Addresses.on(target, case, tic)
    places = {field: place for field in earliest if (place := addresses.place(field))}
    watches = [Watch(earliest[field], *place) for field, place in places.items()]
    return {
        field: [replace(it, value=addresses.value(field, it.value or 0, size)) for it in writes]
        for (field, (_, size)), writes in zip(
            places.items(), watched(target, case, tic, watches), strict=True
        )
    }


def watched(
    target: PortTarget, case: Case, tic: int, watches: Sequence[Watch]
) -> list[list[Write]]:
    """For each watch, its writes up to a tic. A value is the first 8 bytes as one number."""
    records = inspect(target, case, range(tic, tic + 1), watches) if watches else []
    stacks = target.symboliser.own_stacks([it.values[1:] for it in records])
    writes: list[list[Write]] = [[] for _ in watches]
    for record, stack in zip(records, stacks, strict=True):
        writes[record.subject] += [Write(record.tic, record.values[0], stack)] if stack else []
    return writes
