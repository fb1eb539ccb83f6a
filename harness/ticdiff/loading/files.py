"""The bytes behind a name as people type it: in any letter case, and inside zips."""

import lzma
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats import limits

_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_BLOCK = 1 << 20


class FileKind(NamedTuple):
    """What is being looked for."""

    noun: str
    suffix: str
    limit: int


DEMO = FileKind("demo", ".lmp", limits.DEMO_BYTES)
WAD = FileKind("WAD", ".wad", limits.WAD_BYTES)
PATCH = FileKind("DeHackEd patch", ".deh", limits.PATCH_BYTES)
JSON = FileKind("JSON file", ".json", limits.JSON_BYTES)


class Contents(NamedTuple):
    """A file's bytes, what to call it, and its path if it is a plain file on its own."""

    name: str
    data: bytes
    path: Path | None


def find_path(path: Path) -> Path | None:
    """The existing path that this one names, if need be in another letter case."""
    try:
        if path.exists():
            return path
        folder = find_path(path.parent) if path.parent != path else None
        if folder is None or not folder.is_dir():
            return None
        wanted = path.name.casefold()
        return min((p for p in folder.iterdir() if p.name.casefold() == wanted), default=None)
    except (OSError, ValueError):
        return None


def read_input(name: str | Path, kind: FileKind) -> Contents:
    """Read a file, the member `x.zip/NAME` of a zip, or a zip's only file of the right kind."""
    path, member = _locate(Path(name), kind)
    if path.is_dir():
        raise InputError(str(name), f"this is a folder, not a {kind.noun}")
    try:
        if path.is_file() and _is_zip(path):
            return _read_member(path, member, kind)
        if member:
            raise InputError(str(name), f"{path.name} is neither a folder nor a zip")
        return Contents(str(path), _read(path, kind), path.resolve() if path.is_file() else None)
    except OSError as error:
        raise InputError(str(name), f"cannot be read: {error.strerror or error}") from None


def exists(name: str | Path) -> bool:
    """Whether a name leads to a file or a folder, or into a file."""
    path = Path(name)
    found = next(filter(None, map(find_path, (path, *path.parents))), None)
    return found is not None and (found.is_file() or found == find_path(path))


def is_file(path: Path) -> bool:
    """Whether a path names a file or a member of a zip, in any letter case."""
    if found := find_path(path):
        return found.is_file()
    try:
        archive, member = _locate(path, PATCH._replace(suffix=""))
        with zipfile.ZipFile(archive) as opened:
            _choose_member(opened, archive, member, PATCH)
    except (InputError, NotImplementedError, *_ZIP_ERRORS):
        return False
    return True


def _locate(path: Path, kind: FileKind) -> tuple[Path, str]:
    if found := find_path(path):
        return found, ""
    for parent in path.parents:
        if (found := find_path(parent)) and found.is_file():
            return found, path.relative_to(parent).as_posix()
    # Ports add the suffix too: `-playdemo run` plays run.lmp.
    if path.name and (found := find_path(path.with_name(path.name + kind.suffix))):
        return found, ""
    raise InputError(str(path), "no such file")


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _ZIP_MAGICS


def _too_large(name: str, size: str, kind: FileKind) -> InputError:
    return InputError(name, f"it {size}; the limit for a {kind.noun} is {kind.limit >> 20} MiB")


def _read(path: Path, kind: FileKind) -> bytes:
    if path.is_file():
        if (size := path.stat().st_size) > kind.limit:
            raise _too_large(str(path), f"has {size:,} bytes", kind)
        return path.read_bytes()
    data = bytearray()
    with path.open("rb") as pipe:
        while block := pipe.read(_BLOCK):
            data += block
            if len(data) > kind.limit:
                raise _too_large(str(path), "does not end", kind)
    return bytes(data)


def _read_member(path: Path, member: str, kind: FileKind) -> Contents:
    if (size := path.stat().st_size) > limits.ZIP_BYTES:
        raise _too_large(str(path), f"has {size:,} bytes", FileKind("zip", "", limits.ZIP_BYTES))
    try:
        with zipfile.ZipFile(path) as archive:
            entry = _choose_member(archive, path, member, kind)
            name = f"{path}/{entry.filename}"
            if entry.file_size > kind.limit:
                raise _too_large(name, f"expands to {entry.file_size:,} bytes", kind)
            if entry.flag_bits & 1:
                raise InputError(name, "it is encrypted: unpack the zip first")
            with archive.open(entry) as file:
                # Asking for a size keeps zipfile from inflating more than the entry declares.
                return Contents(name, file.read(entry.file_size + 1), None)
    except NotImplementedError as error:
        raise InputError(str(path), f"Python cannot read this zip ({error}): unpack it") from None
    except _ZIP_ERRORS as error:
        raise InputError(str(path), f"the zip is damaged or truncated ({error})") from None


def _choose_member(
    archive: zipfile.ZipFile, path: Path, member: str, kind: FileKind
) -> zipfile.ZipInfo:
    def plain(entry: zipfile.ZipInfo) -> PurePosixPath:
        return PurePosixPath(entry.filename.replace("\\", "/").casefold())

    # macOS adds a "._NAME" companion to each file that it zips.
    entries = [e for e in archive.infolist() if not plain(e).name.startswith("._")]
    of_kind = [entry for entry in entries if plain(entry).suffix == kind.suffix]
    matches = of_kind
    if member:
        matches = (
            [entry for entry in entries if entry.filename == member]
            or [entry for entry in entries if str(plain(entry)) == member.casefold()]
            or [entry for entry in entries if plain(entry).name == member.casefold()]
        )
    if len(matches) == 1:
        return matches[0]
    listed = matches or of_kind
    names = ", ".join(entry.filename for entry in listed[:8]) + (", ..." if listed[8:] else "")
    if matches:
        raise InputError(
            str(path),
            f"the zip holds {len(matches)} {kind.noun}s ({names}): "
            f"name one, as in {path}/{matches[0].filename}",
        )
    missing = member or f"{kind.suffix} file"
    raise InputError(str(path), f"the zip holds no {missing}" + (f", but {names}" if names else ""))
