"""The cache in which ports are set up, which processes share, and the tools that fill it."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ticdiff.errors import SetupError, WriteError
from ticdiff.formats.atomic import replacing_folder, write_file

_LINES_OF_OUTPUT = 8


def cache_folder() -> Path:
    """Where set-up keeps what it makes: `TICDIFF_CACHE`, or the user's cache."""
    import platformdirs

    chosen = os.environ.get("TICDIFF_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("ticdiff")


def say(message: str) -> None:
    """Tell the user what set-up is doing. Standard output is kept for results."""
    print(f"ticdiff: {message}", file=sys.stderr, flush=True)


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


def last_lines(output: str) -> str:
    """The end of a tool's output, indented to follow a message."""
    lines = [line for line in output.splitlines() if line.strip()]
    return "".join(f"\n  {line}" for line in lines[-_LINES_OF_OUTPUT:])


def run_tool(
    purpose: str,
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """Run one of set-up's tools and return its output. `purpose` follows the word "cannot"."""
    try:
        result = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise SetupError(f"cannot {purpose}: {command[0]}: {error.strerror}") from error
    if result.returncode:
        raise SetupError(f"cannot {purpose}:{last_lines(result.stderr or result.stdout)}")
    return result.stdout
