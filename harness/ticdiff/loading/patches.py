"""DeHackEd patches from files."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from ticdiff.formats.bex import parse_bex
from ticdiff.formats.dehacked import Patch, join_patches, patch_warnings, plain_patch
from ticdiff.loading.files import PATCH, Contents, read_input

# The empty section makes dsda-doom leave a BEX section, which outlasts blank lines.
_BETWEEN_BEX = b"\n\nMisc 0\n\n"


def read_patches(
    names: Iterable[str | Path],
    warn: Callable[[str], object] = warnings.warn,
    *,
    boom: bool = False,
) -> bytes | None:
    """One patch that does what these do, in order. `warn` is told of each line that is lost."""
    return combine_patches([read_input(name, PATCH) for name in names], warn, boom=boom)


def combine_patches(
    files: Iterable[Contents], warn: Callable[[str], object], *, boom: bool = False
) -> bytes | None:
    """As `read_patches`, for files that have been read."""
    patches = [Patch(file.name, plain_patch(file.data)) for file in files]
    for patch in patches:
        for warning in parse_bex(patch).warnings if boom else patch_warnings(patch):
            warn(warning)
    joined = _BETWEEN_BEX.join(it.data for it in patches) if boom else join_patches(patches)
    return joined or None
