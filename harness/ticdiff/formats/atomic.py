"""Writing files and folders so that a kill or a full disk leaves each either whole or as it was.

The new one is made under a hidden name beside its place, and then renamed.
"""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from ticdiff.errors import WriteError

_NEW, _OLD = ".new", ".old"


@contextlib.contextmanager
def writing(name: Path | str) -> Iterator[None]:
    """Give a failed write the name of its file, which the system's error lacks."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot be written: {error.strerror or error}"
        raise WriteError(str(name), cause, error.errno) from None


@contextlib.contextmanager
def replacing(path: Path, *, sync: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole. A device is simply written to.

    With `sync`, which is slow, that holds after a power cut too.
    """
    with writing(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
            return
        real = path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = _beside(real, f".{os.getpid()}{_NEW}")
        try:
            with _synced(draft) if sync else draft.open("wb") as file:
                yield file
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Refuse a file's place before the long work that is to fill it."""
    import tempfile

    with writing(path):
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.is_file() or not path.exists():
            nearest = next(it for it in path.resolve().parents if it.exists())
            tempfile.TemporaryFile(dir=nearest).close()


def write_file(path: Path, data: bytes, *, sync: bool = False) -> None:
    with replacing(path, sync=sync) as file:
        file.write(data)


@contextlib.contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` once it is filled.

    No portable call swaps two folders, so the old one steps aside first. If the process is killed
    between the two renames, `recover` puts it back.
    """
    draft = _beside(path, _NEW)
    _clean_up(path)
    try:
        draft.mkdir(parents=True)
        yield draft
        if path.exists():
            path.rename(_beside(path, _OLD))
        draft.rename(path)
    finally:
        _clean_up(path)


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    with writing(path), replacing_folder(path) as draft:
        for name, data in files.items():
            with _synced(draft / name) as file:
                file.write(data)


def remove_folder(path: Path) -> None:
    """It becomes a draft first, which `recover` removes should this be cut short."""
    with writing(path):
        _clean_up(path)
        path.rename(_beside(path, _NEW))
        _clean_up(path)


def recover(parent: Path) -> None:
    """Undo the writes into a folder that a kill cut short."""
    for leftover in [*parent.glob(f".?*{_OLD}"), *parent.glob(f".?*{_NEW}")]:
        _clean_up(parent / leftover.stem.removeprefix("."))


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}{suffix}")


@contextlib.contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _clean_up(path: Path) -> None:
    old = _beside(path, _OLD)
    if old.is_dir() and not path.exists():
        old.rename(path)
    for leftover in old, _beside(path, _NEW):
        if leftover.is_dir():
            shutil.rmtree(leftover)
        elif leftover.exists():
            leftover.unlink()
