"""A binary's symbols, and the layout of its structures from its debug information."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import NoteSection, SymbolTableSection

_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type")
_POINTER_SIZE = 8
# Reading a source file's entries is slow, and these few use every structure that is wanted.
_LIKELY_SOURCES = ("g_game.c", "p_mobj.c", "w_wad.c", "m_random.c")
_PRIVATE_SUFFIX = re.compile(r"\.(lto_priv|llvm)\.\d+$")
"""What link-time optimisation adds to a name. Other suffixes mark an altered function."""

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


class NotInBinaryError(Exception):
    """The binary has no symbol, structure or field of this name."""


class Binary:
    """An ELF file. Raises pyelftools' errors if it is none."""

    def __init__(self, file: IO[bytes], likely_sources: Collection[str] = _LIKELY_SOURCES) -> None:
        self._likely_sources = likely_sources
        self._elf: Any = ELFFile(file)
        self._definitions: dict[tuple[str, str], Entry] = {}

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
        symbols = {it.name: Symbol(it["st_value"], it["st_size"]) for it in self._own_symbols}
        plain = {name: _PRIVATE_SUFFIX.sub("", name) for name in symbols}
        uses = Counter(plain.values())
        return {plain[it] if uses[plain[it]] == 1 else it: symbols[it] for it in symbols}

    def symbols_beginning(self, prefix: str) -> list[Symbol]:
        """Each of them, though several files may have one of the same name."""
        named = (it for it in self._own_symbols if it.name.startswith(prefix))
        return sorted(Symbol(it["st_value"], it["st_size"]) for it in named)

    @cached_property
    def _own_symbols(self) -> list[Any]:
        return [it for it in self._symbol_table(".symtab") if it["st_shndx"] != "SHN_UNDEF"]

    def imports(self) -> set[str]:
        """The names that it takes from shared libraries."""
        return {it.name for it in self._symbol_table(".dynsym") if it["st_shndx"] == "SHN_UNDEF"}

    def source_files(self) -> set[str]:
        """The names of the files that it was compiled from, without their folders."""
        return set(map(_file_name, self.sources))

    def source_paths(self) -> list[str]:
        return [str(PurePosixPath(_text(it, "DW_AT_comp_dir"), name_of(it))) for it in self.sources]

    def constants(self) -> bytes:
        """Its read-only data, which holds its strings."""
        section = self._elf.get_section_by_name(".rodata")
        return bytes(section.data()) if section else b""

    def symbol(self, name: str) -> Symbol:
        """A function, a variable, or a field of one, such as `rng.rndindex`."""
        variable, _, path = name.partition(".")
        if variable not in self.symbols:
            raise NotInBinaryError(name)
        if not path:
            symbol, declared = self.symbols[name], self._padded_variables.get(name)
            return symbol._replace(size=_size(type_of(declared))) if declared else symbol
        field = _follow(self._definition("DW_TAG_variable", variable), path)
        return Symbol(self.symbols[variable].address + field.offset, field.size)

    def size(self, structure: str) -> int:
        """Of the type that a typedef names."""
        return _size(self._definition("DW_TAG_typedef", structure))

    def member(self, structure: str, path: str) -> Member:
        """A field, or a field of a field, such as `handle.p2`."""
        return _follow(self._definition("DW_TAG_typedef", structure), path)

    def members(self, structure: str) -> list[Member]:
        """A structure's own fields, in order."""
        fields = _fields(self._definition("DW_TAG_typedef", structure))
        return sorted(_member(_offset(it), type_of(it)) for it in fields)

    def _symbol_table(self, name: str) -> Iterable[Any]:
        table = self._elf.get_section_by_name(name)
        return table.iter_symbols() if isinstance(table, SymbolTableSection) else ()

    @cached_property
    def sources(self) -> list[Entry]:
        """The top entry of each source file."""
        sources = [unit.get_top_DIE() for unit in self._elf.get_dwarf_info().iter_CUs()]
        return sorted(sources, key=lambda it: _file_name(it) not in self._likely_sources)

    @cached_property
    def _padded_variables(self) -> dict[str, Entry]:
        """Clang's AddressSanitizer counts the guard after a variable in its symbol's size."""
        if "asan.module_ctor" not in self.symbols:
            return {}
        entries = (it for source in self.sources for it in source.iter_children())
        defined = [it for it in entries if "DW_AT_location" in it.attributes]
        defined.sort(key=lambda it: "DW_AT_external" in it.attributes)
        return {name_of(it): it for it in defined}

    def _definition(self, tag: str, name: str) -> Entry:
        """The type of a typedef or a variable. The file is read no further than is needed."""
        if (tag, name) not in self._definitions:
            entries = (it for source in self.sources for it in source.iter_children())
            kinds = (type_of(it) for it in entries if it.tag == tag and name_of(it) == name)
            whole = next((it for it in kinds if it and "DW_AT_byte_size" in it.attributes), None)
            self._definitions[tag, name] = whole
        if self._definitions[tag, name] is None:
            raise NotInBinaryError(name)
        return self._definitions[tag, name]


def _file_name(source: Entry) -> str:
    return PurePosixPath(name_of(source)).name


def name_of(entry: Entry) -> str:
    return _text(entry, "DW_AT_name")


def _text(entry: Entry, name: str) -> str:
    attribute = entry.attributes.get(name)
    return attribute.value.decode("utf-8", "replace") if attribute else ""


def type_of(entry: Entry) -> Entry:
    """None for void."""
    has_one = "DW_AT_type" in entry.attributes
    return _resolve(entry.get_DIE_from_attribute("DW_AT_type")) if has_one else None


def _resolve(entry: Entry) -> Entry:
    return type_of(entry) if entry.tag in _ALIASES else entry


def _size(kind: Entry) -> int:
    if kind.tag != "DW_TAG_array_type":
        size = kind.attributes.get("DW_AT_byte_size")
        return int(size.value) if size else _POINTER_SIZE
    total = _size(type_of(kind))
    for dimension in kind.iter_children():
        count, last = (dimension.attributes.get(f"DW_AT_{n}") for n in ("count", "upper_bound"))
        total *= count.value if count else last.value + 1 if last else 0
    return total


def _fields(structure: Entry) -> Iterator[Entry]:
    return (entry for entry in structure.iter_children() if entry.tag == "DW_TAG_member")


def _offset(field: Entry) -> int:
    if place := field.attributes.get("DW_AT_data_member_location"):
        return int(place.value)
    place = field.attributes.get("DW_AT_data_bit_offset")
    return int(place.value) // 8 if place else 0


def _member(offset: int, kind: Entry) -> Member:
    element = type_of(kind) if kind.tag == "DW_TAG_array_type" else kind
    return Member(offset, _size(kind), _size(element))


def _named_fields(structure: Entry, start: int) -> Iterator[tuple[str, int, Entry]]:
    """Each field's name, offset and type. As in C, an unnamed union's fields count as its own."""
    for field in _fields(structure):
        if name := name_of(field):
            yield name, start + _offset(field), type_of(field)
        else:
            yield from _named_fields(type_of(field), start + _offset(field))


def _follow(kind: Entry, path: str) -> Member:
    offset = 0
    for step in path.split("."):
        found = next((it for it in _named_fields(kind, offset) if it[0] == step), None)
        if not found:
            raise NotInBinaryError(path)
        _, offset, kind = found
    return _member(offset, kind)
