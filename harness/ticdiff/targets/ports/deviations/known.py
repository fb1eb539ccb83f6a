"""Reading files of deviations: the one that ticdiff brings, and a project's own."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec
from packaging.requirements import Requirement

from ticdiff.errors import InputError
from ticdiff.formats.boom_options import BOOM_COMPATIBILITY, COMPLEVEL_NAMES
from ticdiff.formats.encoding import decode_text
from ticdiff.formats.masks import PLAYERS
from ticdiff.formats.trace import SYNC_COLUMNS
from ticdiff.targets.ports.descriptors import PORT_NAMES, Port, pinned_port
from ticdiff.targets.ports.deviations.deviation import Deviation

FORMAT_VERSION = 1

_FOLDER = Path(__file__).parent
_NAME = re.compile(r"[\w-]+")
_BUILT_IN_KEYS = frozenset(("name", "recogniser", "consequence", "event", "can_crash", "everyday"))


@functools.cache
def known_deviations() -> tuple[Deviation, ...]:
    """Those that ticdiff lists, in the order in which they are tried."""
    entries = tomllib.loads((_FOLDER / "known.toml").read_text("utf-8"))
    return tuple(
        msgspec.convert({**keys, "name": name, "case": f"{_FOLDER}/cases/{name}.lmp"}, Deviation)
        for name, keys in entries.items()
    )


def deviations_in(port: Port) -> tuple[Deviation, ...]:
    return _of_release(port.project, port.release)


@functools.cache
def _of_release(project: str, release: str) -> tuple[Deviation, ...]:
    return tuple(it for it in known_deviations() if it.is_in(project, release))


def read_deviations(path: Path) -> tuple[Deviation, ...]:
    """A project's own file."""
    try:
        entries = tomllib.loads(decode_text(path.read_bytes()))
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise InputError(str(path), f"not a TOML file: {error}") from None
    if (version := entries.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
        cause = f"its format is version {version}; this ticdiff reads version {FORMAT_VERSION}"
        raise InputError(str(path), cause)
    deviations = []
    for name, keys in entries.items():
        try:
            deviations.append(_own_deviation(name, keys, path.absolute().parent))
        except (ValueError, re.error, msgspec.ValidationError, InputError) as error:
            raise InputError(str(path), f"[{name}]: {error}") from None
    return tuple(deviations)


def _own_deviation(name: str, keys: Any, folder: Path) -> Deviation:
    if not isinstance(keys, dict):
        raise ValueError("each deviation is a table, which begins with its name in brackets")
    if not _NAME.fullmatch(name):
        raise ValueError("a name has only letters, digits, - and _")
    if name in (*PORT_NAMES, *(it.name for it in known_deviations())):
        raise ValueError("ticdiff has a port or a deviation of this name; choose another")
    if unknown := _BUILT_IN_KEYS & keys.keys():
        raise ValueError(f"{min(unknown)} is no key of a project's file")
    it = msgspec.convert({"complevels": (), **keys, "name": name}, Deviation)
    it = msgspec.structs.replace(
        it,
        fields=tuple(field.strip().lower() for field in it.fields),
        case=it.case and str(folder / it.case),
    )
    if bool(it.masks) == bool(it.error):
        raise ValueError("give either the fields that differ, or the error with which it stops")
    synced = [
        mask.field for mask in it.masks if mask.table == PLAYERS and mask.field in SYNC_COLUMNS
    ]
    if synced and it.impact == "state":
        raise ValueError(f"a difference in {synced[0]} is a desync, so the impact cannot be state")
    re.compile(it.error)
    if odd := set(it.complevels) - {"vanilla", BOOM_COMPATIBILITY, *COMPLEVEL_NAMES}:
        raise ValueError(f'complevels are "vanilla", 7, 9, 11, 13 to 17 and 21, and not {min(odd)}')
    projects = dict.fromkeys(pinned_port(port).project for port in PORT_NAMES)
    if wrong := [port for port in it.ports if Requirement(port).name not in projects]:
        raise ValueError(f"{wrong[0]} is none of {', '.join(projects)}")
    return it
