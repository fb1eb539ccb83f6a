"""The folder `ports/`: the descriptors, the Dockerfiles and the probe's C source."""

import functools
import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
SOURCES = _PACKAGE / "_ports" if (_PACKAGE / "_ports").is_dir() else _PACKAGE.parents[1] / "ports"
"""It is package data in a wheel, and lies at the top of a checkout."""


@functools.cache
def source_fingerprint() -> str:
    """A name for this release of the folder, so that nothing built from another is used."""
    digest = hashlib.sha256()
    for path in sorted(path for path in SOURCES.rglob("*") if path.is_file()):
        digest.update(path.relative_to(SOURCES).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]
