"""The descriptor of a user's build of a port, made from its symbols and debug information."""

import os
import re
from dataclasses import replace
from pathlib import Path

from elftools.common.exceptions import DWARFError, ELFError
from packaging.version import Version

from ticdiff.errors import InputError
from ticdiff.targets.ports.build_layout import LayoutReader, wanted_names
from ticdiff.targets.ports.debug_info import Binary
from ticdiff.targets.ports.descriptors import Port, pinned_port
from ticdiff.targets.ports.families import FAMILIES, Family
from ticdiff.targets.ports.layout_entries import FIRST_LEVEL, FIRST_TIC, REQUIRED
from ticdiff.targets.ports.renames import FILE_NAME, Renames, read_renames

_REBUILD = (
    "rebuild it with debug information "
    "(cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo, or ./configure CFLAGS='-O2 -g'), and do not strip it"
)


def read_build(name: str) -> Port:
    """Find out which port the binary of `build:PATH` is, and where it keeps its state."""
    given = name.partition(":")[2]
    path = Path(given).expanduser()
    try:
        with path.open("rb") as file:
            binary = Binary(file)
            key = _identify(given, binary)
            family, path = FAMILIES[key], path.resolve()
            renames = read_renames(path, _known_names(family))
            layout = LayoutReader(binary, family, renames.names).read()
            release = _release(binary, family)
            port = Port(name, key, str(path), binary.build_id(), layout, family.project, release)
            port = replace(_with_counters(port, binary), sources=tuple(binary.source_paths()))
    except OSError as error:
        raise InputError(given or name, f"cannot be read: {error.strerror}") from None
    except (ELFError, DWARFError) as error:
        cause = f"not a Linux program ({error}): name the executable itself, not a script"
        raise InputError(given, cause) from None
    if not os.access(path, os.X_OK):
        raise InputError(given, "it is not executable")
    _check_names(given, port, renames)
    return _traced_as_prboom(port) if _is_as_old_as_prboom(port) else port


def _with_counters(port: Port, binary: Binary) -> Port:
    """GCC's --coverage gives each function an array of 64-bit counters."""
    arrays = tuple((it.address, it.size // 8) for it in binary.symbols_beginning("__gcov0."))
    if not (arrays and (write := binary.symbols.get("__gcov_exit"))):
        return port
    symbols = {**port.layout["symbols"], "__gcov_exit": write.address}
    return replace(port, layout={**port.layout, "symbols": symbols}, counters=arrays)


def _is_as_old_as_prboom(port: Port) -> bool:
    prboom = pinned_port("prboom")
    is_dated = port.project == prboom.project and port.release
    return bool(is_dated) and Version(port.release) <= Version(prboom.release)


def _traced_as_prboom(port: Port) -> Port:
    """Without the camera's height and the translucency flag."""
    player = {name: it for name, it in port.layout["player"].items() if name != "viewz"}
    hidden = pinned_port("prboom").layout["hidden"]
    return replace(port, layout={**port.layout, "player": player, "hidden": hidden})


def missing_names(port: Port) -> dict[str, str]:
    """The entries that a build's layout lacks, and the C name that each was looked for under."""
    wanted = wanted_names(FAMILIES[port.family])
    either = {FIRST_LEVEL, FIRST_TIC}
    found = port.entries | (either if port.entries & either else {FIRST_TIC})
    if _is_as_old_as_prboom(port):
        found |= {"player.viewz"}
    return {entry: c_name for entry, c_name in wanted.items() if entry not in found}


def _identify(source: str, binary: Binary) -> str:
    if not binary.is_x86_64:
        raise InputError(source, "it is not built for x86-64")
    if not (binary.has_section(".symtab") and binary.has_section(".debug_info")):
        raise InputError(source, f"it has no debug information: {_REBUILD}")
    names = binary.source_files() | binary.symbols.keys()
    key = next((key for key, it in FAMILIES.items() if names.intersection(it.marks)), None)
    if not key:
        cause = "it is no fork of Chocolate Doom, Crispy Doom, Woof or dsda-doom"
        raise InputError(source, f"{cause}; any other engine can be tested with cmd:")
    if FAMILIES[key].hook not in binary.imports():
        raise InputError(source, "the probe cannot hook it: link it to SDL as a shared library")
    return key


def _release(binary: Binary, family: Family) -> str:
    """Woof also has the titles of older releases, whose saved games it reads."""
    title = re.escape(family.title.encode())
    found = re.findall(rb"%s (\d+(?:\.\d+)+)" % title, binary.constants())
    return max((it.decode() for it in found), key=lambda it: [*map(int, it.split("."))], default="")


def _known_names(family: Family) -> set[str]:
    names = wanted_names(family).items()
    structures = (it.partition(".")[0] for entry, it in names if not entry.startswith("symbols."))
    return {*(c_name for _, c_name in names), *structures}


def _check_names(source: str, port: Port, renames: Renames) -> None:
    missing = missing_names(port)
    for entry, c_name in missing.items():
        if c_name in renames.names and entry != "mobj.padding":
            cause = f"{c_name} is renamed to {renames.names[c_name]}, but {source} has no such name"
            raise InputError(str(renames.file), cause)
    if required := [missing[entry] for entry in REQUIRED if entry in missing]:
        raise InputError(
            source,
            f"it has no {', '.join(required)}, which every trace needs. Give the new name in "
            f'{FILE_NAME}, as "{required[0]}" = "NEW_NAME". If none has changed, {_REBUILD}',
        )
