"""`build:PATH`: the user's own build of a port, run on this machine.

Its layout has the same names as that of the pinned port of its family, with the numbers taken from
its symbols and debug information. It may lack the names that only an optional column needs.
"""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ticdiff.errors import InputError, SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import OPTIONAL_COLUMNS, Family, Layout, Port, pinned_port
from ticdiff.targets.ports.protocol import Connection
from ticdiff.targets.ports.runners.base import Invocation
from ticdiff.targets.ports.runners.cache import cached_folder, source_fingerprint
from ticdiff.targets.ports.runners.host import PipeConnection, check_linux, compile_probe
from ticdiff.targets.ports.runners.local import host_path
from ticdiff.targets.ports.target import PortTarget

if TYPE_CHECKING:
    from ticdiff.targets.ports.debug_info import Binary, Structure, Symbol

PREFIX = "build:"

_REBUILD = (
    "rebuild it with debug information and without link-time optimisation "
    "(cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo, or ./configure CFLAGS='-O2 -g'), and do not strip it"
)
_MARKS = {Family.DSDA: "dsda_LoadExDemo", Family.CHOCOLATE: "W_GenerateHashTable"}
_MODELS = {Family.DSDA: "prboom", Family.CHOCOLATE: "chocolate"}
_TAG_SIZE = 4


class _LacksError(Exception):
    """The binary has no symbol, structure or field of this name."""


class HostLauncher:
    """Runs a binary with this machine's own libraries, and a probe compiled against them."""

    name = "host"

    def __init__(self) -> None:
        self._probe = cached_folder(f"host-probe-{source_fingerprint()}", compile_probe)

    def connect(self, port: Port) -> Connection:
        return PipeConnection([str(self._probe / "supervisor")])

    def invocation(self, port: Port, library: str | None) -> Invocation:
        folders = (str(self._probe), os.environ.get("LD_LIBRARY_PATH"))
        environment = {
            "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "LD_PRELOAD": f"{library}.so" if library else "",
            # A build of dsda-doom leaves dsda-doom.wad beside the program.
            "DOOMWADDIR": str(Path(port.program).parent),
            # AddressSanitizer would refuse to be loaded after the probe.
            "ASAN_OPTIONS": "verify_asan_link_order=0:" + os.environ.get("ASAN_OPTIONS", ""),
        }
        return Invocation([port.program], environment)

    def resident_path(self, wad: Wad) -> str | None:
        return host_path(wad)


def open_build(name: str, timeout: float | None = None, *, fork: bool = True) -> PortTarget:
    """The target that `build:PATH` names."""
    try:
        check_linux()
    except SetupError as error:
        raise SetupError(f"{name}: {error}; elsewhere, use cmd:") from None
    return PortTarget(read_build(name), HostLauncher(), timeout=timeout, fork=fork)


def read_build(name: str) -> Port:
    """Find out which family a binary is of, and where it keeps its state."""
    try:
        from elftools.common.exceptions import DWARFError, ELFError

        from ticdiff.targets.ports.debug_info import Binary
    except ImportError:
        raise SetupError(f"{name} needs pyelftools: pip install 'ticdiff[build]'") from None

    given = name.removeprefix(PREFIX)
    path = Path(given).expanduser()
    try:
        with path.open("rb") as file:
            binary = Binary(file)
            family, layout = _inspect(given, binary)
            build_id = binary.build_id()
    except OSError as error:
        raise InputError(given or name, f"cannot be read: {error.strerror}") from None
    except (ELFError, DWARFError) as error:
        cause = f"not a Linux program ({error}): name the executable itself, not a script"
        raise InputError(given, cause) from None
    if not os.access(path, os.X_OK):
        raise InputError(given, "it is not executable")
    return Port(name, path.name, family, str(path.resolve()), build_id, layout)


def _inspect(source: str, binary: "Binary") -> tuple[Family, Layout]:
    if not binary.is_x86_64:
        raise InputError(source, "it is not built for x86-64")
    if not (binary.has_section(".symtab") and binary.has_section(".debug_info")):
        raise InputError(source, f"it has no debug information: {_REBUILD}")
    symbols = binary.symbols()
    family = next((family for family, mark in _MARKS.items() if mark in symbols), None)
    if family is None:
        cause = "it is no fork of Chocolate Doom or dsda-doom, or is optimised at link time"
        raise InputError(source, f"{cause}; any other engine can be tested with cmd:")
    if "SDL_PollEvent" not in binary.imports():
        raise InputError(source, "the probe cannot hook it: link it to SDL2 as a shared library")
    try:
        return family, _layout(family, binary, symbols)
    except _LacksError as lack:
        raise InputError(source, f"it has no {lack}. If its source has, {_REBUILD}") from None


def _layout(family: Family, binary: "Binary", symbols: "dict[str, Symbol]") -> Layout:
    model = dict(pinned_port(_MODELS[family]).layout)
    addresses = model.pop("symbols")
    wanted = [f"{group}_t" for group in model] + ["rng_t"] * (family is Family.DSDA)
    structures = binary.structures(wanted)
    optional = set(itertools.chain(*OPTIONAL_COLUMNS.values()))
    if family is Family.DSDA:
        optional.remove(("symbols", "lumpinfo"))  # Its fork server rewrites the directory.

    def definition(name: str) -> "Structure":
        if name not in structures:
            raise _LacksError(f"type {name}")
        return structures[name]

    def symbol(name: str) -> "Symbol":
        if name not in symbols:
            raise _LacksError(f"symbol {name}")
        return symbols[name]

    def field(type_name: str, name: str) -> int | list[int]:
        structure = definition(type_name)
        if name == "sizeof":
            return structure.size
        if name == "padding":
            return _last_padding(structure)
        if name not in structure.members:
            raise _LacksError(f"field {name} in {type_name}")
        member = structure.members[name]
        narrow = member.element_size < 4
        return [member.offset, member.element_size] if narrow else member.offset

    def entries(group: str, names: Iterable[str]) -> Iterator[tuple[str, int | list[int]]]:
        for name in names:
            try:
                yield (
                    name,
                    symbol(name).address if group == "symbols" else field(f"{group}_t", name),
                )
            except _LacksError:
                if (group, name) not in optional:
                    raise

    derived = {"random_index", "thinkercap", "states", "states_pointer"}
    found = dict(entries("symbols", (name for name in addresses if name not in derived)))
    states = symbol("states")
    is_array = states.size > definition("state_t").size
    found["states" if is_array else "states_pointer"] = states.address
    if family is Family.DSDA:
        lists = symbol("thinkerclasscap")  # The last list holds every thinker.
        found["thinkercap"] = lists.address + lists.size - definition("thinker_t").size
        index = definition("rng_t").members["rndindex"]
        found["random_index"] = symbol("rng").address + index.offset
    else:
        found["thinkercap"] = symbol("thinkercap").address
        found["random_index"] = symbol("prndindex").address
    fields = {group: dict(entries(group, names)) for group, names in model.items()}
    return {"symbols": found, **fields}


def _last_padding(structure: "Structure") -> int:
    """Where the probe may keep a thing's number."""
    members = sorted(structure.members.values())
    gaps = [
        after.offset - _TAG_SIZE
        for before, after in itertools.pairwise(members)
        if after.offset - before.offset - before.size >= _TAG_SIZE
    ]
    if not gaps:
        raise _LacksError("padding in mobj_t")
    return gaps[-1]
