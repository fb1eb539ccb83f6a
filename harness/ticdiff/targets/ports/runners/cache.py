"""The cache in which ports are set up, which processes share."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ticdiff.errors import SetupError, WriteError
from ticdiff.formats.atomic import replacing_folder, write_file


def cache_folder() -> Path:
    """Where set-up keeps what it makes: `TICDIFF_CACHE`, or the user's cache."""
    import platformdirs

    chosen = os.environ.get("TICDIFF_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("ticdiff")


def write_set_up_file(path: Path, data: bytes) -> None:
    """Write one of set-up's files. A failure names it, and is not the fault of any input."""
    try:
        write_file(path, data)
    except WriteError as error:
        variable = "TICDIFF_CACHE" if path.is_relative_to(cache_folder()) else "TMPDIR"
        raise SetupError(f"{error}; {variable} chooses another folder") from None


@contextlib.contextmanager
def set_up_lock(name: str) -> Iterator[None]:
    """Keep other processes out of one step of set-up."""
    import filelock

    folder = cache_folder() / "locks"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / name):
            yield
    except OSError as error:
        raise SetupError(
            f"cannot set up in {cache_folder()} (TICDIFF_CACHE moves it): {error}"
        ) from error


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder in the cache, made by `fill` if it is not there. It appears whole or not at all."""
    folder = cache_folder() / name
    if not folder.is_dir():
        with set_up_lock(name):
            if not folder.is_dir():
                with replacing_folder(folder) as draft:
                    fill(draft)
    return folder
