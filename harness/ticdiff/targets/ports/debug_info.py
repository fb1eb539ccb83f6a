"""A binary's symbols, and the layout of its structures from its debug information."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import NoteSection, SymbolTableSection

_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type")
_POINTER_SIZE = 8
# Reading a source file's entries is slow, and these few use every structure that is wanted.
_LIKELY_SOURCES = ("g_game.c", "p_mobj.c", "w_wad.c", "m_random.c")

Entry = Any
"""A debugging information entry."""


class Symbol(NamedTuple):
    address: int
    size: int


class Member(NamedTuple):
    offset: int
    size: int
    element_size: int
    """Of an array's elements; otherwise the same as `size`."""


class Structure(NamedTuple):
    size: int
    members: dict[str, Member]


class NotInBinaryError(Exception):
    """The binary has no symbol, structure or field of this name."""


class Binary:
    """An ELF file. Raises pyelftools' errors if it is none."""

    def __init__(self, file: IO[bytes]) -> None:
        self._elf: Any = ELFFile(file)
        self._structures: dict[str, Structure] = {}

    @property
    def is_x86_64(self) -> bool:
        return bool(self._elf["e_machine"] == "EM_X86_64" and self._elf.elfclass == 64)

    def has_section(self, name: str) -> bool:
        return self._elf.get_section_by_name(name) is not None

    def build_id(self) -> str:
        sections = (it for it in self._elf.iter_sections() if isinstance(it, NoteSection))
        notes = (note for section in sections for note in section.iter_notes())
        return next((n["n_desc"] for n in notes if n["n_type"] == "NT_GNU_BUILD_ID"), "")

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """What the binary defines. A global wins over a file's own symbol of the same name."""
        return {
            symbol.name: Symbol(symbol["st_value"], symbol["st_size"])
            for symbol in self._symbol_table(".symtab")
            if symbol["st_shndx"] != "SHN_UNDEF"
        }

    def imports(self) -> set[str]:
        """The names that it takes from shared libraries."""
        return {it.name for it in self._symbol_table(".dynsym") if it["st_shndx"] == "SHN_UNDEF"}

    def symbol(self, name: str) -> Symbol:
        if name not in self.symbols:
            raise NotInBinaryError(f"symbol {name}")
        return self.symbols[name]

    def structure(self, name: str) -> Structure:
        """The structure that a typedef names. The file is read no further than is needed."""
        if name not in self._structures:
            definitions = (_resolve(it) for it in self._typedefs() if _name(it) == name)
            whole = next((it for it in definitions if "DW_AT_byte_size" in it.attributes), None)
            if whole is None:
                raise NotInBinaryError(f"type {name}")
            self._structures[name] = Structure(_size(whole), _members(whole))
        return self._structures[name]

    def member(self, structure: str, name: str) -> Member:
        if not (member := self.structure(structure).members.get(name)):
            raise NotInBinaryError(f"field {name} in {structure}")
        return member

    def _symbol_table(self, name: str) -> Iterable[Any]:
        table = self._elf.get_section_by_name(name)
        return table.iter_symbols() if isinstance(table, SymbolTableSection) else ()

    @cached_property
    def _sources(self) -> list[Entry]:
        sources = [unit.get_top_DIE() for unit in self._elf.get_dwarf_info().iter_CUs()]
        return sorted(sources, key=lambda it: PurePosixPath(_name(it)).name not in _LIKELY_SOURCES)

    def _typedefs(self) -> Iterator[Entry]:
        for source in self._sources:
            yield from (entry for entry in source.iter_children() if entry.tag == "DW_TAG_typedef")


def _name(entry: Entry) -> str:
    attribute = entry.attributes.get("DW_AT_name")
    return attribute.value.decode("utf-8", "replace") if attribute else ""


def _type_of(entry: Entry) -> Entry:
    return _resolve(entry.get_DIE_from_attribute("DW_AT_type"))


def _resolve(entry: Entry) -> Entry:
    return _type_of(entry) if entry.tag in _ALIASES else entry


def _size(kind: Entry) -> int:
    if kind.tag != "DW_TAG_array_type":
        size = kind.attributes.get("DW_AT_byte_size")
        return int(size.value) if size else _POINTER_SIZE
    total = _size(_type_of(kind))
    for dimension in kind.iter_children():
        count, last = (dimension.attributes.get(f"DW_AT_{n}") for n in ("count", "upper_bound"))
        total *= count.value if count else last.value + 1 if last else 0
    return total


def _members(structure: Entry) -> dict[str, Member]:
    members = {}
    for entry in structure.iter_children():
        if entry.tag != "DW_TAG_member":
            continue
        kind = _type_of(entry)
        element = _type_of(kind) if kind.tag == "DW_TAG_array_type" else kind
        if place := entry.attributes.get("DW_AT_data_member_location"):
            offset = place.value
        elif place := entry.attributes.get("DW_AT_data_bit_offset"):
            offset = place.value // 8
        else:
            offset = 0
        members[_name(entry) or f"@{offset}"] = Member(offset, _size(kind), _size(element))
    return members
