"""The JSON files that users keep from release to release. Each states its format's version."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from ticdiff.errors import InputError
from ticdiff.formats.encoding import decode_text

_Shape = TypeVar("_Shape")


def read_versioned(
    path: Path, shape: type[_Shape], newest: int, *, invalid: str, key: str = "version"
) -> _Shape:
    """Read any version up to the newest. `invalid` begins the message for a file that is wrong."""
    try:
        stored = json.loads(decode_text(path.read_bytes()))
        version = msgspec.convert(stored, dict[str, object])[key]
        if version not in range(1, newest + 1):
            cause = f"its format is version {version}; this ticdiff reads up to version {newest}"
            raise InputError(str(path), cause)
        return msgspec.convert(stored, shape, strict=False)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    except KeyError as error:
        raise InputError(str(path), f"{invalid}: it lacks {error}") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(str(path), f"{invalid}: {error}") from None


def json_bytes(value: object) -> bytes:
    """Indented, so that changes review well."""
    return json.dumps(msgspec.to_builtins(value), indent=2).encode() + b"\n"
