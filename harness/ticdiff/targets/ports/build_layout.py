"""A build's layout, read from its symbols and debug information."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Mapping

from ticdiff.targets.ports.debug_info import Binary, NotInBinaryError, Symbol
from ticdiff.targets.ports.descriptors import Layout
from ticdiff.targets.ports.families import Family
from ticdiff.targets.ports.layout_entries import FIRST_LEVEL, FIRST_TIC, STATE_ENTRIES

_WORD_SIZE = 4
_POINTER_SIZE = 8

_Value = int | list[int]


def wanted_names(family: Family) -> dict[str, str]:
    """Each entry of a family's layout, and its C name: `leveltime`, `mobj_t` or `mobj_t.momx`."""
    own = (*family.extra_entries, *family.server_entries, *family.boom_entries)
    return {it: _c_name(family, it) for it in (*STATE_ENTRIES, FIRST_LEVEL, FIRST_TIC, *own)}


def _c_name(family: Family, entry: str) -> str:
    group, _, name = entry.partition(".")
    name = family.c_names.get(entry, name)
    if group == "symbols":
        return name
    return f"{group}_t" if name in ("sizeof", "padding") else f"{group}_t.{name}"


class LayoutReader:
    """`renames` leads from names as `wanted_names` gives them to the binary's own."""

    def __init__(self, binary: Binary, family: Family, renames: Mapping[str, str]) -> None:
        self._binary = binary
        self._names = wanted_names(family)
        self._renames = renames

    def read(self) -> Layout:
        """It lacks the entries that the binary has no name for."""
        layout: dict[str, dict[str, _Value]] = defaultdict(dict)
        for entry, c_name in self._names.items():
            group, _, name = entry.partition(".")
            if entry == FIRST_TIC and FIRST_LEVEL.partition(".")[2] in layout[group]:
                continue
            with contextlib.suppress(NotInBinaryError):
                if group == "symbols":
                    layout[group] |= self._address(name, c_name)
                else:
                    layout[group][name] = self._offset(name, c_name)
        return dict(layout)

    def _symbol(self, c_name: str) -> Symbol:
        return self._binary.symbol(self._renames.get(c_name, c_name))

    def _size(self, structure: str) -> int:
        return self._binary.size(self._renames.get(structure, structure))

    def _address(self, name: str, c_name: str) -> dict[str, _Value]:
        address, size = self._symbol(c_name)
        if name == "states" and size == _POINTER_SIZE:
            return {"states_pointer": address}
        if name == "thinkercap":  # Of an array of lists, the last holds every thinker.
            return {name: address + size - self._size("thinker_t")}
        if name == "playeringame":
            size //= max(1, self._symbol("players").size // self._size("player_t"))
        return {name: _sized(address, size)}

    def _offset(self, name: str, c_name: str) -> _Value:
        if name == "sizeof":
            return self._size(c_name)
        structure, _, field = c_name.partition(".")
        structure = self._renames.get(structure, structure)
        if name == "padding":
            return self._last_padding(structure)
        member = self._binary.member(structure, self._renames.get(c_name, field))
        if name == "seed_size":
            return member.element_size
        return _sized(member.offset, member.element_size)

    def _last_padding(self, structure: str) -> int:
        """Where the probe may keep a thing's number."""
        gaps = [
            after.offset - _WORD_SIZE
            for before, after in itertools.pairwise(self._binary.members(structure))
            if after.offset - before.offset - before.size >= _WORD_SIZE
        ]
        if not gaps:
            raise NotInBinaryError(structure)
        return gaps[-1]


def _sized(place: int, size: int) -> _Value:
    return [place, size] if 0 < size < _WORD_SIZE else place
