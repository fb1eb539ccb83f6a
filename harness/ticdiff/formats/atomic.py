"""Writing a file so that a failure leaves the old one in place."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ticdiff.errors import InputError


@contextlib.contextmanager
def writing(name: Path | str) -> Iterator[None]:
    """Give a failed write the name of its file, which the system's error lacks."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(str(name), f"cannot be written: {error.strerror or error}") from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole."""
    with writing(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
            return
        real = path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        partial = real.with_name(f".{real.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
