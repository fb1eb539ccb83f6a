"""The demos under a folder, and the files there that are passed over."""

import os
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from ticdiff.errors import InputError
from ticdiff.formats.demo_text import is_demo_text
from ticdiff.loading.files import DEMO, PATCH, WAD, find_path
from ticdiff.loading.manifest import Listing

_START_BYTES = 1 << 16


def walk(folder: Path, is_leaf: Callable[[Path], bool]) -> Iterator[Path]:
    """Each file under a folder, through links. A hidden folder or a leaf counts as one file."""
    visited: set[Path] = set()
    links: list[Path] = []

    def visit(parent: Path) -> Iterator[Path]:
        if parent.resolve() in visited:
            return
        visited.add(parent.resolve())
        try:
            paths = sorted(parent.iterdir())
        except OSError as error:
            raise InputError(str(parent), f"cannot be read: {error.strerror}") from None
        for path in paths:
            if not path.is_dir() or is_hidden(path) or is_leaf(path):
                yield path
            elif path.is_symlink():
                links.append(path)
            else:
                yield from visit(path)

    yield from visit(folder)
    # Links come last, so that a folder with two names is listed under its real one.
    while links:
        yield from visit(links.pop(0))


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".")


def demos_in(path: Path, name: str, given: Listing) -> list[Listing]:
    """The demos that a file is or holds, with the `given` WADs and any named as the demo is."""
    if is_hidden(path) or path.is_dir():
        return []
    if path.suffix.lower() == ".zip":
        return _zipped(path, name, given)
    if path.suffix.lower() == DEMO.suffix or _is_text_demo(path):
        return [_listing(name, path, given, _beside(path, WAD.suffix), _beside(path, PATCH.suffix))]
    return []


def _zipped(path: Path, name: str, given: Listing) -> list[Listing]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {it.casefold(): it for it in sorted(archive.namelist())}
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        # It may well hold a demo. Loading it will say what is wrong.
        return [given._replace(name=name, demo=str(path))]

    def companion(demo: PurePosixPath, suffix: str) -> Path | None:
        member = members.get(str(demo.with_suffix(suffix)).casefold())
        return path / member if member else _beside(path, suffix)

    return [
        _listing(
            f"{name}/{demo}",
            path / demo,
            given,
            companion(demo, WAD.suffix),
            companion(demo, PATCH.suffix),
        )
        for demo in map(PurePosixPath, members.values())
        if demo.suffix.lower() == DEMO.suffix and not demo.name.startswith(".")
    ]


def _listing(name: str, demo: Path, given: Listing, wad: Path | None, deh: Path | None) -> Listing:
    return given._replace(
        name=name,
        demo=str(demo),
        files=[*given.files, str(wad)] if wad else given.files,
        deh=[str(deh)] if deh else given.deh,
    )


def _beside(path: Path, suffix: str) -> Path | None:
    return find_path(path.with_suffix(suffix))


def _is_text_demo(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return is_demo_text(file.read(_START_BYTES))
