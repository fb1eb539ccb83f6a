"""A user's file that says what a build calls the globals, types and fields that it has renamed."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import InputError

FILE_NAME = "ticdiff-names.toml"
_VERSION = 1


class Renames(NamedTuple):
    file: Path | None
    names: Mapping[str, str]
    """From the name in the build's parent project, such as `mobj_t.momx`, to the build's own."""


def read_renames(program: Path, known: Collection[str]) -> Renames:
    """From the nearest such file in the program's folder or above. It may rename only `known`."""
    file = next(filter(Path.is_file, (folder / FILE_NAME for folder in program.parents)), None)
    if not file:
        return Renames(None, {})
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(str(file), f"cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise InputError(str(file), f"not TOML: {error}") from None
    if (version := table.pop("version", _VERSION)) != _VERSION:
        raise InputError(str(file), f"its version is {version!r}, but only {_VERSION} is known")
    names = {}
    for old, new in _flattened(table):
        if old not in known:
            raise InputError(str(file), f"{old} is no name that ticdiff reads from this port")
        if not (isinstance(new, str) and new):
            raise InputError(str(file), f"the value of {old} must be its new name, in quotes")
        names[old] = new
    return Renames(file, names)


def _flattened(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads a key that has a dot, and no quotes, as a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
