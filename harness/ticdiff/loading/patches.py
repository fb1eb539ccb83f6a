"""DeHackEd patches from files."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from ticdiff.formats.dehacked import Patch, join_patches, patch_warnings, plain_patch
from ticdiff.loading.files import PATCH, Contents, read_input


def read_patches(
    names: Iterable[str | Path], warn: Callable[[str], object] = warnings.warn
) -> bytes | None:
    """One patch that does what these do, in order. `warn` is told of each line that is lost."""
    return combine_patches([read_input(name, PATCH) for name in names], warn)


def combine_patches(files: Iterable[Contents], warn: Callable[[str], object]) -> bytes | None:
    """As `read_patches`, for files that have been read."""
    patches = [Patch(file.name, plain_patch(file.data)) for file in files]
    for warning in [warning for patch in patches for warning in patch_warnings(patch)]:
        warn(warning)
    return join_patches(patches) or None
