"""The errors that a user can cause. Each is one message and exit status 2, never a traceback."""

import errno
from collections.abc import Sequence

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class TicdiffError(Exception):
    """Base of every error that ticdiff raises on purpose."""


class InputError(TicdiffError):
    """A file or an argument cannot be used. The message names it and the cause."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class UnreadableTraceError(InputError):
    """A program wrote a trace that cannot be read. Its files are temporary, so they come along."""

    def __init__(self, source: str, cause: str, contents: Sequence[bytes] = ()) -> None:
        super().__init__(source, cause)
        self.contents = contents
        """The trace, then the table of things if there is one."""


class WriteError(InputError):
    """A file or a folder cannot be written."""

    def __init__(self, source: str, cause: str, errno: int | None = None) -> None:
        super().__init__(source, cause)
        self.errno = errno


class SetupError(TicdiffError):
    """A port, a runner or a tool is missing or broken. The message says what to do."""


def describe_os_error(error: OSError) -> str:
    """The file and the cause.

    The system does not say which file a write failed on. Whoever writes a file that the user named
    adds its name, so the file of any other such error is a temporary one.
    """
    import tempfile

    if error.errno in NO_ROOM:
        name = error.filename or f"a temporary file in {tempfile.gettempdir()}"
        is_temporary = not error.filename or str(name).startswith(tempfile.gettempdir())
        advice = "; TMPDIR chooses the folder for temporary files" if is_temporary else ""
        return f"{name}: cannot be written: {error.strerror}{advice}"
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)
