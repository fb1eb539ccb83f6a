"""Writes that a kill or a full disk leaves either complete or undone."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

_NEW, _OLD = ".new", ".old"


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}{suffix}")


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_file(path: Path, data: bytes) -> None:
    """Create or replace a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(path, _NEW)
    try:
        _write(draft, data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """Create or replace a folder of files.

    No portable call swaps two folders, so the old one steps aside first. If the process is killed
    between the two renames, `recover` puts it back.
    """
    draft, old = _beside(path, _NEW), _beside(path, _OLD)
    _settle(path)
    try:
        draft.mkdir(parents=True)
        for name, data in files.items():
            _write(draft / name, data)
        if path.exists():
            path.rename(old)
        draft.rename(path)
    finally:
        _settle(path)


def remove_folder(path: Path) -> None:
    """It becomes a draft first, which `recover` removes should this be cut short."""
    _settle(path)
    path.rename(_beside(path, _NEW))
    _settle(path)


def _settle(path: Path) -> None:
    old = _beside(path, _OLD)
    if old.is_dir() and not path.exists():
        old.rename(path)
    for leftover in old, _beside(path, _NEW):
        if leftover.is_dir():
            shutil.rmtree(leftover)
        elif leftover.exists():
            leftover.unlink()


def recover(parent: Path) -> None:
    """Undo the writes into a folder that a kill cut short."""
    for leftover in [*parent.glob(f".?*{_OLD}"), *parent.glob(f".?*{_NEW}")]:
        _settle(parent / leftover.stem.removeprefix("."))
