"""The functions of a build's game code, from its debug information."""

import functools
import itertools
from pathlib import Path
from typing import NamedTuple

from ticdiff.targets.ports.debug_info import Binary, Entry, name_of, type_of
from ticdiff.targets.ports.game_code import is_game_code

_REGISTER_ARGUMENTS = 6
_SIGNED, _OTHER_INTEGERS = (5, 6), (2, 7, 8)
"""DWARF's encodings."""


class PassedValue(NamedTuple):
    """An argument or a result that is passed in a general register."""

    name: str
    size: int
    is_signed: bool = False
    is_pointer: bool = False

    def read(self, register: int) -> int:
        """Two builds have their objects at other addresses, so a pointer is only null or not."""
        if self.is_pointer:
            return int(register != 0)
        data = register.to_bytes(8, "little", signed=True)[: self.size]
        return int.from_bytes(data, "little", signed=self.is_signed)


class Function(NamedTuple):
    name: str
    file: str
    address: int | None
    """None if every call was inlined, or goes to a copy with other arguments."""
    arguments: tuple[PassedValue, ...]
    result: PassedValue | None
    may_be_inlined: bool


@functools.cache
def game_functions(program: str, build_id: str) -> dict[str, Function]:
    """By name. `build_id` keeps those of a program that has been built again apart."""
    functions = {}
    with Path(program).open("rb") as file:
        binary = Binary(file)
        # With link-time optimisation, no function says whether it was inlined.
        is_linked_late = "<artificial>" in binary.source_files()
        for source in (it for it in binary.sources if is_game_code(name_of(it))):
            for entry in filter(_is_definition, source.iter_children()):
                name, symbol = name_of(entry), binary.symbols.get(name_of(entry))
                low = entry.attributes.get("DW_AT_low_pc")
                is_elsewhere = low and symbol and low.value != symbol.address
                parameters = (
                    it for it in entry.iter_children() if it.tag == "DW_TAG_formal_parameter"
                )
                arguments = itertools.takewhile(bool, map(_value, parameters))
                functions[name] = Function(
                    name,
                    Path(name_of(source)).name,
                    symbol.address if symbol and not is_elsewhere else None,
                    tuple(filter(None, arguments))[:_REGISTER_ARGUMENTS],
                    _value(entry),
                    is_linked_late or "DW_AT_inline" in entry.attributes,
                )
    return functions


def _is_definition(entry: Entry) -> bool:
    is_function = entry.tag == "DW_TAG_subprogram" and bool(name_of(entry))
    return is_function and "DW_AT_declaration" not in entry.attributes


def _value(entry: Entry) -> PassedValue | None:
    kind = type_of(entry)
    if kind is None:
        return None
    if kind.tag == "DW_TAG_pointer_type":
        return PassedValue(name_of(entry), 8, is_pointer=True)
    size, encoding = (kind.attributes.get(f"DW_AT_{it}") for it in ("byte_size", "encoding"))
    is_number = encoding and encoding.value in (*_SIGNED, *_OTHER_INTEGERS)
    if not (size and size.value <= 8 and (is_number or kind.tag == "DW_TAG_enumeration_type")):
        return None
    return PassedValue(name_of(entry), size.value, bool(encoding and encoding.value in _SIGNED))
