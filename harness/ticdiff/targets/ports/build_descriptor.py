"""The descriptor of a user's build of a port, made from its symbols and debug information.

Its layout has the same names as that of the pinned port that it is a build of. It may lack the
names that only an optional column needs.
"""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from elftools.common.exceptions import DWARFError, ELFError

from ticdiff.errors import InputError
from ticdiff.targets.ports.debug_info import Binary, NotInBinaryError, Structure
from ticdiff.targets.ports.descriptors import (
    OPTIONAL_COLUMNS,
    PORT_NAMES,
    Layout,
    Port,
    pinned_port,
)
from ticdiff.targets.ports.families import FAMILIES

_REBUILD = (
    "rebuild it with debug information and without link-time optimisation "
    "(cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo, or ./configure CFLAGS='-O2 -g'), and do not strip it"
)
_OPTIONAL = frozenset(itertools.chain(*OPTIONAL_COLUMNS.values()))
_DERIVED = frozenset({"random_index", "thinkercap", "states", "states_pointer"})
"""Addresses that are not simply those of the symbol of the same name."""
_THING_NUMBER_SIZE = 4


def read_build(name: str) -> Port:
    """Find out which port the binary of `build:PATH` is, and where it keeps its state."""
    given = name.partition(":")[2]
    path = Path(given).expanduser()
    try:
        with path.open("rb") as file:
            binary = Binary(file)
            pinned = _identify(given, binary)
            layout, build_id = _layout(pinned, binary), binary.build_id()
    except OSError as error:
        raise InputError(given or name, f"cannot be read: {error.strerror}") from None
    except (ELFError, DWARFError) as error:
        cause = f"not a Linux program ({error}): name the executable itself, not a script"
        raise InputError(given, cause) from None
    except NotInBinaryError as lack:
        raise InputError(given, f"it has no {lack}. If its source has, {_REBUILD}") from None
    if not os.access(path, os.X_OK):
        raise InputError(given, "it is not executable")
    return Port(name, pinned.family, str(path.resolve()), build_id, layout, pinned.project)


def _identify(source: str, binary: Binary) -> Port:
    if not binary.is_x86_64:
        raise InputError(source, "it is not built for x86-64")
    if not (binary.has_section(".symtab") and binary.has_section(".debug_info")):
        raise InputError(source, f"it has no debug information: {_REBUILD}")
    ports = [it for it in map(pinned_port, PORT_NAMES) if it.build_symbols]
    ports = [it for it in ports if binary.symbols.keys() >= set(it.build_symbols)]
    if not ports:
        cause = "it is no fork of Chocolate Doom or dsda-doom, or is optimised at link time"
        raise InputError(source, f"{cause}; any other engine can be tested with cmd:")
    if "SDL_PollEvent" not in binary.imports():
        raise InputError(source, "the probe cannot hook it: link it to SDL2 as a shared library")
    return max(ports, key=lambda port: len(port.build_symbols))


def _layout(pinned: Port, binary: Binary) -> Layout:
    layout = {group: dict(_entries(binary, group, names)) for group, names in pinned.layout.items()}
    states = binary.symbol("states")
    is_array = states.size > binary.structure("state_t").size
    layout["symbols"]["states" if is_array else "states_pointer"] = states.address
    layout["symbols"] |= FAMILIES[pinned.family].addresses(binary)
    return layout


def _entries(
    binary: Binary, group: str, names: Iterable[str]
) -> Iterator[tuple[str, int | list[int]]]:
    for name in names:
        try:
            if group != "symbols":
                yield name, _field(binary, f"{group}_t", name)
            elif name not in _DERIVED:
                yield name, binary.symbol(name).address
        except NotInBinaryError:
            if (group, name) not in _OPTIONAL:
                raise


def _field(binary: Binary, structure: str, name: str) -> int | list[int]:
    if name == "sizeof":
        return binary.structure(structure).size
    if name == "padding":
        return _last_padding(binary.structure(structure))
    member = binary.member(structure, name)
    return [member.offset, member.element_size] if member.element_size < 4 else member.offset


def _last_padding(structure: Structure) -> int:
    """Where the probe may keep a thing's number."""
    members = sorted(structure.members.values())
    gaps = [
        after.offset - _THING_NUMBER_SIZE
        for before, after in itertools.pairwise(members)
        if after.offset - before.offset - before.size >= _THING_NUMBER_SIZE
    ]
    if not gaps:
        raise NotInBinaryError("padding in mobj_t")
    return gaps[-1]
